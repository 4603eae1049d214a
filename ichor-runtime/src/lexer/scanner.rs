//! Matches patterns and tokens at an offset, in linear time overall.

use crate::plan::{CallbackId, ModeId, PatternId, Plan, TokenKind};

/// The winner at one offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// Its kind, after renaming by text.
    pub kind: TokenKind,
    /// Its place among the competitors of the mode. The lower wins a tie.
    pub rank: u16,
    /// The offset after it.
    pub end: usize,
}

/// Matches characters in one source. It knows nothing of trivia, mode moves or callbacks.
pub struct Scanner<'a> {
    plan: &'a Plan,
    source: &'a str,
}

impl<'a> Scanner<'a> {
    /// A scanner of `source`. `max_depth` bounds the nesting of tokens that name themselves.
    pub fn new(plan: &'a Plan, source: &'a str, _max_depth: u32) -> Self {
        Self { plan, source }
    }

    /// The longest token of `mode` at `at`, if any is not empty.
    pub fn longest(&mut self, _mode: ModeId, _at: usize) -> Option<Match> {
        None
    }

    /// The `@native` tokens that compete in `mode`, each with its rank and kind.
    pub fn native_tokens(&self, _mode: ModeId) -> &'a [(u16, TokenKind, CallbackId)] {
        &[]
    }

    /// The end of the match of `pattern` at `at`.
    pub fn matches(&mut self, _pattern: PatternId, _at: usize) -> Option<usize> {
        None
    }

    /// What `kind` becomes when it has this text: by `@keywords`, and for soft keywords.
    pub fn classify(&self, kind: TokenKind, _text: &str) -> TokenKind {
        kind
    }

    /// Where a token nested past the limit, if one has. That match was reported as a failure.
    pub fn too_deep(&self) -> Option<usize> {
        None
    }
}
