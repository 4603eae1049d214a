//! `ichor completions`.

use crate::output::{self, Status};
use clap::{Arg, CommandFactory, ValueHint};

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
    let mut command = crate::Cli::command().mut_subcommands(|it| it.mut_args(without_file_names));
    clap_complete::generate(args.shell, &mut command, "ichor", &mut script);
    output::print(&String::from_utf8(script)?)?;
    Ok(Status::Success)
}

/// Marks an argument whose value is not a path. Shells offer file names for one that has no hint.
fn without_file_names(arg: Arg) -> Arg {
    match arg.get_action().takes_values() && arg.get_value_hint() == ValueHint::Unknown {
        true => arg.value_hint(ValueHint::Other),
        false => arg,
    }
}
