//! Reads any text as a query, and holds a search in a range to the search of the whole tree.

use crate::languages::Language;
use ichor_query::Query;

/// The first byte of `case` chooses a language, and the rest is a query for it.
pub fn check_query(case: &str) {
    let Some((first, text)) = case.split_at_checked(1) else { return };
    let (language, parser) = Language::chosen(first.as_bytes()[0]);
    let query = match Query::new(parser, text) {
        Ok(query) => query,
        Err(error) => return assert!(!error.report().to_string().is_empty()),
    };
    // The text is cut short, so that its tree has nodes from recovery too.
    let source = language.text(3);
    let source = &source[..source.floor_char_boundary(source.len() - 7)];
    let tree = parser.parse_recovering(source).tree;
    let Ok(all) = query.matches(tree.root()) else { return };
    assert!(all.iter().all(|found| !found.captures.is_empty()));

    let range = source.len() / 3..source.len() / 2;
    let Ok(some) = query.matches_in(tree.root(), range.clone()) else { return };
    let mut rest = all.iter();
    assert!(some.iter().all(|found| rest.any(|other| other == found)), "a match is new");
    for found in &all {
        let mut spans = found.captures.iter().map(|capture| capture.element.span().range());
        let is_inside = spans.any(|span| span.start.max(range.start) < span.end.min(range.end));
        assert!(!is_inside || some.contains(found), "{found:?} is lost in {range:?}");
    }
}
