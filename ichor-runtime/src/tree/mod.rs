//! The one tree that every engine and backend makes.

pub(crate) mod builder;
mod built;
mod detached;
mod flaws;
pub(crate) mod gaps;
mod lexemes;
mod links;
pub(crate) mod log;
mod navigation;
mod node;
mod print;
pub(crate) mod records;
mod walk;

pub use built::{BuildError, NodeBuilder};
pub use detached::DetachedNode;
pub use navigation::{Element, Elements};
pub use node::Node;
pub(crate) use records::Records;
pub use walk::{Captures, Children, Visit, Walk};

use crate::lexer::replay::TokenOrigin;
use crate::plan::{Plan, Shared, Token};
use crate::{Excerpt, LineIndex, Position, Span};
use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use builder::TreeBuilder;
use once_cell::race::OnceBox;

/// The result of a parse. It borrows the source.
///
/// Start at [`Tree::root`]. `Display` gives the S-expression, and `{:#}` an indented outline.
/// Nothing that it does recurses, so a tree of any depth can be walked, printed and dropped.
#[derive(Clone)]
pub struct Tree<'s> {
    pub(crate) plan: Shared<Plan>,
    pub(crate) source: &'s str,
    /// Never empty: the root is last.
    pub(crate) records: Records,
    /// `None` if lexing all the source again gives its tokens.
    pub(crate) token_origin: Option<Arc<TokenOrigin>>,
    /// Whether it may hold errors and missing things.
    pub(crate) recovered: bool,
    cache: OnceBox<Cache>,
}

/// What a tree works out only when it is asked.
#[derive(Default)]
struct Cache {
    source: Arc<SourceCache>,
    tokens: OnceBox<Vec<Token>>,
    flawed: OnceBox<Vec<bool>>,
    links: OnceBox<Vec<links::Links>>,
    owner: OnceBox<detached::Owner>,
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self { source: Arc::clone(&self.source), ..Self::default() }
    }
}

/// The part of a cache that depends on the source alone. The trees of a sequence share one.
#[derive(Default)]
pub(crate) struct SourceCache {
    lines: OnceBox<LineIndex>,
    copy: OnceBox<Arc<str>>,
}

impl<'s> Tree<'s> {
    #[inline]
    pub(crate) fn new(plan: Shared<Plan>, source: &'s str, builder: TreeBuilder) -> Self {
        Self {
            plan,
            source,
            records: builder.into(),
            token_origin: None,
            recovered: false,
            cache: OnceBox::new(),
        }
    }

    /// The node of the rule that the parse started from.
    #[inline]
    pub fn root(&self) -> Node<'_, 's> {
        Node { tree: self, index: self.records.len() as u32 - 1 }
    }

    /// The whole input.
    #[inline]
    pub fn source(&self) -> &'s str {
        self.source
    }

    /// The name of the grammar that made it.
    pub fn grammar_name(&self) -> &str {
        &self.plan.schema.name
    }

    /// The line and column of a byte offset. The first call builds an index.
    pub fn position(&self, offset: u32) -> Position {
        let index = || Box::new(LineIndex::with_mark(self.source, self.plan.vocabulary.has_trivia));
        self.cache().source.lines.get_or_init(index).position(self.source, offset)
    }

    /// The line of `span`, for a [`Report`](crate::Report).
    pub fn excerpt(&self, span: Span) -> Excerpt {
        Excerpt::at(self.source, span, self.position(span.start))
    }

    /// Uses what other trees of the same source have worked out.
    pub(crate) fn share_cache(&mut self, source: &Arc<SourceCache>) {
        let cache = Cache { source: Arc::clone(source), ..Cache::default() };
        self.cache = OnceBox::with_value(Box::new(cache));
    }

    fn cache(&self) -> &Cache {
        self.cache.get_or_init(Box::default)
    }
}

/// Trees are equal if they have the same grammar, source and nodes.
impl PartialEq for Tree<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.plan.schema.fingerprint == other.plan.schema.fingerprint
            && self.source == other.source
            && self.records == other.records
    }
}

impl Eq for Tree<'_> {}
