//! The unit of work that a fast path and an engine share.

use super::Column;
use crate::Span;
use crate::lexer::Cursor;
use crate::plan::ListId;
use crate::plan::lr::StateId;

/// A list that is being read, with all that its turns depend on besides the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// Under `peg`: a repetition, and the reference column.
    Repetition(ListId, Column),
    /// Under `lr`: a left-recursive nonterminal on top of the stack.
    Symbol {
        /// The state that it leads to.
        top: StateId,
        /// The state under it.
        below: StateId,
    },
}

/// Some consecutive turns of a list, which the fast path has matched.
///
/// They match alike wherever the same list stands at `start`, if the text before `examined` is the
/// same.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub list: List,
    pub start: Cursor,
    pub end: Cursor,
    /// The offset after the last byte that they may have depended on.
    pub examined: u32,
    /// `Context::edge` after them.
    pub edge: u32,
    /// Where their records are in the tree, if they are still there and are whole subtrees.
    pub records: Option<Span>,
}
