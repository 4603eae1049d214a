//! Inputs so small that only the fixed cost of a call shows, and the calculator.

use anyhow::Result;
use example_calculator::Calc;
use example_calculator::calculator::{self, TypedActions};
use harness::{Bench, Input, Race};
use ichor_runtime::Tree;
use peers::calculator::Expr;

generated!(uri);

const URI: &str = "https://example.com:8042/over/there%20now?name=ferret&page=2#nose";
const EXPRESSION: &str = "(12.5 + 7) * 3 - 480 / (6 * 4.25) + 1024";
const CALLS: u32 = 10_000;

pub fn run(bench: &mut Bench) -> Result<()> {
    race_uri(bench)?;
    let short = Input::new("an expression", EXPRESSION);
    race_trees(bench, &short)?;
    race_values(bench, &short, CALLS)?;
    race_values(bench, &Input::new("a long sum", [EXPRESSION; 10_000].join(" + ")), 1)
}

fn race_uri(bench: &mut Bench) -> Result<()> {
    let input = Input::new("a URI", URI);
    let path = |tree: &Tree| tree.root().capture("PATH").map_or(0, |path| path.text().len());
    let mut race = Race::new("One call", &input);
    race.builds("ichor", |text| uri::parse(text).ok(), path);
    let mut setup = uri::PARSER.setup();
    race.accepts("ichor, memory reused", move |text| {
        setup.parse(text).map(|t| setup.recycle(t)).is_ok()
    });
    race.accepts("ichor recognize", |text| uri::recognize(text).is_ok());
    race.builds("winnow", peers::uri::parse, |uri| uri.path.len());
    race.target("ichor", 1.0, &["winnow"]);
    race.batch(CALLS);
    bench.run(race)
}

fn race_trees(bench: &mut Bench, input: &Input) -> Result<()> {
    fn numbers(expr: &Expr) -> usize {
        match expr {
            Expr::Number(_) => 1,
            Expr::Negation(operand) => numbers(operand),
            Expr::Binary(parts) => numbers(&parts.0) + numbers(&parts.2),
        }
    }
    let mut race = Race::new("One call", input);
    race.builds(
        "ichor",
        |text| calculator::parse(text).ok(),
        |tree| tree.root().descendants().filter(|node| node.name() == "NUMBER").count(),
    );
    race.builds("winnow", peers::calculator::parse, numbers);
    race.target("ichor", 1.0, &["winnow"]);
    race.batch(CALLS);
    bench.run(race)
}

fn race_values(bench: &mut Bench, input: &Input, calls: u32) -> Result<()> {
    let bits = |value: &f64| value.to_bits() as usize;
    let mut race = Race::new("Parse and evaluate", input);
    race.builds("ichor", |text| calculator::run(text, &mut Calc.typed()).ok(), bits);
    race.builds("winnow", peers::calculator::evaluate, bits);
    race.note("winnow evaluates as it parses, and makes no tree");
    race.target("ichor", 1.0, &["winnow"]);
    race.batch(calls);
    bench.run(race)
}
