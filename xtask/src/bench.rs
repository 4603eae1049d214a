//! `cargo xtask bench`: runs the benchmark, which is a workspace of its own.

use std::ffi::OsString;

/// Run the benchmark; `--help` lists its suites
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    // Other runs need not build the peers of these languages.
    let is_named = |language: &&str| {
        args.arguments.iter().any(|it| it == language || *it == *format!("{language}-recovery"))
    };
    let features = ["javascript", "python"].into_iter().filter(is_named);
    crate::run(
        crate::cargo()
            .args(["run", "--release", "--manifest-path"])
            .arg(crate::root().join("benches/Cargo.toml"))
            .args(features.map(|it| format!("--features={it}")))
            .arg("--")
            .args(&args.arguments),
    )
}
