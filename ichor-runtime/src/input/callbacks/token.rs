//! `@native` as a token's body.

use super::findings::copy;
use super::{listed_rule, misbehaviour, refine};
use crate::fast::{Previous, TreeBuilder};
use crate::input::failure::Failure;
use crate::input::{Grammar, Input, Prefix};
use crate::lexer::Cursor;
use crate::plan::{CallbackId, CallbackInfo, ModeId, Token, TokenKind};
use crate::tree::builder::Record;
use crate::{Lexeme, Span};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::Range;

/// What the callback of a `@native` token sees. Its offsets count from the start of the token.
pub struct TokenInput<'i, 'a> {
    input: &'i mut Input<'a>,
    info: &'a CallbackInfo,
    start: usize,
    children: TreeBuilder,
    /// The offset in the source after the last child.
    kept: usize,
    /// Why the last rule did not match.
    mismatch: Option<Failure>,
    rejection: Option<(Range<usize>, String)>,
    /// Whether it has lexed or parsed, which may take long.
    has_nested: bool,
}

/// A rule's match inside a token, from [`TokenInput::parse`].
#[derive(Debug)]
pub struct RuleMatch {
    records: Vec<Record>,
    range: Range<usize>,
    /// The offset of the token that it was matched for.
    token: usize,
}

impl RuleMatch {
    /// The offset after its last token.
    pub fn end(&self) -> usize {
        self.range.end - self.token
    }
}

impl<'a> TokenInput<'_, 'a> {
    /// The text from the start of the token to the end of the input.
    pub fn rest(&self) -> &'a str {
        &self.input.source[self.start..]
    }

    /// The text before the token.
    pub fn before(&self) -> &'a str {
        &self.input.source[..self.start]
    }

    /// The token at `offset`, trivia or not, as the lexer's first mode has it.
    pub fn lex(&mut self, offset: usize) -> Option<Lexeme<'a>> {
        let token = self
            .nested(offset, |inner, start| match inner.is_scannerless() {
                true => None,
                false => inner.step(start, None),
            })??
            .token;
        let is_token = token.kind != TokenKind::UNMATCHED;
        is_token.then(|| Lexeme::new(self.input.plan, self.input.source, token))
    }

    /// Matches a listed rule at `offset`, as far as it goes.
    ///
    /// If it does not match and no token stands here, the parse reports why it did not.
    pub fn parse(&mut self, rule: &str, offset: usize) -> Option<RuleMatch> {
        let rule = listed_rule(self.input.plan, self.info, rule, self.span());
        let rule = rule.map_or_else(|fault| self.input.memory.findings.fail(fault), Some)?;
        let mut tree = TreeBuilder::default();
        let outcome = self.nested(offset, |inner, start| {
            let prefix = Prefix { rule, start, may_be_empty: true, earlier: &[] };
            let end = inner.fast_prefix(rule, start, &mut tree, |_| {}).0;
            let end = end.or_else(|_| inner.engine.parse_prefix(inner, prefix, &mut tree));
            inner.memory.findings.graft(inner.plan, &mut tree);
            // The look-ahead may take a closing backtick for an opening one, and so on to the end of
            // the input. Keeping its answer makes that happen once, and not for each token.
            let findings = &mut inner.memory.findings;
            if let Some((key, answer)) = findings.last_answer.take()
                && key[0] >= end.as_ref().map_or(0, |end| end.offset)
            {
                findings.ahead.insert(&key, answer);
            }
            end.map(|end| end.offset as usize).map_err(|failure| failure.explained(inner))
        })?;
        let end = outcome.map_err(|failure| self.mismatch = Some(failure)).ok()?;
        Some(RuleMatch {
            records: tree.records,
            range: self.start + offset..end,
            token: self.start,
        })
    }

    /// Makes a match the token's next child, under `label` unless that is empty.
    pub fn keep(&mut self, nested: RuleMatch, label: &str) {
        let label = self.input.memory.findings.names.label(self.input.plan, label);
        let in_order = nested.token == self.start && nested.range.start >= self.kept;
        let Some(label) = label.filter(|_| in_order) else {
            self.misbehave::<()>("keeps a match out of order, or makes up too many names");
            return;
        };
        copy(&nested.records, &mut self.children, &|_| None);
        if !nested.records.is_empty() {
            self.children.label_last(label);
        }
        self.kept = nested.range.end;
    }

    /// Fails with a lexer error over `range`, whatever else could match here.
    pub fn reject(&mut self, range: Range<usize>, message: impl Display) -> Option<usize> {
        self.rejection = Some((range, message.to_string()));
        None
    }

    /// Runs `job` on an input that begins at `offset`, with its first cursor.
    fn nested<T>(&mut self, offset: usize, job: impl FnOnce(&mut Input, Cursor) -> T) -> Option<T> {
        let origin = self.offset(offset, "reads from")? as u32;
        self.has_nested = true;
        let outer = &mut *self.input;
        let grammar = Grammar { plan: outer.plan, engine: outer.engine, fast: outer.fast };
        let mut inner = Input::new(grammar, outer.root, outer.source, &outer.options);
        (inner.callbacks, inner.origin) = (outer.callbacks, origin);
        inner.memory.findings.nesting = outer.memory.findings.nesting;
        inner.memory.findings.swap_shared(&mut outer.memory.findings);
        let result = job(&mut inner, Cursor::at(origin));
        inner.memory.findings.swap_shared(&mut outer.memory.findings);
        inner.fault().map_or(Some(result), |fault| outer.memory.findings.fail(fault))
    }

    /// The place in the source of one of the callback's offsets, if it is one.
    fn offset(&mut self, offset: usize, verb: &str) -> Option<usize> {
        if offset > self.rest().len() {
            self.misbehave(format_args!(
                "{verb} {offset} bytes, which is past the end of the input"
            ))
        } else if !self.rest().is_char_boundary(offset) {
            self.misbehave(format_args!("{verb} {offset} bytes, which is inside a character"))
        } else {
            Some(self.start + offset)
        }
    }

    fn misbehave<T>(&mut self, problem: impl Display) -> Option<T> {
        self.input.memory.findings.fail(misbehaviour(self.info, self.span(), problem))
    }

    fn span(&self) -> Span {
        self.input.character_at(self.start as u32).span
    }
}

/// What the callback of a token has said.
#[derive(Clone)]
pub(super) enum Answer {
    /// The end of the token, and its children.
    Matched(usize, Vec<Record>),
    /// With what to report if nothing else matches.
    Failed(Option<Failure>),
    Rejected(Span, String),
}

/// The answer of a token's callback. `has_nested` is set if that is worth keeping.
fn ask(input: &mut Input, id: CallbackId, start: usize, has_nested: &mut bool) -> Option<Answer> {
    let key = [start as u32, id.index() as u32];
    let known = input.memory.findings.ahead.get(&key).cloned();
    let mut is_costly = known.is_some();
    let answer = known.or_else(|| call(input, id, start, &mut is_costly))?;
    if is_costly && input.memory.findings.nesting > 0 {
        input.memory.findings.last_answer = Some((key, answer.clone()));
    }
    *has_nested |= is_costly;
    Some(answer)
}

/// Calls the callback of a token, and sets `has_nested` if that lexes or parses.
fn call(input: &mut Input, id: CallbackId, start: usize, has_nested: &mut bool) -> Option<Answer> {
    let info = &input.plan.vocabulary.callbacks[id.index()];
    let callback = input.callbacks.find(info, |all| &all.tokens)?;
    let (children, mismatch, rejection) = Default::default();
    let mut call = TokenInput {
        input,
        info,
        start,
        children,
        kept: start,
        mismatch,
        rejection,
        has_nested: false,
    };
    call.input.memory.findings.enter(call.span())?;
    let length = crate::system::stack::with_any_room(|| callback(&mut call));
    call.input.memory.findings.nesting -= 1;
    *has_nested |= call.has_nested;
    if let Some((range, message)) = call.rejection.take() {
        let from = call.offset(range.start, "rejects from")?;
        let to = call.offset(range.end, "rejects up to")?.max(from);
        return Some(Answer::Rejected(Span::new(from as u32, to as u32), message));
    }
    let Some(length) = length else { return Some(Answer::Failed(call.mismatch)) };
    let end = call.offset(length, "gives a length of")?;
    if end < call.kept {
        return call.misbehave("gives a length that leaves out a match that it kept");
    }
    Some(if length == 0 && !(info.nullable && call.input.is_scannerless()) {
        Answer::Failed(Some(misbehaviour(info, call.span(), "gives a length of 0")))
    } else {
        Answer::Matched(end, call.children.records)
    })
}

/// The end of the token at `start`. Whatever else its callback has to say goes into the findings.
pub(crate) fn measure(input: &mut Input, id: CallbackId, start: usize) -> Option<usize> {
    // Without a lexer there are no modes, so decisions are told apart by their callback.
    let (key, mut has_nested) = (ModeId(id.0), false);
    if let Some(known) = input.memory.decisions.get(start as u32, key) {
        return (known.kind != TokenKind::UNMATCHED).then_some(known.span.end as usize);
    }
    let answer = ask(input, id, start, &mut has_nested)?;
    let end = record(input, start, answer);
    if has_nested {
        let kind = if end.is_some() { TokenKind::END } else { TokenKind::UNMATCHED };
        let span = Span::new(start as u32, end.unwrap_or(start) as u32);
        input.memory.decisions.insert(key, Token { kind, span });
    }
    end
}

fn record(input: &mut Input, start: usize, answer: Answer) -> Option<usize> {
    let failure = match answer {
        Answer::Matched(end, children) => {
            if !children.is_empty() {
                input.memory.findings.children.insert(&[start as u32, end as u32], children);
            }
            return Some(end);
        }
        Answer::Failed(failure) => failure?,
        Answer::Rejected(span, message) => Failure::Rejected(span, message),
    };
    input.memory.findings.rejections.insert(&[start as u32], failure);
    None
}

/// The token that stands where the scanner has `found` one, once callbacks have had their say.
pub(crate) fn decide(
    input: &mut Input,
    mode: ModeId,
    found: Token,
    previous: Option<impl Into<Previous>>,
) -> Token {
    let start = found.span.start as usize;
    let mut is_decided = false;
    let mut token = compete(input, mode, found, &mut is_decided);
    is_decided |= token != found;
    if let Some(id) = input.plan.vocabulary.kind(token.kind).refine {
        let refined = refine::refine(input, id, token, previous.map(Into::into));
        token = refined.unwrap_or(Token { kind: TokenKind::UNMATCHED, ..token });
        is_decided = true;
    }
    if is_decided {
        // The fast lexer does not look for the end of unmatched text.
        if token.span.is_empty() {
            token = input.scanner.token(mode, start as u32);
        }
        input.memory.decisions.insert(mode, token);
    }
    token
}

/// The best of `found` and the `@native` tokens of `mode`.
fn compete(input: &mut Input, mode: ModeId, found: Token, has_nested: &mut bool) -> Token {
    let start = found.span.start as usize;
    let token = |kind, end: usize| Token { kind, span: Span::new(start as u32, end as u32) };
    // The rank of the scanner's token is looked up only for a tie.
    let mut best = (found.kind != TokenKind::UNMATCHED).then_some((found, None));
    let mut chosen = None;
    for &(rank, kind, id) in input.scanner.native_tokens(mode) {
        match ask(input, id, start, has_nested) {
            Some(answer @ Answer::Matched(end, _)) => {
                let mut outranks = |known: Option<u16>| {
                    let rival = known.or_else(|| Some(input.scanner.longest(mode, start)?.rank));
                    rival.is_none_or(|rival| rank < rival)
                };
                if best.is_none_or(|(best, known)| {
                    end > best.span.end as usize || end == best.span.end as usize && outranks(known)
                }) {
                    let kind = input.scanner.classify(kind, &input.source[start..end]);
                    (best, chosen) = (Some((token(kind, end), Some(rank))), Some(answer));
                }
            }
            Some(answer @ Answer::Rejected(span, _)) => {
                record(input, start, answer);
                let end = span.end.max(input.character_at(start as u32).span.end);
                return token(TokenKind::UNMATCHED, end as usize);
            }
            Some(answer @ Answer::Failed(Some(_))) if best.is_none() => chosen = Some(answer),
            _ => {}
        }
    }
    chosen.and_then(|answer| record(input, start, answer));
    best.map_or(found, |(best, _)| best)
}
