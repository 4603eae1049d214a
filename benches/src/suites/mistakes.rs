//! How often one mistake in real code gives exactly one error, for any language.
//!
//! Each file gets each kind of mistake once, at a random place that makes it invalid. A new token is
//! a random one of the same file.

use anyhow::Result;
use fastrand::Rng;
use harness::Bench;
use ichor_runtime::{Lexeme, Parser};

/// How many places are tried for one mutant.
const ATTEMPTS: usize = 50;
const TARGET: f64 = 95.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    Deleted,
    Inserted,
    Replaced,
    LostCloser,
    Indentation,
}

impl Mistake {
    pub const ALL: [Self; 5] =
        [Self::Deleted, Self::Inserted, Self::Replaced, Self::LostCloser, Self::Indentation];
}

/// The mistakes that are held to the target together.
const GROUPS: [(&str, &[Mistake]); 3] = [
    ("one wrong token", &[Mistake::Deleted, Mistake::Inserted, Mistake::Replaced]),
    ("a lost closer", &[Mistake::LostCloser]),
    ("wrong indentation", &[Mistake::Indentation]),
];

/// A parser's name, and what counts the errors that it finds.
pub type Peer<'a> = (&'a str, &'a mut dyn FnMut(&str) -> usize);

/// A count for each `Mistake`.
type Counts = [usize; Mistake::ALL.len()];

pub fn run<'t>(
    bench: &mut Bench,
    (language, parser): (&str, &Parser),
    mistakes: &[Mistake],
    texts: impl Iterator<Item = &'t String>,
    peers: [Peer; 2],
) -> Result<()> {
    let mut count_errors = |text: &str| parser.parse_recovering(text).errors.len();
    let mut contestants: Vec<(Peer, Counts)> =
        vec![(("ichor peg", &mut count_errors), Counts::default())];
    for (name, count_errors) in peers {
        contestants.push(((name, count_errors), Counts::default()));
    }
    let mut totals = Counts::default();
    for (seed, text) in (0..).zip(texts).step_by(if bench.settings.quick { 8 } else { 1 }) {
        let tree = parser.parse(text)?;
        let tokens: Vec<_> = tree.tokens().filter(|it| !it.is_trivia).collect();
        let mut rng = Rng::with_seed(seed);
        for &mistake in mistakes {
            let mut attempts =
                (0..ATTEMPTS).filter_map(|_| mutate(text, &tokens, mistake, &mut rng));
            let Some(mutant) = attempts.find(|it| parser.recognize(it).is_err()) else { continue };
            totals[mistake as usize] += 1;
            for ((_, count_errors), scores) in &mut contestants {
                scores[mistake as usize] += usize::from(count_errors(&mutant) == 1);
            }
        }
    }

    let title = format!("Recovery in {language}");
    let row = |name: &str, cell: &dyn Fn(Mistake) -> String| {
        let cells = mistakes.iter().map(|&it| format!("{:>13}", cell(it)));
        println!("  {name:12}{}", cells.collect::<String>());
    };
    let share = |scores: &Counts, group: &[Mistake]| {
        let sum =
            |counts: &Counts| group.iter().map(|&it| counts[it as usize]).sum::<usize>() as f64;
        100.0 * sum(scores) / sum(&totals)
    };
    println!("\n{title}: the share of mutants with exactly one error");
    row("", &|it| format!("{it:?}"));
    row("mutants", &|it| totals[it as usize].to_string());
    for ((name, _), scores) in &contestants {
        row(name, &|it| format!("{:.1}%", share(scores, &[it])));
    }
    let ((name, _), scores) = &contestants[0];
    for (what, group) in GROUPS.into_iter().filter(|(_, group)| mistakes.contains(&group[0])) {
        let share = share(scores, group);
        let claim = format!("{name} gives one error for {TARGET}% of {what}: {share:.1}%");
        bench.verdict(&title, share >= TARGET, &claim);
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
