//! `ichor check`.

use crate::load::GrammarOptions;
use crate::output::{self, Status};
use std::collections::HashSet;
use std::fs;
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
    let parts = imported_files(args);
    let check = |path: &PathBuf| {
        let is_part = fs::canonicalize(path).is_ok_and(|path| parts.contains(&path));
        if is_part && !args.options.load(path).is_ok_and(|grammar| grammar.check().is_ok()) {
            return Ok(Status::Success);
        }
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

/// The files that one of the grammars reads. They are checked with it, and need not be sound alone.
fn imported_files(args: &Args) -> HashSet<PathBuf> {
    let mut files = HashSet::new();
    let several = args.grammars.iter().filter(|_| args.grammars.len() > 1);
    for grammar in several.filter_map(|path| args.options.load(path).ok()) {
        let others = grammar.sources().iter().skip(1);
        files.extend(others.filter_map(|(_, file)| fs::canonicalize(&file.path).ok()));
    }
    files
}
