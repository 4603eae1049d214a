//! Ten times the rules or the keywords may take twelve times as long to load on the VM.

use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor::{Engine, Grammar};

const ALLOWED: f64 = 12.0;

pub fn run(bench: &mut Bench) -> Result<()> {
    race(bench, "rules", statements)?;
    race(bench, "keywords", keywords)
}

/// Each rule has a keyword of its own, and a list.
fn statements(count: usize) -> String {
    let choice = Vec::from_iter((0..count).map(|n| format!("r{n}"))).join(" | ");
    let rules = (0..count).map(|n| format!("r{n} := \"k{n}\" NAME (\",\" NAME)* \";\"\n"));
    format!("s := ({choice})*\n{}", String::from_iter(rules))
}

/// Words of nine letters, which share few prefixes.
fn keywords(count: usize) -> String {
    let word = |n: usize| {
        let mixed = (n as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let letters = (0..9).map(|place| char::from(b'a' + (mixed / 26u64.pow(place) % 26) as u8));
        format!("\"{}\"", String::from_iter(letters))
    };
    format!("s := (k | NAME)*\nk := {}", Vec::from_iter((0..count).map(word)).join(" | "))
}

fn race(bench: &mut Bench, what: &str, rules: fn(usize) -> String) -> Result<()> {
    let inputs = [500, 5000].map(|count| {
        let text = format!("@grammar \"g\" @root s NAME := [a-z]+\n{}", rules(count));
        Input::new(format!("{count} {what}"), text)
    });
    let mut race = Race::new("Loading a grammar", &inputs[0]);
    for engine in [Engine::Peg, Engine::Lr] {
        let names = inputs.each_ref().map(|it| format!("ichor VM {}, {}", engine.name(), it.name));
        for (name, input) in names.iter().zip(&inputs) {
            race.switch_to(input);
            let loader = Grammar::loader().engine(engine);
            race.accepts(name, move |text| {
                loader.load_text("g", text).and_then(|grammar| grammar.compile()).is_ok()
            });
        }
        // Targets are on the speed for each byte.
        let growth = inputs[1].bytes() as f64 / inputs[0].bytes() as f64;
        race.target(&names[1], growth / ALLOWED, &[&names[0]]);
    }
    bench.run(race)
}
