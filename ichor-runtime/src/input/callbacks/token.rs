//! `@native` as a token's body.

use super::findings::copy;
use super::{listed_rule, misbehaviour, refine};
use crate::fast::TreeBuilder;
use crate::input::failure::Failure;
use crate::lexer::{Match, TokenStream};
use crate::plan::{CallbackId, CallbackInfo, ModeId, Token, TokenKind};
use crate::tree::builder::Record;
use crate::{Lexeme, Span, engines};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;
use core::mem;
use core::ops::Range;

/// What the callback of a `@native` token sees. Its offsets count from the start of the token.
pub struct TokenInput<'i, 'a> {
    stream: &'i mut TokenStream<'a>,
    info: &'a CallbackInfo,
    start: usize,
    children: TreeBuilder,
    /// The offset in the source after the last child.
    kept: usize,
    /// Why the last rule did not match.
    mismatch: Option<Failure>,
    rejection: Option<(Range<usize>, String)>,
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
        &self.stream.source[self.start..]
    }

    /// The text before the token.
    pub fn before(&self) -> &'a str {
        &self.stream.source[..self.start]
    }

    /// The token at `offset`, trivia or not, as the lexer's first mode has it.
    pub fn lex(&mut self, offset: usize) -> Option<Lexeme<'a>> {
        let token = self.nested(offset, |stream, start| {
            let next = stream.at(start);
            stream.trivia_before(start).first().copied().unwrap_or(next)
        })?;
        let is_token = !matches!(token.kind, TokenKind::END | TokenKind::UNMATCHED);
        is_token.then(|| Lexeme::new(self.stream.plan, self.stream.source, token))
    }

    /// Matches a listed rule at `offset`, as far as it goes.
    ///
    /// If it does not match and no token stands here, the parse reports why it did not.
    pub fn parse(&mut self, rule: &str, offset: usize) -> Option<RuleMatch> {
        let rule = listed_rule(self.stream.plan, self.info, rule, self.span());
        let rule = rule.map_or_else(|fault| self.stream.findings.fail(fault), Some)?;
        let mut tree = TreeBuilder::default();
        let outcome = self.nested(offset, |stream, start| {
            let end = engines::parse_prefix(stream, rule, start, &mut tree);
            end.map(|end| stream.end_before(end) as usize)
                .map_err(|failure| failure.explained(stream))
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
        let label = self.stream.findings.names.label(self.stream.plan, label);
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

    /// Runs `job` on a stream that begins at `offset`, with its first position.
    fn nested<T>(
        &mut self,
        offset: usize,
        job: impl FnOnce(&mut TokenStream, u32) -> T,
    ) -> Option<T> {
        let start = self.offset(offset, "reads from")?;
        let outer = &mut *self.stream;
        let mut inner = TokenStream::new(outer.plan, outer.source, &outer.options)
            .with_callbacks(outer.callbacks);
        (inner.buffer.origin, inner.buffer.offset) = (start as u32, start);
        inner.findings.nesting = outer.findings.nesting;
        inner.findings.names = mem::take(&mut outer.findings.names);
        let result = job(&mut inner, if outer.is_scannerless() { start as u32 } else { 0 });
        outer.findings.names = mem::take(&mut inner.findings.names);
        inner.fault().map_or(Some(result), |fault| outer.findings.fail(fault))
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
        self.stream.findings.fail(misbehaviour(self.info, self.span(), problem))
    }

    fn span(&self) -> Span {
        self.stream.character_at(self.start as u32).span
    }
}

/// What the callback of a token has said.
enum Answer {
    /// The end of the token, and its children.
    Matched(usize, Vec<Record>),
    /// With what to report if nothing else matches.
    Failed(Option<Failure>),
    Rejected(Span, String),
}

fn ask(stream: &mut TokenStream, id: CallbackId, start: usize) -> Option<Answer> {
    let info = &stream.plan.vocabulary.callbacks[id.index()];
    let callback = stream.callbacks.find(info, |all| &all.tokens)?;
    let (children, mismatch, rejection) = Default::default();
    let mut input = TokenInput { stream, info, start, children, kept: start, mismatch, rejection };
    input.stream.findings.enter(input.span())?;
    let length = crate::system::stack::with_any_room(|| callback(&mut input));
    input.stream.findings.nesting -= 1;
    if let Some((range, message)) = input.rejection.take() {
        let from = input.offset(range.start, "rejects from")?;
        let to = input.offset(range.end, "rejects up to")?.max(from);
        return Some(Answer::Rejected(Span::new(from as u32, to as u32), message));
    }
    let Some(length) = length else { return Some(Answer::Failed(input.mismatch)) };
    let end = input.offset(length, "gives a length of")?;
    if end < input.kept {
        return input.misbehave("gives a length that leaves out a match that it kept");
    }
    Some(if length == 0 && !(info.nullable && input.stream.is_scannerless()) {
        Answer::Failed(Some(misbehaviour(info, input.span(), "gives a length of 0")))
    } else {
        Answer::Matched(end, input.children.records)
    })
}

/// The end of the token at `start`. Whatever else its callback has to say goes into the findings.
pub(crate) fn measure(stream: &mut TokenStream, id: CallbackId, start: usize) -> Option<usize> {
    let answer = ask(stream, id, start)?;
    record(stream, start, answer)
}

fn record(stream: &mut TokenStream, start: usize, answer: Answer) -> Option<usize> {
    let failure = match answer {
        Answer::Matched(end, children) => {
            if !children.is_empty() {
                stream.findings.children.insert(Span::new(start as u32, end as u32), children);
            }
            return Some(end);
        }
        Answer::Failed(failure) => failure?,
        Answer::Rejected(span, message) => Failure::Rejected(span, message),
    };
    stream.findings.rejections.insert(start as u32, failure);
    None
}

/// The token at the stream's offset, once callbacks have had their say on the scanner's `best`.
pub(crate) fn compete(
    stream: &mut TokenStream,
    mode: ModeId,
    mut best: Option<Match>,
) -> Option<Match> {
    let start = stream.buffer.offset;
    let mut chosen = None;
    for &(rank, kind, id) in stream.scanner.native_tokens(mode) {
        match ask(stream, id, start) {
            Some(answer @ Answer::Matched(end, _))
                if best.is_none_or(|best| (end, best.rank) > (best.end, rank)) =>
            {
                let kind = stream.scanner.classify(kind, &stream.source[start..end]);
                (best, chosen) = (Some(Match { kind, rank, end }), Some(answer));
            }
            Some(answer @ Answer::Rejected(span, _)) => {
                record(stream, start, answer);
                let end = span.end.max(stream.character_at(start as u32).span.end) as usize;
                return Some(Match { kind: TokenKind::UNMATCHED, rank, end });
            }
            Some(answer @ Answer::Failed(Some(_))) if best.is_none() => chosen = Some(answer),
            _ => {}
        }
    }
    chosen.and_then(|answer| record(stream, start, answer));
    let best = best?;
    let Some(id) = stream.plan.vocabulary.kind(best.kind).refine else { return Some(best) };
    let token = Token { kind: best.kind, span: Span::new(start as u32, best.end as u32) };
    Some(Match { kind: refine::refine(stream, id, token).unwrap_or(TokenKind::UNMATCHED), ..best })
}
