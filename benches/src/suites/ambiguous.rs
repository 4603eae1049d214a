//! `glr` at its worst: a sum that every way of bracketing derives.

use anyhow::Result;
use harness::{Bench, Input, Race};
use ichor::Grammar;

const GRAMMAR: &str = r#"@grammar "sum" @root e @engine glr  e := e "+" e | "n""#;

/// Twice the terms may take eight times as long, and a tenth more for noise.
const SLOWEST_PER_BYTE: f64 = 2.0 / (8.0 * 1.1);

pub fn run(bench: &mut Bench) -> Result<()> {
    // Both backends leave a split stack to the same code in the runtime.
    let parser = Grammar::from_text(GRAMMAR)?.compile()?;
    let sum = |terms| Input::new(format!("{terms} terms"), vec!["n"; terms].join("+"));
    let inputs = [300, 150, 600].map(sum);
    let mut race = Race::new("An ambiguous sum, with its tree picked", &inputs[0]);
    for input in &inputs {
        race.switch_to(input);
        let name = format!("ichor glr, {}", input.name);
        // The last term stands alone on the right of the picked tree, whatever the length.
        let last_operand = |tree: &ichor_runtime::Tree| {
            tree.root().children().last().map_or(0, |operand| operand.text().len())
        };
        race.builds(&name, |text| parser.parse(text).ok(), last_operand);
    }
    race.target("ichor glr, 300 terms", SLOWEST_PER_BYTE, &["ichor glr, 150 terms"]);
    race.target("ichor glr, 600 terms", SLOWEST_PER_BYTE, &["ichor glr, 300 terms"]);
    race.note("300 terms should take under 2 s.");
    bench.run(race)
}
