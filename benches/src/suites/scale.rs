//! Ten times the input may take twelve times the time and the memory, on every engine and backend.

use super::json::{GRAMMAR, count_values, json_glr, json_lr, json_peg};
use crate::support::{json_inputs, vm};
use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor::Engine;

const ALLOWED: f64 = 12.0 / 10.0;

pub fn run(bench: &mut Bench) -> Result<()> {
    let parsers = [
        ("peg", json_peg::PARSER.clone()),
        ("lr", json_lr::PARSER.clone()),
        ("glr", json_glr::PARSER.clone()),
        ("VM peg", vm(GRAMMAR, Engine::Peg)?),
        ("VM lr", vm(GRAMMAR, Engine::Lr)?),
        ("VM glr", vm(GRAMMAR, Engine::Glr)?),
    ];
    for once in &json_inputs(bench)? {
        let tenfold = Input::new("tenfold", format!("[{}]", [&*once.texts[0]; 10].join(",")));
        let mut race = Race::new("Ten times the input", once);
        for (name, parser) in &parsers {
            let (small, large) = (format!("ichor {name}"), format!("ichor {name}, tenfold"));
            for (name, input) in [(&small, once), (&large, &tenfold)] {
                race.switch_to(input);
                race.builds(name, |text| parser.parse(text).ok(), count_values);
            }
            race.target(&large, 1.0 / ALLOWED, &[&small]);
            race.heap_target_beside(&large, ALLOWED, &small);
        }
        bench.run(race)?;
    }
    Ok(())
}
