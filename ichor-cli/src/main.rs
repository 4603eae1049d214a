//! The `ichor` command. Each subcommand is a module with its arguments and a `run`.

mod check;
mod completions;
mod convert;
mod diagram;
mod format;
mod generate;
mod lsp;
mod parse;
mod query;
mod sample;
mod test;
mod tokens;

mod batch;
mod coverage;
mod destination;
mod input;
mod load;
mod output;

use clap::{Parser, Subcommand};
use output::Status;
use std::process::ExitCode;

/// Checks, runs, tests and compiles grammars.
#[derive(Parser)]
#[command(
    name = "ichor",
    version,
    after_help = "\
Examples:
  ichor check calculator.aether
  echo '2 + 3' | ichor parse calculator.aether
  ichor gen calculator.aether -o src/calculator.rs

Exit status:
  0  all is well, warnings included
  1  an input has a syntax error, or a check found a difference
  2  a bad grammar, a bad call, or a file that cannot be read or written"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Parse(parse::Args),
    Query(query::Args),
    Tokens(tokens::Args),
    Gen(generate::Args),
    Test(test::Args),
    Sample(sample::Args),
    Diagram(diagram::Args),
    Convert(convert::Args),
    Fmt(format::Args),
    Lsp(lsp::Args),

    Completions(completions::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(&args),
        Command::Parse(args) => parse::run(&args),
        Command::Query(args) => query::run(&args),
        Command::Tokens(args) => tokens::run(&args),
        Command::Gen(args) => generate::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Sample(args) => sample::run(&args),
        Command::Diagram(args) => diagram::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Fmt(args) => format::run(&args),
        Command::Lsp(args) => lsp::run(&args),

        Command::Completions(args) => completions::run(&args),
    };
    ExitCode::from(Status::of(outcome) as u8)
}
