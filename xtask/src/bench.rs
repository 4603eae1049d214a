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
    // Other runs need not build the peers of Python.
    let wants_python = args.arguments.iter().any(|it| it == "python" || it == "python-recovery");
    crate::run(
        crate::cargo()
            .args(["run", "--release", "--manifest-path"])
            .arg(crate::root().join("benches/Cargo.toml"))
            .args(wants_python.then_some("--features=python"))
            .arg("--")
            .args(&args.arguments),
    )
}
