//! Calls the program's own code from a fast path.

use super::{Machine, Outcome};
use crate::fast::{FallBack, NativeCall};
use crate::plan::{CallbackId, NameId, TokenKind};

impl Machine<'_> {
    /// Lets callbacks have their say on the next token, which starts at `start`.
    #[inline(never)]
    pub(super) fn consult(&mut self, start: usize) {
        let (mode, found) = (self.context.mode, self.token(start));
        let previous = self.previous.filter(|previous| previous.span.end == self.last_end);
        // A token that the cut has shortened is not one to show to a callback.
        let is_whole = self.reached.max(self.token_end()) < self.horizon;
        let token = match self.host.as_mut().filter(|_| is_whole) {
            Some(host) => host.token(mode, found, previous),
            None => Err(FallBack::Mismatch),
        };
        self.reach(self.token_end());
        match token.and_then(|token| self.check_within(token.span.end).map(|()| token)) {
            Ok(token) => (self.token_kind, self.token_end) = (token.kind, token.span.end),
            Err(reason) => {
                self.give_up(reason, start);
                (self.token_kind, self.token_end) = (TokenKind::UNMATCHED, start as u32);
            }
        }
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
