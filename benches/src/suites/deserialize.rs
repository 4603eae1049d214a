//! JSON text to a program's own type, through `Tree::deserialize`.

use super::json::json_peg;
use crate::support::json_inputs;
use anyhow::Result;
use harness::{Bench, Race};
use ichor_runtime::Unescaped;
use serde::Deserialize;
use std::borrow::Cow;

/// Its strings borrow the text unless they have escapes.
#[derive(Deserialize)]
#[allow(dead_code, reason = "only building it is timed")]
#[serde(bound(deserialize = "'de: 's, 's: 'de"))]
enum Value<'s> {
    Object(Vec<(Unescaped<Cow<'s, str>>, Value<'s>)>),
    Array(Vec<Value<'s>>),
    String(Unescaped<Cow<'s, str>>),
    Number(f64),
    Boolean(bool),
    Null,
}

pub fn run(bench: &mut Bench) -> Result<()> {
    for input in &json_inputs(bench)? {
        let mut race = Race::new("JSON to an enum", input);
        race.builds("ichor", |text| json_peg::parse(text).ok()?.deserialize::<Value>().ok(), |_| 0);
        let by_serde_json = |text| serde_json::from_str::<serde_json::Value>(text).ok();
        race.builds("serde_json Value", by_serde_json, |_| 0);
        race.note("a `Value` also copies each string, and sorts the keys of each object");
        race.target("ichor", 1.5, &["serde_json Value"]);
        bench.run(race)?;
    }
    Ok(())
}
