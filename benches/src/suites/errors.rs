//! What a syntax error costs, as a share of the speed on valid input.

use super::json::{self, json_lr, json_peg};
use super::lua::{self, lua_lr, lua_peg};
use crate::support::{Parsers, json_inputs, lua_program, with_vms};
use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor_runtime::{Options, Parser};
use std::time::Instant;

/// How many errors are strewn over an input to time each further one.
const MANY: usize = 200;

pub fn run(bench: &mut Bench) -> Result<()> {
    let parsers = with_vms(json::GRAMMAR, &[&json_peg::PARSER, &json_lr::PARSER])?;
    for input in json_inputs(bench)? {
        language(bench, &input, &parsers, ",")?;
    }
    if bench.settings.files.is_empty() {
        let parsers = with_vms(lua::GRAMMAR, &[&lua_peg::PARSER, &lua_lr::PARSER])?;
        language(bench, &lua_program(bench, 2_000_000)?, &parsers, "=")?;
    }
    Ok(())
}

/// A mistake is a second `token` after one that is there.
fn language(bench: &mut Bench, valid: &Input, parsers: &Parsers, token: &str) -> Result<()> {
    let text = &valid.texts[0];
    let tokens = parsers[0].1.tokenize(text)?;
    let places = Vec::from_iter(tokens.iter().filter(|it| it.text == token).map(|it| it.span.end));
    let with_mistakes = |indices: &mut dyn DoubleEndedIterator<Item = usize>| {
        let mut text = text.clone();
        indices
            .rev()
            .for_each(|index| text.insert_str(places[index] as usize, &format!(" {token}")));
        Input::new("", text)
    };
    let [first, middle, last] =
        [0, places.len() / 2, places.len() - 1].map(|at| with_mistakes(&mut [at].into_iter()));
    let many = with_mistakes(&mut (0..MANY).map(|index| index * places.len() / MANY));

    for (name, parser) in parsers.iter().filter(|(name, _)| !name.ends_with("glr")) {
        let mut race = Race::new(&format!("Errors, {name}"), valid);
        race.builds("valid", |text| parser.parse(text).ok(), |_| 0);
        for (place, input) in [("start", &first), ("end", &last)] {
            race.switch_to(input);
            race.builds(
                &format!("parse, error at the {place}"),
                |it| parser.parse(it).err(),
                |_| 0,
            );
        }
        race.target("parse, error at the end", 0.5, &["valid"]);
        for (place, input) in [("start", &first), ("middle", &middle), ("end", &last)] {
            let name = format!("recovering, error at the {place}");
            race.switch_to(input);
            let recover =
                |text| Some(parser.parse_recovering(text)).filter(|it| it.errors.len() == 1);
            race.builds(&name, recover, |_| 0);
            race.target(&name, 0.4, &["valid"]);
            race.heap_target_beside(&name, 1.5, "valid");
        }
        bench.run(race)?;
        let each = (recover(parser, &many) - recover(parser, &middle)) / (MANY - 1) as f64;
        let claim = format!("{name} takes under 1 ms for each further error: {:.2} ms", each * 1e3);
        bench.verdict(&format!("Errors: {}", valid.name), each < 1e-3, &claim);
    }
    Ok(())
}

/// The least of three times, in seconds.
fn recover(parser: &Parser, input: &Input) -> f64 {
    let mut setup = parser.setup().options(Options::new().with_max_errors(2 * MANY as u32));
    let time = |_| {
        let start = Instant::now();
        std::hint::black_box(setup.parse_recovering(&input.texts[0]));
        start.elapsed().as_secs_f64()
    };
    (0..3).map(time).fold(f64::MAX, f64::min)
}
