//! Turns a grammar into a lexer, a parser and an evaluator, on a VM or as generated Rust.

mod aether;
mod analysis;
mod model;
mod resolve;
mod stack;
mod suggest;

mod codegen;
mod compile;
mod lexer;

mod peg;
mod phrases;

mod lr;
