//! `@native` in a rule.

use super::{listed_rule, misbehaviour};
use crate::Lexeme;
use crate::engines::peg::{Event, Events, Machine};
use crate::fast::Tag;
use crate::lexer::TokenStream;
use crate::plan::{CallbackId, CallbackInfo, NameId, Token, TokenKind};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

/// What the callback of a `@native` in a rule sees: a cursor on the tokens.
///
/// Where the callback leaves the cursor is where the parse goes on. If it fails, the error stands
/// at the furthest token that it has looked at. Without a lexer, each character is a token.
pub struct RuleInput<'i, 'a> {
    machine: &'i mut Machine,
    stream: &'i mut TokenStream<'a>,
    info: &'a CallbackInfo,
    position: u32,
    /// The furthest position that has been looked at.
    seen: u32,
    rejection: Option<(u32, String)>,
    call: u32,
}

/// A place between two tokens, from [`RuleInput::position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    position: u32,
    call: u32,
}

/// A token or node that a callback has matched or built. It is good for that one call.
#[derive(Clone, Debug)]
pub struct Built {
    events: Events,
    from: u32,
    to: u32,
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
        self.next().map(|token| Lexeme::new(self.stream.plan, self.stream.source, token))
    }

    /// The trivia before the next token.
    pub fn trivia(&mut self) -> Vec<Lexeme<'a>> {
        self.seen = self.seen.max(self.position);
        let (plan, source) = (self.stream.plan, self.stream.source);
        let trivia = self.stream.trivia_before(self.position);
        trivia.iter().map(|&token| Lexeme::new(plan, source, token)).collect()
    }

    /// Takes the next token, as a leaf.
    pub fn take(&mut self) -> Option<Built> {
        let (token, from) = (self.next()?, self.position);
        self.position = self.stream.after(from, token);
        let tag = if self.stream.is_scannerless() {
            self.tag("_")?
        } else {
            Tag::plain(self.stream.plan.vocabulary.kind(token.kind).leaf)
        };
        Some(self.build(tag, from, self.position, &[]))
    }

    /// Matches a listed rule. If it fails, the cursor stays where it is.
    pub fn parse(&mut self, rule: &str) -> Option<Built> {
        let (plan, from) = (self.stream.plan, self.position);
        let rule = listed_rule(plan, self.info, rule, self.stream.at(from).span);
        let rule = rule.map_or_else(|fault| self.stream.findings.fail(fault), Some)?;
        let (outcome, seen) = self.machine.nested(self.stream, rule, from);
        self.seen = self.seen.max(seen);
        let (to, events) = outcome.unwrap_or_else(|fault| self.stream.findings.fail(fault))?;
        self.position = to;
        let is_single = !plan.schema.rules[rule.index()].hidden;
        Some(Built { events, from, to, label: None, is_single, call: self.call })
    }

    /// Builds a node from its children, in source order. With none, it is empty and at the cursor.
    pub fn node(&mut self, name: &str, children: impl IntoIterator<Item = Built>) -> Built {
        let children: Vec<_> = children.into_iter().collect();
        match self.check(&children).and_then(|()| self.tag(name)) {
            Some(tag) => {
                let from = children.first().map_or(self.position, |first| first.from);
                self.build(tag, from, children.last().map_or(from, |last| last.to), &children)
            }
            // The parse has failed, and nobody will look at this.
            None => self.build(Tag::plain(crate::plan::KindId::ERROR), 0, 0, &[]),
        }
    }

    /// Where the cursor is.
    pub fn position(&self) -> Place {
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
        let token = self.stream.at(self.position);
        let is_bad = token.kind == TokenKind::UNMATCHED && !self.stream.is_scannerless()
            || self.stream.plan.vocabulary.kind(token.kind).error.is_some();
        (token.kind != TokenKind::END && !is_bad).then_some(token)
    }

    fn build(&mut self, tag: Tag, from: u32, to: u32, children: &[Built]) -> Built {
        let first = self.machine.log.len();
        self.machine.log.push(Event::Open(from));
        children.iter().for_each(|child| self.link(child, NameId::NONE));
        self.machine.log.push(Event::Close(tag, to));
        let events = self.machine.log.pin(first);
        Built { events, from, to, label: None, is_single: true, call: self.call }
    }

    /// Logs `built`, under `label` if there is one and else under its own.
    fn link(&mut self, built: &Built, label: NameId) {
        self.machine.log.link(built.events);
        let label = match &built.label {
            _ if label != NameId::NONE => Some(label),
            Some(own) => (self.stream.findings.names.label(self.stream.plan, own))
                .or_else(|| self.misbehave("makes up too many names")),
            None => None,
        };
        if let Some(label) = label.filter(|_| built.is_single) {
            self.machine.log.push(Event::Label(label));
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
        let kind = self.stream.findings.names.kind(self.stream.plan, name);
        kind.map(Tag::plain).or_else(|| self.misbehave("makes up too many names"))
    }

    fn misbehave<T>(&mut self, problem: &str) -> Option<T> {
        let span = self.stream.at(self.position).span;
        self.stream.findings.fail(misbehaviour(self.info, span, problem))
    }

    /// Logs what the callback gave in place of all that it has logged since `first`.
    fn finish(&mut self, nodes: &[Built], start: u32, first: u32, label: NameId) -> Option<()> {
        self.check(nodes)?;
        if nodes.last().is_some_and(|last| last.to > self.position) {
            return self.misbehave("gives a node that ends past its cursor");
        }
        if self.position == start && !self.info.nullable {
            return self.misbehave("matches nothing, which needs `@hint(nullable: true)`");
        }
        self.machine.log.pin(first);
        self.machine.log.rewind(first);
        nodes.iter().for_each(|node| self.link(node, label));
        Some(())
    }
}

/// How a call went.
pub(crate) struct Outcome {
    /// The position after its match, or else of its failure and what it has said of that.
    pub result: Result<u32, (u32, Option<String>)>,
    /// The furthest position that it has looked at.
    pub seen: u32,
}

/// Calls a callback at the machine's position, and logs its nodes under `label`.
pub(crate) fn call_rule(
    machine: &mut Machine,
    stream: &mut TokenStream,
    id: CallbackId,
    label: NameId,
) -> Outcome {
    let info = &stream.plan.vocabulary.callbacks[id.index()];
    let (start, first) = (machine.position(), machine.log.len());
    let span = stream.at(start).span;
    let callback = stream.callbacks.find(info, |all| &all.rules);
    let Some(callback) = callback.filter(|_| stream.findings.enter(span).is_some()) else {
        return Outcome { result: Err((start, None)), seen: start };
    };
    let call = stream.findings.calls;
    let mut input =
        RuleInput { machine, stream, info, position: start, seen: start, rejection: None, call };
    let nodes = crate::system::stack::with_any_room(|| callback(&mut input));
    input.stream.findings.nesting -= 1;
    let result = match nodes.and_then(|nodes| input.finish(&nodes, start, first, label)) {
        Some(()) => Ok(input.position),
        None => {
            Err(input.rejection.map_or((input.seen, None), |(at, message)| (at, Some(message))))
        }
    };
    Outcome { result, seen: input.seen }
}
