//! A compiled grammar, as plain data.
//!
//! The compiler builds a [`Plan`] on the heap for the VM, and writes the same value as a `static`
//! into generated code. Nothing here is stable between releases.

mod ids;
mod schema;
mod tokens;

pub use ids::{CallbackId, KindId, ModeId, NameId, PatternId, RuleId, TokenKind};
pub use schema::{CaptureInfo, KindClass, KindInfo, RuleInfo, Schema, Shape};
pub use tokens::{CallbackInfo, CallbackRole, ModeMove, Token, TokenInfo, Vocabulary};

use alloc::borrow::Cow;
use alloc::sync::Arc;
use core::ops::Deref;

/// A list that is static in generated code and owned on the VM.
pub type Table<T> = Cow<'static, [T]>;
/// A text that is static in generated code and owned on the VM.
pub type Text = Cow<'static, str>;

/// All that the engines know of a grammar.
#[derive(Clone, Debug)]
pub struct Plan {
    /// What trees are made of.
    pub schema: Schema,
    /// The kinds of token, and what each does.
    pub vocabulary: Vocabulary,
    /// How text is matched.
    pub automata: crate::lexer::Automata,
    /// How rules are matched.
    pub engine: Engine,
    /// What errors call sets of tokens, the largest first.
    pub phrases: Table<Phrase>,
    /// Where a parse starts by default.
    pub root: RuleId,
}

/// A name for tokens that are expected together.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// Mostly that of a rule that they begin.
    pub name: Text,
    /// In order.
    pub leaves: Table<KindId>,
}

/// An engine and its tables.
#[derive(Clone, Debug)]
pub enum Engine {
    /// Ordered choice.
    Peg(crate::peg::Program),
    /// `lr` and `glr`.
    Lr(crate::lr::Tables),
}

/// A value that is static in generated code and counted on the VM.
#[derive(Debug)]
pub enum Shared<T: ?Sized + 'static> {
    /// From generated code.
    Static(&'static T),
    /// From the compiler.
    Counted(Arc<T>),
}

impl<T: ?Sized> Clone for Shared<T> {
    #[inline]
    fn clone(&self) -> Self {
        match self {
            Self::Static(value) => Self::Static(value),
            Self::Counted(value) => Self::Counted(Arc::clone(value)),
        }
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Static(value) => value,
            Self::Counted(value) => value,
        }
    }
}
