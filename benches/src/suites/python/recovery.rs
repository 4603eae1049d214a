//! Recovery from one mistake in real Python.
//!
//! Each file gets each kind of mistake once, at a random place that makes it invalid. A new token is
//! a random one of the same file.

use super::python_tuned::PARSER;
use crate::support::count_tree_sitter_errors;
use anyhow::Result;
use fastrand::Rng;
use harness::Bench;
use ichor_runtime::Lexeme;
use peers::python;

/// How many places are tried for one mutant.
const ATTEMPTS: usize = 50;
const TARGET: f64 = 95.0;

#[derive(Clone, Copy, Debug)]
enum Mistake {
    Deleted,
    Inserted,
    Replaced,
    LostCloser,
    Indentation,
}

const MISTAKES: [Mistake; 5] = [
    Mistake::Deleted,
    Mistake::Inserted,
    Mistake::Replaced,
    Mistake::LostCloser,
    Mistake::Indentation,
];

pub fn run(bench: &mut Bench) -> Result<()> {
    let mut sitter = python::tree_sitter();
    let mut contestants: [(_, &mut dyn FnMut(&str) -> usize, [usize; MISTAKES.len()]); 3] = [
        ("ichor peg", &mut |text| PARSER.parse_recovering(text).errors.len(), Default::default()),
        ("ruff", &mut python::count_ruff_errors, Default::default()),
        (
            "tree-sitter",
            &mut |text| sitter.parse(text, None).map_or(0, |it| count_tree_sitter_errors(&it)),
            Default::default(),
        ),
    ];
    let (inputs, mut totals) = (super::inputs(bench)?, [0; MISTAKES.len()]);
    let texts = inputs.iter().flat_map(|input| &input.texts);
    for (seed, text) in (0..).zip(texts).step_by(if bench.settings.quick { 8 } else { 1 }) {
        let tokens: Vec<_> =
            PARSER.tokenize(text)?.into_iter().filter(|it| !it.is_trivia).collect();
        let mut rng = Rng::with_seed(seed);
        for mistake in MISTAKES {
            let mut attempts =
                (0..ATTEMPTS).filter_map(|_| mutate(text, &tokens, mistake, &mut rng));
            let Some(mutant) = attempts.find(|it| PARSER.recognize(it).is_err()) else { continue };
            totals[mistake as usize] += 1;
            for (_, count_errors, scores) in &mut contestants {
                scores[mistake as usize] += usize::from(count_errors(&mutant) == 1);
            }
        }
    }

    println!("\nRecovery in Python: the share of mutants with exactly one error");
    println!("  {:12}{}", "", MISTAKES.map(|it| format!("{:>13}", format!("{it:?}"))).concat());
    println!("  {:12}{}", "mutants", totals.map(|total| format!("{total:13}")).concat());
    let share = |scores: &[usize], totals: &[usize]| {
        100.0 * scores.iter().sum::<usize>() as f64 / totals.iter().sum::<usize>() as f64
    };
    for (name, _, scores) in &contestants {
        let cell = |index: usize| {
            format!("{:12.1}%", share(&scores[index..=index], &totals[index..=index]))
        };
        println!("  {name:12}{}", (0..MISTAKES.len()).map(cell).collect::<String>());
    }
    let (name, _, scores) = &contestants[0];
    for (what, columns) in
        [("one wrong token", 0..3), ("a lost closer", 3..4), ("wrong indentation", 4..5)]
    {
        let share = share(&scores[columns.clone()], &totals[columns]);
        let claim = format!("{name} gives one error for {TARGET}% of {what}: {share:.1}%");
        bench.verdict("Recovery in Python", share >= TARGET, &claim);
    }
    Ok(())
}

fn mutate(text: &str, tokens: &[Lexeme], mistake: Mistake, rng: &mut Rng) -> Option<String> {
    let is_break = |token: &Lexeme| token.text.starts_with(['\r', '\n']);
    let fits = |token: &&Lexeme| match mistake {
        Mistake::LostCloser => matches!(token.text, ")" | "]" | "}"),
        Mistake::Indentation => is_break(token),
        _ => !is_break(token),
    };
    let old = *rng.choice(&tokens.iter().filter(fits).collect::<Vec<_>>())?;
    let new = rng.choice(tokens).filter(|token| !is_break(token))?.text;
    let (before, after) = (&text[..old.span.start as usize], &text[old.span.end as usize..]);
    // Spaces keep neighbours from running together, but must not move the start of a line.
    let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n') || before.is_empty();
    let gap = if starts_line { "" } else { " " };
    Some(match mistake {
        Mistake::Deleted | Mistake::LostCloser => {
            [before, gap, after.trim_start_matches(' ')].concat()
        }
        Mistake::Inserted => [before, gap, new, " ", old.text, after].concat(),
        Mistake::Replaced => [before, gap, new, " ", after].concat(),
        Mistake::Indentation => {
            let breaks = old.text.trim_end_matches(' ');
            let width = (old.text.len() - breaks.len()).checked_add_signed(rng.isize(-4..=4))?;
            [before, breaks, &" ".repeat(width), after].concat()
        }
    })
}
