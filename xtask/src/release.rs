//! `cargo xtask release`: drives `cargo-release`, whose settings are in `release.toml`.

/// Release every crate under one version; a dry run unless told otherwise
#[derive(clap::Args)]
pub struct Args {
    /// `major`, `minor`, `patch` or a version; without it, the version stays
    level: Option<String>,
    /// Commit, tag and push, and publish if `release.toml` allows it
    #[arg(long)]
    execute: bool,
    /// More arguments for `cargo release`
    #[arg(last = true)]
    more: Vec<String>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    crate::generate::run(&crate::generate::Args { check: true })?;
    let [mut package, mut release] = [crate::cargo(), crate::cargo()];
    // `cargo-release` packages only what it may publish.
    package.args(["package", "--no-verify", "--package", "ichor*"]);
    release.args(["release", "--workspace"]).args(&args.level);
    release.args(args.execute.then_some("--execute")).args(&args.more);
    [package, release].iter_mut().try_for_each(|step| crate::run(step.current_dir(crate::root())))
}
