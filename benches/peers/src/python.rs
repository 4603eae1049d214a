//! Python: the hand-written parser of ruff, and tree-sitter's grammar.

use ruff_python_parser::{Mode, parse_module, parse_unchecked};

/// Parses with ruff, and gives what counts the module's statements.
pub fn ruff(text: &str) -> Option<impl Fn() -> usize + use<>> {
    parse_module(text).ok().map(|parsed| move || parsed.suite().len())
}

pub fn count_ruff_errors(text: &str) -> usize {
    parse_unchecked(text, Mode::Module.into()).errors().len()
}

pub fn tree_sitter() -> tree_sitter::Parser {
    crate::tree_sitter_parser(tree_sitter_python::LANGUAGE.into())
}
