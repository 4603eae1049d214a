//! Turns ANTLR's lexer rules and their commands into tokens, trivia and modes.

use std::collections::{BTreeSet, HashMap, HashSet};

use ichor_ir::{
    Code, Count, Diagnostic, Expr, ExprKind, Lexing, Literal, Mode, ModeMove, Name, Span, Token,
    TokenBody,
};
use indexmap::{IndexMap, IndexSet};

use super::Joined;
use crate::errors::unsupported;
use crate::read::antlr::{Command, Header, Kind, LexerRule};
use crate::{Fallible, exprs};

/// The tokens of a grammar, and what its parser rules may call them.
pub struct Lexicon {
    /// In the order in which they win ties.
    tokens: IndexMap<String, Token>,
    skip: Vec<Name>,
    modes: IndexMap<String, Name>,
    continued: BTreeSet<String>,
    /// The lexer rules that are no fragments.
    competitors: Vec<String>,
    /// The types that can reach the parser.
    types: IndexSet<String>,
    /// By its text as written: the token whose whole body is a string.
    aliases: HashMap<String, (Literal, String)>,
    /// The strings of the rules that no token has for its body.
    implicit: IndexSet<Literal>,
    /// The tokens that a rule names, or has the string of.
    named: HashSet<String>,
    allows_implicit: bool,
    ignore_case: bool,
}

/// The parts of a grammar that come from its [`Lexicon`].
pub struct Parts {
    pub lexing: Lexing,
    pub tokens: Vec<Token>,
    pub modes: Vec<Mode>,
    pub continued: BTreeSet<String>,
}

/// What becomes of a lexer rule's match.
#[derive(Clone, PartialEq)]
enum Outcome {
    /// The parser gets it as this type.
    Token(String),
    Trivia,
    More,
}

fn outcome(rule: &LexerRule) -> Outcome {
    let last = rule.commands.iter().rev().find_map(|command| match command {
        Command::Skip => Some(Outcome::Trivia),
        Command::More => Some(Outcome::More),
        Command::Type(name) => Some(Outcome::Token(name.text.clone())),
        _ => None,
    });
    match last {
        Some(Outcome::More) => Outcome::More,
        _ if hidden_channel(rule).is_some() => Outcome::Trivia,
        _ => last.unwrap_or_else(|| Outcome::Token(rule.name.text.clone())),
    }
}

/// The channel that a rule sends its match to, unless that is the parser's.
fn hidden_channel(rule: &LexerRule) -> Option<&Name> {
    let last = rule.commands.iter().rev().find_map(|command| match command {
        Command::Channel(name) => Some(name),
        _ => None,
    });
    last.filter(|name| name.text != "DEFAULT_TOKEN_CHANNEL" && name.text.parse() != Ok(0))
}

/// A channel beside `more` holds for the whole token, but here only a token's last rule can hide it.
/// So each rule that may end such a token has to do that too.
fn refuse_lost_channels(rules: &[LexerRule]) -> Fallible<()> {
    let mut by_mode = IndexMap::<String, Vec<&LexerRule>>::new();
    let own_mode = |rule: &LexerRule| mode_name(rule.mode.as_deref().unwrap_or("DEFAULT_MODE"));
    for rule in rules.iter().filter(|rule| !rule.is_fragment) {
        by_mode.entry(own_mode(rule)).or_default().push(rule);
    }
    let starts = by_mode.values().flatten().filter(|rule| outcome(rule) == Outcome::More);
    let mut pending =
        Vec::from_iter(starts.filter_map(|&rule| Some((rule, hidden_channel(rule)?))));
    let mut unseen = by_mode.clone();
    while let Some((rule, channel)) = pending.pop() {
        let next = match moves(&rule.commands).pop() {
            Some(ModeMove::Pop) => unseen.drain(..).flat_map(|mode| mode.1).collect(),
            Some(ModeMove::Push(mode)) => unseen.swap_remove(&mode.text).unwrap_or_default(),
            None => unseen.swap_remove(&own_mode(rule)).unwrap_or_default(),
        };
        for next in next {
            match outcome(next) {
                Outcome::More => pending.push((next, channel)),
                Outcome::Trivia => {}
                Outcome::Token(_) => {
                    let last = &next.name.text;
                    let message =
                        format!("a channel beside `more` cannot hide a token that `{last}` ends");
                    let help = "put the `channel` on the rules that end the token";
                    return Err(unsupported(channel.span, &message, help));
                }
            }
        }
    }
    Ok(())
}

/// The name of a mode in the representation, where the default one is `main`.
fn mode_name(name: &str) -> String {
    match name {
        "DEFAULT_MODE" | "0" => "main".to_owned(),
        "main" => "mode main".to_owned(),
        _ => name.to_owned(),
    }
}

fn moves(commands: &[Command]) -> Vec<ModeMove> {
    let push = |mode: &Name| ModeMove::Push(Name { text: mode_name(&mode.text), span: mode.span });
    let steps = commands.iter().flat_map(|command| match command {
        Command::PushMode(mode) => vec![push(mode)],
        // The first mode stays when it is popped, and no valid input goes back to it.
        Command::Mode(mode) => vec![ModeMove::Pop, push(mode)],
        Command::PopMode => vec![ModeMove::Pop],
        _ => Vec::new(),
    });
    steps.collect()
}

/// `type(EOF)` ends the input. So such a token is skipped, and enters a mode that skips all the rest.
fn skip_after_early_ends(joined: &mut Joined) {
    let mut mode = None;
    for rule in &mut joined.lexer_rules {
        if outcome(rule) == Outcome::Token("EOF".to_owned()) {
            let rest = mode.insert(Name { text: "after EOF".to_owned(), span: rule.name.span });
            rule.commands.extend([Command::Skip, Command::PushMode(rest.clone())]);
        }
    }
    let Some(name) = mode else { return };
    let any = ExprKind::Any.at(name.span);
    joined.lexer_rules.push(LexerRule {
        name: name.clone(),
        docs: String::new(),
        body: ExprKind::Repeat(Box::new(any), Count::PLUS).at(name.span),
        is_fragment: false,
        mode: Some(name.text.clone()),
        commands: vec![Command::Skip],
    });
    joined.modes.push(name);
}

impl Lexicon {
    /// Takes the lexer rules of `joined`. `header` is that of the file that has the first of them.
    pub fn new(joined: &mut Joined, header: &Header) -> Fallible<Self> {
        skip_after_early_ends(joined);
        let modes = joined.modes.iter().map(|mode| Name { text: mode_name(&mode.text), ..*mode });
        let modes = modes.filter(|mode| mode.text != "main");
        let mut lexicon = Self {
            tokens: IndexMap::new(),
            skip: Vec::new(),
            modes: modes.map(|mode| (mode.text.clone(), mode)).collect(),
            continued: BTreeSet::new(),
            competitors: Vec::new(),
            types: IndexSet::new(),
            aliases: HashMap::new(),
            implicit: IndexSet::new(),
            named: HashSet::new(),
            allows_implicit: header.kind == Kind::Combined,
            ignore_case: header.ignore_case,
        };
        let rules = std::mem::take(&mut joined.lexer_rules);
        refuse_lost_channels(&rules)?;
        let retyped = rules.iter().filter(|rule| !rule.is_fragment).filter_map(|rule| {
            let Outcome::Token(target) = outcome(rule) else { return None };
            (target != rule.name.text).then_some(target)
        });
        let retyped: HashSet<_> = retyped.collect();
        // A token does all that its new type's definition does. ANTLR's does not, so where that is
        // anything, the definition moves to a name of its own.
        let acts = |rule: &&LexerRule| {
            outcome(rule) != Outcome::Token(rule.name.text.clone())
                || !moves(&rule.commands).is_empty()
        };
        let moved = rules.iter().filter(|rule| retyped.contains(&rule.name.text)).filter(acts);
        let moved: HashSet<_> = moved.map(|rule| rule.name.text.clone()).collect();
        for rule in rules {
            lexicon.define(rule, &moved)?;
        }
        let targets = lexicon.tokens.values().filter_map(|token| token.renamed_to.clone());
        for name in targets.collect::<Vec<_>>().iter().chain(&joined.declared) {
            lexicon.declare(name);
        }
        Ok(lexicon)
    }

    fn define(&mut self, rule: LexerRule, moved: &HashSet<String>) -> Fallible<()> {
        let own = |name: &String| name.clone() + if moved.contains(name) { "_" } else { "" };
        let outcome = outcome(&rule);
        let LexerRule { name: written, docs, mut body, is_fragment, mode, commands } = rule;
        let name = Name { text: own(&written.text), span: written.span };
        let alias = match &body.kind {
            ExprKind::Literal(literal) if !is_fragment => Some(literal.clone()),
            _ => None,
        };
        exprs::edit_upwards(&mut body, &mut |part| match &mut part.kind {
            ExprKind::Group(inner) => *part = exprs::take(inner),
            ExprKind::Token(used) => *used = own(used),
            _ => {}
        });
        match alias {
            Some(alias) => {
                _ = self.aliases.entry(alias.text.clone()).or_insert((alias, written.text))
            }
            // A string in a rule would stand for any token that has it for its whole body.
            None if matches!(body.kind, ExprKind::Literal(_)) => {
                body = ExprKind::Sequence(vec![body]).at(name.span);
            }
            None => {}
        }
        let mut token = Token { docs, ..Token::new(name.clone(), TokenBody::Pattern(body)) };
        if !is_fragment {
            token.mode = mode.map(|mode| mode_name(&mode)).filter(|mode| mode != "main");
            token.moves = moves(&commands);
            self.competitors.push(name.text.clone());
            match outcome {
                Outcome::Token(text) => {
                    self.types.insert(text.clone());
                    token.renamed_to = (text != name.text).then_some(Name { text, ..name });
                }
                Outcome::Trivia => self.skip.push(name.clone()),
                Outcome::More => _ = self.continued.insert(name.text.clone()),
            }
        }
        let Some(first) = self.tokens.insert(name.text.clone(), token) else { return Ok(()) };
        let message = format!("the token `{}` is defined twice", name.text);
        let help = "rename one of the definitions, or join them into one";
        let problem = Diagnostic::error(Code::Redefined, name.span, message, help);
        Err(problem.related(first.name.span, "first defined here").into())
    }

    /// Adds a token without a body, unless there is one of that name.
    fn declare(&mut self, name: &Name) {
        let token = || Token::new(name.clone(), TokenBody::External);
        self.tokens.entry(name.text.clone()).or_insert_with(token);
    }

    /// Makes `part`, if it is a terminal of a parser rule, mean what it does to ANTLR.
    pub fn resolve(&mut self, part: &mut Expr, diagnostics: &mut Vec<Diagnostic>) -> Fallible<()> {
        let span = part.span;
        let (name, string) = match &part.kind {
            ExprKind::Token(name) => (name.clone(), None),
            ExprKind::Literal(Literal { text, .. }) => match self.aliases.get(text) {
                Some((string, name)) => (name.clone(), Some(string.clone())),
                None if self.allows_implicit => {
                    let string = Literal { text: text.clone(), ignore_case: self.ignore_case };
                    self.implicit.insert(string.clone());
                    part.kind = ExprKind::Literal(string);
                    return Ok(());
                }
                None => {
                    let message = "no token of the lexer grammar has this string for its body";
                    let help = "define such a token there, or use a token's name here";
                    return Err(Diagnostic::error(Code::Undefined, span, message, help).into());
                }
            },
            _ => return Ok(()),
        };
        if !self.tokens.contains_key(&name) {
            let message = format!("the lexer never makes the token `{name}`");
            diagnostics.push(Diagnostic::warning(Code::Undefined, span, message, "define it"));
            self.declare(&Name { text: name.clone(), span });
        }
        let has_body = self.tokens[&name].body != TokenBody::External;
        part.kind = if has_body && !self.types.contains(&name) {
            // Trivia, a fragment or a renamed token: the rule waits for what never comes.
            let never = Name { text: format!("unreachable {name}"), span };
            self.declare(&never);
            ExprKind::Token(never.text)
        } else {
            self.named.insert(name.clone());
            string.filter(|_| has_body).map_or(ExprKind::Token(name), ExprKind::Literal)
        };
        Ok(())
    }

    /// A terminal for each type of token but those of `left_out`, which have been resolved.
    pub fn all_but(&self, left_out: &[&ExprKind], span: Span) -> Vec<Expr> {
        let names = left_out.iter().filter_map(|terminal| match terminal {
            ExprKind::Token(name) => Some(name),
            ExprKind::Literal(string) => self.aliases.get(&string.text).map(|alias| &alias.1),
            _ => None,
        });
        let names: HashSet<_> = names.collect();
        let strings = self.implicit.iter().cloned().map(ExprKind::Literal);
        let strings = strings.filter(|string| !left_out.contains(&string));
        let types = self.types.iter().filter(|name| !names.contains(name));
        strings.chain(types.cloned().map(ExprKind::Token)).map(|kind| kind.at(span)).collect()
    }

    pub fn finish(mut self) -> Parts {
        // A token that no rule names would not compete, unless it is renamed: to itself, then.
        let trivia: HashSet<_> = self.skip.iter().map(|name| &name.text).collect();
        for name in &self.competitors {
            if !self.named.contains(name) && !trivia.contains(name) {
                let token = &mut self.tokens[name];
                token.renamed_to.get_or_insert_with(|| token.name.clone());
            }
        }
        let mode = |name| Mode { name, tokens: Vec::new(), modes: Vec::new() };
        Parts {
            lexing: Lexing::Tokens { skip: self.skip, start: None },
            tokens: self.tokens.into_values().collect(),
            modes: self.modes.into_values().map(mode).collect(),
            continued: self.continued,
        }
    }
}
