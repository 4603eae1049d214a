//! `ichor check`.

use crate::load::GrammarOptions;
use crate::output::Status;
use std::path::PathBuf;

/// Report the errors and warnings of grammars
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor check src/*.aether
  ichor check calculator.aether --engine lr
  ichor check mail.abnf --root mailbox --with uri.abnf")]
pub struct Args {
    /// The grammar files
    #[arg(required = true, value_name = "GRAMMAR")]
    grammars: Vec<PathBuf>,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let check = |path: &PathBuf| Ok(args.options.load_checked(path).map(|_| Status::Success)?);
    Ok(args.grammars.iter().map(check).map(Status::of).max().unwrap_or_default())
}
