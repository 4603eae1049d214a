//! The one parser type behind both backends.

use crate::fast::FastPath;
use crate::input::{Engine, Grammar};
use crate::lexer::replay::QuickLexer;
use crate::plan::{Plan, Shared};
use crate::tree::builder::TreeBuilder;
use crate::{Forest, Lexeme, Recovered, Setup, SyntaxError, Tokens, Tree};
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

/// A compiled grammar, ready to parse.
#[derive(Clone)]
pub struct Parser {
    pub(crate) plan: Shared<Plan>,
    pub(crate) engine: &'static dyn Engine,
    pub(crate) fast: Option<Shared<dyn FastPath>>,
}

/// The parser that runs `plan` with these two.
pub const fn parser(
    plan: Shared<Plan>,
    engine: &'static dyn Engine,
    fast: Option<Shared<dyn FastPath>>,
) -> Parser {
    Parser { plan, engine, fast }
}

impl Parser {
    pub(crate) fn grammar(&self) -> Grammar<'_> {
        Grammar { plan: &self.plan, engine: self.engine, fast: self.fast.as_deref() }
    }

    /// The tree that holds `records`.
    #[inline(always)]
    pub(crate) fn tree<'s>(&self, source: &'s str, records: TreeBuilder) -> Tree<'s> {
        let mut tree = Tree::new(self.plan.clone(), source, records);
        tree.lexer = QuickLexer::of(&self.fast);
        tree
    }

    /// The way to start from another rule, set limits, supply callbacks or reuse memory.
    #[inline]
    pub fn setup(&self) -> Setup<'_> {
        Setup::new(self)
    }

    /// The tree of `source`, all of which the root must match.
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn parse<'s>(&self, source: &'s str) -> Result<Tree<'s>, SyntaxError> {
        self.setup().parse(source)
    }

    /// Checks `source` as [`Self::parse`] does, but gives no tree.
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn recognize(&self, source: &str) -> Result<(), SyntaxError> {
        self.setup().recognize(source)
    }

    /// A tree of `source`, however broken that is, and all its syntax errors.
    ///
    /// The first error is the one that [`Self::parse`] gives, and valid input costs no more.
    #[inline]
    pub fn parse_recovering<'s>(&self, source: &'s str) -> Recovered<'s> {
        self.setup().parse_recovering(source)
    }

    /// The tree of `source`, as the caller's own lexer has cut it into `tokens`.
    ///
    /// Each is a kind and a range of bytes, in source order. A kind is the name of a token, or the
    /// text of a string in a rule. A range may be empty, and what lies between ranges is trivia.
    ///
    /// # Errors
    /// The first syntax error, or a token that is unknown or out of place.
    pub fn parse_tokens<'s, K: AsRef<str>>(
        &self,
        source: &'s str,
        tokens: impl IntoIterator<Item = (K, Range<usize>)>,
    ) -> Result<Tree<'s>, SyntaxError> {
        self.setup().parse_tokens(source, tokens)
    }

    /// [`Self::parse_tokens`] that goes on after errors, as [`Self::parse_recovering`] does.
    pub fn parse_tokens_recovering<'s, K: AsRef<str>>(
        &self,
        source: &'s str,
        tokens: impl IntoIterator<Item = (K, Range<usize>)>,
    ) -> Recovered<'s> {
        self.setup().parse_tokens_recovering(source, tokens)
    }

    /// Every tree of `source`. Only `glr` can find more than one.
    ///
    /// # Errors
    /// The first syntax error, or that the work limit is passed.
    #[inline]
    pub fn forest<'s>(&self, source: &'s str) -> Result<Forest<'s>, SyntaxError> {
        self.setup().forest(source)
    }

    /// The tokens of `source`, trivia included. A `@scannerless` grammar has none.
    ///
    /// # Errors
    /// The first text that no token matches, or the first `@error` token.
    pub fn tokenize<'s>(&'s self, source: &'s str) -> Result<Vec<Lexeme<'s>>, SyntaxError> {
        self.setup().tokenize(source)
    }

    /// The tokens of `source` without its trivia, one at a time: the lexer by itself, at full speed.
    pub fn tokens<'s>(&'s self, source: &'s str) -> Tokens<'s> {
        self.setup().tokens(source)
    }
}

impl fmt::Debug for Parser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Parser").field(&self.plan.schema.name).finish()
    }
}
