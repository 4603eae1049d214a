//! JSON, from the one grammar of `examples/json` on every engine and backend.

use crate::support::{enter_reusing, json_inputs, race_lexers, vm};
use anyhow::Result;
use harness::{Bench, Race};
use ichor::Engine;
use ichor_runtime::{Node, Tree};
use json_peg::views::Value;
use peers::json::{self, Json};

generated!(json_peg, json_lr, json_glr);

pub const GRAMMAR: &str = "examples/json/src/json.aether";
const LIBRARIES: &[&str] = &["winnow", "peg", "chumsky", "LALRPOP + logos"];

pub fn count_values(tree: &Tree) -> usize {
    tree.root().descendants().filter(|node| !node.is_token() && node.name() != "member").count()
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let (peg_vm, lr_vm) = (vm(GRAMMAR, Engine::Peg)?, vm(GRAMMAR, Engine::Lr)?);
    for input in &json_inputs(bench)? {
        let mut race = Race::new("JSON", input);
        race.builds("ichor peg", |text| json_peg::parse(text).ok(), count_values);
        enter_reusing(&mut race, "ichor peg, memory reused", &json_peg::PARSER, count_values);
        race.accepts("ichor recognize", |text| json_peg::recognize(text).is_ok());
        race.builds("ichor lr", |text| json_lr::parse(text).ok(), count_values);
        race.builds("ichor glr", |text| json_glr::parse(text).ok(), count_values);
        race.builds("ichor VM", |text| peg_vm.parse(text).ok(), count_values);
        race.builds("ichor VM lr", |text| lr_vm.parse(text).ok(), count_values);
        enter_peers(&mut race);

        race.target("ichor peg", 4.0, LIBRARIES);
        race.target("ichor peg", 30.0, &["pest"]);
        race.target("ichor peg", 1.0, &["simd-json tape"]);
        race.target("ichor recognize", 1.0, &["serde_json IgnoredAny"]);
        race.target("ichor lr", 4.0, &["LALRPOP + logos"]);
        race.target("ichor glr", 0.7, &["ichor lr"]);
        race.target("ichor VM", 8.0, &["pest"]);
        race.heap_target("ichor peg", 3.0);
        race.with_first_parse();
        race.chart(&["ichor peg", "ichor lr", "ichor VM", "pest", "tree-sitter", "simd-json tape"]);
        race.chart(LIBRARIES);
        bench.run(race)?;
    }
    Ok(())
}

fn enter_peers(race: &mut Race) {
    race.builds("winnow", json::winnow::parse, Json::count);
    let count_on_tape = |tape: &Vec<_>| json::winnow_tape::count(tape);
    race.builds("winnow, to a tape", json::winnow_tape::parse, count_on_tape);
    race.builds("peg", json::peg::parse, Json::count);
    race.builds("chumsky", json::chumsky::parser(), Json::count);
    race.builds("LALRPOP + logos", json::lalrpop::parse, Json::count);
    race.builds("pest", json::pest::parse, json::pest::count);
    let mut sitter = json::tree_sitter::parser();
    race.builds(
        "tree-sitter",
        move |text| sitter.parse(text, None).filter(|tree| !tree.root_node().has_error()),
        |tree| json::tree_sitter::count(tree.root_node()),
    );
    // A `Value` keeps only one of a repeated key, so its count may rightly differ.
    race.builds("serde_json Value", json::serde::parse, |_| 0);
    race.accepts("serde_json IgnoredAny", json::serde::recognize);
    race.enter("simd-json tape", |text, watch| {
        let mut copy = text.as_bytes().to_vec();
        let mut unread = Some(&mut copy[..]);
        let tape = watch.time(|| json::simd::parse(unread.take()?))?;
        Some(watch.tally(|| json::simd::count(&tape)))
    });
    race.note("simd-json and serde_json's Value also decode strings and numbers");
}

pub fn lex(bench: &mut Bench) -> Result<()> {
    let vm = vm(GRAMMAR, Engine::Peg)?;
    for input in &json_inputs(bench)? {
        race_lexers(bench, input, [&json_peg::PARSER, &vm], json::lalrpop::count_tokens)?;
    }
    Ok(())
}

/// Each contestant adds up the lengths of all keys, strings and numbers.
pub fn walk(bench: &mut Bench) -> Result<()> {
    fn plain(node: Node) -> usize {
        if node.is_token() { node.text().len() } else { node.children().map(plain).sum() }
    }
    fn typed(value: Value) -> usize {
        match value {
            Value::Object(object) => {
                object.member().map(|it| it.key().text().len() + typed(it.value())).sum()
            }
            Value::Array(array) => array.value().map(typed).sum(),
            Value::String(string) => string.string().text().len(),
            Value::Number(number) => number.number().text().len(),
            Value::Boolean(_) | Value::Null(_) => 0,
        }
    }
    for input in &json_inputs(bench)? {
        let tree = json_peg::parse(&input.texts[0])?;
        let mut race = Race::new("Walking JSON", input);
        race.builds("typed views", |_| tree.view().ok().map(typed), |&length| length);
        race.builds("plain tree", |_| Some(plain(tree.root())), |&length| length);
        race.target("typed views", 1.0, &["plain tree"]);
        bench.run(race)?;
    }
    Ok(())
}
