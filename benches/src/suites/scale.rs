//! Ten times the input may take twelve times the time and the memory, on every engine and backend.

use super::json::{self, json_glr, json_lr, json_peg};
use super::lua::{self, lua_lr, lua_peg};
use crate::support::{Parsers, json_inputs, lua_input, with_vms};
use anyhow::Result;
use harness::{Bench, Input, Race};

const ALLOWED: f64 = 12.0 / 10.0;

pub fn run(bench: &mut Bench) -> Result<()> {
    let parsers =
        with_vms(json::GRAMMAR, &[&json_peg::PARSER, &json_lr::PARSER, &json_glr::PARSER])?;
    for input in json_inputs(bench)? {
        let copies = |count| format!("[{}]", vec![&*input.texts[0]; count].join(","));
        race(bench, &input.name, &parsers, copies)?;
    }
    if !bench.settings.files.is_empty() {
        return Ok(());
    }
    let parsers = with_vms(lua::GRAMMAR, &[&lua_peg::PARSER, &lua_lr::PARSER])?;
    let files = lua_input(bench)?.texts.into_iter().filter(|text| !text.starts_with('#'));
    let code: String = files.step_by(16).map(|text| format!("do {text}\nend\n")).collect();
    race(bench, "Lua", &parsers, |count| code.repeat(count))?;
    race(bench, "Lua with an error", &parsers, |count| code.repeat(count) + "x = = 1")
}

fn race(
    bench: &mut Bench,
    name: &str,
    parsers: &Parsers,
    copies: impl Fn(usize) -> String,
) -> Result<()> {
    let (once, tenfold) = (Input::new(name, copies(1)), Input::new("tenfold", copies(10)));
    let mut race = Race::new("Ten times the input", &once);
    for (small, parser) in parsers {
        let large = format!("{small}, tenfold");
        for (name, input) in [(small, &once), (&large, &tenfold)] {
            race.switch_to(input);
            race.builds(name, |text| Some(parser.parse_recovering(text)), |it| it.errors.len());
        }
        race.target(&large, 1.0 / ALLOWED, &[small]);
        race.heap_target_beside(&large, ALLOWED, small);
    }
    bench.run(race)
}
