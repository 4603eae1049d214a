//! `ichor completions`.

use crate::output::{self, Status};
use clap::CommandFactory;

/// Print a script that completes `ichor` commands in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor completions bash > ~/.local/share/bash-completion/completions/ichor
  ichor completions fish > ~/.config/fish/completions/ichor.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "ichor", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Status::Success)
}
