//! Holds `glr` to a brute-force reference, and its short cuts to the plain run, on seeded random
//! grammars.

mod reference;

use crate::tables::{Compiled, Optimise};
use crate::testing::{self, Features, RandomGrammar};
use ichor_runtime::internal::plan::{Engine, TokenKind};
use ichor_runtime::{ErrorKind, Node, Options, Parser};
use reference::{Reference, Symbol};

/// A random grammar that has conflicts, and inputs for it.
struct Case {
    text: String,
    compiled: Compiled,
    inputs: Vec<String>,
}

/// With fewer letters, more texts have several readings.
fn fewer_letters(text: &str, is_grammar: bool) -> String {
    let quote = if is_grammar { "\"" } else { "" };
    [('c', 'a'), ('d', 'b'), ('e', 'a')].iter().fold(
        text.replace("/d+e?/", "/b+a?/"),
        |text, pair| {
            text.replace(&format!("{quote}{}{quote}", pair.0), &format!("{quote}{}{quote}", pair.1))
        },
    )
}

/// The cases of the first seeds.
fn cases(count: u64, features: impl Fn(u64) -> Features) -> impl Iterator<Item = Case> {
    testing::seeds(count).filter_map(move |seed| {
        let mut grammar = RandomGrammar::new(seed, features(seed));
        let text = fewer_letters(&grammar.text("glr"), true);
        let compiled = testing::compile(&text, Optimise::Yes).ok()?;
        let inputs = grammar.inputs(8).iter().map(|input| fewer_letters(input, false)).collect();
        matches!(&compiled.plan.engine, Engine::Lr(tables) if tables.has_conflicts)
            .then_some(Case { text, compiled, inputs })
    })
}

fn symbols(case: &Case, parser: &Parser, input: &str) -> Option<Vec<Symbol>> {
    let plan = &case.compiled.plan;
    if plan.vocabulary.scannerless {
        let symbol = |offset| Symbol { kind: TokenKind::UNMATCHED, span: offset..offset + 1 };
        return Some((0..input.len()).map(symbol).collect());
    }
    let mut scanner = ichor_runtime::internal::lexer::Scanner::new(plan, input, 100);
    let tokens = parser.tokenize(input).ok()?.into_iter().filter(|token| !token.is_trivia);
    (tokens.map(|token| token.span.range()))
        .map(|span| {
            Some(Symbol {
                kind: scanner.longest(plan.vocabulary.start_mode, span.start)?.kind,
                span,
            })
        })
        .collect()
}

/// A node as the reference writes it.
fn written(node: Node) -> String {
    let children: String = node.children().map(written).collect();
    format!("{}:{}{:?}({children})", node.label().unwrap_or_default(), node.name(), node.text())
}

#[test]
fn the_verdict_the_count_and_the_pick_are_those_of_the_reference() {
    let (mut ambiguous, mut refused) = (0, 0);
    for case in cases(220, Features::mixed) {
        let parser = case.compiled.parser();
        for input in &case.inputs {
            let Some(symbols) = symbols(&case, &parser, input).filter(|all| all.len() <= 8) else {
                continue;
            };
            let wanted = Reference::trees(&case.compiled.model, input, symbols);
            let context = format!("{input:?} in\n{}", case.text);
            let Ok(forest) = parser.forest(input) else {
                assert_eq!(wanted.count, 0, "{context}");
                refused += 1;
                continue;
            };
            assert_eq!(forest.count().unwrap_or(u128::MAX), wanted.count, "{context}");
            assert_eq!(written(forest.picked().root()), wanted.picked, "{context}");
            assert_eq!(forest.ambiguities().next().is_some(), wanted.count > 1, "{context}");
            if wanted.count <= 20 {
                let trees: Vec<_> = forest.trees().collect();
                assert_eq!(trees.len() as u128, wanted.count, "{context}");
                assert!(trees.contains(forest.picked()), "{context}");
            }
            ambiguous += usize::from(wanted.count > 1);
        }
    }
    assert!(ambiguous > 100 && refused > 50, "{ambiguous} ambiguous, {refused} refused");
}

#[test]
fn short_cuts_change_no_tree_and_no_error() {
    let mut compared = 0;
    for case in cases(130, |seed| Features { scannerless: seed % 4 != 0, ..Features::mixed(seed) })
    {
        let plain = testing::compile(&case.text, Optimise::No).unwrap().parser();
        let quick = case.compiled.parser();
        for input in &case.inputs {
            let wanted = testing::outcome(&plain, input);
            assert_eq!(testing::outcome(&quick, input), wanted, "{input:?} in\n{}", case.text);
            compared += 1;
        }
    }
    assert!(compared > 400, "only {compared} inputs were compared");
}

/// Rules that begin with one another: by name, through a group or an option, and at several levels.
fn tangle(random: &mut fastrand::Rng) -> String {
    const ALTERNATIVES: [&str; 16] = [
        "R",
        "R T",
        "x:R T",
        "R T y:R",
        "R T?",
        "R? T",
        "(R T)? T",
        "(R | T) T",
        "x:(R T | R) T",
        "(y:R T?) R",
        "T R",
        "T",
        "T*",
        "T T?",
        "R T R T",
        "()",
    ];
    let mut text = "@grammar \"t\" @root r0 @engine glr @scannerless\n".to_owned();
    for rule in 0..3 {
        text += &format!("r{rule} := T");
        for _ in 0..random.usize(1..4) {
            let level = random.choice([" > @left ", " > @right "]).filter(|_| random.u8(..5) == 0);
            text += &match level {
                Some(level) => level.to_owned() + random.choice(["S T S", "S T", "T S"]).unwrap(),
                None => " | ".to_owned() + random.choice(ALTERNATIVES).unwrap(),
            }
            .replace('S', &format!("r{rule}"));
        }
        text.push('\n');
    }
    let spell = |letter| match letter {
        'R' => format!("r{}", random.u8(..3)),
        'T' => format!("\"{}\"", random.char('a'..='b')),
        other => other.into(),
    };
    text.chars().map(spell).collect()
}

#[test]
fn left_recursion_as_a_loop_changes_no_tree_and_no_error() {
    let mut without_a_graph = 0;
    for seed in testing::seeds(150) {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = tangle(&mut random);
        let Ok(quick) = testing::compile(&text, Optimise::Yes) else { continue };
        let (quick, plain) =
            (quick.parser(), testing::compile(&text, Optimise::No).unwrap().parser());
        for length in 0..9 {
            let input: String = (0..length).map(|_| random.char('a'..='b')).collect();
            let wanted = testing::outcome(&plain, &input);
            assert_eq!(testing::outcome(&quick, &input), wanted, "{input:?} in\n{text}");
            let mut setup = quick.setup().options(Options::new().with_max_work(0));
            without_a_graph += usize::from(setup.parse(&input).is_ok());
        }
    }
    assert!(without_a_graph > 100, "only {without_a_graph} inputs were parsed in lockstep");
}

#[test]
fn a_token_is_expected_exactly_if_the_parser_would_get_past_it() {
    let mut checked = 0;
    for case in cases(100, |seed| Features { scannerless: false, ..Features::mixed(seed) }) {
        let parser = case.compiled.parser();
        for input in &case.inputs {
            let Err(error) = parser.parse(input) else { continue };
            let before = &input[..error.span().range().start];
            let is_expected = |name: &str| error.expected().iter().any(|listed| listed == name);
            assert_ne!(error.kind(), ErrorKind::Limit);
            assert_eq!(is_expected("end of input"), parser.parse(before).is_ok());
            for letter in ["a", "b", "f"] {
                let longer = format!("{before}{letter}");
                let stop = parser.parse(&longer).err().map(|error| error.span().range().start);
                let listed = is_expected(&format!("{letter:?}"));
                assert_eq!(listed, stop != Some(before.len()), "{longer:?} in\n{}", case.text);
                checked += usize::from(listed);
            }
        }
    }
    assert!(checked > 25, "only {checked} tokens were expected");
}
