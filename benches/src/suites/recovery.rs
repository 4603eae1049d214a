//! Recovery from one wrong token in real Lua.
//!
//! Each file has one token deleted, one inserted and one replaced, each time at a random place that
//! makes it invalid. A new token is a random one of the same file.

use crate::support::{count_tree_sitter_errors, lua_input, vm};
use anyhow::{Context, Result};
use harness::Bench;
use ichor::Engine;
use ichor_runtime::{Lexeme, Parser};
use peers::tree_sitter;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

const GRAMMAR: &str = "examples/lua/src/lua.aether";
const MUTATIONS: [&str; 3] = ["deleted", "inserted", "replaced"];
/// How many places are tried for one mutant.
const ATTEMPTS: usize = 50;
const TARGET: f64 = 90.0;

/// What a parser has made of a text.
struct Reading {
    errors: usize,
    /// Each top-level statement's place, and a hash of its tree in which spans count from its start.
    statements: Vec<(Range<usize>, u64)>,
}

struct Mutant {
    /// An index into `MUTATIONS`.
    mutation: usize,
    text: String,
    /// The offset of the token that was deleted, replaced or pushed back.
    offset: usize,
}

#[derive(Clone, Copy, Default)]
struct Score {
    mutants: usize,
    one_error: usize,
    rest_kept: usize,
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let input = lua_input(bench)?;
    let (peg, lr) = (vm(GRAMMAR, Engine::Peg)?, vm(GRAMMAR, Engine::Lr)?);
    let mut sitter = peers::lua::tree_sitter();
    let mut contestants: [(_, &mut dyn FnMut(&str) -> Reading, [Score; 3]); 3] = [
        ("ichor peg", &mut |text| read_with_ichor(&peg, text), Default::default()),
        ("ichor lr", &mut |text| read_with_ichor(&lr, text), Default::default()),
        ("tree-sitter", &mut |text| read_with_tree_sitter(&mut sitter, text), Default::default()),
    ];
    let step = if bench.settings.quick { 4 } else { 1 };
    for (seed, text) in input.texts.iter().enumerate().step_by(step) {
        let mutants = mutants(&peg, text, seed as u64).context("a file is not valid Lua")?;
        for (_, read, scores) in &mut contestants {
            let before = read(text);
            for mutant in &mutants {
                let (after, score) = (read(&mutant.text), &mut scores[mutant.mutation]);
                score.mutants += 1;
                score.one_error += usize::from(after.errors == before.errors + 1);
                score.rest_kept += usize::from(keeps_the_rest(&before, &after, text, mutant));
            }
        }
    }

    println!(
        "\nRecovery in Lua: the share of mutants with one error, and with all other statements kept"
    );
    println!("  {:12}{}{:>16}", "", MUTATIONS.map(|name| format!("{name:>16}")).concat(), "all");
    let mut verdicts = Vec::new();
    for (name, _, scores) in contestants {
        let sum = |count: fn(&Score) -> usize| scores.iter().map(count).sum();
        let all = Score {
            mutants: sum(|score| score.mutants),
            one_error: sum(|score| score.one_error),
            rest_kept: sum(|score| score.rest_kept),
        };
        let shares = |score: &Score| {
            [score.one_error, score.rest_kept]
                .map(|count| 100.0 * count as f64 / score.mutants as f64)
        };
        let cells = scores
            .iter()
            .chain([&all])
            .map(shares)
            .map(|[one, kept]| format!("{one:9.1}%{kept:5.1}%"));
        println!("  {name:12}{}  of {}", cells.collect::<String>(), all.mutants);
        verdicts.extend(name.starts_with("ichor").then(|| (name, shares(&all))));
    }
    for (name, [one, kept]) in verdicts {
        bench.verdict(
            "Recovery",
            one >= TARGET,
            &format!("{name} gives one error for {TARGET}%: {one:.1}%"),
        );
        bench.verdict(
            "Recovery",
            kept >= TARGET,
            &format!("{name} keeps the rest for {TARGET}%: {kept:.1}%"),
        );
    }
    Ok(())
}

fn mutants(parser: &Parser, text: &str, seed: u64) -> Result<Vec<Mutant>> {
    parser.recognize(text)?;
    let tokens: Vec<Lexeme> =
        parser.tokenize(text)?.into_iter().filter(|token| !token.is_trivia).collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut mutate = |mutation| {
        let (old, new) = (rng.choice(&tokens)?, rng.choice(&tokens)?.text);
        let Range { start, end } = old.span.range();
        // The spaces keep neighbours from running together.
        let middle = [" ".into(), format!(" {new} {}", old.text), format!(" {new} ")];
        Some(Mutant {
            mutation,
            text: [&text[..start], &middle[mutation], &text[end..]].concat(),
            offset: start,
        })
    };
    let invalid = |mutation| {
        let mut attempts = (0..ATTEMPTS).filter_map(|_| mutate(mutation));
        attempts.find(|mutant| parser.recognize(&mutant.text).is_err())
    };
    Ok((0..MUTATIONS.len()).filter_map(invalid).collect())
}

/// Whether each statement but the damaged one is still a top-level one, with the same tree.
fn keeps_the_rest(before: &Reading, after: &Reading, text: &str, mutant: &Mutant) -> bool {
    let mut others = before.statements.iter().filter(|(range, _)| !range.contains(&mutant.offset));
    others.all(|(range, hash)| {
        let moved = |offset| {
            if range.start > mutant.offset {
                offset + mutant.text.len() - text.len()
            } else {
                offset
            }
        };
        after.statements.contains(&(moved(range.start)..moved(range.end), *hash))
    })
}

fn read_with_ichor(parser: &Parser, text: &str) -> Reading {
    let recovered = parser.parse_recovering(text);
    let block = recovered.tree.root().capture("block");
    let statements = block.into_iter().flat_map(|block| block.children()).map(|statement| {
        let (range, mut hasher) = (statement.span().range(), DefaultHasher::new());
        for node in statement.descendants() {
            (node.name(), node.label(), node.span().range().start - range.start, node.text().len())
                .hash(&mut hasher);
        }
        (range, hasher.finish())
    });
    Reading { errors: recovered.errors.len(), statements: statements.collect() }
}

fn read_with_tree_sitter(parser: &mut tree_sitter::Parser, text: &str) -> Reading {
    let tree = parser.parse(text, None).expect("the parser has its language");
    let (root, mut cursor) = (tree.root_node(), tree.walk());
    let errors = count_tree_sitter_errors(&tree);
    let is_statement = |node: &tree_sitter::Node| {
        !matches!(node.kind(), "comment" | "hash_bang_line" | "empty_statement")
    };
    let statements = root.named_children(&mut cursor).filter(is_statement).map(|statement| {
        let (range, mut hasher) = (statement.byte_range(), DefaultHasher::new());
        let (mut pending, mut cursor) = (vec![statement], statement.walk());
        while let Some(node) = pending.pop() {
            (node.kind_id(), node.start_byte() - range.start, node.byte_range().len())
                .hash(&mut hasher);
            pending.extend(node.children(&mut cursor));
        }
        (range, hasher.finish())
    });
    Reading { errors, statements: statements.collect() }
}
