//! `cargo xtask release`: drives `cargo-release`, whose settings are in `release.toml`.

use anyhow::{Context, ensure};
use std::process::Command;

/// Release every crate under one version; a dry run unless told otherwise
#[derive(clap::Args)]
pub struct Args {
    /// `major`, `minor`, `patch` or a version; without it, the version stays
    level: Option<String>,
    /// Commit, tag, publish and push
    #[arg(long)]
    execute: bool,
    /// More arguments for `cargo release`
    #[arg(last = true)]
    more: Vec<String>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    crate::generate::run(&crate::generate::Args { check: true })?;
    let status = Command::new("cargo-release")
        .args(["release", "--workspace"])
        .args(&args.level)
        .args(args.execute.then_some("--execute"))
        .args(&args.more)
        .current_dir(crate::root())
        .status()
        .context("`cargo-release` did not start; see docs/releasing.md")?;
    ensure!(status.success(), "the release failed: {status}");
    Ok(())
}
