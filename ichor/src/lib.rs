//! Turns a grammar into a lexer, a parser and an evaluator, on a VM or as generated Rust.

mod build;
mod error;
pub mod files;
mod grammar;
#[cfg(feature = "workbench")]
pub mod workbench;

pub use build::{Build, build};
pub use error::{Diagnostics, Error};
pub use grammar::{Grammar, Loader, TokenListing};
pub use ichor_ir::{Code, Diagnostic, Engine, Limits, Severity, Style};
pub use {ichor_importers as importers, ichor_ir as ir, ichor_runtime as runtime};

mod aether;
mod analysis;
mod model;
mod resolve;

mod suggest;

mod codegen;
mod compile;
mod fast;
mod lexer;
mod vm;

mod hints;
mod peg;

mod lr;

mod glr;
#[cfg(test)]
mod testing;
