//! The names of leaves that have none: strings, classes and regexes, as an author might write them.

use ichor_ir::{CharSet, Expr, ExprKind, Literal};
use ichor_runtime::internal::bytes::{QuotedBytes, byte_of, encode};

/// A longer class or regex is cut short.
const LONGEST: usize = 40;

pub(crate) fn string(literal: &Literal) -> String {
    QuotedBytes(&encode(&literal.text)).to_string()
}

pub(crate) fn soft_keyword(literal: &Literal) -> String {
    let quoted = string(literal);
    format!("'{}'", &quoted[1..quoted.len() - 1])
}

/// A class, a regex or `.`, in full.
pub(crate) fn characters(expr: &Expr) -> String {
    let list = |items: &[Expr], separator| {
        items.iter().map(characters).collect::<Vec<_>>().join(separator)
    };
    match &expr.kind {
        ExprKind::Class(set) => class(set),
        ExprKind::Literal(literal) => literal.char_sets().map(|set| class(&set)).collect(),
        ExprKind::Regex(body) => format!("/{}/", characters(body)),
        ExprKind::Sequence(items) => list(items, ""),
        ExprKind::Choice(items) => format!("({})", list(items, "|")),
        ExprKind::Group(body) if matches!(body.kind, ExprKind::Choice(_)) => characters(body),
        ExprKind::Group(body) => format!("({})", characters(body)),
        ExprKind::And(body) => format!("(?={})", characters(body)),
        ExprKind::Not(body) => format!("(?!{})", characters(body)),
        ExprKind::Repeat(body, count) => match body.kind {
            ExprKind::Sequence(_) | ExprKind::Literal(_) | ExprKind::Repeat(..) => {
                format!("({}){count}", characters(body))
            }
            _ => characters(body) + &count.to_string(),
        },
        _ => ".".to_owned(),
    }
}

pub(crate) fn shortened(spelling: &str) -> String {
    match (spelling.char_indices().nth(LONGEST), spelling.chars().next_back()) {
        (Some((end, _)), Some(closing)) => format!("{}…{closing}", &spelling[..end]),
        _ => spelling.to_owned(),
    }
}

fn class(set: &CharSet) -> String {
    let (opening, set) = if set.contains(char::MAX) { ("[^", &set.negated()) } else { ("[", set) };
    let character = |character: char| match character {
        '\\' | ']' | '^' | '-' => format!("\\{character}"),
        '"' | '\'' => character.to_string(),
        _ if let Some(byte) = byte_of(character) => format!("\\x{byte:02X}"),
        _ => character.escape_default().to_string(),
    };
    let range = |&(low, high): &(char, char)| match u32::from(high) - u32::from(low) {
        0 => character(low),
        1 => character(low) + &character(high),
        _ => format!("{}-{}", character(low), character(high)),
    };
    format!("{opening}{}]", set.ranges().iter().map(range).collect::<String>())
}
