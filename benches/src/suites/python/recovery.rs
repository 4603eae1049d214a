//! Recovery from one mistake in real Python.

use super::python_tuned::PARSER;
use crate::suites::mistakes::{self, Mistake};
use crate::support::count_tree_sitter_errors;
use anyhow::Result;
use harness::Bench;
use peers::python;

pub fn run(bench: &mut Bench) -> Result<()> {
    let mut sitter = python::tree_sitter();
    let mut sitter_errors =
        |text: &str| sitter.parse(text, None).map_or(0, |it| count_tree_sitter_errors(&it));
    let peers: [mistakes::Peer; 2] =
        [("ruff", &mut python::count_ruff_errors), ("tree-sitter", &mut sitter_errors)];
    let inputs = crate::support::python_inputs(bench)?;
    let texts = inputs.iter().flat_map(|input| &input.texts);
    mistakes::run(bench, ("Python", &PARSER), &Mistake::ALL, texts, peers)
}
