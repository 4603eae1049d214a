//! `ichor lsp`: a language server over standard input and output.
//!
//! [`server`] keeps the protocol's state and the open texts. What is said of a text comes from a
//! service: [`aether`] for grammars, or [`language`] for the user's own language.

mod aether;
mod capabilities;
mod imports;
mod job;
mod language;
mod protocol;
mod queries;
mod server;
mod text;
mod transport;
mod utf16;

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
    /// Take colours and an outline from these queries, in place of the grammar's name with `.scm`
    #[arg(long, value_name = "FILE", requires = "grammar")]
    queries: Option<PathBuf>,
    /// Has no effect; some editors pass it
    #[arg(long, hide = true)]
    stdio: bool,
    /// Exit when the process with this id, the editor's, has ended
    #[arg(long = "clientProcessId", value_name = "ID")]
    client_process_id: Option<u64>,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (client, events) = transport::connect();
    args.client_process_id.into_iter().for_each(|id| client.follow_process(id));
    Ok(match &args.grammar {
        Some(path) => {
            let served = language::Served::new(path, args.queries.as_deref(), &args.options)?;
            server::serve(served, &client, &events)
        }
        None => server::serve(aether::Aether::new(args.options.loader()), &client, &events),
    })
}
