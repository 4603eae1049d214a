//! Random grammars with what only `peg` takes: layout, tests of trivia, and much backtracking.

use super::{Features, RandomGrammar};
use fastrand::Rng;

/// A grammar for `peg`, which may be refused, and `count` inputs for it.
pub(crate) fn random_peg(seed: u64, count: usize) -> (String, Vec<String>) {
    let mut rng = Rng::with_seed(seed.rotate_left(32));
    let features = Features { peg_only: true, ..Features::mixed(seed) };
    let mut grammar = RandomGrammar::new(seed, features);
    let (mut text, mut inputs) = (grammar.text("peg"), grammar.inputs(count));

    // With fewer letters, alternatives begin alike.
    if !features.scannerless && rng.bool() {
        for (from, to) in [("c", "a"), ("d", "a"), ("e", "b"), ("f", "a")] {
            text = text.replace(&format!("\"{from}\""), &format!("\"{to}\""));
            inputs.iter_mut().for_each(|input| *input = input.replace(from, to));
        }
    }
    if !features.scannerless && rng.bool() {
        let groups = [" (", " (", " ~(", " @indent(", " @samecol(", " SPACE (", " !SPACE ("];
        text = vary(&text, " (", &groups, &mut rng);
        let (pragmas, rules) = text.split_at(text.find(":=").unwrap_or_default());
        let calls = [" r", " r", " r", " ~r", " @indent r", " @samecol r"];
        text = pragmas.to_owned() + &vary(rules, " r", &calls, &mut rng);
        for input in &mut inputs {
            *input = vary(input, " ", &["", " ", "\n", "\n", "\n "], &mut rng);
        }
    }
    (text, inputs)
}

/// `text` with each `piece` replaced by one of `choices`.
fn vary(text: &str, piece: &str, choices: &[&str], rng: &mut Rng) -> String {
    let mut parts = text.split(piece);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + choices[rng.usize(..choices.len())] + part)
}
