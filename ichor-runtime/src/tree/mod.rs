//! The one tree that every engine and backend makes.

pub(crate) mod builder;
mod built;
mod detached;
mod flaws;
pub(crate) mod gaps;
pub(crate) mod landmarks;
mod lexemes;
mod links;
pub(crate) mod log;
mod navigation;
mod node;
mod print;
pub(crate) mod records;
mod splice;
mod walk;

pub use built::{BuildError, NodeBuilder};
pub use detached::DetachedNode;
pub use navigation::{Element, Elements};
pub use node::Node;
pub(crate) use print::outline;
pub(crate) use records::Records;
pub use walk::{Captures, Children, Visit, Walk};

use crate::lexer::replay::{QuickLexer, TokenOrigin};
use crate::plan::{Plan, Shared, Token};
use crate::text::bytes::Decoded;
use crate::{Excerpt, Lexeme, LineIndex, Position, Span};
use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use builder::TreeBuilder;
use core::sync::atomic::AtomicUsize;
use once_cell::race::OnceBox;

/// The result of a parse. It borrows the source.
///
/// Start at [`Tree::root`]. `Display` gives the S-expression, and `{:#}` an indented outline.
/// Nothing that it does recurses, so a tree of any depth can be walked, printed and dropped.
#[derive(Clone)]
pub struct Tree<'s> {
    pub(crate) plan: Shared<Plan>,
    /// The input, or nothing if that is not UTF-8.
    pub(crate) source: &'s str,
    pub(crate) bytes: &'s [u8],
    /// Never empty: the root is last.
    pub(crate) records: Records,
    /// `None` if lexing all the source again gives its tokens.
    pub(crate) token_origin: Option<Arc<TokenOrigin>>,
    pub(crate) lexer: QuickLexer,
    /// Whether it may hold errors and missing things.
    pub(crate) recovered: bool,
    cache: OnceBox<Cache>,
}

/// What a tree works out only when it is asked.
#[derive(Default)]
struct Cache {
    source: Arc<SourceCache>,
    /// Only a document's tree has any.
    landmarks: Vec<landmarks::Landmark>,
    /// The stretches of the text that can be lexed each by itself, in order.
    stretches: OnceBox<Vec<lexemes::Stretch>>,
    /// The indices of the records that have errors, in order.
    flawed: OnceBox<Vec<u32>>,
    links: OnceBox<Vec<links::Links>>,
    /// How many steps have been taken that `links` would have spared.
    steps_without_links: AtomicUsize,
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
    copy: OnceBox<detached::Input>,
    /// What the engines have read, if that was not the input itself.
    pub(crate) decoded: Option<Decoded>,
}

impl SourceCache {
    pub(crate) fn of_bytes(bytes: &[u8]) -> Arc<Self> {
        Arc::new(Self { decoded: Some(Decoded::new(bytes)), ..Self::default() })
    }
}

impl<'s> Tree<'s> {
    #[inline]
    pub(crate) fn new(plan: Shared<Plan>, source: &'s str, builder: TreeBuilder) -> Self {
        Self {
            plan,
            source,
            bytes: source.as_bytes(),
            records: builder.into(),
            token_origin: None,
            lexer: QuickLexer(None),
            recovered: false,
            cache: OnceBox::new(),
        }
    }

    /// Its memory, for another tree. Each part is dropped by itself, so that the whole is not copied.
    #[inline(always)]
    pub(crate) fn into_memory(self) -> Vec<builder::Record> {
        let Self {
            records, plan: _plan, token_origin: _origin, lexer: _lexer, cache: _cache, ..
        } = self;
        records.into_memory()
    }

    /// The node of the rule that the parse started from.
    #[inline]
    pub fn root(&self) -> Node<'_, 's> {
        Node { tree: self, index: self.records.len() as u32 - 1 }
    }

    /// The whole input. Under `@bytes` it is empty if that is not UTF-8: see [`Self::bytes`].
    #[inline]
    pub fn source(&self) -> &'s str {
        self.source
    }

    /// The whole input, as bytes.
    #[inline]
    pub fn bytes(&self) -> &'s [u8] {
        self.bytes
    }

    /// The name of the grammar that made it.
    pub fn grammar_name(&self) -> &str {
        &self.plan.schema.name
    }

    /// The line and column of a byte offset. The first call builds an index.
    pub fn position(&self, offset: u32) -> Position {
        let (text, span) = self.as_read(Span::new(offset, offset));
        let index = || Box::new(LineIndex::with_mark(text, self.plan.vocabulary.has_trivia));
        self.cache().source.lines.get_or_init(index).position(text, span.start)
    }

    /// The line of `span`, for a [`Report`](crate::Report).
    pub fn excerpt(&self, span: Span) -> Excerpt {
        let (text, as_read) = self.as_read(span);
        Excerpt::at(text, as_read, self.position(span.start))
    }

    /// The text that the engines have read, and where `span` is in it.
    #[inline]
    fn as_read(&self, span: Span) -> (&str, Span) {
        self.decoded().map_or((self.source, span), |decoded| {
            (decoded.text(), Span::new(decoded.offset_of(span.start), decoded.offset_of(span.end)))
        })
    }

    #[inline]
    pub(crate) fn decoded(&self) -> Option<&Decoded> {
        self.cache.get()?.source.decoded.as_ref()
    }

    /// This tree of the decoded text in `cache`, as one of `bytes`. `source` is as the field.
    pub(crate) fn in_bytes<'b>(
        self,
        source: &'b str,
        bytes: &'b [u8],
        cache: &Arc<SourceCache>,
    ) -> Tree<'b> {
        let Self { plan, mut records, token_origin, lexer, recovered, .. } = self;
        if let Some(decoded) = &cache.decoded {
            records.map_offsets(|offset| decoded.original(offset));
        }
        let mut tree = Tree {
            plan,
            source,
            bytes,
            records,
            token_origin,
            lexer,
            recovered,
            cache: OnceBox::new(),
        };
        tree.share_cache(cache);
        tree
    }

    /// A tree of the same input, from records that an engine has made.
    pub(crate) fn with_records(&self, records: TreeBuilder) -> Self {
        let tree = Tree {
            token_origin: self.token_origin.clone(),
            lexer: self.lexer.clone(),
            ..Tree::new(self.plan.clone(), self.source, records)
        };
        tree.in_bytes(self.source, self.bytes, &self.cache().source)
    }

    /// A piece of the input that has no kind in the lexer.
    #[inline]
    fn piece<'t>(&'t self, kind: &'t str, span: Span, is_trivia: bool) -> Lexeme<'t> {
        Lexeme { kind, text: "", bytes: &[], span, is_trivia }.in_input(self.source, self.bytes)
    }

    #[inline]
    fn lexeme(&self, token: Token) -> Lexeme<'_> {
        Lexeme::new(&self.plan, "", token).in_input(self.source, self.bytes)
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
            && self.bytes == other.bytes
            && self.records == other.records
    }
}

impl Eq for Tree<'_> {}
