//! `cargo xtask bench`: runs the benchmark, which is a workspace of its own.

use std::ffi::OsString;
use std::process::Command;

/// Run the benchmark; `--help` lists its suites
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let status = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["run", "--release", "--manifest-path"])
        .arg(crate::root().join("benches/Cargo.toml"))
        .arg("--")
        .args(&args.arguments)
        .status()?;
    anyhow::ensure!(status.success(), "the benchmark failed: {status}");
    Ok(())
}
