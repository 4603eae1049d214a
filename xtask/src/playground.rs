//! `cargo xtask playground`: builds the static site.

use anyhow::Context;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";

/// Write the playground to target/playground. It needs npm, and Rust's wasm32-unknown-unknown target
#[derive(clap::Args)]
pub struct Args {
    /// The folder of a `cargo` and a `rustc` that have that target, if the usual ones do not
    #[arg(long, value_name = "FOLDER")]
    toolchain: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (page, target) = (crate::root().join("playground"), crate::root().join("target"));
    let mut cargo = crate::cargo();
    if let Some(folder) = &args.toolchain {
        cargo = Command::new(folder.join("cargo"));
        let path = env::var_os("PATH").unwrap_or_default();
        cargo.env(
            "PATH",
            env::join_paths([folder.clone()].into_iter().chain(env::split_paths(&path)))?,
        );
    }
    // A folder of its own keeps another toolchain from rebuilding the workspace's usual artefacts.
    let built = target.join("wasm");
    cargo.current_dir(crate::root()).args(["build", "--locked", "--package", "playground"]);
    cargo.args(["--profile", "playground", "--target", TARGET, "--target-dir"]).arg(&built);
    crate::run(&mut cargo)
        .with_context(|| format!("is the target there? `rustup target add {TARGET}` adds it"))?;

    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    for arguments in [["install", "--ignore-scripts"], ["run", "build"]] {
        crate::run(Command::new(npm).current_dir(&page).arg("--silent").args(arguments))
            .context("npm could not build the page")?;
    }
    let site = target.join("playground");
    shrink(&built.join(TARGET).join("playground/playground.wasm"), &site.join("playground.wasm"))?;
    println!(
        "Serve it with: python3 -m http.server --bind 127.0.0.1 --directory {}",
        site.display()
    );
    Ok(())
}

/// Writes `module` to `output`, through Binaryen's `wasm-opt` if that is installed.
fn shrink(module: &Path, output: &Path) -> anyhow::Result<()> {
    if Command::new("wasm-opt").arg("--version").output().is_err() {
        eprintln!("note: with `wasm-opt` on the PATH, the download would be a fifth smaller");
        return Ok(std::fs::copy(module, output).map(drop)?);
    }
    // Sorted by name, the copies of a generic function lie close enough for gzip to see the likeness.
    // They would lose that likeness in their callers, so only tiny ones are inlined.
    let passes = [
        "-Oz",
        "--one-caller-inline-max-function-size=15",
        "--reorder-functions-by-name",
        "--strip-debug",
    ];
    crate::run(Command::new("wasm-opt").arg(module).args(passes).arg("-o").arg(output))
}
