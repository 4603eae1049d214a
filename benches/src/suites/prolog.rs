//! Naive reverse: the Prolog example against SWI-Prolog, each in a process of its own.

use crate::support::in_repository;
use anyhow::{Context, Result, ensure};
use harness::Bench;
use std::process::Command;

const TITLE: &str = "Naive reverse of 30 elements";
const INFERENCES: f64 = 496.0;
const REVERSALS: u32 = 20_000;

pub fn run(bench: &mut Bench) -> Result<()> {
    let (program, target) =
        (in_repository("examples/prolog/tests/programs/nrev.pl"), in_repository("target"));
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--quiet", "--release", "--package", "example-prolog", "--target-dir"]);
    ensure!(build.arg(&target).current_dir(in_repository("")).status()?.success(), "no build");

    let ours = |goal: &str| {
        let mut command = Command::new(target.join("release/prolog"));
        seconds(command.arg(&program).args(["-g", goal]))
    };
    let theirs = |goal: &str| {
        let mut command = Command::new("swipl");
        seconds(command.args(["-O", "--quiet", "-g", goal, "-t", "halt"]).arg(&program))
    };
    let mut rates = [Vec::new(), Vec::new()];
    for _ in 0..if bench.settings.quick { 3 } else { 11 } {
        rates[0].push(inferences_per_second(ours)?);
        rates[1].push(inferences_per_second(theirs)?);
    }
    let [ours, theirs] = rates.map(|mut rates| {
        rates.sort_by(f64::total_cmp);
        rates[rates.len() / 2]
    });

    println!("\n{TITLE}");
    for (name, rate) in [("examples/prolog", ours), ("SWI-Prolog", theirs)] {
        println!("  {name:<16} {:5.1} million inferences a second", rate / 1e6);
    }
    let claim =
        format!("examples/prolog runs at {:.2} of SWI-Prolog, and needs 0.20", ours / theirs);
    bench.verdict(TITLE, ours >= theirs / 5.0, &claim);
    Ok(())
}

/// A run that reverses nothing takes out the cost of starting.
fn inferences_per_second(time: impl Fn(&str) -> Result<f64>) -> Result<f64> {
    let seconds = time(&format!("bench({REVERSALS})"))? - time("bench(0)")?;
    Ok(INFERENCES * f64::from(REVERSALS) / seconds)
}

/// The processor time of a command.
fn seconds(command: &mut Command) -> Result<f64> {
    let before = children_seconds();
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(children_seconds() - before)
}

fn children_seconds() -> f64 {
    // SAFETY: `rusage` is plain integers, and the call only writes to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|t| t.tv_sec as f64 + t.tv_usec as f64 / 1e6).sum()
}
