//! The tasks behind `cargo xtask`.

mod bench;
mod generate;
mod playground;
mod release;

use clap::Parser;
use std::path::Path;
use std::process::Command;

/// The workspace's own tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Gen(generate::Args),
    Bench(bench::Args),
    Playground(playground::Args),
    Release(release::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Gen(args) => generate::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::Playground(args) => playground::run(&args),
        Task::Release(args) => release::run(&args),
    }
}

/// The folder of the workspace.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command.status()?;
    anyhow::ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}
