//! The contract of the fast path: generated code, or the VM.
//!
//! A fast path handles only success. It keeps no expected sets and next to no memo, and gives up on a
//! syntax error, on deep nesting, or when it has redone too much work. The runtime's own engines
//! then parse again from the plan, so every error comes from one place.

mod machine;
mod quick;

mod words;

pub use crate::plan::ByteSet;
pub use machine::{Context, Machine, Outcome, Saved, Visit, fail};
pub use quick::QuickTokens;

pub use words::{Keyword, Words};

use crate::Options;
use crate::plan::{RuleId, Token};
pub use crate::tree::builder::{Mark, Tag, TreeBuilder};

/// A parser for input that is valid and ordinary. `false` means that it gave up.
pub trait FastPath: Send + Sync {
    /// Matches all of `source` with `rule`, and adds its tree to the empty `tree`.
    fn parse(&self, source: &str, rule: RuleId, options: &Options, tree: &mut TreeBuilder) -> bool;

    /// Matches all of `source` with `rule`.
    fn recognize(&self, source: &str, rule: RuleId, options: &Options) -> bool;

    /// Lexes on into `batch`, and gives how many tokens it holds. An `END`, `UNMATCHED` or `@error`
    /// token is the last. With none, there is no lexer here.
    fn lex(
        &self,
        _machine: &mut Machine,
        _options: &Options,
        _keeps_trivia: bool,
        _batch: &mut [Token],
    ) -> usize {
        0
    }
}

/// A fast path's lexer, as a table-driven parser pulls from it.
pub trait TokenSource {
    /// The next token that is not trivia: `END` at the end, and `UNMATCHED` to give up.
    fn next_token(&mut self) -> Token;
}

/// Where the text of `source` begins: after a byte-order mark, if that is trivia.
#[inline]
pub(crate) fn origin(source: &str, has_trivia: bool) -> usize {
    if has_trivia && source.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}
