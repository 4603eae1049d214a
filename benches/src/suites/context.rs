//! What callbacks and indentation cost, beside the same language without them.

use super::json::{self, json_lr, json_peg};
use super::lua::{self, lua_lr, lua_peg};
use crate::support::{Parsers, json_inputs, lua_program, vm, with_vms};
use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor::Engine;
use ichor_runtime::{Callbacks, Refined, Tree};

generated!(json_refined_peg, json_refined_lr, lua_refined_peg, lua_refined_lr, braces, indented);

pub fn run(bench: &mut Bench) -> Result<()> {
    let plain = with_vms(json::GRAMMAR, &[&json_peg::PARSER, &json_lr::PARSER])?;
    let generated = [&json_refined_peg::PARSER, &json_refined_lr::PARSER];
    let refined = with_vms("benches/grammars/json-refined.aether", &generated)?;
    for input in &json_inputs(bench)? {
        callbacks(bench, input, &plain, &refined)?;
    }
    let plain = with_vms(lua::GRAMMAR, &[&lua_peg::PARSER, &lua_lr::PARSER])?;
    let generated = [&lua_refined_peg::PARSER, &lua_refined_lr::PARSER];
    let refined = with_vms("benches/grammars/lua-refined.aether", &generated)?;
    callbacks(bench, &lua_program(bench, 2_000_000)?, &plain, &refined)?;
    indentation(bench)
}

fn count(tree: &Tree) -> usize {
    tree.root().descendants().count()
}

fn callbacks(bench: &mut Bench, input: &Input, plain: &Parsers, refined: &Parsers) -> Result<()> {
    let callbacks = Callbacks::new().refine("Rare", "keep", |_| Refined::Keep);
    let mut race = Race::new("A callback that is seldom called", input);
    for ((name, plain), (_, refined)) in plain.iter().zip(refined).take(4) {
        let (with_callback, mut setup) =
            (format!("{name}, with it"), refined.setup().callbacks(&callbacks));
        race.builds(name, |text| plain.parse(text).ok(), count);
        race.builds(&with_callback, move |text| setup.parse(text).ok(), count);
        race.target(&with_callback, 0.7, &[name]);
    }
    bench.run(race)
}

fn indentation(bench: &mut Bench) -> Result<()> {
    let program = |[open, end, close]: [&str; 3]| {
        let (mut random, mut text, mut depth) = (fastrand::Rng::with_seed(1), String::new(), 0);
        let mut line = |depth, line: &str| text += &format!("{}{line}\n", "    ".repeat(depth));
        for index in 0..60_000 {
            if depth < 5 && random.u8(..4) == 0 {
                line(depth, &format!("if limit{} + 1{open}", index % 90));
                depth += 1;
            }
            line(depth, &format!("total{} = count + {index} * scale(item, 2){end}", index % 70));
            while depth > 0 && (random.u8(..3) == 0 || index == 59_999) {
                depth -= 1;
                line(depth, close);
            }
        }
        Input::new("60,000 statements", text)
    };
    // Blanks stand for the braces, so that both texts have one length.
    let (with_braces, with_indentation) = (program([" {", ";", "}"]), program([" :", " ", " "]));
    let [braces_vm, indented_vm] = ["braces", "indented"]
        .map(|name| vm(&format!("benches/grammars/{name}.aether"), Engine::Peg));
    let (braces_vm, indented_vm) = (braces_vm?, indented_vm?);
    let mut race = Race::new("Indentation against braces", &with_braces);
    race.builds("braces", |text| braces::parse(text).ok(), count);
    race.builds("braces, VM", |text| braces_vm.parse(text).ok(), count);
    race.switch_to(&with_indentation);
    race.builds("indentation", |text| indented::parse(text).ok(), count);
    race.builds("indentation, VM", |text| indented_vm.parse(text).ok(), count);
    race.target("indentation", 0.85, &["braces"]);
    race.target("indentation, VM", 0.85, &["braces, VM"]);
    bench.run(race)
}
