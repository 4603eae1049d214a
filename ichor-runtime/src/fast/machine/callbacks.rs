//! Calls the program's own code from a fast path.

use super::ahead::Asking;
use super::{Machine, Outcome};
use crate::Span;
use crate::fast::{FallBack, NativeCall, Previous};
use crate::plan::{CallbackId, NameId, Token, TokenKind};

impl Machine<'_> {
    /// Lets callbacks have their say on the next token, which starts at `start`.
    #[inline(never)]
    pub(super) fn consult(&mut self, start: usize) {
        if self.callbacks != Asking::Now {
            self.callbacks = Asking::Refused;
            return self.put_token(TokenKind::UNMATCHED.0, start);
        }
        let previous = self.previous.filter(|previous| previous.span.end == self.last_end);
        let token = self.decide(self.token(start), previous.map(Previous::Known));
        (self.token_kind, self.token_end) = (token.kind, token.span.end);
    }

    /// Where rules scan their own tokens: shows the one of `kind` from `start` to `end` to its
    /// `@refine`, and takes what that makes of it if this is of the `wanted` kind.
    #[cold]
    #[inline(never)]
    pub fn refine(&mut self, start: usize, end: usize, kind: u16, wanted: u16) -> Outcome {
        let found = Token { kind: TokenKind(kind), span: Span::new(start as u32, end as u32) };
        // No token is kept here, but each of these offsets is between two.
        let refined = self.previous.replace(found).map_or(0, |it| it.span.start as usize);
        let boundaries = [self.start.offset as usize, self.last_note, refined].into_iter();
        let nearest = boundaries.filter(|&offset| offset < start).max();
        let token = self.decide(found, nearest.map(|offset| Previous::After(offset as u32)));
        let end = token.span.end as usize;
        if token.kind.0 == wanted { Ok(end) } else { Err(end) }
    }

    /// The token that stands where one was `found`. If the run must stop, it is empty and unmatched.
    #[inline]
    fn decide(&mut self, found: Token, previous: Option<Previous>) -> Token {
        let Span { start, end } = found.span;
        self.reach(end as usize);
        // A token that the cut has shortened is not one to show to a callback.
        let token = match self.host.as_mut().filter(|_| self.reached < self.horizon) {
            Some(host) => host.token(self.context.mode, found, previous),
            None => Err(FallBack::Mismatch),
        };
        let token = token.and_then(|token| self.check_within(token.span.end).map(|()| token));
        token.unwrap_or_else(|reason| {
            self.give_up(reason, start as usize);
            Token { kind: TokenKind::UNMATCHED, span: Span::new(start, start) }
        })
    }

    /// Without a lexer, takes a token whose body is `@native`.
    pub fn native_text(&mut self, at: usize, callback: CallbackId) -> Outcome {
        let host = self.host.as_mut().ok_or(FallBack::Unsupported);
        let end = host.and_then(|host| host.text(callback, at));
        let end = end.map_err(|reason| self.give_up(reason, at))?.ok_or(at)?;
        self.check_within(end as u32).map_err(|reason| self.give_up(reason, at))?;
        Ok(end)
    }

    /// Runs the `@native` of a rule, with `depth` calls open. After it the next token is to be lexed.
    pub fn native(
        &mut self,
        at: usize,
        callback: CallbackId,
        label: NameId,
        depth: usize,
    ) -> Outcome {
        let (start, column) = (self.cursor(at), self.context.column);
        let depth_left = self.max_depth.saturating_sub(depth);
        let call = NativeCall { callback, label, start, column, depth_left };
        let outcome = match &mut self.host {
            Some(host) if self.fall_back.is_none() => {
                host.rule(call, &mut self.memory, &mut self.tree)
            }
            _ => Err(FallBack::Unsupported),
        };
        let (end, examined) = outcome.map_err(|reason| self.give_up(reason, at))?;
        self.reach(examined as usize);
        let end = end.ok_or((examined as usize).max(at))?;
        self.check_within(end.offset).map_err(|reason| self.give_up(reason, at))?;
        self.token_end = end.offset.max(self.origin as u32);
        self.last_end = end.offset;
        (self.states.before, self.states.after) = (end.state, end.state);
        self.enter_mode();
        Ok(self.token_end())
    }

    /// Callbacks see all of the source, also where the run's is cut.
    fn check_within(&self, end: u32) -> Result<(), FallBack> {
        if end as usize <= self.source.len() { Ok(()) } else { Err(FallBack::Mismatch) }
    }
}
