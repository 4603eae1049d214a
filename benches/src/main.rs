//! The benchmarks, behind `cargo xtask bench`.

/// Declares modules that `build.rs` generated.
#[allow(unused_macros)]
macro_rules! generated {
    ($($module:ident),*) => {
        $(include!(concat!(env!("OUT_DIR"), "/", stringify!($module), ".rs"));)*
    };
}

mod suites;
#[allow(dead_code, reason = "each suite uses a part, and suites can be left out")]
mod support;

use anyhow::{Result, ensure};
use clap::Parser;
use harness::{Bench, Settings};
use std::path::PathBuf;

/// Races Ichor against other parsers, and holds it to its targets.
#[derive(Parser)]
#[command(name = "cargo xtask bench", after_help = format!("Suites: {}", suites::names()))]
struct Arguments {
    /// Suites, then inputs to use in place of theirs. Files alone go to the `json` suite.
    #[arg(value_name = "SUITE|FILE")]
    words: Vec<PathBuf>,
    /// Runs only the contestants whose names hold one of these, as for a profile.
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    only: Vec<String>,
    /// Takes fewer rounds, and skips the first parse.
    #[arg(long)]
    quick: bool,
    /// Draws the main races as SVG.
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { words, only, quick, chart } = Arguments::parse();
    let is_suite = |word: &PathBuf| suites::ALL.iter().any(|(name, _)| word.as_os_str() == *name);
    let (mut chosen, files): (Vec<_>, Vec<_>) = words.into_iter().partition(is_suite);
    for file in &files {
        ensure!(file.exists(), "{} is no file, nor one of: {}", file.display(), suites::names());
    }
    if chosen.is_empty() && !files.is_empty() {
        chosen.push("json".into());
    }
    #[cfg(feature = "tree-sitter")]
    {
        use harness::heap::c::{calloc, free, malloc, realloc};
        use peers::tree_sitter::{Allocator, set_allocator};
        // SAFETY: these are the C library's own functions, and tree-sitter has not run yet.
        unsafe { set_allocator(Some(Allocator { malloc, calloc, realloc, free })) };
    }

    let mut bench = Bench::new(Settings { files, only, quick });
    for &(name, run) in suites::ALL {
        if chosen.is_empty() || chosen.contains(&name.into()) {
            bench.suite = name;
            run(&mut bench)?;
        }
    }
    bench.finish(chart.as_deref())
}
