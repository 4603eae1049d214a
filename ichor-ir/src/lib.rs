//! The grammar representation and grammar diagnostics of Ichor.
//!
//! Every notation is read into a [`Grammar`]: the grammar as its author wrote it, with names still
//! unresolved and a [`Span`] on everything. Most programs want the `ichor` crate instead.

mod char_set;
mod diagnostic;
mod expr;
mod grammar;
mod limits;
mod sort;
mod source;
mod style;

pub use char_set::CharSet;
pub use diagnostic::{Code, Diagnostic, Fix, Severity};
pub use expr::{
    CallbackKey, Count, Expr, ExprKind, Layout, Literal, Native, NativeRole, StackOperation,
};
pub use grammar::{
    AntlrSettings, Associativity, Branch, Engine, Grammar, Import, Keywords, Level, Lexing, Merge,
    Mode, ModeMove, Name, Refine, Rule, Token, TokenBody, YaccAssociativity, YaccLevel,
    YaccSettings,
};
pub use limits::Limits;
pub use sort::SharedSort;
pub use source::{ExpansionId, FileId, SourceFile, Sources, Span};
pub use style::Style;
