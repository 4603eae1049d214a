//! Builds and compares expressions.
//!
//! Four constructs of the imported notations have no [`ExprKind`]: exceptions, prose, muted
//! parts and pest's `PUSH`. Until `link` and `rewrite` replace them, they borrow kinds that no reader of rules has
//! another use for, and only the functions here know which.

use ichor_ir::{
    CallbackKey, CharSet, Count, Expr, ExprKind, Layout, Literal, Name, Native, NativeRole, Span,
    StackOperation,
};

use crate::Fallible;
use crate::errors::syntax_error;

pub fn empty(span: Span) -> Expr {
    ExprKind::Sequence(Vec::new()).at(span)
}

pub fn is_empty(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Sequence(items) if items.is_empty())
}

/// The items in turn. Sequences among them are spliced in.
pub fn sequence(items: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    let mut flat = Vec::new();
    for item in items {
        match item.kind {
            ExprKind::Sequence(inner) => flat.extend(inner),
            _ => flat.push(item),
        }
    }
    if flat.len() == 1 { flat.remove(0) } else { ExprKind::Sequence(flat).at(span) }
}

/// One of the alternatives. With none, it never matches.
pub fn choice(mut alternatives: Vec<Expr>, span: Span) -> Expr {
    match alternatives.len() {
        0 => ExprKind::Class(CharSet::default()).at(span),
        1 => alternatives.remove(0),
        _ => ExprKind::Choice(alternatives).at(span),
    }
}

/// The top-level alternatives of a rule's body.
pub fn alternatives_of(body: Expr) -> Vec<Expr> {
    match body.kind {
        ExprKind::Choice(alternatives) => alternatives,
        _ => vec![body],
    }
}

pub fn repeat(body: Expr, count: Count, span: Span) -> Expr {
    match (count.min, count.max) {
        (_, Some(0)) => empty(span),
        (1, Some(1)) => body,
        _ if is_empty(&body) => body,
        _ => ExprKind::Repeat(Box::new(body), count).at(span),
    }
}

/// `first (separator again)…`, with `count` items in all, but at least one.
pub fn separated(first: Expr, separator: Expr, again: Expr, count: Count, span: Span) -> Expr {
    let fewer = |bound: u32| bound.saturating_sub(1);
    let count = Count { min: fewer(count.min), max: count.max.map(fewer) };
    sequence([first, repeat(sequence([separator, again], span), count, span)], span)
}

pub fn rule(name: &str, span: Span) -> Expr {
    ExprKind::Rule(name.to_owned()).at(span)
}

/// `label:operand`, or `label:(operand)` if it has parts.
pub fn labelled(label: Name, operand: Expr) -> Expr {
    let span = label.span.to(operand.span);
    let operand = match operand.children() {
        [] if !is_empty(&operand) => operand,
        _ => ExprKind::Group(Box::new(operand)).at(span),
    };
    ExprKind::Capture(label, Box::new(operand)).at(span)
}

/// Exactly `text`, which may be empty.
pub fn text(text: &str, span: Span) -> Expr {
    match text {
        "" => empty(span),
        _ => ExprKind::Literal(Literal { text: text.to_owned(), ignore_case: false }).at(span),
    }
}

/// Those cases of a character, its own among them, that pass a test.
pub fn cases_of(character: char, is_wanted: impl Fn(char) -> bool) -> CharSet {
    let folded = CharSet::single(character).case_folded();
    let cases = folded.ranges().iter().flat_map(|&(low, high)| low..=high);
    CharSet::from_ranges(cases.filter(|&case| is_wanted(case)).map(|case| (case, case)))
}

/// `text`, where each ASCII letter matches in both its cases.
pub fn ascii_caseless(text: &str, span: Span) -> Expr {
    let cases = |written: char| cases_of(written, |other| other.eq_ignore_ascii_case(&written));
    caseless(text.chars().map(|written| (written, cases(written))), span)
}

/// A string, given as its characters and the cases that each may have.
///
/// A [`Literal`] folds by Unicode, which pairs `k` with the Kelvin sign and `s` with `ſ`. A
/// character for which the notation disagrees with that becomes a class.
pub fn caseless(characters: impl Iterator<Item = (char, CharSet)>, span: Span) -> Expr {
    let mut parts: Vec<Expr> = Vec::new();
    for (character, wanted) in characters {
        let folded = wanted.case_folded();
        let ignore_case = folded.as_single().is_none();
        match parts.last_mut().map(|last| &mut last.kind) {
            _ if wanted != folded => parts.push(ExprKind::Class(wanted).at(span)),
            Some(ExprKind::Literal(literal)) => {
                literal.text.push(character);
                literal.ignore_case |= ignore_case;
            }
            _ => {
                let literal = Literal { text: character.into(), ignore_case };
                parts.push(ExprKind::Literal(literal).at(span));
            }
        }
    }
    sequence(parts, span)
}

/// One character of `set`.
pub fn class(set: CharSet, span: Span) -> Expr {
    match set.as_single() {
        Some(only) => text(only.encode_utf8(&mut [0; 4]), span),
        None => ExprKind::Class(set).at(span),
    }
}

/// The set of a [`class`].
pub fn as_class(expr: &Expr) -> Option<CharSet> {
    match &expr.kind {
        ExprKind::Class(set) => Some(set.clone()),
        ExprKind::Literal(text) if text.text.chars().nth(1).is_none() => text.char_sets().next(),
        _ => None,
    }
}

/// The characters among some ranges of numbers. Surrogates and numbers past Unicode are none.
pub fn code_points(ranges: &[(u32, u32)], span: Span) -> Fallible<CharSet> {
    if ranges.iter().any(|(low, high)| low > high) {
        return Err(syntax_error(span, "a range runs backwards", "write its lower end first"));
    }
    let parts = ranges.iter().flat_map(|&(low, high)| {
        [(low, high.min(0xd7ff)), (low.max(0xe000), high.min(char::MAX as u32))]
    });
    let parts = parts.filter(|(low, high)| low <= high);
    let parts = parts.filter_map(|(low, high)| Some((char::from_u32(low)?, char::from_u32(high)?)));
    Ok(CharSet::from_ranges(parts))
}

/// `kept - excluded`.
pub fn exception(kept: Expr, excluded: Expr) -> Expr {
    let span = kept.span.to(excluded.span);
    ExprKind::Adjacent(Box::new(ExprKind::Sequence(vec![kept, excluded]).at(span))).at(span)
}

/// The two sides of an [`exception`].
pub fn as_exception(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let ExprKind::Adjacent(pair) = &expr.kind else { return None };
    Some((&pair.children()[0], &pair.children()[1]))
}

/// A description in words, without its delimiters.
pub fn prose(words: &str, span: Span) -> Expr {
    ExprKind::BackReference(single_spaced(words)).at(span)
}

/// The words of a [`prose`].
pub fn as_prose(expr: &Expr) -> Option<&str> {
    if let ExprKind::BackReference(words) = &expr.kind { Some(words) } else { None }
}

/// `body`, matched as plain text: nothing in it makes a node.
pub fn muted(body: Expr) -> Expr {
    let span = body.span;
    ExprKind::Regex(Box::new(body)).at(span)
}

/// Whether this is a [`muted`] part. Its one child is the body.
pub fn is_muted(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Regex(_))
}

/// A step on the stack of remembered texts.
pub fn stack_operation(operation: StackOperation, span: Span) -> Expr {
    let key = CallbackKey { module: "stack".to_owned(), function: format!("{operation:?}") };
    ExprKind::Native(Box::new(Native::built_in(key, NativeRole::Stack(operation)))).at(span)
}

/// `body`, whose text the operation `push` then puts on that stack.
pub fn pushed(body: Expr, push: StackOperation) -> Expr {
    let span = body.span;
    let [mark, push] = [StackOperation::Mark, push].map(|it| stack_operation(it, span));
    sequence([mark, body, push], span)
}

/// pest's `PUSH(body)`, which becomes [`pushed`] once the blanks between items are written out.
pub fn to_be_pushed(body: Expr, span: Span) -> Expr {
    ExprKind::Layout(Layout::Indent, Box::new(body)).at(span)
}

/// Whether this is [`to_be_pushed`]. Its one child is the body.
pub fn is_to_be_pushed(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Layout(..))
}

pub fn single_spaced(words: &str) -> String {
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Moves an expression out, and leaves an empty one.
pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, empty(expr.span))
}

/// Calls `edit` on every part of `expr`, children first.
pub fn edit_upwards(expr: &mut Expr, edit: &mut impl FnMut(&mut Expr)) {
    for child in expr.children_mut() {
        edit_upwards(child, edit);
    }
    edit(expr);
}

/// `expr`, as if all of it were written at `span`.
pub fn moved_to(mut expr: Expr, span: Span) -> Expr {
    edit_upwards(&mut expr, &mut |part| {
        part.span = span;
        if let ExprKind::Capture(label, _) = &mut part.kind {
            label.span = span;
        }
    });
    expr
}

/// Whether two expressions differ only in where they stand.
pub fn same(one: &Expr, other: &Expr) -> bool {
    // The shapes come first, so that a large expression is not copied for each small one.
    has_shape_of(one, other)
        && moved_to(one.clone(), Span::default()) == moved_to(other.clone(), Span::default())
}

fn has_shape_of(one: &Expr, other: &Expr) -> bool {
    let (ones, others) = (one.children(), other.children());
    (own_bytes(one), ones.len()) == (own_bytes(other), others.len())
        && ones.iter().zip(others).all(|(one, other)| has_shape_of(one, other))
}

/// About how much memory an expression takes.
pub fn bytes(expr: &Expr) -> usize {
    expr.descendants().map(own_bytes).sum()
}

fn own_bytes(expr: &Expr) -> usize {
    size_of::<Expr>()
        + match &expr.kind {
            ExprKind::Literal(Literal { text, .. })
            | ExprKind::Capture(Name { text, .. }, _)
            | ExprKind::Rule(text)
            | ExprKind::BackReference(text) => text.len(),
            ExprKind::Class(set) => size_of_val(set.ranges()),
            _ => 0,
        }
}

pub fn depth(expr: &Expr) -> usize {
    1 + expr.children().iter().map(depth).max().unwrap_or(0)
}

/// The names of the rules that `expr` calls.
pub fn calls(expr: &Expr) -> impl Iterator<Item = &str> {
    expr.descendants().filter_map(|part| match &part.kind {
        ExprKind::Rule(name) => Some(name.as_str()),
        _ => None,
    })
}
