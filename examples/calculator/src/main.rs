//! `calculator '2 + 3 * 4'` prints 14.

use example_calculator::Calc;
use example_calculator::calculator::{self, TypedActions};
use std::process::ExitCode;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    match calculator::run(&words.join(" ".as_ref()).to_string_lossy(), &mut Calc.typed()) {
        Ok(value) => {
            println!("{value}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{}", error.report());
            ExitCode::FAILURE
        }
    }
}
