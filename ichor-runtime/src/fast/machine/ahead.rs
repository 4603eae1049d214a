//! Lets a lexer run ahead of a parser, while the machine stays at the parser's token.

use super::Machine;
use crate::Span;
use crate::lexer::LexerState;
use crate::plan::{Token, TokenKind};

/// A token that has been lexed, and has yet to become the machine's next one.
#[derive(Clone, Copy)]
pub(crate) struct Ahead {
    pub token: Token,
    /// The lexer's state after it, and how far the lexer had read by then.
    pub(super) state: LexerState,
    pub(super) reached: u32,
}

/// Whether a lexer may ask callbacks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asking {
    Now,
    /// The lexer is ahead of the parser, and may not ask.
    Later,
    /// The lexer has needed a callback while ahead, and has made an empty token instead.
    Refused,
}

impl Ahead {
    pub const NONE: Self = Self {
        token: Token { kind: TokenKind::END, span: Span::new(0, 0) },
        state: LexerState(0),
        reached: 0,
    };

    /// The offset up to which the lexer has read the text to find this token.
    #[inline(always)]
    pub fn reach(&self) -> u32 {
        self.reached.max(self.token.span.end)
    }
}

impl Machine<'_> {
    /// Runs `lex` after the token `last`, or else from here, and then comes back.
    #[inline(always)]
    pub(crate) fn lex_ahead<T>(
        &mut self,
        last: Option<&Ahead>,
        lex: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let here = (self.last_end, self.states.before, self.ahead(self.token(0)));
        if let Some(last) = last {
            self.catch_up(last);
            self.take_token();
        }
        let result = lex(self);
        (self.last_end, self.states.before, self.reached) = (here.0, here.1, 0);
        self.catch_up(&here.2);
        result
    }

    /// Undoes what the lexer has done since `last`, besides what [`Self::catch_up`] does.
    #[cold]
    pub(super) fn come_back_to(&mut self, last: &Ahead) {
        (self.previous, self.states.after) = (Some(last.token), last.state);
        self.enter_mode();
    }

    /// `token`, which the lexer has just found.
    #[inline(always)]
    pub(crate) fn ahead(&self, token: Token) -> Ahead {
        Ahead { token, state: self.states.after, reached: self.reached as u32 }
    }

    /// Makes `ahead` the next token.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self, ahead: &Ahead) -> Token {
        self.reach(ahead.reached as usize);
        (self.token_kind, self.token_end) = (ahead.token.kind, ahead.token.span.end);
        self.states.after = ahead.state;
        ahead.token
    }
}
