//! `Layout` on texts as people save them.

use ichor_toolkit::{Layout, LayoutError, Marker};

/// Letters and parentheses are tokens, and so is `'…'`. Markers show as `;`, `{` and `}`.
fn marked(source: &str) -> Result<String, LayoutError> {
    let show = |marker| match marker {
        Marker::Newline => ';',
        Marker::Indent => '{',
        Marker::Dedent => '}',
    };
    let (mut layout, mut shown) = (Layout::new(source), String::new());
    let mut chars = source.char_indices();
    while let Some((start, c)) = chars.next() {
        let end = match c {
            '\'' => chars.find(|&(_, c)| c == '\'').unwrap().0 + 1,
            'a'..='z' | '(' | ')' => start + 1,
            _ => continue,
        };
        shown.extend(layout.before(start..end)?.into_iter().map(show).chain([c]));
        match c {
            '(' => layout.open_bracket(),
            ')' => layout.close_bracket(),
            _ => {}
        }
    }
    shown.extend(layout.finish().into_iter().map(show));
    Ok(shown)
}

#[test]
fn the_way_a_text_is_saved_changes_nothing() {
    let clean = "a\n  b\n\n #\n    c d\ne\n  f\n";
    for source in [
        clean.to_owned(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("  ", "\t"),
        clean.trim_end().to_owned(),
        format!("\u{feff}{clean}"),
        format!("\u{feff}   {}", clean.replace('\n', "\n   ")),
    ] {
        assert_eq!(marked(&source).unwrap(), "a;{b;{cd;}}e;{f;}", "{source:?}");
    }
    assert_eq!(marked(" \n#\n").unwrap(), "");
}

#[test]
fn lines_are_joined_inside_brackets_and_tokens() {
    assert_eq!(marked("a(\n    b(\nc)\n ) '\n  ' d\ne)\nf").unwrap(), "a(b(c))'d;e);f;");
}

#[test]
fn indentation_that_fits_no_block_is_reported() {
    assert_eq!(marked("a\n    b\n  c"), Err(LayoutError::InconsistentDedent(8..10)));
    assert_eq!(marked("  a\nb"), Err(LayoutError::InconsistentDedent(4..4)));
    assert_eq!(marked("a\n\tb\n        c"), Err(LayoutError::MixedIndentation(5..13)));
}
