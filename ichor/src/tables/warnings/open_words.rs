//! Warns of a token that ends in a word, and can end in the middle of a name.
//!
//! A keyword is safe, since a longer name beats it. `"is not"` is not: no name is longer there.

use super::Trial;
use super::shapes::{self, Piece};
use crate::front::model::Competitor;
use ichor_ir::{Code, Diagnostic};
use ichor_runtime::Quoted;
use ichor_runtime::internal::plan::ModeId;

pub(super) fn check(trial: &Trial) -> Vec<Diagnostic> {
    let taken = trial.competitors().filter(|it| !trial.info(it.1.kind).trivia);
    let warnings = taken.filter_map(|(mode, competitor, pattern)| {
        let shapes = trial.shapes.of(pattern);
        shapes.iter().find_map(|shape| split_name(trial, mode, competitor, shape))
    });
    warnings.collect()
}

fn split_name(
    trial: &Trial,
    mode: ModeId,
    competitor: &Competitor,
    shape: &[Piece],
) -> Option<Diagnostic> {
    let last = shape.last()?.fixed().filter(|last| last.is_alphabetic())?;
    let own = shapes::text(shape);
    let head = own.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
    // The letters at the end of a number, as in `1.5f`, are no word.
    (!head.is_empty() && !head.contains(|it: char| it.is_ascii_digit())).then_some(())?;
    let text = format!("{own}{last}");
    let word = &text[head.len()..];
    (trial.first_token(mode, &text)? == (competitor.kind, own.len())).then_some(())?;
    // The text must also be sound when it is cut before its last word.
    let (name, length) = trial.first_token(mode, word)?;
    let before = trial.tokens(mode, head, head.len())?;
    let is_name = length == word.len() && !trial.info(name).trivia;
    (is_name && trial.info(name).error.is_none()).then(|| {
        let (token, name) = (trial.name(competitor.kind), trial.name(name));
        let message = format!("`{token}` can end in the middle of a `{name}`");
        let help = if before.last().is_some_and(|&kind| trial.info(kind).trivia) {
            let words: Vec<_> = own.split_whitespace().map(|it| Quoted(it).to_string()).collect();
            format!("write each word as a string of its own in the rule: `{}`", words.join(" "))
        } else {
            format!("use a token that ends with a look-ahead: `{} ![A-Za-z0-9_]`", Quoted(&own))
        };
        let note = format!("{} is read as {} and then \"{last}\"", Quoted(&text), Quoted(&own));
        Diagnostic::warning(Code::SplitsName, competitor.span, message, help).note(note)
    })
}
