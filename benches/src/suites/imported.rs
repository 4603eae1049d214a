//! Grammars in other notations, unchanged, against the tools that they were written for.

use crate::support::{in_repository, json_inputs};
use ::pest::iterators::Pairs;
use ::pest::{Parser, RuleType};
use anyhow::{Result, ensure};
use harness::{Bench, Input, Race};
use ichor_runtime::Tree;
use pest_grammars::{json, toml};
use std::path::Path;
use std::process::{Command, Stdio};

generated!(pest_json, pest_toml);

fn count_nodes(tree: &Tree) -> usize {
    tree.root().descendants().count()
}

fn count_pairs<R: RuleType>(pairs: &Pairs<R>) -> usize {
    pairs.clone().flatten().count()
}

fn json_by_pest(text: &str) -> Option<Pairs<'_, json::Rule>> {
    json::JsonParser::parse(json::Rule::json, text).ok()
}

/// The JSON and TOML grammars of `pest_grammars`.
pub fn pest(bench: &mut Bench) -> Result<()> {
    for input in &json_inputs(bench)? {
        let mut race = Race::new("pest's JSON grammar", input);
        race.builds("ichor", |text| pest_json::parse(text).ok(), count_nodes);
        race.builds("pest", json_by_pest, count_pairs);
        race.target("ichor", 5.0, &["pest"]);
        bench.run(race)?;
    }
    let examples = Input::read(&Path::new(env!("PEST_GRAMMARS")).join("tests/examples.toml"))?;
    let examples = Input::new("pest's examples.toml, 100 times", examples.texts[0].repeat(100));
    for input in [examples, Input::read(&in_repository("benches/Cargo.lock"))?] {
        let mut race = Race::new("pest's TOML grammar", &input);
        race.builds("ichor", |text| pest_toml::parse(text).ok(), count_nodes);
        let by_pest = |text| toml::TomlParser::parse(toml::Rule::toml, text).ok();
        race.builds("pest", by_pest, count_pairs);
        race.target("ichor", 5.0, &["pest"]);
        bench.run(race)?;
    }
    Ok(())
}

/// Building the tables of PostgreSQL's grammar.
pub fn yacc(bench: &mut Bench) -> Result<()> {
    let fetch = Command::new(in_repository(".ci/yacc-corpus")).stderr(Stdio::inherit()).output()?;
    ensure!(fetch.status.success(), "this suite needs Bison, and Debian's source packages");
    let path = Path::new(String::from_utf8(fetch.stdout)?.trim_end()).join("postgresql-15/gram.y");
    let (input, output) = (Input::read(&path)?, tempfile::NamedTempFile::new()?);
    let mut race = Race::new("Tables", &input);
    race.accepts("ichor", |_| ichor::Grammar::load(&path).is_ok_and(|it| it.check().is_ok()));
    race.enter("Bison, IELR", |_, watch| {
        let mut bison = Command::new("bison");
        bison.args(["-Wnone", "-Dlr.type=ielr", "-o"]).arg(output.path()).arg(&path);
        watch.command(&mut bison).then_some(0)
    });
    race.note("Bison also writes its parser in C");
    race.target("ichor", 1.0, &["Bison, IELR"]);
    bench.run(race)
}

/// The ABNF of RFC 8259 and of TOML.
#[cfg(has_corpus)]
pub mod abnf {
    use super::*;

    generated!(abnf_json, abnf_toml);

    pub fn run(bench: &mut Bench) -> Result<()> {
        for input in &json_inputs(bench)? {
            let mut race = Race::new("The ABNF of RFC 8259", input);
            race.builds("ichor", |text| abnf_json::parse(text).ok(), |_| 0);
            race.builds("pest", json_by_pest, |_| 0);
            race.note("pest runs its own grammar; the ABNF makes two nodes for each character of a string");
            race.target("ichor", 0.5, &["pest"]);
            bench.run(race)?;
        }
        let keys = |count| (0..count).map(|n| format!("key{n} = \"value\" # note\n")).collect();
        let array = |count| format!("a = [{}]", " 1.5 ,\n".repeat(count));
        let blanks = |count| format!("a = [{0}]\n{0}", "  \n # note \n".repeat(count));
        let shapes: [(&str, &dyn Fn(usize) -> String); 3] =
            [("keys", &keys), ("one array", &array), ("blank lines and comments", &blanks)];
        for (shape, document) in shapes {
            let (once, tenfold) = (Input::new(shape, document(5_000)), document(50_000));
            let tenfold = Input::new("tenfold", tenfold);
            let mut race = Race::new("Ten times the TOML", &once);
            for (name, input) in [("ichor", &once), ("ichor, tenfold", &tenfold)] {
                race.switch_to(input);
                race.builds(name, |text| abnf_toml::parse(text).ok(), |_| 0);
            }
            race.target("ichor, tenfold", 10.0 / 12.0, &["ichor"]);
            bench.run(race)?;
        }
        Ok(())
    }
}
