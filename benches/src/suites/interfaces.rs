//! The other ways into a parser and out of a tree, each beside a plain parse of the same text.

use super::json::json_peg;
use crate::support::json_inputs;
use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor_runtime::Tree;
use std::fmt::Write;

generated!(log);

const RECORD: &str = r#"{"id": 80417, "name": "garden tools", "tags": ["sale", "new"], "price": 19.5, "gift": null}"#;
const CALLS: u32 = 5_000;
const LINES: usize = 20_000;

pub fn run(bench: &mut Bench) -> Result<()> {
    reading(bench, &Input::new("one record", RECORD), CALLS)?;
    reading(bench, &json_inputs(bench)?[0], 1)?;
    sequences(bench)?;
    bytes(bench, 1, CALLS)?;
    bytes(bench, LINES, 1)
}

/// Each contestant parses afresh, as a tree keeps its tokens, lines and parents once it has them.
fn reading(bench: &mut Bench, input: &Input, calls: u32) -> Result<()> {
    let mut race = Race::new("Parsing, and then reading the tree", input);
    let mut enter = |name, read: fn(&Tree, &mut String) -> Option<usize>| {
        let mut out = String::new();
        let parse_and_read = move |text| {
            out.clear();
            read(&json_peg::parse(text).ok()?, &mut out)
        };
        race.builds(name, parse_and_read, |_| 0);
    };
    enter("parse alone", |_, _| Some(0));
    enter("descendants", |tree, _| Some(tree.root().descendants().map(|it| it.text().len()).sum()));
    enter("each node's parent", |tree, _| {
        Some(tree.root().descendants().filter_map(|it| it.parent()).count())
    });
    enter("each node's position", |tree, _| {
        Some(tree.root().descendants().map(|it| it.position().column as usize).sum())
    });
    enter("tree.tokens()", |tree, _| Some(tree.tokens().map(|it| it.text.len()).sum()));
    enter("Display", |tree, out| write!(out, "{tree}").ok().map(|()| out.len()));
    enter("Display, as an outline", |tree, out| write!(out, "{tree:#}").ok().map(|()| out.len()));
    enter("Serialize", |tree, _| serde_json::to_writer(std::io::sink(), tree).ok().map(|()| 0));
    race.batch(calls);
    bench.run(race)
}

fn sequences(bench: &mut Bench) -> Result<()> {
    let lines = Input::new("20,000 records", [RECORD; LINES].join("\n"));
    let array = Input::new("an array", format!("[{}]", [RECORD; LINES].join(",")));
    let mut race = Race::new("A sequence", &lines);
    let forms = |text| Some(json_peg::PARSER.setup().forms(text).flatten().count());
    race.builds("forms", forms, |&count| count);
    let each_line = |text: &str| Some(text.lines().flat_map(json_peg::parse).count());
    race.builds("a parse for each line", each_line, |&count| count);
    race.switch_to(&array);
    race.builds("one parse of them as an array", |text| json_peg::parse(text).ok(), |_| 0);
    bench.run(race)
}

/// The contestants read `input` with its `#` as another byte.
fn bytes(bench: &mut Bench, lines: usize, calls: u32) -> Result<()> {
    let line = "2024-05-17T09:41:07.118 INFO order 80417 was sent to Caf# Lumi#re in Montr#al\n";
    let input = Input::new(format!("{lines} lines of a log"), line.repeat(lines));
    let mut race = Race::new("Bytes", &input);
    for (name, period) in
        [("ASCII", usize::MAX), ("one Latin-1 byte", 3 * lines), ("three in a line", 1)]
    {
        let mut bytes = input.texts[0].clone().into_bytes();
        let marks = bytes.iter_mut().filter(|byte| **byte == b'#');
        marks.skip(period - 1).step_by(period).for_each(|byte| *byte = 0xe9);
        let parse = move |_| Some(log::PARSER.parse_bytes(&bytes).ok()?.root().span().end);
        race.builds(name, parse, |&end| end as usize);
    }
    race.batch(calls);
    bench.run(race)
}
