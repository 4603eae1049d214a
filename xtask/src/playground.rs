//! `cargo xtask playground`: builds the static site.

use anyhow::Context;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TARGET: &str = "wasm32-unknown-unknown";

/// Write the playground to target/playground. It needs npm, and Rust's wasm32-unknown-unknown target
#[derive(clap::Args)]
pub struct Args {
    /// The folder of a `cargo` and a `rustc` that have that target, if the usual ones do not
    #[arg(long, value_name = "FOLDER")]
    toolchain: Option<PathBuf>,
}

impl Args {
    /// A command that runs `name`, which is `cargo` or `rustc`, in the workspace.
    fn tool(&self, name: &str) -> anyhow::Result<Command> {
        let program = match &self.toolchain {
            Some(folder) => folder.join(name).into(),
            None => env::var_os(name.to_uppercase()).unwrap_or(name.into()),
        };
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = self.toolchain.iter().cloned().chain(env::split_paths(&path));
        let mut command = Command::new(program);
        command.current_dir(crate::root()).env("PATH", env::join_paths(folders)?);
        Ok(command)
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (page, target) = (crate::root().join("playground"), crate::root().join("target"));
    let mut cargo = args.tool("cargo")?;
    cargo.env("CARGO_ENCODED_RUSTFLAGS", path_remappings(args)?.join("\x1f"));
    // A folder of its own keeps another toolchain from rebuilding the workspace's usual artefacts.
    let built = target.join("wasm");
    cargo.args(["build", "--locked", "--package", "playground"]);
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

/// The compiler's flags that keep the builder's folders out of the module, which is published.
/// Each panic message names its source file, by a whole path if that is outside the workspace.
fn path_remappings(args: &Args) -> anyhow::Result<Vec<String>> {
    let query = ["metadata", "--locked", "--format-version=1", "--filter-platform", TARGET];
    let metadata: serde_json::Value =
        serde_json::from_str(&output(args.tool("cargo")?.args(query))?)?;
    let packages = metadata["packages"].as_array().context("Cargo lists no packages")?;
    let mut folders: BTreeSet<&Path> = packages
        .iter()
        .filter(|package| !package["source"].is_null())
        .filter_map(|package| Path::new(package["manifest_path"].as_str()?).ancestors().nth(2))
        .collect();
    // With `rust-src` installed, the standard library's files are named by their place in the sysroot.
    let sysroot = output(args.tool("rustc")?.args(["--print", "sysroot"]))?;
    folders.extend([Path::new(sysroot.trim_end()), crate::root()]);
    Ok(folders.iter().map(|folder| format!("--remap-path-prefix={}=", folder.display())).collect())
}

/// What `command` prints.
fn output(command: &mut Command) -> anyhow::Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    anyhow::ensure!(output.status.success(), "{command:?} failed: {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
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
