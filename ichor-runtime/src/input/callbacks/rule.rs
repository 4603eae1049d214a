//! `@native` in a rule.

use super::{listed_rule, misbehaviour, predicate, stack};
use crate::Lexeme;
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::{Cursor, TextId};
use crate::plan::{CallbackId, CallbackInfo, CallbackRole, NameId, RuleId, Tag, Token, TokenKind};
use crate::system::maps::NumberMap;
use crate::tree::log::{Event, Events, Log};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt::Display;

/// What the callback of a `@native` in a rule sees: a cursor on the tokens.
///
/// Where the callback leaves the cursor is where the parse goes on. If it fails, the error stands
/// at the furthest token that it has looked at. Without a lexer, each character is a token.
pub struct RuleInput<'i, 'a> {
    input: &'i mut Input<'a>,
    log: &'i mut Log,
    parse: &'i mut NestedParse<'i, 'a>,
    info: &'a CallbackInfo,
    position: Cursor,
    /// The furthest cursor whose token has been looked at.
    seen: Cursor,
    rejection: Option<(Cursor, String)>,
    call: u32,
    /// Whether the callback has taken a [`Place`], and so may come back to match a rule again.
    may_seek: Cell<bool>,
    /// By rule and cursor: the matches since the first `Place`. Without them, nested calls would take exponential time.
    matches: NumberMap<Option<Built>>,
}

/// Matches a rule at a cursor for a callback, on an engine or on the fast path, and logs its nodes.
type NestedParse<'n, 'a> = dyn FnMut(&mut Input<'a>, &mut Log, RuleId, Cursor) -> Nested + 'n;

/// How such a match went.
pub(crate) struct Nested {
    /// Its end, if it matched.
    pub end: Result<Option<Cursor>, Failure>,
    /// The furthest cursor whose token it has looked at.
    pub seen: Cursor,
}

/// A place between two tokens, from [`RuleInput::position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    position: Cursor,
    call: u32,
}

/// A token or node that a callback has matched or built. It is good for that one call.
#[derive(Clone, Debug)]
pub struct Built {
    events: Events,
    from: Cursor,
    /// The offset of the token after `from`.
    start: u32,
    to: Cursor,
    label: Option<String>,
    /// Whether it is exactly one node, and so can have a label.
    is_single: bool,
    call: u32,
}

impl Built {
    /// Captures it under `label`.
    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Makes it count for the span of its parent, but not be a child: for brackets and commas.
    #[must_use]
    pub fn uncaptured(self) -> Self {
        Self { events: Events { from: 0, to: 0 }, is_single: false, ..self }
    }
}

impl<'a> RuleInput<'_, 'a> {
    /// The next token that is not trivia. `None` at the end, and before a lexer error.
    pub fn peek(&mut self) -> Option<Lexeme<'a>> {
        self.next().map(|token| self.input.lexeme(token))
    }

    /// The trivia before the next token.
    pub fn trivia(&mut self) -> Vec<Lexeme<'a>> {
        self.seen = self.seen.max(self.position);
        let (plan, source) = (self.input.plan, self.input.source);
        let trivia = self.input.trivia(self.position);
        trivia.iter().map(|&token| Lexeme::new(plan, source, token)).collect()
    }

    /// Takes the next token, as a leaf.
    pub fn take(&mut self) -> Option<Built> {
        let (token, from) = (self.next()?, self.position);
        self.position = self.input.next(from).after();
        let tag = if self.input.is_scannerless() {
            self.tag("_")?
        } else {
            Tag::plain(self.input.plan.vocabulary.kind(token.kind).leaf)
        };
        Some(self.build(tag, (from, token.span.start), self.position, &[]))
    }

    /// Matches a listed rule. If it fails, the cursor stays where it is.
    pub fn parse(&mut self, rule: &str) -> Option<Built> {
        let (plan, from) = (self.input.plan, self.position);
        let next = self.input.next(from).token;
        let rule = listed_rule(plan, self.info, rule, self.input.lexeme(next).span);
        let rule = rule.map_or_else(|fault| self.input.memory.findings.fail(fault), Some)?;
        let key = [rule.index() as u32, from.offset, from.state.0];
        let built = self.matches.get(&key).cloned().unwrap_or_else(|| {
            let built = self.match_rule(rule, next.span.start);
            if self.may_seek.get() {
                self.matches.insert(&key, built.clone());
            }
            built
        })?;
        self.position = built.to;
        Some(built)
    }

    /// Matches `rule` at the cursor, whose token is at `start`.
    fn match_rule(&mut self, rule: RuleId, start: u32) -> Option<Built> {
        let (first, from) = (self.log.len(), self.position);
        let Nested { end, seen } = (self.parse)(self.input, self.log, rule, from);
        self.seen = self.seen.max(seen);
        let to = end.unwrap_or_else(|fault| self.input.memory.findings.fail(fault))?;
        let (events, is_single) =
            (self.log.pin(first), !self.input.plan.schema.rules[rule.index()].hidden);
        Some(Built { events, from, start, to, label: None, is_single, call: self.call })
    }

    /// Builds a node from its children, in source order. With none, it is empty and at the cursor.
    pub fn node(&mut self, name: &str, children: impl IntoIterator<Item = Built>) -> Built {
        let children: Vec<_> = children.into_iter().collect();
        match self.check(&children).and_then(|()| self.tag(name)) {
            Some(tag) => {
                let from = match children.first() {
                    Some(first) => (first.from, first.start),
                    None => (self.position, self.position.offset),
                };
                self.build(tag, from, children.last().map_or(from.0, |last| last.to), &children)
            }
            // The parse has failed, and nobody will look at this.
            None => self.build(
                Tag::plain(crate::plan::KindId::ERROR),
                Default::default(),
                Cursor::default(),
                &[],
            ),
        }
    }

    /// Where the cursor is.
    pub fn position(&self) -> Place {
        self.may_seek.set(true);
        Place { position: self.position, call: self.call }
    }

    /// Moves the cursor to where it has been before.
    pub fn seek(&mut self, place: Place) {
        if place.call == self.call {
            self.position = place.position;
        } else {
            self.misbehave::<()>("seeks to a place from another call");
        }
    }

    /// Fails at the next token. If the parse gets no further, this is its error's message.
    pub fn reject<T>(&mut self, message: impl Display) -> Option<T> {
        self.rejection = Some((self.position, message.to_string()));
        None
    }

    fn next(&mut self) -> Option<Token> {
        self.seen = self.seen.max(self.position);
        let token = self.input.next(self.position).token;
        (token.kind != TokenKind::END && !self.input.is_lexical_error(token)).then_some(token)
    }

    fn build(
        &mut self,
        tag: Tag,
        (from, start): (Cursor, u32),
        to: Cursor,
        children: &[Built],
    ) -> Built {
        let first = self.log.len();
        self.log.push(Event::Open(start));
        children.iter().for_each(|child| self.link(child, NameId::NONE));
        self.log.push(Event::Close(tag, to.offset));
        let events = self.log.pin(first);
        Built { events, from, start, to, label: None, is_single: true, call: self.call }
    }

    /// Logs `built`, under `label` if there is one and else under its own.
    fn link(&mut self, built: &Built, label: NameId) {
        self.log.link(built.events);
        let label = match &built.label {
            _ if label != NameId::NONE => Some(label),
            Some(own) => (self.input.memory.findings.names.label(self.input.plan, own))
                .or_else(|| self.misbehave("makes up too many names")),
            None => None,
        };
        if let Some(label) = label.filter(|_| built.is_single) {
            self.log.push(Event::Label(label));
        }
    }

    fn check(&mut self, list: &[Built]) -> Option<()> {
        if list.iter().any(|built| built.call != self.call) {
            return self.misbehave("uses a node from another call");
        }
        if list.windows(2).any(|pair| pair[0].to > pair[1].from) {
            return self.misbehave("gives nodes that overlap or are out of order");
        }
        Some(())
    }

    fn tag(&mut self, name: &str) -> Option<Tag> {
        let kind = self.input.memory.findings.names.kind(self.input.plan, name);
        kind.map(Tag::plain).or_else(|| self.misbehave("makes up too many names"))
    }

    fn misbehave<T>(&mut self, problem: &str) -> Option<T> {
        let next = self.input.next(self.position).token;
        let span = self.input.lexeme(next).span;
        self.input.memory.findings.fail(misbehaviour(self.info, span, problem))
    }

    /// Logs what the callback gave in place of all that it has logged since `first`.
    fn finish(&mut self, nodes: &[Built], start: Cursor, first: u32, label: NameId) -> Option<()> {
        self.check(nodes)?;
        if nodes.last().is_some_and(|last| last.to > self.position) {
            return self.misbehave("gives a node that ends past its cursor");
        }
        if self.position == start && !self.info.nullable {
            return self.misbehave("matches nothing, which needs `@hint(nullable: true)`");
        }
        self.log.pin(first);
        self.log.rewind(first);
        nodes.iter().for_each(|node| self.link(node, label));
        Some(())
    }
}

/// How a call went.
pub(crate) struct Outcome {
    /// The cursor after its match, or else that of its failure and the reason, if it gives one.
    pub result: Result<Cursor, (Cursor, Option<Reason>)>,
    /// The furthest cursor whose token it has looked at.
    pub seen: Cursor,
}

/// Why a call has failed.
pub(crate) enum Reason {
    Message(String),
    /// This remembered text does not come next.
    Text(TextId),
}

/// Calls a callback at `start`, and logs its nodes under `label`.
pub(crate) fn call_rule<'a>(
    input: &mut Input<'a>,
    log: &mut Log,
    (id, label): (CallbackId, NameId),
    start: Cursor,
    parse: &mut NestedParse<'_, 'a>,
) -> Outcome {
    let info = &input.plan.vocabulary.callbacks[id.index()];
    match info.role {
        CallbackRole::Stack(operation) => return stack::operate(input, (id, operation), start),
        CallbackRole::Predicate => return predicate::test(input, info, start),
        _ => {}
    }
    let (first, next) = (log.len(), input.next(start).token);
    let span = input.lexeme(next).span;
    let callback = input.callbacks.find(info, |all| &all.rules);
    let Some(callback) = callback.filter(|_| input.memory.findings.enter(span).is_some()) else {
        return Outcome { result: Err((start, None)), seen: start };
    };
    let call = input.memory.findings.calls;
    let (rejection, may_seek, matches) = Default::default();
    let mut cursor = RuleInput {
        input,
        log,
        parse,
        info,
        position: start,
        seen: start,
        rejection,
        call,
        may_seek,
        matches,
    };
    let nodes = crate::system::stack::with_any_room(|| callback(&mut cursor));
    cursor.input.memory.findings.nesting -= 1;
    let result = match nodes.and_then(|nodes| cursor.finish(&nodes, start, first, label)) {
        Some(()) => Ok(cursor.position),
        None => match cursor.rejection {
            Some((at, message)) => Err((at, Some(Reason::Message(message)))),
            None => Err((cursor.seen, None)),
        },
    };
    Outcome { result, seen: cursor.seen }
}
