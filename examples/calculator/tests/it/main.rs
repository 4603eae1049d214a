//! One set of actions gives the same values and errors on both backends.

use example_calculator::Calc;
use example_calculator::calculator::{self, TypedActions};
use ichor_runtime::RunError;
use std::process::Command;

fn calculate(source: &str) -> Result<f64, RunError<&'static str>> {
    let vm = ichor::Grammar::load("src/calculator.aether").unwrap().compile().unwrap();
    let outcome = calculator::run(source, &mut Calc.typed());
    assert_eq!(vm.run(source, &mut Calc.typed()), outcome);
    outcome
}

#[test]
fn operators_group_as_in_arithmetic() {
    for (source, value) in [
        ("2 + 3 * 4", 14.0),
        ("(2 + 3) * 4", 20.0),
        ("1 - 2 - 3", -4.0),
        ("8 / 4 / 2", 1.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ -1 + 0.25", 0.75),
    ] {
        assert_eq!(calculate(source), Ok(value), "{source}");
    }
}

#[test]
fn errors_point_at_their_cause() {
    assert_eq!(calculate("1 + * 2").unwrap_err().span().range(), 4..5);
    let expected = "\
error: division by zero
 --> 1:5
  |
1 | 1 / (2 - 2)
  |     ^^^^^^^";
    assert_eq!(calculate("1 / (2 - 2)").unwrap_err().report().to_string(), expected);
}

#[test]
fn the_command_prints_the_value() {
    let output = Command::new(env!("CARGO_BIN_EXE_calculator")).arg("2 + 3 * 4").output().unwrap();
    assert_eq!(output.stdout, b"14\n");
}
