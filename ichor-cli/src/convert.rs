//! `ichor convert`.

use crate::destination::{Language, Overwrite};
use crate::load::GrammarOptions;
use crate::output::{self, Status};
use std::path::PathBuf;

/// Print a grammar in another notation as Aether
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor convert uri.abnf --root URI-reference
  ichor convert lists.yrl --with lists.xrl -o lists.aether")]
pub struct Args {
    /// The grammar file
    grammar: PathBuf,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let grammar = args.options.load_checked(&args.grammar)?;
    let aether = ichor::workbench::format("converted.aether", &grammar.to_aether()?)?;
    match &args.output {
        Some(path) => args.overwrite.write(&grammar, path, Language::Aether, &aether)?,
        None => output::print(&aether)?,
    }
    Ok(Status::Success)
}
