//! Parsing, with the tokens that indentation stands for put among the grammar's own.

use ichor_runtime::{Excerpt, Report, Span, Tree};
use ichor_toolkit::{Layout, Marker};

use crate::language;

pub fn parse(source: &str) -> Result<Tree<'_>, Box<Report>> {
    let lexemes = language::tokenize(source).map_err(|error| error.report())?;
    let (mut layout, mut tokens, mut end) = (Layout::new(source), Vec::new(), 0);
    for lexeme in lexemes.iter().filter(|lexeme| !lexeme.is_trivia) {
        let range = lexeme.span.range();
        let markers = layout.before(range.clone()).map_err(|error| {
            let span = Span::new(error.span().start as u32, error.span().end as u32);
            Report::error(error).label(Excerpt::new(source, span), "")
        })?;
        for marker in markers {
            // An error then points at the line that ends, or at the one that is indented.
            let at = if marker == Marker::Newline { end } else { range.start };
            tokens.push((kind(marker), at..at));
        }
        match lexeme.text {
            "(" | "[" => layout.open_bracket(),
            ")" | "]" => layout.close_bracket(),
            _ => {}
        }
        end = range.end;
        tokens.push((lexeme.kind, range));
    }
    tokens.extend(layout.finish().into_iter().map(|marker| (kind(marker), end..end)));
    Ok(language::parse_tokens(source, tokens).map_err(|error| error.report())?)
}

fn kind(marker: Marker) -> &'static str {
    match marker {
        Marker::Newline => "NEWLINE",
        Marker::Indent => "INDENT",
        Marker::Dedent => "DEDENT",
    }
}
