//! All that generated code, the compiler and its tools name beyond the public API.
//!
//! Nothing here is stable. A release that changes it raises the number in
//! [`require_parser_format!`](crate::require_parser_format).

pub use crate::document::{Reuse, reuse_of};
pub use crate::input::Engine;
pub use crate::parse::bytes::all_tokens;
pub use crate::parse::hooks::{attempt, fall_back, with_segment_bytes};
pub use crate::parse::parser::parser;
pub use crate::stream::held_by;
pub use crate::system::pool::Pool;

/// How a grammar over bytes sees them.
pub mod bytes {
    pub use crate::parse::bytes::for_decoded_text;
    pub use crate::text::bytes::{byte_of, encode, escaped, stand_in};
    pub use crate::text::printer::Printer;
    pub use crate::text::visible::QuotedBytes;
}

/// The tables of a compiled grammar.
pub mod plan {
    pub use crate::plan::*;
}

/// The plain lexer.
pub mod lexer {
    pub use crate::lexer::*;
}

/// What a fast path is written with.
pub mod fast {
    pub use crate::fast::*;
}

/// The `peg` engine.
pub mod peg {
    pub use crate::engines::peg::*;
}

/// The tables of `lr` and `glr`, and their drivers.
pub mod lr {
    pub use crate::engines::lr::*;
}

/// What `glr` needs besides the tables.
pub mod glr {
    pub use crate::engines::glr::*;
}

/// The causes that tools turn into advice on a grammar.
pub mod error {
    pub use crate::error::{Cause, cause};
}

/// What typed views are written with.
pub mod view {
    pub use crate::eval::view::*;
}

/// Room on the stack.
#[cfg(feature = "std")]
pub mod stack {
    pub use crate::system::stack::with_bytes;
}

/// What queries read of a tree.
pub mod tree {
    use crate::plan::{NameId, Plan, Schema};
    use crate::{Node, Parser, Tree};

    pub use crate::parse::relexer::Relexer;
    pub use crate::tree::gaps::Gaps;

    /// A token of a tree, as users see it.
    #[inline]
    pub fn lexeme<'t>(tree: &'t Tree<'t>, token: crate::plan::Token) -> crate::Lexeme<'t> {
        crate::Lexeme::new(&tree.plan, tree.source, token)
    }

    /// The tables of a parser.
    pub fn plan_of(parser: &Parser) -> &Plan {
        &parser.plan
    }

    /// What the tree of a node is made of.
    #[inline]
    pub fn schema_of<'t>(node: Node<'t, '_>) -> &'t Schema {
        node.schema()
    }

    /// [`Node::capture_name`] as an id.
    #[inline]
    pub fn capture_id(node: Node) -> NameId {
        node.capture_id()
    }

    /// The nearest offset up to `offset` at which a token is known to start.
    pub fn boundary_before(tree: &Tree, offset: usize) -> u32 {
        tree.boundary_before(offset)
    }

    /// The first node that a walk leaves, of those that end after `offset`.
    pub fn first_ending_after<'t, 's>(tree: &'t Tree<'s>, offset: usize) -> Option<Node<'t, 's>> {
        tree.split_at(offset)[1]
    }
}
