//! How a case spells a tree or an error, and when two spellings agree.

use ichor_runtime::internal::tree::plan_of;
use ichor_runtime::{Parser, Quoted, SyntaxError, Tree, Visit, visible};
use std::ops::Range;

/// A subtree of up to this many nodes may share one line.
const SMALL: usize = 8;
const WIDTH: usize = 72;
const DEEPEST_INDENT: usize = 64;

/// The S-expression, broken into lines that diff well.
pub fn of_tree(tree: &Tree) -> String {
    let (mut walk, mut out) = (tree.root().walk(), String::new());
    while let Some(visit) = walk.next() {
        let Visit::Enter(node) = visit else {
            out.push(')');
            continue;
        };
        if node != tree.root() {
            out += &format!("\n{}", "  ".repeat(DEEPEST_INDENT.min(walk.depth() - 1)));
            out.extend(node.label().map(|label| format!("{}:", visible(label))));
        }
        let line = node.descendants().nth(SMALL).is_none().then(|| node.to_string());
        match line.filter(|line| line.len() <= WIDTH || node.children().next().is_none()) {
            Some(line) => {
                out += &line;
                walk.skip_children();
                walk.next();
            }
            None => out += &format!("({}", visible(node.name())),
        }
    }
    out
}

pub fn of_error(error: &SyntaxError) -> String {
    let message = error.message().lines().next().unwrap_or_default().trim_end();
    format!("error at {}:{}: {message}", error.line(), error.column())
}

/// Where the expectation stands in all that is under a case's `---`. The rest is notes.
pub fn place(text: &str) -> Range<usize> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
        let from = start + indent;
        if code == "error" || code.starts_with("error at") {
            // A place on the next line would otherwise be a note, and any error would do.
            let rest = &text[from + code.len()..];
            let next = rest.trim_start().lines().next().unwrap_or_default().trim_end();
            let is_place =
                next.strip_prefix("at ").is_some_and(|it| it.starts_with(char::is_numeric));
            let more = if code == "error" && is_place {
                rest.len() - rest.trim_start().len() + next.len()
            } else {
                0
            };
            return from..from + code.len() + more;
        }
        // Every tree has a quoted text, which a note in parentheses seldom has.
        if code.starts_with('(') && text[from..][..tree_length(&text[from..])].contains('"') {
            return from..from + tree_length(&text[from..]);
        }
        start += line.len();
    }
    0..0
}

/// Whether the `notes` after an expectation hold another, which their author may have meant instead.
pub fn has_another(mut notes: &str, parser: &Parser) -> bool {
    loop {
        let place = place(notes);
        let is_expectation = match notes[place.clone()].strip_prefix('(') {
            _ if place.is_empty() => return false,
            Some(tree) => {
                let name = tree.split([' ', '\t', '\n', '(', '"']).next().unwrap_or_default();
                plan_of(parser).schema.kinds_named(name).next().is_some()
            }
            None => true,
        };
        if is_expectation {
            return true;
        }
        notes = &notes[place.end..];
    }
}

/// The length of the S-expression that `text` begins with. One that is never closed ends before the
/// first line that cannot be part of it.
fn tree_length(text: &str) -> usize {
    let mut depth = 0;
    for (offset, character, is_quoted) in characters(text) {
        match character {
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth -= 1,
            _ => continue,
        }
        if depth <= 0 && !has_more_nodes(&text[offset + 1..]) {
            return offset + 1;
        }
    }
    let goes_on = |&(index, line): &(usize, &str)| {
        index == 0
            || line.starts_with([' ', '\t', ')'])
            || line.starts_with('(') && line.contains('"')
    };
    let lines = text.split_inclusive('\n').enumerate().take_while(goes_on);
    let length = lines.map(|(_, line)| line.len()).sum();
    text[..length].trim_end().len()
}

/// Whether the `rest` after a closed tree is more of it, which a stray `)` has cut off, and no note.
fn has_more_nodes(rest: &str) -> bool {
    let next = rest.trim_start();
    let gap = &rest[..rest.len() - next.len()];
    let Some((label, _)) = next.split_once('(') else { return next.starts_with(')') };
    let is_node = label.is_empty() || label.ends_with(':') && !label.contains(char::is_whitespace);
    let mut lines = next.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let indented: usize = lines.take_while(|it| it.starts_with([' ', '\t'])).map(str::len).sum();
    let mut depth = 0;
    let closes_too_much =
        characters(&next[..first.len() + indented]).any(|(_, character, is_quoted)| {
            depth +=
                i32::from(!is_quoted) * (i32::from(character == '(') - i32::from(character == ')'));
            depth < 0
        });
    next.starts_with(')')
        || is_node
            && (closes_too_much && !gap.ends_with('\n')
                || !gap.contains('\n') && first.contains('"'))
}

/// Each character with its offset, and whether it is part of a string.
fn characters(expression: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut in_string, mut is_escaped) = (false, false);
    expression.char_indices().map(move |(offset, character)| {
        in_string ^= character == '"' && !is_escaped;
        in_string &= character != '\n';
        is_escaped = character == '\\' && !is_escaped;
        (offset, character, in_string)
    })
}

/// Layout does not matter. `error` is met by any error, and `error at 1:5` by any at that place.
pub fn holds(expected: &str, found: &str) -> bool {
    if !found.starts_with("error") {
        return compact(expected) == compact(found);
    }
    let (expected, found) = (expected.replace('\u{a0}', " "), found.replace('\u{a0}', " "));
    let expected = match expected.split_once('\n') {
        Some((error, place)) => format!("{} {}", error.trim_end(), place.trim_start()),
        None => expected,
    };
    let rest = found.strip_prefix(&expected).filter(|_| !expected.is_empty());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": ") || expected == "error")
}

/// An S-expression without the blanks that stand outside its strings. A character that trees print
/// as an escape may also be written as it is.
fn compact(expression: &str) -> String {
    let mut out = String::new();
    for (_, character, is_quoted) in characters(expression) {
        if is_quoted && !character.is_ascii() {
            out += Quoted(character.encode_utf8(&mut [0; 4])).to_string().trim_matches('"');
        } else if is_quoted || !character.is_whitespace() {
            out.push(character);
        }
    }
    out
}
