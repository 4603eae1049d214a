//! The parser's position among the tokens, and what it says of a token that it cannot use.

use super::class::{Classes, Predefined};
use super::escape::Characters;
use super::lexer::{self, Lexeme, Symbol};
use super::{Result, fail, syntax_error};
use ichor_ir::{Diagnostic, FileId, Limits, Name, Span};

pub(super) struct Parser<'a> {
    source: &'a str,
    /// Without comments. The last is `End`.
    pub lexemes: Vec<Lexeme>,
    comments: Vec<Lexeme>,
    pub position: usize,
    pub limits: &'a Limits,
    pub classes: Classes<'a>,
    pub ignore_case: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, file: FileId, limits: &'a Limits) -> Self {
        let (comments, mut lexemes): (Vec<_>, Vec<_>) =
            lexer::tokenize(source, file).into_iter().partition(|it| it.symbol == Symbol::Comment);
        let end = lexemes.last().map_or(0, |last| last.span.end as usize);
        lexemes.push(Lexeme { symbol: Symbol::End, span: Span::new(file, end..end) });
        let (classes, diagnostics) = (Classes::new(), Vec::new());
        let ignore_case = false;
        let mut parser = Self {
            source,
            lexemes,
            comments,
            position: 0,
            limits,
            classes,
            ignore_case,
            diagnostics,
        };
        parser.find_redefined_classes();
        parser
    }

    /// A shorthand follows a redefinition wherever that stands, so these are found first.
    fn find_redefined_classes(&mut self) {
        while !self.at(Symbol::End) {
            let name = self.bump();
            if let Some(token) = Predefined::from_name(self.text(name))
                && self.eat(Symbol::Define)
            {
                self.eat(Symbol::Bar);
                let class = self.peek();
                if self.eat(Symbol::Class) && (self.at_boundary() || self.at_token_action()) {
                    self.classes.redefine(token, self.text(class), class.span);
                }
            }
        }
        self.position = 0;
    }

    pub fn text(&self, lexeme: Lexeme) -> &'a str {
        self.source_text(lexeme.span)
    }

    pub fn source_text(&self, span: Span) -> &'a str {
        &self.source[span.range()]
    }

    pub fn peek(&self) -> Lexeme {
        self.lexemes[self.position]
    }

    pub fn peek_text(&self) -> &'a str {
        self.text(self.peek())
    }

    pub fn at(&self, symbol: Symbol) -> bool {
        self.peek().symbol == symbol
    }

    /// Whether a name is next, and then `symbol`.
    pub fn at_name_and(&self, symbol: Symbol) -> bool {
        (self.at(Symbol::RuleName) || self.at(Symbol::TokenName))
            && self.lexemes[self.position + 1].symbol == symbol
    }

    pub fn at_definition(&self) -> bool {
        self.at_name_and(Symbol::Define)
    }

    pub fn at_pragma(&self) -> bool {
        super::pragma::PRAGMAS.contains(&self.peek_text())
    }

    pub fn at_token_action(&self) -> bool {
        matches!(self.peek_text(), "@push" | "@pop" | "@refine" | "@error")
    }

    /// Whether a new part of the file starts here.
    pub fn at_item(&self) -> bool {
        self.at(Symbol::End)
            || self.at_definition()
            || self.at_pragma()
            || matches!(self.peek_text(), "@keywords" | "@mode")
    }

    /// Whether a definition may end here.
    pub fn at_boundary(&self) -> bool {
        self.at_item() || self.at(Symbol::CloseBrace)
    }

    pub fn bump(&mut self) -> Lexeme {
        let lexeme = self.peek();
        if lexeme.symbol != Symbol::End {
            self.position += 1;
        }
        lexeme
    }

    pub fn eat(&mut self, symbol: Symbol) -> bool {
        let found = self.at(symbol);
        if found {
            self.position += 1;
        }
        found
    }

    pub fn eat_text(&mut self, text: &str) -> bool {
        let found = self.peek_text() == text;
        if found {
            self.position += 1;
        }
        found
    }

    /// The span from `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.lexemes[self.position.saturating_sub(1)].span)
    }

    /// Takes `text`. `form` shows the construct that needs it.
    pub fn expect(&mut self, text: &str, form: &str) -> Result<()> {
        if self.eat_text(text) { Ok(()) } else { Err(self.malformed(&format!("`{text}`"), form)) }
    }

    /// Takes a name of this sort, which is not that of the next definition.
    pub fn name(&mut self, sort: Symbol, form: &str) -> Result<Name> {
        if self.at(sort) && !self.at_definition() {
            return Ok(self.any_name());
        }
        let case = if sort == Symbol::RuleName { "lower" } else { "upper" };
        Err(self.malformed(&format!("a name in {case} case"), form))
    }

    /// Takes the next token as a name. A badly spelt one is reported, and stops nothing.
    pub fn any_name(&mut self) -> Name {
        let lexeme = self.bump();
        let (text, span) = (self.text(lexeme), lexeme.span);
        if !lexer::is_rule_name(text) && !lexer::is_token_name(text) {
            let help =
                "a rule's name has only a-z, 0-9, `_` and `-`; a token's has only A-Z, 0-9 and `_`";
            let mut problem = syntax_error(span, format!("`{text}` is not a valid name"), help);
            let upper = text.replace('-', "_");
            let respelt = if lexer::is_token_name(&upper) { upper } else { snake_case(text) };
            if lexer::is_rule_name(&respelt) || lexer::is_token_name(&respelt) {
                problem = problem.fix(span, respelt);
            }
            self.diagnostics.push(problem);
        }
        Name { text: text.to_owned(), span }
    }

    /// Takes a string that is not something to match.
    pub fn plain_string(&mut self, form: &str) -> Result<String> {
        if !self.at(Symbol::String) {
            return Err(self.malformed("a string", form));
        }
        let lexeme = self.bump();
        let mut characters = Characters::new(self.text(lexeme), lexeme.span);
        let text = characters.quoted()?;
        if !characters.rest.is_empty() {
            let span = characters.here().to(lexeme.span);
            return fail(span, "this string is not matched, so it takes no suffix", "remove it");
        }
        Ok(text)
    }

    /// Takes digits, if they are next.
    pub fn number(&mut self) -> Option<&'a str> {
        let digits = self.peek_text();
        self.eat(Symbol::Number).then_some(digits)
    }

    /// Takes a name after each comma.
    pub fn more_names(&mut self, sort: Symbol, form: &str) -> Result<Vec<Name>> {
        let mut names = Vec::new();
        while self.eat(Symbol::Comma) {
            names.push(self.name(sort, form)?);
        }
        Ok(names)
    }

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
        let help = match character {
            '“' | '”' | '„' => return replace("a curly quote", "a straight `\"`", "\""),
            '‘' | '’' => return replace("a curly quote", "a straight `'`", "'"),
            '\u{a0}' | '\u{2007}' | '\u{202f}' => {
                return replace("a no-break space", "a space", " ");
            }
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {
                return replace("a zero-width character", "nothing", "");
            }
            _ if character.is_whitespace() => return replace("an unusual space", "a space", " "),
            '#' => "a comment starts with `;`",
            '=' | '<' | '←' => "a definition is written `name := …`",
            '\0' => "save the file as UTF-8",
            _ => "to match this character, put it in double quotes",
        };
        let shown = if character.is_ascii_graphic() { format!("`{character}`") } else { code };
        syntax_error(span, format!("unexpected character {shown}"), help)
    }

    /// The comment lines directly above the next token.
    pub fn docs(&self) -> String {
        let mut below = self.peek().span.start as usize;
        let before = self.comments.partition_point(|it| (it.span.start as usize) < below);
        let is_attached = |comment: &&Lexeme| {
            let range = comment.span.range();
            let attached = is_one_line_break(&self.source[range.end..below])
                && matches!(
                    self.source[..range.start].trim_end_matches([' ', '\t']).chars().next_back(),
                    None | Some('\n' | '\r')
                );
            below = range.start;
            attached
        };
        let count = self.comments[..before].iter().rev().take_while(is_attached).count();
        self.prose(&self.comments[before - count..before])
    }

    /// The comments before the first token.
    pub fn head_docs(&self) -> String {
        let first = self.lexemes[0].span.start;
        self.prose(&self.comments[..self.comments.partition_point(|it| it.span.start < first)])
    }

    fn prose(&self, comments: &[Lexeme]) -> String {
        let line = |&comment: &Lexeme| {
            let text = self.text(comment).trim_start_matches(';');
            text.strip_prefix(' ').unwrap_or(text).trim_end()
        };
        comments.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

fn is_one_line_break(gap: &str) -> bool {
    matches!(gap.trim_end_matches([' ', '\t']), "\n" | "\r\n" | "\r")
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

fn snake_case(word: &str) -> String {
    let mut respelt = String::new();
    let mut after_lower = false;
    for character in word.chars() {
        if after_lower && character.is_ascii_uppercase() {
            respelt.push('_');
        }
        after_lower = character.is_ascii_lowercase();
        respelt.push(character.to_ascii_lowercase());
    }
    respelt
}
