//! `ichor check`.

use crate::load::GrammarOptions;
use crate::output::{self, Status};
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
    /// Also print each grammar's size
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let check = |path: &PathBuf| {
        let grammar = args.options.load_checked(path)?;
        if args.verbose {
            let rules = &grammar.ir().rules;
            let alternatives = rules.iter().flat_map(|rule| rule.branches()).count();
            let mut sizes = vec![
                output::counted(rules.len(), "rule"),
                output::counted(alternatives, "alternative"),
            ];
            sizes.extend(grammar.table_states()?.map(|states| output::counted(states, "state")));
            let path = ichor_runtime::visible(&path.to_string_lossy());
            output::print(&format!("{path}: {}\n", sizes.join(", ")))?;
        }
        Ok(Status::Success)
    };
    Ok(args.grammars.iter().map(check).map(Status::of).max().unwrap_or_default())
}
