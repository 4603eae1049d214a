//! A highlighting query over a whole tree, which is parsed before the clock starts.
//!
//! The tally is the number of captures, so each language's two queries are known to do the same job.

use crate::support::{in_repository, json_inputs, lua_input, python_inputs, vm};
use anyhow::{Result, ensure};
use harness::{Bench, Input, Race};
use ichor::Engine;
use ichor_query::{Match, Query};
use ichor_runtime::{Parser, Tree};
use peers::query::{JSON, LUA, PYTHON, Searcher};
use peers::tree_sitter::Language;
use std::fs::read_to_string;
use std::hint::black_box;

generated!(query_json, query_lua);

pub fn json(bench: &mut Bench) -> Result<()> {
    let inputs = json_inputs(bench)?;
    inputs
        .into_iter()
        .try_for_each(|input| race(bench, "json", Some(&query_json::PARSER), JSON.into(), input))
}

pub fn lua(bench: &mut Bench) -> Result<()> {
    race(bench, "lua", Some(&query_lua::PARSER), LUA.into(), lua_input(bench)?)
}

/// On the VM alone, unless the feature `python` has generated a parser.
pub fn python(bench: &mut Bench) -> Result<()> {
let generated = cfg_select! {
    feature = "python" => Some(&super::python::python_tuned::PARSER),
    _ => None,
};
let inputs = python_inputs(bench)?;
inputs.into_iter().try_for_each(|input| race(bench, "python", generated, PYTHON.into(), input))
}

fn count_captures(query: &Query, tree: &Tree) -> Option<usize> {
    let mut count = 0;
    let found = |found: &Match| count += black_box(found).captures.len();
    query.for_each(tree.root(), 0..usize::MAX, found).ok().map(|()| count)
}

fn race(
    bench: &mut Bench,
    name: &str,
    generated: Option<&Parser>,
    language: Language,
    mut input: Input,
) -> Result<()> {
    let read = |ending| read_to_string(in_repository(&format!("benches/queries/{name}.{ending}")));
    let (text, vm) =
        (read("scm")?, vm(&format!("examples/{name}/src/{name}.aether"), Engine::Peg)?);
    let mut searcher = Searcher::new(language, &read("tree-sitter.scm")?);

    // The two grammars read a few constructs differently, such as a soft keyword that is a name.
    let (query, all) = (Query::new(&vm, &text)?, input.texts.len());
    input.texts.retain(|text| {
        let theirs = searcher.parse(text).map(|tree| searcher.count_captures(&tree, text));
        vm.parse(text).ok().and_then(|tree| count_captures(&query, &tree)) == theirs
    });
    let left_out = all - input.texts.len();
    ensure!(left_out * 4 <= all, "the two queries differ on {left_out} of {all} files");

    let mut race = Race::new("Highlighting", &input);
    for (contestant, parser) in
        generated.map(|it| ("ichor", it)).into_iter().chain([("ichor VM", &vm)])
    {
        let query = Query::new(parser, &text)?;
        race.enter(contestant, move |text, watch| {
            let tree = parser.parse(text).ok()?;
            watch.time(|| count_captures(&query, &tree))
        });
    }
    race.enter("tree-sitter", move |text, watch| {
        let tree = searcher.parse(text)?;
        Some(watch.time(|| searcher.count_captures(&tree, text)))
    });
    race.note("Ichor also lexes again the keywords, signs and comments that its tree leaves out");
    if left_out > 0 {
        race.note(&format!(
            "{left_out} files are left out, as the two queries' captures differ there"
        ));
    }
    race.target(if generated.is_some() { "ichor" } else { "ichor VM" }, 5.0, &["tree-sitter"]);
    bench.run(race)
}
