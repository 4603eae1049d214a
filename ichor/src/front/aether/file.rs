//! A whole file: its definitions, keyword tables and modes, and recovery between them.

use super::cursor::Parser;
use super::lexer::{self, Symbol};
use super::pragma::Pragmas;
use super::{File, Result, Surroundings, fail, syntax_error};
use ichor_ir::{
    Associativity, Branch, Code, Diagnostic, Engine, ExprKind, FileId, Grammar, Keywords, Level,
    Lexing, Limits, Merge, Mode, ModeMove, Name, Refine, Rule, SharedSort, Span, Style, Token,
    TokenBody,
};

/// A file with more errors than this is hardly a grammar.
const MOST_ERRORS: usize = 100;

pub(super) fn parse(
    text: &str,
    file: FileId,
    limits: &Limits,
    surroundings: &Surroundings,
) -> (File, Vec<Diagnostic>) {
    let mut parser = Parser::new(text, file, limits, surroundings);
    let top = Span { end: parser.peek().span.start, ..parser.peek().span };
    let mut grammar = Grammar {
        name: String::new(),
        style: Style::Aether,
        docs: parser.head_docs(),
        root: Name { text: String::new(), span: top },
        engine: Some(Engine::Peg),
        lexing: Lexing::Scannerless,
        bytes: None,
        imports: Vec::new(),
        rules: Vec::new(),
        tokens: Vec::new(),
        keywords: Vec::new(),
        modes: Vec::new(),
        yacc: None,
        antlr: None,
    };
    let mut pragmas = Pragmas::default();
    // An error among the pragmas may be the very one that seems to be missing.
    let mut head_is_clean = true;
    let mut in_head = true;
    let mut errors = 0;
    while !parser.at(Symbol::End) && errors < MOST_ERRORS {
        let start = parser.position;
        let result = if parser.at_pragma() {
            if !in_head && parser.peek_text() != "@style" {
                parser.misplaced_pragma();
            }
            parser.pragma(&mut pragmas, &mut grammar)
        } else {
            in_head &= !parser.at_item();
            parser.item(&mut grammar)
        };
        if let Err(mut problem) = result {
            head_is_clean &= !in_head;
            errors += 1;
            problem.notes.extend(
                (errors == MOST_ERRORS)
                    .then(|| "after so many errors, the rest of the file is not read".into()),
            );
            parser.recover(*problem, start, Parser::at_item);
        }
    }
    if !parser.diagnostics.iter().any(Diagnostic::is_error) {
        parser.diagnostics.extend(super::habits::find(text, &parser.lexemes));
    }
    let mut diagnostics = parser.diagnostics;
    // Only the main file needs them, and its imports may supply them.
    if head_is_clean && file == FileId::MAIN && grammar.imports.is_empty() {
        pragmas.require(&grammar, top, &mut diagnostics);
    }
    grammar.lexing = pragmas.lexing(top, &mut diagnostics);
    diagnostics.shared_sort_by_key(|problem| problem.span.start);
    (File { grammar, pragmas }, diagnostics)
}

impl Parser<'_> {
    /// Reports `problem`, and moves past `start` to a place where parsing can go on.
    fn recover(&mut self, problem: Diagnostic, start: usize, can_resume: impl Fn(&Self) -> bool) {
        self.diagnostics.push(problem);
        while !self.at(Symbol::End) && (self.position == start || !can_resume(self)) {
            // The brace of a count does not close a mode.
            if self.bump().symbol == Symbol::Number {
                self.eat(Symbol::Comma);
                self.number();
                self.eat(Symbol::CloseBrace);
            }
        }
    }

    fn misplaced_pragma(&mut self) {
        let message = format!("`{}` stands after a definition", self.peek_text());
        let help = "move it above the first definition";
        self.diagnostics.push(Diagnostic::error(Code::Misplaced, self.peek().span, message, help));
    }

    fn item(&mut self, grammar: &mut Grammar) -> Result<()> {
        if self.eat_text("@keywords") {
            self.keywords(grammar)
        } else if self.eat_text("@mode") {
            self.mode(grammar)
        } else if self.at_definition() || self.peek_text() == "@override" {
            self.definition(grammar, None)
        } else {
            if self.at(Symbol::RuleName) || self.at(Symbol::TokenName) {
                let name = self.bump();
                if matches!(self.text(name), "import" | "include") && self.at(Symbol::String) {
                    let problem =
                        syntax_error(name.span, "a pragma starts with `@`", "write `@import`");
                    return Err(problem.fix(name.span, "@import").into());
                } else if self.at(Symbol::OpenParen) {
                    return Err(self.unexpected("`:=`", "parameters are written `name<a, b> := …`"));
                }
                return Err(self.malformed("`:=`", "name := …"));
            }
            let unknown = self.unknown_directive();
            Err(unknown.unwrap_or_else(|| self.malformed("a pragma or a definition", "name := …")))
        }
    }

    fn definition(&mut self, grammar: &mut Grammar, mode: Option<&str>) -> Result<()> {
        let start = self.peek().span.start;
        let (docs, overrides) = (self.docs(), self.eat_text("@override"));
        if !self.at_definition() {
            return Err(self.malformed("a definition", "@override name := …"));
        }
        let (is_rule, name) = (self.at(Symbol::RuleName), self.any_name());
        let nothing = ExprKind::Sequence(Vec::new()).at(name.span);
        let (parameters, merge) = (self.parameters()?, self.merge(overrides)?);
        self.eat(Symbol::Bar);
        if is_rule {
            let hidden = name.text.starts_with('_');
            let rule = Rule { parameters, merge, docs, hidden, ..Rule::new(name, [nothing]) };
            let rule = grammar.rules.push_mut(rule);
            rule.levels = self.levels()?;
            self.add_inner_docs(start, &mut rule.docs);
        } else {
            let token = Token::new(name, TokenBody::Pattern(nothing));
            let mode = mode.map(Into::into);
            let token = grammar.tokens.push_mut(Token { parameters, merge, docs, mode, ..token });
            token.body = TokenBody::Pattern(self.choice(0)?);
            self.token_actions(token)?;
            self.add_inner_docs(start, &mut token.docs);
        }
        if self.at_item() || (mode.is_some() && self.at(Symbol::CloseBrace)) {
            return Ok(());
        }
        Err(self.unknown_directive().unwrap_or_else(|| self.leftover(is_rule)))
    }

    /// Takes `<a, b>`, if the head of a definition has it.
    fn parameters(&mut self) -> Result<Vec<Name>> {
        const FORM: &str = "name<first, second> := …";
        let mut parameters = Vec::new();
        if self.eat(Symbol::OpenAngle) {
            while parameters.is_empty() || self.eat(Symbol::Comma) {
                if !self.peek().symbol.is_name() {
                    return Err(self.malformed("a name", FORM));
                }
                parameters.push(self.any_name());
            }
            self.expect(">", FORM)?;
        }
        Ok(parameters)
    }

    /// Takes the `:=`, `|=` or `^level |=` that ends the head of a definition.
    fn merge(&mut self, overrides: bool) -> Result<Merge> {
        let level = self.eat(Symbol::Caret).then(|| self.any_name());
        let sign = self.bump();
        match (sign.symbol, level, overrides) {
            (Symbol::Define, None, false) => Ok(Merge::Define),
            (Symbol::Define, None, true) => Ok(Merge::Override),
            (Symbol::Define, Some(_), _) => {
                fail(sign.span, "one level cannot be defined", "`name^level |= …` adds to it")
            }
            (_, level, false) => Ok(Merge::Extend(level)),
            (_, _, true) => {
                let help = "write `@override name := …` to replace it, or `name |= …` to add to it";
                fail(sign.span, "`@override` stands before `|=`", help)
            }
        }
    }

    /// The error for what follows a definition and starts no other.
    fn leftover(&self, is_rule: bool) -> Box<Diagnostic> {
        let help = match self.peek_text() {
            ")" => "remove it, or add the `(` that it closes",
            "," => "the items of a sequence have only blanks between them",
            ":" => "a label is a name, as in `label:item`; a definition is written `name := …`",
            ":=" | "|=" => "a definition starts with one name",
            "^" => "`^level` follows the name of a rule",
            "@level" if is_rule => "`@level(name)` stands first in its level, after `:=` or `>`",
            "@hint" => "`@hint` stands directly after `@native(…)`",
            "->" if !is_rule
                && matches!(self.text(self.lexemes[self.position + 1]), "skip" | "channel") =>
            {
                "to skip a token, list it at the top, as in `@skip SPACE, COMMENT`"
            }
            "->" | ">" | "@level" | "@left" | "@right" | "@nonassoc" if !is_rule => {
                "only a rule, whose name is in lower case, has levels and named alternatives"
            }
            "@left" | "@right" | "@nonassoc" => {
                "a mark stands first in its level, after `:=` or `>`"
            }
            _ if is_rule && self.at_token_action() => {
                "only a token, whose name is in upper case, takes this"
            }
            _ if is_rule => "`-> name` stands last in its alternative; text to match needs quotes",
            _ => "`@push` and its kin stand last in a token; text to match needs quotes",
        };
        self.unexpected("the end of the definition", help)
    }

    fn levels(&mut self) -> Result<Vec<Level>> {
        const MARKS: [(&str, Associativity); 3] = [
            ("@left", Associativity::Left),
            ("@right", Associativity::Right),
            ("@nonassoc", Associativity::None),
        ];
        let mut levels = Vec::new();
        while levels.is_empty() || self.eat(Symbol::Greater) {
            let name = self.eat_text("@level").then(|| self.level_name()).transpose()?;
            let mark =
                MARKS.into_iter().find_map(|(text, mark)| self.eat_text(text).then_some(mark));
            let mut branches = vec![self.branch()?];
            while self.eat(Symbol::Bar) {
                branches.push(self.branch()?);
            }
            levels.push(Level { name, mark, branches });
        }
        Ok(levels)
    }

    fn level_name(&mut self) -> Result<Name> {
        const FORM: &str = "@level(name)";
        self.expect("(", FORM)?;
        let name = self.name(Symbol::RuleName, FORM)?;
        self.expect(")", FORM).map(|()| name)
    }

    fn branch(&mut self) -> Result<Branch> {
        let mut branch = Branch::new(self.sequence(0)?);
        if self.eat(Symbol::Arrow) {
            if self.peek_text() == "_" && !self.at_definition() {
                branch.transparent = Some(self.bump().span);
            } else {
                branch.name = Some(self.name(Symbol::RuleName, "… -> name")?);
            }
        }
        Ok(branch)
    }

    fn token_actions(&mut self, token: &mut Token) -> Result<()> {
        while self.at_token_action() {
            let (action, span) = (self.peek_text(), self.bump().span);
            let repeated = match action {
                "@push" => {
                    const FORM: &str = "@push(mode)";
                    self.expect("(", FORM)?;
                    token.moves.push(ModeMove::Push(self.name(Symbol::RuleName, FORM)?));
                    self.expect(")", FORM)?;
                    false
                }
                "@refine" => {
                    const FORM: &str = r#"@refine("Module", "function", TOKEN, …)"#;
                    let key = self.callback_key(FORM)?;
                    let kinds = self.more_names(Symbol::TokenName, FORM)?;
                    self.expect(")", FORM)?;
                    token.refine.replace(Refine { key, kinds }).is_some()
                }
                "@contextual" => std::mem::replace(&mut token.contextual, true),
                "@error" => {
                    const FORM: &str = r#"@error("message")"#;
                    self.expect("(", FORM)?;
                    let message = self.plain_string(FORM)?;
                    self.expect(")", FORM)?;
                    token.error.replace(message).is_some()
                }
                _ => {
                    token.moves.push(ModeMove::Pop);
                    false
                }
            };
            if repeated {
                return fail(span, format!("this token has `{action}` twice"), "keep one of them");
            }
        }
        Ok(())
    }

    fn keywords(&mut self, grammar: &mut Grammar) -> Result<()> {
        const FORM: &str = r#"@keywords WORD { "if" -> IF, … }"#;
        let token = self.name(Symbol::TokenName, FORM)?;
        let table = grammar.keywords.push_mut(Keywords { token, entries: Vec::new() });
        self.expect("{", FORM)?;
        loop {
            if !self.at(Symbol::String) {
                return Err(self.malformed("a string", FORM));
            }
            let key = self.literal()?;
            self.expect("->", FORM)?;
            table.entries.push((key, self.name(Symbol::TokenName, FORM)?));
            let has_comma = self.eat(Symbol::Comma);
            if self.eat(Symbol::CloseBrace) {
                return Ok(());
            } else if !has_comma {
                return Err(self.malformed("`,` or `}`", FORM));
            }
        }
    }

    fn mode(&mut self, grammar: &mut Grammar) -> Result<()> {
        const FORM: &str = "@mode name (TOKEN, other_mode) { TOKEN := … }";
        let name = self.name(Symbol::RuleName, FORM)?;
        let mode = Mode { name: name.clone(), tokens: Vec::new(), modes: Vec::new() };
        let mode = grammar.modes.push_mut(mode);
        let start = self.position;
        if let Err(problem) = self.mode_head(mode, FORM) {
            self.recover(*problem, start - 1, Self::at_boundary);
        }
        let mut errors = 0;
        while self.at_token_definition() {
            let start = self.position;
            if let Err(problem) = self.definition(grammar, Some(&name.text)) {
                errors += 1;
                self.recover(*problem, start, Self::at_boundary);
            }
        }
        if self.eat(Symbol::CloseBrace) || errors > 0 {
            return Ok(());
        }
        let problem = self.unexpected("`}`", "close the block; a mode holds only tokens");
        Err(problem.related(name.span, "the mode starts here").into())
    }

    fn at_token_definition(&self) -> bool {
        let rest = &self.lexemes[self.position + usize::from(self.peek_text() == "@override")..];
        rest[0].symbol == Symbol::TokenName
            && lexer::head_length(rest.iter().map(|it| it.symbol)).is_some()
    }

    fn mode_head(&mut self, mode: &mut Mode, form: &str) -> Result<()> {
        if self.eat(Symbol::OpenParen) {
            loop {
                if self.at(Symbol::RuleName) {
                    mode.modes.push(self.name(Symbol::RuleName, form)?);
                } else {
                    mode.tokens.push(self.name(Symbol::TokenName, form)?);
                }
                if !self.eat(Symbol::Comma) {
                    break;
                }
            }
            self.expect(")", form)?;
        }
        self.expect("{", form)
    }
}
