//! `lisp < program.lisp` prints the value of the last form.

use example_lisp::{Lisp, lisp};
use ichor_runtime::visible;
use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

fn run() -> Result<(), Box<dyn Error>> {
    let source = io::read_to_string(io::stdin())?;
    if let Some(value) = Lisp::new(&lisp::PARSER)?.run(&source)?.last() {
        writeln!(io::stdout(), "{}", visible(&value.to_string()))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
