//! Runs races.

use crate::race::Contestant;
use crate::report::{self, Figures};
use crate::{Race, Watch, chart};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Tells a child process the one race and contestant that it is to time.
const FIRST_PARSE: &str = "ICHOR_BENCH_FIRST_PARSE";
/// A contestant is quick if its turn is shorter than this. It then gets several in each round.
const ROUND: Duration = Duration::from_millis(20);

/// What the command line asked for.
pub struct Settings {
    /// Inputs to use instead of a suite's own.
    pub files: Vec<PathBuf>,
    /// Leaves out the contestants whose names hold none of these, unless there are none.
    pub only: Vec<String>,
    /// Fewer rounds, and no first parse.
    pub quick: bool,
}

/// One run of the benchmarks.
pub struct Bench {
    pub settings: Settings,
    /// The name by which a child process runs the present suite again.
    pub suite: &'static str,
    panels: Vec<chart::Panel>,
    missed: Vec<String>,
    held: usize,
}

impl Bench {
    pub fn new(settings: Settings) -> Self {
        Self { settings, suite: "", panels: Vec::new(), missed: Vec::new(), held: 0 }
    }

    /// Checks the contestants against each other, times them and prints the figures.
    pub fn run(&mut self, mut race: Race) -> Result<()> {
        if let Ok(wanted) = std::env::var(FIRST_PARSE) {
            return answer_parent(race, &wanted);
        }
        let only = &self.settings.only;
        race.contestants.retain(|c| only.is_empty() || only.iter().any(|o| c.name.contains(o)));
        let heaps = check(&mut race.contestants).with_context(|| race.title.clone())?;
        let times = interleave(&mut race, if self.settings.quick { 3 } else { 11 })?;
        let mut figures = Vec::new();
        for ((contestant, heap), time) in race.contestants.iter().zip(heaps).zip(times) {
            let first = (race.first_parse && !self.settings.quick)
                .then(|| self.first_parse(&race.title, &contestant.name))
                .transpose()?;
            let (name, bytes) = (contestant.name.clone(), contestant.input.bytes() as f64);
            let seconds = time.as_secs_f64() / f64::from(race.calls);
            figures.push(Figures { name, bytes, seconds, first, heap });
        }
        report::print(&race, &figures);
        for (holds, claim) in race.targets.iter().filter_map(|t| report::judge(t, &figures)) {
            self.verdict(&race.title, holds, &claim);
        }
        figures.retain(|figures| race.charted.contains(&figures.name));
        if !figures.is_empty() {
            self.panels.push(chart::Panel { title: race.title, figures });
        }
        Ok(())
    }

    /// Prints and counts whether a target holds: for figures that a suite takes by itself.
    pub fn verdict(&mut self, title: &str, holds: bool, claim: &str) {
        println!("  {} {claim}", if holds { "holds " } else { "MISSED" });
        if holds { self.held += 1 } else { self.missed.push(format!("{title}: {claim}")) }
    }

    /// Sums up, and draws the chart if there is a path for it.
    pub fn finish(self, chart: Option<&Path>) -> Result<()> {
        println!("\n{} targets hold, {} are missed", self.held, self.missed.len());
        for claim in &self.missed {
            println!("  {claim}");
        }
        if let Some(path) = chart {
            ensure!(!self.panels.is_empty(), "none of these suites is in the chart");
            std::fs::write(path, chart::draw(&self.panels))?;
        }
        Ok(())
    }

    fn first_parse(&self, title: &str, name: &str) -> Result<f64> {
        let mut child = Command::new(std::env::current_exe()?);
        child.arg(self.suite).args(&self.settings.files);
        child.env(FIRST_PARSE, format!("{title}\n{name}"));
        let mut time = || -> Result<Duration> {
            let answer = String::from_utf8(child.output()?.stdout)?;
            let nanos = answer.lines().last().and_then(|line| line.parse().ok());
            Ok(Duration::from_nanos(nanos.with_context(|| format!("no first parse by {name}"))?))
        };
        Ok(median(vec![time()?, time()?, time()?]).as_secs_f64())
    }
}

fn answer_parent(race: Race, wanted: &str) -> Result<()> {
    for mut contestant in race.contestants {
        if wanted.split_once('\n') == Some((&race.title, &contestant.name)) {
            let mut watch = Watch::timing(1);
            contestant.run(&mut watch)?;
            println!("{}", watch.elapsed.as_nanos());
            std::process::exit(0);
        }
    }
    Ok(())
}

/// Fails unless all accept the input and their tallies agree. Gives each one's peak heap.
fn check(contestants: &mut [Contestant]) -> Result<Vec<usize>> {
    let mut tallies = std::collections::HashMap::new();
    let heaps = contestants.iter_mut().map(|contestant| {
        let mut watch = Watch::checking();
        let tally = contestant.run(&mut watch)?;
        if tally != 0 {
            let (input, name) = (std::ptr::from_ref(contestant.input), &contestant.name);
            let (first, expected) = tallies.entry(input).or_insert((name.clone(), tally));
            ensure!(tally == *expected, "{name} counts {tally}, but {first} counts {expected}");
        }
        Ok(watch.heap.unwrap_or(0))
    });
    heaps.collect()
}

/// The median turn of each contestant.
fn interleave(race: &mut Race, rounds: usize) -> Result<Vec<Duration>> {
    let mut samples = vec![Vec::new(); race.contestants.len()];
    for _ in 0..rounds {
        for (contestant, samples) in race.contestants.iter_mut().zip(&mut samples) {
            let mut turn = || {
                let mut watch = Watch::timing(race.calls);
                contestant.run(&mut watch).map(|_| watch.elapsed)
            };
            // The first turn pays for what the contestant before left in the allocator and the
            // caches. That is lost in a slow turn, which is kept; a quick one is a warm-up.
            let first = turn()?;
            if first > 10 * ROUND {
                samples.push(first);
                continue;
            }
            for _ in 0..(ROUND.as_nanos() / first.as_nanos().max(1)).clamp(1, 9) {
                samples.push(turn()?);
            }
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

fn median(mut samples: Vec<Duration>) -> Duration {
    samples.sort();
    samples[samples.len() / 2]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Input;

    #[test]
    fn a_contestant_that_skips_work_stops_the_race() {
        let input = Input::new("words", "a b c");
        let mut race = Race::new("count", &input);
        race.builds("all", |text| Some(text.split(' ').count()), |&count| count);
        race.accepts("no tally", |_| true);
        race.builds("some", |_| Some(2), |&count| count);
        let error = check(&mut race.contestants).unwrap_err();
        assert_eq!(error.to_string(), "some counts 2, but all counts 3");
    }
}
