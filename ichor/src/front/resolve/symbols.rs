//! The names that a grammar defines.

use super::remembered::ModeLabels;
use crate::front::aether::Predefined;

use ichor_ir::{
    Code, Diagnostic, Expr, ExprKind, Grammar, Lexing, Literal, Name, Span, Token, TokenBody,
};
use ichor_runtime::internal::plan::{ModeId, RuleId};
use indexmap::IndexMap;
use indexmap::map::Entry;

/// The three name spaces of a grammar. A name's position in each is its index.
pub(super) struct Symbols<'g> {
    pub grammar: &'g Grammar,
    /// The span of each rule's name.
    pub rules: IndexMap<&'g str, Span>,
    /// The declared tokens, the predefined ones, then those that only a renaming makes.
    pub tokens: IndexMap<&'g str, TokenSymbol<'g>>,
    /// `main` first.
    pub modes: IndexMap<&'g str, Span>,
    pub mode_labels: ModeLabels<'g>,
}

/// All that is said of one token name.
#[derive(Default)]
pub(super) struct TokenSymbol<'g> {
    /// Its name in its definition, or else its first use. `None` if it is predefined and unused.
    pub span: Option<Span>,
    pub definition: Option<&'g Token>,
    /// Set unless it is redefined.
    pub predefined: Option<Predefined>,
    /// The entries of its `@keywords` tables.
    pub keywords: Vec<&'g (Literal, Name)>,
    /// Each key that makes it, and the token whose table holds the key.
    pub made_from: Vec<(&'g Literal, &'g str)>,
    /// Whether `@refine` or another definition may make it.
    pub is_picked: bool,
    /// The string that every token of this name matches, perhaps in another case.
    pub fixed_text: Option<Literal>,
    pub is_trivia: bool,
}

impl<'g> TokenSymbol<'g> {
    pub fn body(&self) -> Option<&'g Expr> {
        match &self.definition?.body {
            TokenBody::Pattern(body) => Some(body),
            TokenBody::External | TokenBody::Spelled(_) => None,
        }
    }

    /// Whether the grammar says which text it matches.
    pub fn has_body(&self) -> bool {
        self.body().is_some() || self.predefined.is_some()
    }

    pub fn is_native(&self) -> bool {
        self.body().is_some_and(|body| matches!(body.kind, ExprKind::Native(_)))
    }

    pub fn is_error(&self) -> bool {
        self.definition.is_some_and(|token| token.error.is_some())
    }

    pub fn is_contextual(&self) -> bool {
        self.definition.is_some_and(|token| token.contextual)
    }

    /// Whether it competes though no rule names it.
    pub fn always_competes(&self) -> bool {
        let acts = |token: &Token| {
            token.refine.is_some()
                || token.renamed_to.is_some()
                || !token.moves.is_empty() && !token.contextual
        };
        self.is_trivia
            || self.is_error()
            || !self.keywords.is_empty()
            || self.definition.is_some_and(acts)
    }

    /// The string that only stands for it, and does not make it.
    pub fn spelling(&self) -> Option<&'g Literal> {
        if let TokenBody::Spelled(string) = &self.definition?.body { Some(string) } else { None }
    }

    /// The string that is its whole body or, without a body, its spelling or the one key that makes it.
    pub fn string(&self) -> Option<&'g Literal> {
        if let Some(spelling) = self.spelling() {
            return Some(spelling);
        }
        if let Some(mut body) = self.body() {
            while let ExprKind::Group(inner) = &body.kind {
                body = inner;
            }
            return if let ExprKind::Literal(literal) = &body.kind { Some(literal) } else { None };
        }
        let &(key, _) = self.made_from.first().filter(|_| self.predefined.is_none())?;
        self.is_only_made_from(key).then_some(key)
    }

    fn is_only_made_from(&self, string: &Literal) -> bool {
        !self.is_picked
            && self.made_from.iter().all(|(key, _)| key.char_sets().eq(string.char_sets()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Rule,
    Token,
    Mode,
}

impl Sort {
    pub fn name(self) -> &'static str {
        ["rule", "token", "mode"][self as usize]
    }
}

impl<'g> Symbols<'g> {
    /// Reports the names that are defined twice or not at all.
    pub fn new(grammar: &'g Grammar, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut symbols = Self {
            grammar,
            rules: define(grammar.rules.iter().map(|rule| &rule.name), Sort::Rule, diagnostics),
            tokens: IndexMap::new(),
            mode_labels: ModeLabels::new(grammar),
            modes: define(grammar.modes.iter().map(|mode| &mode.name), Sort::Mode, diagnostics),
        };
        if let Some(&span) = symbols.modes.get("main") {
            let help = "`main` holds what stands outside every block: move these tokens there";
            diagnostics.push(Diagnostic::error(Code::Redefined, span, "`main` is built in", help));
        }
        symbols.modes.shift_insert(0, "main", grammar.root.span);
        define(grammar.tokens.iter().map(|token| &token.name), Sort::Token, diagnostics);
        symbols.define_tokens();
        symbols.find_fixed_texts();
        symbols.check_uses(diagnostics);
        symbols
    }

    /// The position of a defined token.
    pub fn token_index(&self, name: &str) -> usize {
        self.tokens.get_index_of(name).expect("names are checked first")
    }

    /// The id of a defined rule.
    pub fn rule(&self, name: &str) -> RuleId {
        RuleId::new(self.rules.get_index_of(name).expect("names are checked first"))
    }

    /// The first instance of the rule with parameters that `id` is an instance of, or else `id`.
    pub fn first_instance(&self, id: RuleId) -> RuleId {
        let rules = &self.grammar.rules;
        let Some(rule) = rules.get(id.index()).filter(|it| it.name.span.expansion.is_some()) else {
            return id;
        };
        // Instances follow one another.
        RuleId::new(
            rules[..id.index()]
                .partition_point(|it| it.name.span.written() != rule.name.span.written()),
        )
    }

    /// The id of a defined mode, or of `main`.
    pub fn mode(&self, name: Option<&str>) -> ModeId {
        ModeId::new(name.and_then(|name| self.modes.get_index_of(name)).unwrap_or(0))
    }

    /// Every expression of every rule, in file order.
    pub fn rule_expressions(&self) -> impl Iterator<Item = &'g Expr> + use<'g> {
        let branches = self.grammar.rules.iter().flat_map(|rule| rule.branches());
        branches.flat_map(|branch| branch.body.descendants())
    }

    fn define_tokens(&mut self) {
        let grammar = self.grammar;
        for token in &grammar.tokens {
            self.mention(&token.name).definition.get_or_insert(token);
        }
        for token in Predefined::ALL {
            let symbol = TokenSymbol { predefined: Some(token), ..TokenSymbol::default() };
            self.tokens.entry(token.name()).or_insert(symbol);
        }
        for token in &grammar.tokens {
            let refined = token.refine.iter().flat_map(|refine| &refine.kinds);
            for name in refined.chain(&token.renamed_to).filter(|name| name.text != token.name.text)
            {
                self.mention(name).is_picked = true;
            }
        }
        for table in &grammar.keywords {
            for (key, name) in &table.entries {
                self.mention(name).made_from.push((key, &table.token.text));
            }
        }
        for table in &grammar.keywords {
            if let Some(token) = self.tokens.get_mut(table.token.text.as_str()) {
                token.keywords.extend(&table.entries);
            }
        }
        for name in skipped(grammar) {
            if let Some(token) = self.tokens.get_mut(name.text.as_str()) {
                token.is_trivia = true;
            }
        }
    }

    fn mention(&mut self, name: &'g Name) -> &mut TokenSymbol<'g> {
        let token = self.tokens.entry(&name.text).or_default();
        token.span.get_or_insert(name.span);
        token
    }
}

fn define<'g>(
    names: impl Iterator<Item = &'g Name>,
    sort: Sort,
    diagnostics: &mut Vec<Diagnostic>,
) -> IndexMap<&'g str, Span> {
    let mut defined = IndexMap::new();
    for Name { text, span } in names {
        match defined.entry(text.as_str()) {
            Entry::Vacant(entry) => _ = entry.insert(*span),
            Entry::Occupied(first) => {
                let message = format!("the {} `{text}` is defined twice", sort.name());
                let help = match sort {
                    Sort::Mode if span.file != first.get().file => format!(
                        "rename one of them; `@mode other ({text})` has the tokens of `{text}` too"
                    ),
                    _ => "rename one of the definitions, or join them into one".into(),
                };
                let problem = Diagnostic::error(Code::Redefined, *span, message, help);
                diagnostics.push(problem.related(*first.get(), "first defined here"));
            }
        }
    }
    defined
}

pub(super) fn skipped(grammar: &Grammar) -> &[Name] {
    match &grammar.lexing {
        Lexing::Tokens { skip, .. } => skip,
        Lexing::Scannerless => &[],
    }
}
