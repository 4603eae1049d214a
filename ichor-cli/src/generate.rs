//! `ichor gen`.

use crate::destination::{Language, Overwrite};
use crate::load::GrammarOptions;
use crate::output::{self, Status};
use std::path::PathBuf;

/// Write a grammar's parser as a Rust module
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor gen calculator.aether -o src/calculator.rs
  ichor gen calculator.aether -o src/calculator.rs --check")]
pub struct Args {
    /// The grammar file
    grammar: PathBuf,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Write nothing, and exit with 1 if the file is stale
    #[arg(long, requires = "output")]
    check: bool,
    /// Leave out typed views and typed actions
    #[arg(long)]
    no_views: bool,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let loader = args.options.loader();
    let grammar =
        if args.no_views { loader.without_views() } else { loader }.load(&args.grammar)?;
    output::report(grammar.check()?.reports());
    match &args.output {
        Some(path) if args.check => grammar.check_rust(path)?,
        Some(path) => args.overwrite.write(&grammar, path, Language::Rust, &grammar.to_rust()?)?,
        None => output::print(&grammar.to_rust()?)?,
    }
    Ok(Status::Success)
}
