//! Makes tokens of the rules of a leex or flex file.
//!
//! Each rule becomes a token that is renamed to the terminal in its code, is trivia, is an error,
//! or asks a callback. Each start condition becomes a mode that lists its rules' tokens.

use std::collections::{BTreeSet, HashMap};

use ichor_ir::{
    CallbackKey, CharSet, Code, Diagnostic, Expr, ExprKind, Grammar, Keywords, Literal, Mode,
    ModeMove, Name, Refine, SharedSort, Span, Style, Token, TokenBody,
};
use indexmap::IndexMap;

use super::patterns::{Characters, may_match};
use super::{ERROR, context, ends, named_tokens};
use crate::cursor::Expansion;
use crate::document::LexerNames;
use crate::document::lex_file::{Action, LexFile, LexRule, Outcome, Pattern, Reach};
use crate::rule_graph::Namer;
use crate::{Fallible, exprs};

/// The message of an `@error` token that is reported as if no token had matched.
const UNMATCHED: &str = "";
/// The mode after a rule has ended the input. No start condition can have this name.
const ENDED: &str = "ended input";

/// A leex or flex file, and what its callbacks' keys begin with.
pub struct Lexer {
    pub style: Style,
    pub module: String,
    pub file: LexFile,
}

struct Maker<'a> {
    grammar: &'a mut Grammar,
    /// The tokens that have no pattern, by name.
    terminals: IndexMap<String, Token>,
    /// The names of the terminals that the grammar knows, by the text that stands for each.
    spellings: IndexMap<String, String>,
    /// The terminals that have a pattern, since one rule alone makes each.
    direct: BTreeSet<String>,
    skip: &'a mut Vec<Name>,
    namer: Namer,
    /// What the file calls a match that makes no token.
    skip_word: &'static str,
    /// The trivia that callbacks can pick.
    picked_skip: Option<Name>,
    module: String,
    expansion: Expansion,
}

/// Adds the file's tokens to the grammar, and gives the first mode if there are any. The terminals
/// that one rule alone makes leave `terminals`, since that rule defines them.
pub fn add_rules(
    grammar: &mut Grammar,
    Lexer { style, module, mut file }: Lexer,
    names: &LexerNames,
    terminals: &mut Vec<Token>,
    skip: &mut Vec<Name>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Fallible<Option<Name>> {
    let mut maker = Maker {
        grammar,
        terminals: terminals.drain(..).map(|token| (token.name.text.clone(), token)).collect(),
        spellings: IndexMap::new(),
        direct: BTreeSet::new(),
        skip,
        namer: Namer::default(),
        skip_word: if style == Style::Flex { "skip" } else { "skip_token" },
        picked_skip: None,
        module,
        expansion: Expansion::default(),
    };
    if style == Style::Flex {
        maker.spell_strings();
        let actions = file.ends.iter_mut().map(|rule| &mut rule.action);
        for action in actions.chain(file.rules.iter_mut().map(|rule| &mut rule.action)) {
            diagnostics.extend(maker.resolve(action, names));
        }
        file.rules.iter_mut().for_each(first_character_as_token);
        context::settle(&mut file.rules);
        add_default_rules(&mut file);
    } else {
        maker.spellings = maker.terminals.keys().map(|it| (it.clone(), it.clone())).collect();
    }
    ends::settle(maker.grammar, &mut file);
    ends::copy_pushed_conditions(&mut file, &mut maker.expansion)?;
    maker.add(&file)?;
    terminals.extend(maker.terminals.into_values());
    Ok(maker.grammar.modes.first().filter(|_| style == Style::Flex).map(|mode| mode.name.clone()))
}

/// flex's default rule, in each condition for the characters that no other rule takes alone.
fn add_default_rules(file: &mut LexFile) {
    let mut taken = vec![CharSet::default(); file.conditions.len()];
    for LexRule { pattern, conditions, .. } in &file.rules {
        if !pattern.starts_line && pattern.context.is_none() {
            let alone = Characters::of(&pattern.body).alone;
            conditions.iter().for_each(|&it| taken[it] = taken[it].union(&alone));
        }
    }
    for (index, condition) in file.conditions.iter().enumerate() {
        let rest = taken[index].negated();
        if file.skips_unmatched && !rest.is_empty() {
            let body = ExprKind::Class(rest).at(condition.span);
            let pattern = Pattern { starts_line: false, body, context: None };
            let (written, action) = (condition.clone(), Outcome::Skip.into());
            file.rules.push(LexRule { written, pattern, conditions: vec![index], action });
        }
    }
}

/// flex's `yytext[0]` is the match's own text only if the match is one character long.
fn first_character_as_token(rule: &mut LexRule) {
    let Characters { first, later, .. } = Characters::of(&rule.pattern.body);
    if rule.action.outcome == Outcome::OwnText && !later.is_empty() {
        rule.action.outcome = first.as_single().map_or(Outcome::Undecided, Outcome::Character);
    }
}

impl Maker<'_> {
    /// Gives each `'+'` of the rules a token, so that only the lexer's rules decide what makes it.
    fn spell_strings(&mut self) {
        let branches = self.grammar.rules.iter().flat_map(|rule| rule.branches());
        for part in branches.flat_map(|branch| branch.body.descendants()) {
            if let ExprKind::Literal(string) = &part.kind
                && !self.spellings.contains_key(&string.text)
            {
                let is_taken = self.terminals.contains_key(&string.text);
                let text =
                    if is_taken { format!("'{}'", string.text) } else { string.text.clone() };
                let name = Name { text: text.clone(), span: part.span };
                self.spellings.insert(string.text.clone(), text.clone());
                self.terminals.insert(text, Token::new(name, TokenBody::Spelled(string.clone())));
            }
        }
    }

    /// Works out what the name that C code returns is to the grammar. Warns of one that is
    /// written as a token, in capitals, and is none.
    fn resolve(&self, action: &mut Action, names: &LexerNames) -> Option<Diagnostic> {
        let Outcome::Token(name) = &mut action.outcome else { return None };
        let bare = name.text.strip_prefix("make_").unwrap_or(&name.text);
        let bare = bare.strip_prefix(&names.prefix).unwrap_or(bare).to_owned();
        let is_declared = |it: &Token| it.body == TokenBody::External;
        match bare.as_str() {
            "YYerror" | "YYUNDEF" => action.outcome = Outcome::Error("invalid token".to_owned()),
            _ if self.terminals.get(&bare).is_some_and(is_declared) => name.text = bare,
            "EOF" | "YYEOF" | "YY_NULL" => action.outcome = Outcome::End,
            _ if names.end.as_ref() == Some(&bare) => action.outcome = Outcome::End,
            _ => {
                let message = format!("the grammar has no token `{bare}`");
                let help =
                    "declare it with `%token`; if it is a macro or a variable, supply a callback";
                let warning = Diagnostic::warning(Code::Undefined, name.span, message, help);
                action.outcome = Outcome::Undecided;
                let is_name = bare.starts_with(char::is_uppercase);
                return (is_name && !bare.contains(char::is_lowercase)).then_some(warning);
            }
        }
        None
    }

    fn add(&mut self, file: &LexFile) -> Fallible<()> {
        self.take_directly_defined(file);
        let ends = ends::Ends::of(file);
        let taken = self.terminals.keys().chain(&self.direct);
        for name in taken.chain(self.grammar.tokens.iter().map(|token| &token.name.text)) {
            self.namer.fresh(name);
        }
        let mut listed = vec![Vec::new(); file.conditions.len().max(1)];
        let mut list = |conditions: &[usize], name: Name| {
            conditions.iter().for_each(|&condition| listed[condition].push(name.clone()));
        };
        for rule in &file.rules {
            let body = context::token_body(&rule.pattern);
            let first = Characters::of(&rule.pattern.body).first;
            for &condition in rule.conditions.iter().filter(|_| !file.ends.is_empty()) {
                let Some(end) = ends.after(rule, &file.conditions[condition].text)? else {
                    continue;
                };
                let span = rule.written.span;
                let last = exprs::sequence([body.clone(), ExprKind::Eof.at(span)], span);
                self.expansion.add(exprs::bytes(&last), span)?;
                let token = self.token(&end.written, &end.action, last, &first)?;
                list(&[condition], self.push(token));
            }
            let token = self.token(&rule.written, &rule.action, body, &first)?;
            self.expansion.add(rule.conditions.len() * size_of::<Name>(), rule.written.span)?;
            list(&rule.conditions, self.push(token));
        }
        self.add_modes(file, listed);
        Ok(())
    }

    /// Declares the terminals that only leex names, and takes out those that one rule defines.
    fn take_directly_defined(&mut self, file: &LexFile) {
        let mut makers: HashMap<&str, usize> = HashMap::new();
        for rule in &file.rules {
            if let Outcome::Token(name) = &rule.action.outcome {
                // A definition's changes of mode would also apply where a callback picks it.
                *makers.entry(&name.text).or_default() += 1 + rule.action.moves.len();
                let external = || Token::new(name.clone(), TokenBody::External);
                self.terminals.entry(name.text.clone()).or_insert_with(external);
            }
        }
        let used = named_tokens(self.grammar);
        let is_made_at_end = |name: &str| {
            file.ends.iter().any(|it| it.action.outcome.token().is_some_and(|made| made == name))
        };
        makers.retain(|name, count| *count == 1 && used.contains(name) && !is_made_at_end(name));
        self.terminals.retain(|name, _| !makers.contains_key(name.as_str()));
        self.direct = makers.into_keys().map(str::to_owned).collect();
    }

    fn add_modes(&mut self, file: &LexFile, listed: Vec<Vec<Name>>) {
        let ending = file.rules.iter().find(|rule| rule.action.outcome == Outcome::End);
        let changes =
            |it: &LexRule| !it.action.moves.is_empty() || !it.action.reach.changes.is_empty();
        if file.conditions.len() < 2 && ending.is_none() && !file.rules.iter().any(changes) {
            return;
        }
        let mode = |name, tokens| Mode { name, tokens, modes: Vec::new() };
        let conditions = file.conditions.iter().cloned().zip(listed);
        self.grammar.modes.extend(conditions.map(|(name, tokens)| mode(name, tokens)));
        if let Some(span) = ending.map(|rule| rule.written.span) {
            let any = ExprKind::Any.at(span);
            let token = self.error_token(any, "the lexer has ended the input before this");
            self.push(Token { mode: Some(ENDED.to_owned()), ..token });
            self.grammar.modes.push(mode(Name { text: ENDED.to_owned(), span }, Vec::new()));
        }
    }

    fn push(&mut self, token: Token) -> Name {
        self.grammar.tokens.push_mut(token).name.clone()
    }

    fn fresh(&mut self, wanted: &str, span: Span) -> Name {
        Name { text: self.namer.fresh(wanted), span }
    }

    fn error_token(&mut self, body: Expr, message: &str) -> Token {
        let name = self.fresh(ERROR, body.span);
        Token { error: Some(message.to_owned()), ..Token::new(name, TokenBody::Pattern(body)) }
    }

    fn trivia_token(&mut self, body: TokenBody, span: Span) -> Token {
        let name = self.fresh(self.skip_word, span);
        self.skip.push(name.clone());
        Token::new(name, body)
    }

    fn renamed_token(&mut self, body: Expr, terminal: Name) -> Token {
        let name = self.fresh(&terminal.text, body.span);
        Token { renamed_to: Some(terminal), ..Token::new(name, TokenBody::Pattern(body)) }
    }

    /// The token of the rule that is `written` so. Its matches begin with one of `first`.
    fn token(
        &mut self,
        written: &Name,
        action: &Action,
        mut body: Expr,
        first: &CharSet,
    ) -> Fallible<Token> {
        let (span, mut moves) = (written.span, action.moves.clone());
        let name = |text: &String| Name { text: text.clone(), span };
        let token = match &action.outcome {
            Outcome::Token(terminal) if self.direct.contains(&terminal.text) => {
                // A token whose body is a string would also be what that string means in a rule.
                if let ExprKind::Literal(string) = &body.kind
                    && self.spellings.get(&string.text).is_some_and(|it| *it != terminal.text)
                {
                    body = ExprKind::Regex(Box::new(body)).at(span);
                }
                Token::new(name(&terminal.text), TokenBody::Pattern(body))
            }
            Outcome::Token(terminal) => self.renamed_token(body, terminal.clone()),
            Outcome::Character(character) => match self.spellings.get(&character.to_string()) {
                Some(terminal) => self.renamed_token(body, name(terminal)),
                None => self.error_token(body, UNMATCHED),
            },
            Outcome::OwnText => {
                let mut entries = Vec::new();
                for (text, terminal) in &self.spellings {
                    self.expansion
                        .add(exprs::bytes(&body) / size_of::<Expr>() * text.len(), span)?;
                    let key = Literal { text: text.clone(), ignore_case: false };
                    entries.extend(may_match(&body, text).then(|| (key, name(terminal))));
                }
                let token = self.error_token(body, UNMATCHED);
                let table = Keywords { token: token.name.clone(), entries };
                self.grammar.keywords.extend((!table.entries.is_empty()).then_some(table));
                token
            }
            Outcome::Skip => self.trivia_token(TokenBody::Pattern(body), span),
            Outcome::Error(message) => self.error_token(body, message),
            Outcome::End => {
                moves = vec![ModeMove::Push(name(&ENDED.to_owned()))];
                self.trivia_token(TokenBody::Pattern(body), span)
            }
            Outcome::Undecided => {
                moves.clear();
                let function = written.text.clone();
                let key = CallbackKey { module: self.module.clone(), function };
                let kinds = self.picks(&action.reach, first, span);
                self.expansion.add(size_of_val(&kinds[..]), span)?;
                let token = Token::new(self.fresh("undecided", span), TokenBody::Pattern(body));
                Token { refine: Some(Refine { key, kinds }), ..token }
            }
        };
        Ok(Token { moves, ..token })
    }

    /// What a rule's callback may pick: any terminal or trivia. Those that its code mentions also
    /// come with each change of start condition that the code may make.
    fn picks(
        &mut self,
        Reach { words, changes }: &Reach,
        first: &CharSet,
        span: Span,
    ) -> Vec<Name> {
        let skip = self.picked_skip.clone().unwrap_or_else(|| {
            let text = format!("({})", self.skip_word);
            let name = self.picked_skip.insert(Name { text, span }).clone();
            self.skip.push(name.clone());
            self.push(Token::new(name, TokenBody::External))
        });
        let is_terminal = |token: &&Token| token.renamed_to.is_none() && token.name.text != ERROR;
        let terminals = self.terminals.values().filter(is_terminal).map(|token| &token.name.text);
        let mut plain: Vec<&String> = terminals.chain(&self.direct).collect();
        plain.shared_sort();
        let name = |text: &String| Name { text: text.clone(), span };
        let mut picks: Vec<Name> = plain.into_iter().map(name).collect();
        let is_mentioned = |pick: &&Name| {
            words.contains(&pick.text) || pick.text.parse().is_ok_and(|it| first.contains(it))
        };
        let mentioned: Vec<Name> =
            picks.iter().filter(is_mentioned).chain([&skip]).cloned().collect();
        picks.push(skip);
        for (change, moves) in changes {
            for terminal in &mentioned {
                let variant = name(&format!("{}, {change}", terminal.text));
                let token = Token::new(variant.clone(), TokenBody::External);
                let token =
                    Token { renamed_to: Some(terminal.clone()), moves: moves.clone(), ..token };
                self.terminals.entry(variant.text.clone()).or_insert(token);
                picks.push(variant);
            }
        }
        picks
    }
}
