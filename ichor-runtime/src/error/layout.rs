//! Puts a failed test of spacing or indentation into words.

use super::{Advice, Details, ErrorKind, Remedy, names};
use crate::input::failure::Test;
use crate::plan::{Token, TokenKind};
use crate::text::columns::{Column, starts_line};
use alloc::format;

/// Adds what `tests` say of `found` to an error that lists what was expected.
pub(super) fn describe(
    details: &mut Details,
    source: &str,
    found: Token,
    tests: &[Test],
    advice: Option<&Advice>,
    expects_only_end: bool,
) {
    let moved_to = advice.and_then(|advice| match advice.remedy {
        Remedy::Reindent(column) if !advice.is_elsewhere => Some(column),
        _ => None,
    });
    // Several blocks may end here. The note is about the one that the repair moves the line into.
    let fitting =
        tests.iter().find(|test| matches!(test, Test::Column(it) if Some(*it) == moved_to));
    let test = *fitting.filter(|_| matches!(tests[0], Test::Column(_))).unwrap_or(&tests[0]);
    let is_only_cause = details.expected.is_empty();
    if found.kind == TokenKind::END {
        if is_only_cause && matches!(test, Test::Indent(reference) if reference != Column::NONE) {
            details.label = "expected an indented item".into();
        }
        return;
    }
    let starts_its_line = starts_line(source, found.span.start);
    let is_reindented = advice.is_some_and(|advice| matches!(advice.remedy, Remedy::Reindent(_)));
    let token = names::of_text(&source[found.span.range()]);
    let (message, note) = match test {
        _ if details.kind != ErrorKind::Unexpected => return,
        Test::Text(_) => return,
        _ if advice.is_some_and(|advice| matches!(advice.remedy, Remedy::AddLine(_))) => return,
        Test::Gap if source[..found.span.start as usize].ends_with(char::is_whitespace) => {
            if starts_its_line {
                return;
            }
            (None, format!("{token} may need a line break before it"))
        }
        Test::Gap => (None, format!("{token} may need a space or a line break before it")),
        Test::NoGap => (None, format!("{token} would fit here with no space before it")),
        Test::Tabs(_) => (
            Some("inconsistent indentation: tabs and spaces are mixed".into()),
            "which line is indented further depends on the width of a tab".into(),
        ),
        Test::Column(_) if expects_only_end && !starts_its_line && advice.is_none() => {
            (None, format!("if {token} begins another item, it needs a line of its own"))
        }
        _ if !is_only_cause && !starts_its_line => return,
        Test::Column(column) | Test::Indent(column) => {
            let (wanted, column) = (
                if matches!(test, Test::Column(_)) {
                    "an item here starts in"
                } else {
                    "a nested item starts past"
                },
                column.characters,
            );
            // Without a repair to tell, a line where only the end is expected is taken as misplaced.
            let nothing_fits = is_only_cause || advice.is_none() && expects_only_end;
            match is_reindented || nothing_fits && starts_its_line {
                true => (
                    Some(format!("wrong indentation before {token}")),
                    format!("{wanted} column {column}"),
                ),
                false => (None, format!("the indentation may be wrong: {wanted} column {column}")),
            }
        }
    };
    if let Some(message) = message {
        (details.message, details.label, details.cause) = (message, Default::default(), None);
        details.related.clear();
    }
    details.note = Some(note);
}
