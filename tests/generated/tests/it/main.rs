//! What users build on a parser, tried on both backends.

mod actions;
mod antlr;
mod bytes;
mod deep;
mod inline;
mod ladder;
mod serde;
mod transparent;
mod trees;
mod views;

use ichor_runtime::{Parser, Tree};
use std::sync::LazyLock;

static SCRIPT_VM: LazyLock<Parser> =
    LazyLock::new(|| ichor::Grammar::load("src/script.aether").unwrap().compile().unwrap());

/// The tree of a script, which both backends must agree on.
fn script(source: &str) -> Tree<'_> {
    let tree = SCRIPT_VM.parse(source).unwrap();
    assert_eq!(generated::script::parse(source).unwrap(), tree);
    tree
}

/// The parser of an Aether grammar, given without its pragmas. Its root is `root`.
fn parser(definitions: &str) -> Parser {
    let text = format!("@grammar \"test\" @root root\n{definitions}");
    ichor::Grammar::from_text(&text).unwrap().compile().unwrap()
}
