//! Turns a grammar into a lexer, a parser and an evaluator, on a VM or as generated Rust.
//!
//! ```
//! let grammar = ichor::Grammar::from_text(r#"
//!     @grammar "sum"
//!     @root sum
//!     NUMBER := DIGIT+
//!     sum    := NUMBER ("+" NUMBER)*
//! "#)?;
//! let parser = grammar.compile()?;
//! assert_eq!(parser.parse("1 + 20")?.to_string(), r#"(sum (NUMBER "1") (NUMBER "20"))"#);
//! assert_eq!(parser.parse("1 + x").unwrap_err().column(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To run a grammar | Use | The program then needs |
//! | --- | --- | --- |
//! | At every build | [`build()`] in `build.rs`, and `ichor_runtime::include_parser!` | `ichor-runtime` |
//! | Ahead of time, checked in | `ichor gen`, or [`Grammar::write_rust`] | `ichor-runtime` |
//! | Inline | `ichor_macros::grammar!` | `ichor-runtime` |
//! | At run time | [`Grammar::compile`] | this crate |
//!
//! All four give the same trees and errors, and take the same actions. Those are described in
//! [`ichor_runtime`], which is here as [`runtime`]. [`Loader`] chooses the notation, root, engine and
//! limits.
//!
//! The feature `workbench` adds what the tools of the `ichor` command are made of.

// The public face.
mod build;
mod diagnostics;
mod error;
pub mod files;
mod grammar;
#[cfg(feature = "workbench")]
pub mod workbench;

pub use build::{Build, build};
pub use diagnostics::Diagnostics;
pub use error::Error;
pub use grammar::{Grammar, Loader};
pub use ichor_ir::{Code, Diagnostic, Engine, Limits, Severity, Style};
pub use {ichor_importers as importers, ichor_ir as ir, ichor_runtime as runtime};

// The stages. Each uses only those before it.
mod front;

mod tables;

mod fast;

mod backend;

#[cfg(test)]
mod testing;
