//! Real Python, from the grammar of `examples/python` and from a plainly written one.

pub mod recovery;

use crate::support::{enter_reusing, python_inputs, vm};
use anyhow::Result;
use harness::{Bench, Race};
use ichor::Engine;
use ichor_runtime::Tree;
use peers::python;

generated!(python_tuned, python_plain);

const GRAMMAR: &str = "examples/python/src/python.aether";

fn count_statements(tree: &Tree) -> usize {
    tree.root().children().count()
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let vm = vm(GRAMMAR, Engine::Peg)?;
    for input in python_inputs(bench)? {
        let mut race = Race::new("Python", &input);
        race.builds("ichor peg", |text| python_tuned::parse(text).ok(), count_statements);
        enter_reusing(
            &mut race,
            "ichor peg, memory reused",
            &python_tuned::PARSER,
            count_statements,
        );
        race.builds("ichor plain grammar", |text| python_plain::parse(text).ok(), count_statements);
        race.builds("ichor VM", |text| vm.parse(text).ok(), count_statements);
        race.builds("ruff", python::ruff, |count| count());
        let mut sitter = python::tree_sitter();
        race.builds(
            "tree-sitter",
            move |text| sitter.parse(text, None),
            |tree| {
                let root = tree.root_node();
                root.named_children(&mut root.walk()).filter(|node| !node.is_extra()).count()
            },
        );
        race.note("ruff also decodes strings and numbers, and keeps a list of the tokens");
        race.target("ichor peg", 3.0, &["ruff"]);
        race.target("ichor peg", 20.0, &["tree-sitter"]);
        race.target("ichor plain grammar", 0.7, &["ichor peg"]);
        race.heap_target("ichor peg", 6.0);
        race.with_first_parse();
        bench.run(race)?;
    }
    Ok(())
}
