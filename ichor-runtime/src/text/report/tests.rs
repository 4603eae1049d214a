//! The layout of reports.

use super::*;
use crate::Span;

fn excerpt(source: &str, part: &str) -> Excerpt {
    let start = source.find(part).unwrap() as u32;
    Excerpt::new(source, Span::new(start, start + part.len() as u32))
}

/// The source line and the marks below it.
fn snippet(excerpt: Excerpt) -> Vec<String> {
    let report = Report::error("").label(excerpt, "").to_string();
    report.lines().skip(3).map(|line| line[4..].into()).collect()
}

#[test]
fn the_caret_stands_under_its_text() {
    assert_eq!(snippet(excerpt("\ta\tb", "b")), ["    a    b", "         ^"]);
    assert_eq!(snippet(excerpt("漢字 🦀 x", "🦀")), ["漢字 🦀 x", "     ^^"]);
    assert_eq!(snippet(excerpt("e\u{301} x", "x")), ["e\u{301} x", "  ^"]);
    assert_eq!(snippet(excerpt("a\r\nb c\r\nd", "c\r\nd")), ["b c", "  ^"]);
    assert_eq!(snippet(excerpt("ab\r\n", "\n")), ["ab", "  ^"]);
    assert_eq!(snippet(excerpt("\u{feff}ab", "b")), ["ab", " ^"]);
}

#[test]
fn control_characters_are_shown() {
    assert_eq!(snippet(excerpt("\x1b[2J\u{202e}\rx", "x")), ["␛[2J\u{fffd}␍x", "      ^"]);
    let report = Report::error("\x1b").path("\x1b").label(excerpt("x", "x"), "\x1b").help("\x1b");
    assert!(!report.to_string().contains('\x1b'));
}

#[test]
fn a_long_line_is_cut() {
    let source = ["é".repeat(100_000), "!".into(), "é".repeat(100_000)].concat();
    let line = format!("...{}!{}...", "é".repeat(30), "é".repeat(39));
    assert_eq!(snippet(excerpt(&source, "!")), [line, format!("{:33}^", "")]);
}

#[test]
fn no_span_panics() {
    let source = "\u{feff}é\r\n\r\n🦀\r";
    for (start, end) in (0..20).flat_map(|start| (0..20).map(move |end| (start, end))) {
        let report = Report::error("").label(Excerpt::new(source, Span::new(start, end)), "");
        assert!(report.to_string().contains('^'));
    }
}

#[test]
fn several_places_and_files() {
    let source = "f(a, b]\n\n\n\n\n\n\n\n\nend";
    let report = Report::warning("odd")
        .code("odd")
        .path("a.txt")
        .label(excerpt(source, "]"), "here")
        .label(excerpt(source, "end"), "later")
        .label(excerpt(source, "("), "opened")
        .label(excerpt(source, "a, b"), "inside")
        .label_in("b.txt", excerpt("other", "other"), "elsewhere")
        .note("one\ntwo");
    let expected = "\
warning[odd]: odd
  --> a.txt:1:7
   |
 1 | f(a, b]
   |  -----^ here
   |  ||
   |  |inside
   |  opened
...
10 | end
   | --- later
   |
  ::: b.txt:1:1
   |
 1 | other
   | ----- elsewhere
   |
   = note: one
           two";
    assert_eq!(report.to_string(), expected);
}
