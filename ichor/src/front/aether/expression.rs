//! The bodies of rules and tokens. What may stand in which is for `resolve` to say.

use super::cursor::Parser;
use super::escape::Characters;
use super::lexer::{self, Symbol};
use super::regex::{self, joined};
use super::{Result, class, fail, habits, too_deep};
use ichor_ir::{
    CallbackKey, Code, Count, Diagnostic, Expr, ExprKind, Layout, Literal, Native, NativeRole, Span,
};

impl Parser<'_> {
    /// Takes alternatives that stand inside `depth` groups.
    pub(super) fn choice(&mut self, depth: usize) -> Result<Expr> {
        let start = self.peek().span;
        let mut alternatives = vec![self.sequence(depth)?];
        while self.eat(Symbol::Bar) {
            alternatives.push(self.sequence(depth)?);
        }
        Ok(joined(alternatives, ExprKind::Choice, self.since(start)))
    }

    pub(super) fn sequence(&mut self, depth: usize) -> Result<Expr> {
        let start = self.peek().span;
        let mut terms = vec![self.term(depth)?];
        while self.at_term() {
            terms.push(self.term(depth)?);
        }
        if let [.., Expr { kind: ExprKind::Literal(_), .. }, last] = &terms[..] {
            self.diagnostics.extend(habits::open_dot(self.source, last));
        }
        Ok(joined(terms, ExprKind::Sequence, self.since(start)))
    }

    fn at_term(&self) -> bool {
        use Symbol::*;
        match self.peek().symbol {
            RuleName | TokenName => !self.at_definition(),
            Directive => {
                matches!(self.peek_text(), "@bof" | "@eof" | "@indent" | "@samecol" | "@native")
            }
            String | SoftKeyword | Class | Regex | Dot | OpenParen => true,
            Tilde | Ampersand | Bang | Dollar => true,
            _ => false,
        }
    }

    fn term(&mut self, depth: usize) -> Result<Expr> {
        let start = self.peek().span;
        let adjacent = self.eat(Symbol::Tilde);
        let mut label = None;
        if self.at_name_and(Symbol::Colon) {
            let symbol = if self.peek_text() == "_" { Symbol::TokenName } else { Symbol::RuleName };
            label = Some(self.name(symbol, "label:item")?);
            self.bump();
        }
        let test = self.peek();
        let is_test = self.eat(Symbol::Ampersand) || self.eat(Symbol::Bang);
        let mut term = self.primary(depth)?;
        // `~x*` is `(~x)*`, but in all else the quantifier binds first.
        if is_test || !adjacent {
            term = self.quantified(term)?;
        }
        if is_test {
            let wrap = if test.symbol == Symbol::Bang { ExprKind::Not } else { ExprKind::And };
            term = wrap(Box::new(term)).at(self.since(test.span));
        }
        if let Some(label) = label {
            let span = self.since(label.span);
            term = ExprKind::Capture(label, Box::new(term)).at(span);
        }
        if adjacent {
            term = self.quantified(ExprKind::Adjacent(Box::new(term)).at(self.since(start)))?;
        }
        Ok(term)
    }

    fn quantified(&mut self, operand: Expr) -> Result<Expr> {
        let start = self.peek().span;
        let Some(count) = self.quantifier()? else { return Ok(operand) };
        if self.eat(Symbol::Question) {
            let end = if self.at(Symbol::String) { self.peek_text() } else { r#""\"""# };
            let help = format!(
                "say what the repetition may not cross, as in `(!{end} .)*`; to make it optional, write `(x+)?`"
            );
            return fail(self.since(start), "Aether has no lazy quantifiers", help);
        }
        if let Some(second) = self.quantifier()? {
            let help = match second == Count::PLUS {
                true => {
                    "remove the last `+`, which makes nothing possessive, or write parentheses: `(x{2})+`"
                }
                false => "put the first in parentheses, as in `(x+)?`",
            };
            return fail(self.since(start), "one quantifier follows another", help);
        }
        let span = self.since(operand.span);
        Ok(ExprKind::Repeat(Box::new(operand), count).at(span))
    }

    fn quantifier(&mut self) -> Result<Option<Count>> {
        const FORM: &str = "x{2}`, `x{2,}` or `x{2,5}";
        let count = match self.peek().symbol {
            Symbol::Star => Count::STAR,
            Symbol::Plus => Count::PLUS,
            Symbol::Question => Count::OPTIONAL,
            Symbol::OpenBrace => {
                let start = self.bump().span;
                let min = self.number().ok_or_else(|| self.malformed("a number", FORM))?;
                let max = if self.eat(Symbol::Comma) { self.number() } else { Some(min) };
                self.expect("}", FORM)?;
                return regex::count(min, max, self.since(start), self.limits).map(Some);
            }
            _ => return Ok(None),
        };
        self.bump();
        Ok(Some(count))
    }

    fn primary(&mut self, depth: usize) -> Result<Expr> {
        let (lexeme, text) = (self.peek(), self.peek_text());
        let kind = match lexeme.symbol {
            Symbol::RuleName | Symbol::TokenName if self.at_definition() => return self.missing(),
            Symbol::RuleName | Symbol::TokenName => self.reference(depth)?,
            Symbol::String => ExprKind::Literal(self.literal()?),
            Symbol::SoftKeyword => ExprKind::SoftKeyword(self.literal()?),
            Symbol::Class => self.class()?,
            Symbol::Regex => {
                self.bump();
                let regex = regex::parse(text, lexeme.span, &mut self.classes, self.limits, depth)?;
                let dots = regex.descendants().filter_map(|it| habits::open_dot(self.source, it));
                self.diagnostics.extend(dots.take(1));
                return Ok(regex);
            }
            Symbol::OpenParen => self.group(depth + 1)?,
            _ if self.eat(Symbol::Dot) => ExprKind::Any,
            _ if self.eat(Symbol::Dollar) => {
                ExprKind::BackReference(self.name(Symbol::RuleName, "$label")?.text)
            }
            _ if self.eat_text("@bof") => ExprKind::Bof,
            _ if self.eat_text("@eof") => ExprKind::Eof,
            _ if text == "@indent" => self.layout(Layout::Indent, depth)?,
            _ if text == "@samecol" => self.layout(Layout::SameColumn, depth)?,
            _ if self.eat_text("@native") => ExprKind::Native(Box::new(self.native()?)),
            _ => return self.missing(),
        };
        Ok(kind.at(self.since(lexeme.span)))
    }

    /// Takes the name of a rule or token, with its arguments and its level.
    fn reference(&mut self, depth: usize) -> Result<ExprKind> {
        let (is_rule, name) = (self.at(Symbol::RuleName), self.any_name());
        let start = name.span;
        let kind = match self.at(Symbol::OpenAngle) {
            true => ExprKind::Apply(name, self.arguments(depth + 1)?),
            false if is_rule => ExprKind::Rule(name.text),
            false => ExprKind::Token(name.text),
        };
        if !self.at(Symbol::Caret) {
            return Ok(kind);
        }
        let used = kind.at(self.since(start));
        let caret = self.bump().span;
        if !is_rule {
            return fail(caret, "a token has no levels", "`^level` follows the name of a rule");
        }
        Ok(ExprKind::AtLevel(Box::new(used), self.name(Symbol::RuleName, "rule^level")?))
    }

    fn arguments(&mut self, depth: usize) -> Result<Vec<Expr>> {
        let opening = self.opening(depth)?;
        let mut arguments = vec![self.choice(depth)?];
        while self.eat(Symbol::Comma) {
            arguments.push(self.choice(depth)?);
        }
        if self.eat(Symbol::CloseAngle) {
            return Ok(arguments);
        }
        let help = match self.peek().symbol {
            Symbol::Arrow => "an argument has no `->`; make it a rule of its own",
            _ => "close the arguments",
        };
        let problem = self.unknown_directive().unwrap_or_else(|| self.unexpected("`>`", help));
        Err(problem.related(opening, "the arguments start here").into())
    }

    fn missing(&self) -> Result<Expr> {
        let help = match self.peek().symbol {
            Symbol::Tilde | Symbol::Ampersand | Symbol::Bang => {
                "prefixes stand in the order `~label:!x`; use parentheses for any other"
            }
            _ => "write a name, a string or a group here; `()` matches nothing",
        };
        Err(self.unknown_directive().unwrap_or_else(|| self.unexpected("something to match", help)))
    }

    /// Takes a string or a soft keyword.
    pub(super) fn literal(&mut self) -> Result<Literal> {
        let lexeme = self.bump();
        let mut characters = Characters::new(self.text(lexeme), lexeme.span);
        let text = characters.quoted().map_err(|mut problem| {
            let escape = self.source_text(problem.span);
            if matches!(&*escape.to_ascii_lowercase(), r"\d" | r"\w" | r"\s" | r"\h" | r"\p") {
                let quoted = self.text(lexeme).trim_end_matches(char::is_alphabetic);
                let regex = quoted[1..quoted.len() - 1].replace('/', r"\/");
                problem.help = format!(
                    r"a string is plain text: write the regex `/{regex}/`, or `\\` for a backslash"
                );
            }
            problem
        })?;
        if text.is_empty() {
            let help = r#"write `()` to match nothing, or `"\""` for a quote"#;
            return fail(lexeme.span, "a string may not be empty", help);
        }
        let ignore_case = match characters.rest {
            "" => self.ignore_case,
            suffix => suffix == "i",
        };
        Ok(Literal { text, ignore_case })
    }

    fn class(&mut self) -> Result<ExprKind> {
        let lexeme = self.bump();
        let (text, span) = (self.text(lexeme), lexeme.span);
        if lexer::class_name(text).and_then(class::named).is_some() {
            let message = format!("`{text}` matches one of its own letters or a colon");
            let help = format!("a named class stands inside brackets: `[{text}]`");
            let warning = Diagnostic::warning(Code::BareClassName, span, message, help);
            self.diagnostics.push(warning.fix(span, format!("[{text}]")));
        }
        self.classes.decode(text, span).map(ExprKind::Class)
    }

    fn group(&mut self, depth: usize) -> Result<ExprKind> {
        let opening = self.opening(depth)?;
        if self.eat(Symbol::CloseParen) {
            return Ok(ExprKind::Sequence(Vec::new()));
        }
        let body = self.choice(depth)?;
        if self.eat(Symbol::CloseParen) {
            return Ok(ExprKind::Group(Box::new(body)));
        }
        let help = match self.peek().symbol {
            Symbol::Arrow | Symbol::Greater => {
                "`->` and `>` stand only at the top of a rule; make this group a rule of its own"
            }
            _ => "close the group",
        };
        let problem = self.unknown_directive().unwrap_or_else(|| self.unexpected("`)`", help));
        Err(problem.related(opening, "the group starts here").into())
    }

    /// Takes a token whose operand stands at `depth`.
    fn opening(&mut self, depth: usize) -> Result<Span> {
        let span = self.bump().span;
        if depth > self.limits.nesting { Err(too_deep(span, self.limits)) } else { Ok(span) }
    }

    fn layout(&mut self, layout: Layout, depth: usize) -> Result<ExprKind> {
        let start = self.opening(depth + 1)?;
        if self.at(Symbol::OpenParen) {
            return Ok(ExprKind::Layout(layout, Box::new(self.primary(depth)?)));
        }
        let operand = self.primary(depth + 1)?;
        let operand = self.quantified(operand)?;
        if let (Layout::SameColumn, ExprKind::Repeat(item, count)) = (layout, &operand.kind)
            && count.max.is_none_or(|max| max > 1)
        {
            let repeated = format!("@samecol({})", self.source_text(item.span));
            let message = "`@samecol` tests only the first turn of this repetition";
            let help = format!("to test every turn, repeat `{repeated}`");
            let warning =
                Diagnostic::warning(Code::FirstTurnOnly, self.since(start), message, help);
            self.diagnostics.push(warning.fix(start.to(item.span), repeated));
        }
        Ok(ExprKind::Layout(layout, Box::new(operand)))
    }

    /// Takes `("Module", "function"`.
    pub(super) fn callback_key(&mut self, form: &str) -> Result<CallbackKey> {
        self.expect("(", form)?;
        let module = self.plain_string(form)?;
        self.expect(",", form)?;
        Ok(CallbackKey { module, function: self.plain_string(form)? })
    }

    fn native(&mut self) -> Result<Native> {
        const FORM: &str = r#"@native("Module", "function", rule, …)"#;
        let key = self.callback_key(FORM)?;
        let rules = self.more_names(Symbol::RuleName, FORM)?;
        self.expect(")", FORM)?;
        let mut native =
            Native { key, rules, nullable: false, leading: None, role: NativeRole::Written };
        if self.eat_text("@hint") {
            self.hints(&mut native)?;
        }
        Ok(native)
    }

    fn hints(&mut self, native: &mut Native) -> Result<()> {
        const FORM: &str = "@hint(nullable: false, leading: (rule, …))";
        self.expect("(", FORM)?;
        loop {
            if self.eat_text("nullable") {
                self.expect(":", FORM)?;
                native.nullable = self.eat_text("true");
                if !native.nullable && !self.eat_text("false") {
                    return Err(self.malformed("`true` or `false`", FORM));
                }
            } else if self.eat_text("leading") {
                self.expect(":", FORM)?;
                self.expect("(", FORM)?;
                let leading = native.leading.insert(Vec::new());
                if !self.at(Symbol::CloseParen) {
                    leading.push(self.name(Symbol::RuleName, FORM)?);
                    leading.extend(self.more_names(Symbol::RuleName, FORM)?);
                }
                self.expect(")", FORM)?;
            } else {
                return Err(self.malformed("`nullable` or `leading`", FORM));
            }
            if !self.eat(Symbol::Comma) {
                return self.expect(")", FORM);
            }
        }
    }
}
