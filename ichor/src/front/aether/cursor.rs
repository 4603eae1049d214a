//! The parser's position among the tokens, and the steps that all its parts take.

use super::class::{Classes, Predefined};
use super::escape::Characters;
use super::lexer::{self, Lexeme, Symbol};
use super::{Result, Surroundings, fail, syntax_error};
use ichor_ir::{Diagnostic, FileId, Limits, Name, Span};

pub(super) struct Parser<'a> {
    pub source: &'a str,
    /// Without comments. The last is `End`.
    pub lexemes: Vec<Lexeme>,
    pub comments: Vec<Lexeme>,
    pub position: usize,
    pub limits: &'a Limits,
    pub classes: Classes<'a>,
    pub ignore_case: bool,
    pub has_inner_docs: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub fn new(
        source: &'a str,
        file: FileId,
        limits: &'a Limits,
        surroundings: &Surroundings<'a>,
    ) -> Self {
        let (comments, mut lexemes): (Vec<_>, Vec<_>) =
            lexer::tokenize(source, file).into_iter().partition(|it| it.symbol == Symbol::Comment);
        let end = lexemes.last().map_or(0, |last| last.span.end as usize);
        lexemes.push(Lexeme { symbol: Symbol::End, span: Span::new(file, end..end) });
        let (classes, diagnostics) = (Classes::new(), Vec::new());
        let &Surroundings { ignore_case, has_inner_docs, .. } = surroundings;
        let mut parser = Self {
            source,
            lexemes,
            comments,
            position: 0,
            limits,
            classes,
            ignore_case,
            has_inner_docs,
            diagnostics,
        };
        match &surroundings.classes {
            Some(classes) => {
                classes
                    .iter()
                    .for_each(|&(token, class, span)| parser.classes.redefine(token, class, span));
            }
            None => parser.find_redefined_classes(),
        }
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
        self.peek().symbol.is_name() && self.lexemes[self.position + 1].symbol == symbol
    }

    pub fn at_definition(&self) -> bool {
        lexer::head_length(self.lexemes[self.position..].iter().map(|it| it.symbol)).is_some()
    }

    pub fn at_pragma(&self) -> bool {
        super::pragma::PRAGMAS.contains(&self.peek_text())
    }

    pub fn at_token_action(&self) -> bool {
        matches!(self.peek_text(), "@push" | "@pop" | "@refine" | "@error" | "@contextual")
    }

    /// Whether a new part of the file starts here.
    pub fn at_item(&self) -> bool {
        self.at(Symbol::End)
            || self.at_definition()
            || self.at_pragma()
            || matches!(self.peek_text(), "@keywords" | "@mode" | "@override")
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
