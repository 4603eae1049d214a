//! What the parser says of a token that it cannot use.

use super::cursor::Parser;
use super::lexer::Symbol;
use super::syntax_error;
use ichor_ir::{Diagnostic, Span};

impl Parser<'_> {
    pub fn malformed(&self, expected: &str, form: &str) -> Box<Diagnostic> {
        self.unexpected(expected, &format!("the form is `{form}`"))
    }

    /// The error for the next token, where `expected` should stand.
    pub fn unexpected(&self, expected: &str, help: &str) -> Box<Diagnostic> {
        let (lexeme, text) = (self.peek(), self.peek_text());
        let rest = &self.source[lexeme.span.start as usize..];
        if let Some(mark) = ["//", "/*", "(*", "--"].into_iter().find(|it| rest.starts_with(it)) {
            let message = format!("`{mark}` starts no comment in Aether");
            let help = "a comment starts with `;`, and ends with its line";
            return syntax_error(lexeme.span, message, help).into();
        }
        let found = match lexeme.symbol {
            Symbol::Stray => return self.stray().into(),
            Symbol::Unclosed => return unclosed(text, lexeme.span).into(),
            Symbol::End => "the end of the file".to_owned(),
            Symbol::String => "a string".to_owned(),
            Symbol::SoftKeyword => "a soft keyword".to_owned(),
            Symbol::Class => "a class".to_owned(),
            Symbol::Regex => "a regex".to_owned(),
            _ if self.at_definition() => format!("the definition of `{text}`"),
            _ => format!("`{text}`"),
        };
        let mut span = lexeme.span;
        if self.at_item() && self.position > 0 {
            // What is missing belongs to the item before.
            let end = self.since(span).end;
            span = Span { start: end, end, ..span };
        }
        syntax_error(span, format!("expected {expected}, found {found}"), help).into()
    }

    fn stray(&self) -> Diagnostic {
        let span = self.peek().span;
        let character = self.peek_text().chars().next().unwrap_or_default();
        let code = format!("U+{:04X}", u32::from(character));
        let replace = |name: &str, plain: &str, by: &str| {
            let message = format!("found {name} ({code}), as text copied from a web page may have");
            syntax_error(span, message, format!("replace it with {plain}")).fix(span, by)
        };
        let straighten = |closers: [char; 2], straight: char| {
            let problem = replace(
                "a curly quote",
                &format!("a straight `{straight}`"),
                &straight.to_string(),
            );
            let line = self.source[span.end as usize..].lines().next().unwrap_or_default();
            let Some((inside, rest)) =
                line.split_once(closers).filter(|it| !it.0.contains(straight))
            else {
                return problem;
            };
            let both = Span { end: span.end + (line.len() - rest.len()) as u32, ..span };
            problem.fix(both, format!("{straight}{inside}{straight}"))
        };
        let help = match character {
            '“' | '”' | '„' => return straighten(['”', '“'], '"'),
            '‘' | '’' => return straighten(['’', '‘'], '\''),
            '\u{a0}' | '\u{2007}' | '\u{202f}' => {
                return replace("a no-break space", "a space", " ");
            }
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {
                return replace("a zero-width character", "nothing", "");
            }
            _ if character.is_whitespace() => return replace("an unusual space", "a space", " "),
            '#' => "a comment starts with `;`",
            '<' if !self.source[span.end as usize..].starts_with('-') => {
                "arguments follow a name directly, as in `list<item>`; a rule's name has no `<>`"
            }
            '=' => "a definition is written `name := …`, and a label `label:item`",
            '<' | '←' => "a definition is written `name := …`",
            '\\' => r#"an escape stands in a class, a regex or a string: `[\w]`, `/\d+/`, `"\n"`"#,
            '\0' => "save the file as UTF-8",
            _ => "to match this character, put it in double quotes",
        };
        let shown = if character.is_ascii_graphic() { format!("`{character}`") } else { code };
        syntax_error(span, format!("unexpected character {shown}"), help)
    }
}

fn unclosed(text: &str, span: Span) -> Diagnostic {
    let (what, closing) = match text.as_bytes()[0] {
        b'"' => ("string", '"'),
        b'\'' => ("soft keyword", '\''),
        b'[' => ("class", ']'),
        _ => ("regex", '/'),
    };
    let message = format!("this {what} is not closed on its line");
    let curly =
        text.match_indices(['“', '”', '‘', '’']).next().filter(|_| matches!(closing, '"' | '\''));
    if let Some((offset, quote)) = curly {
        let start = span.start as usize + offset;
        let help = format!("a curly quote does not close it: write a straight `{closing}`");
        return syntax_error(span, message, help)
            .fix(Span::new(span.file, start..start + quote.len()), closing);
    }
    let help = if closing == '/' {
        r"close it with `/`, and any `[` in it with `]`; alternatives are separated by `|`"
            .to_owned()
    } else {
        format!(r"close it with `{closing}`; write `\n` for a line break and `\\` for a backslash")
    };
    syntax_error(span, message, help)
}
