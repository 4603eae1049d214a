//! The ABNF of RFC 3986 and of TOML as they stand, against parsers that were written by hand.

use crate::support::in_repository;
use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor_runtime::Tree;
use peers::formats::{self, fluent_uri::Uri};

generated!(abnf_uri, abnf_uri_kept, abnf_toml, abnf_toml_kept);

const URI: &str = "https://user@www.example.com:8042/over/there/index.html?name=ferret&n=2%20#top";
const CALLS: u32 = 10_000;

pub fn uri(bench: &mut Bench) -> Result<()> {
    let path = |tree: &Tree| {
        let mut nodes = tree.root().descendants();
        nodes.find(|node| node.name() == "path-abempty").map_or(0, |path| path.text().len())
    };
    let input = Input::new("a URI", URI);
    let mut race = Race::new("The ABNF of RFC 3986", &input);
    race.builds("ichor", |text| abnf_uri::parse(text).ok(), path);
    race.builds("ichor, parts kept", |text| abnf_uri_kept::parse(text).ok(), path);
    race.accepts("ichor recognize", |text| abnf_uri::recognize(text).is_ok());
    race.accepts("ichor recognize, parts kept", |text| abnf_uri_kept::recognize(text).is_ok());
    race.builds("fluent-uri", |text| Uri::parse(text).ok(), |uri| uri.path().len());
    race.note("the whole ABNF makes one or two nodes for each character");
    race.target("ichor", 0.2, &["fluent-uri"]);
    race.target("ichor, parts kept", 0.7, &["fluent-uri"]);
    race.target("ichor recognize", 1.0, &["fluent-uri"]);
    race.batch(CALLS);
    bench.run(race)
}

pub fn toml(bench: &mut Bench) -> Result<()> {
    let mut paths = bench.settings.files.clone();
    if paths.is_empty() {
        paths.push(in_repository("benches/Cargo.lock"));
    }
    let pairs = |tree: &Tree| tree.root().descendants().filter(|it| it.name() == "keyval").count();
    for path in paths {
        let input = Input::read(&path)?;
        let mut race = Race::new("The ABNF of TOML", &input);
        race.builds("ichor", |text| abnf_toml::parse(text).ok(), pairs);
        race.builds("ichor, parts kept", |text| abnf_toml_kept::parse(text).ok(), pairs);
        race.builds("toml", formats::toml, |_| 0);
        race.note("toml also decodes strings, builds the tables and refuses a repeated key");
        race.target("ichor", 1.5, &["toml"]);
        race.target("ichor, parts kept", 3.0, &["toml"]);
        bench.run(race)?;
    }
    Ok(())
}
