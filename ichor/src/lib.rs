//! Turns a grammar into a lexer, a parser and an evaluator, on a VM or as generated Rust.
