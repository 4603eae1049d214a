//! `ichor lsp`: a language server over standard input and output.
//!
//! [`server`] keeps the protocol's state and the open texts. What is said of a text comes from a
//! service: [`aether`] for grammars, or [`language`] for the user's own language.

mod aether;
mod job;
mod language;
mod protocol;
mod server;
mod text;
mod transport;

use crate::load::GrammarOptions;
use crate::output::Status;
use std::path::PathBuf;

/// Run a language server for Aether, or for the language of a grammar
#[derive(clap::Args)]
#[command(after_help = "\
An editor starts this command, and talks to it over standard input and output.

Examples:
  ichor lsp
  ichor lsp --grammar lua.aether")]
pub struct Args {
    /// Serve this grammar's language, and load the grammar again whenever it is saved
    #[arg(long, value_name = "GRAMMAR")]
    grammar: Option<PathBuf>,
    /// Has no effect; some editors pass it
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (client, events) = transport::connect();
    Ok(match &args.grammar {
        Some(path) => server::serve(language::Served::new(path, &args.options)?, &client, &events),
        None => server::serve(aether::Aether::new(args.options.loader()), &client, &events),
    })
}
