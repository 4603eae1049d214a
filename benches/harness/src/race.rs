//! A race: who takes part, on what input, and what must hold between them.

use crate::Watch;
use anyhow::{Context, Result};
use std::hint::black_box;
use std::path::Path;

/// One text, or many that are each parsed by a call of their own.
pub struct Input {
    pub name: String,
    pub texts: Vec<String>,
}

impl Input {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), texts: vec![text.into()] }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
        Ok(Self::new(path.file_name().unwrap_or_default().to_string_lossy(), text))
    }

    pub fn bytes(&self) -> usize {
        self.texts.iter().map(String::len).sum()
    }
}

type Turn<'a> = Box<dyn FnMut(&'a str, &mut Watch) -> Option<usize> + 'a>;

pub(crate) struct Contestant<'a> {
    pub name: String,
    pub input: &'a Input,
    turn: Turn<'a>,
}

impl Contestant<'_> {
    /// Goes through the whole input once, and gives the sum of its tallies.
    pub fn run(&mut self, watch: &mut Watch) -> Result<usize> {
        let texts = self.input.texts.iter().enumerate();
        let tallies = texts.map(|(index, text)| {
            (self.turn)(text, watch).with_context(|| {
                format!("{} refused text {} of {}", self.name, index + 1, self.input.name)
            })
        });
        tallies.sum()
    }
}

pub(crate) struct Target {
    pub name: String,
    pub goal: Goal,
}

pub(crate) enum Goal {
    Speed { times: f64, peers: Vec<String> },
    Heap { per_byte: f64 },
    HeapBeside { times: f64, peer: String },
}

/// Contestants that do the same job. Each gives a *tally* of what it found, such as the number of
/// values; all that give one other than zero on the same input must agree.
pub struct Race<'a> {
    pub(crate) title: String,
    input: &'a Input,
    pub(crate) contestants: Vec<Contestant<'a>>,
    pub(crate) targets: Vec<Target>,
    pub(crate) notes: Vec<String>,
    pub(crate) calls: u32,
    pub(crate) first_parse: bool,
    pub(crate) charted: Vec<String>,
}

impl<'a> Race<'a> {
    pub fn new(job: &str, input: &'a Input) -> Self {
        Self {
            title: format!("{job}: {}", input.name),
            input,
            contestants: Vec::new(),
            targets: Vec::new(),
            notes: Vec::new(),
            calls: 1,
            first_parse: false,
            charted: Vec::new(),
        }
    }

    /// Enters a parser that makes something, or `None` if it refuses the text.
    pub fn builds<T>(
        &mut self,
        name: &str,
        mut parse: impl FnMut(&'a str) -> Option<T> + 'a,
        tally: impl Fn(&T) -> usize + 'a,
    ) {
        self.enter(name, move |text, watch| {
            let result = watch.time(|| parse(black_box(text)))?;
            Some(watch.tally(|| tally(&result)))
        });
    }

    /// Enters a parser that only says whether the text is valid.
    pub fn accepts(&mut self, name: &str, mut accept: impl FnMut(&'a str) -> bool + 'a) {
        self.builds(name, move |text| accept(text).then_some(()), |()| 0);
    }

    /// Enters a contestant that chooses what part of its turn is measured, and gives its tally.
    pub fn enter(
        &mut self,
        name: &str,
        turn: impl FnMut(&'a str, &mut Watch) -> Option<usize> + 'a,
    ) {
        let (name, input) = (name.to_owned(), self.input);
        self.contestants.push(Contestant { name, input, turn: Box::new(turn) });
    }

    /// Gives another input to the contestants that enter from now on.
    pub fn switch_to(&mut self, input: &'a Input) {
        self.input = input;
    }

    /// `name` should reach `times` the speed of the fastest of `peers`.
    pub fn target(&mut self, name: &str, times: f64, peers: &[&str]) {
        let peers = peers.iter().map(|&peer| peer.to_owned()).collect();
        self.targets.push(Target { name: name.to_owned(), goal: Goal::Speed { times, peers } });
    }

    /// `name` should hold at most `per_byte` bytes of heap for each byte of input.
    pub fn heap_target(&mut self, name: &str, per_byte: f64) {
        self.targets.push(Target { name: name.to_owned(), goal: Goal::Heap { per_byte } });
    }

    /// `name` should hold, for each byte of input, at most `times` the heap that `peer` does.
    pub fn heap_target_beside(&mut self, name: &str, times: f64, peer: &str) {
        let goal = Goal::HeapBeside { times, peer: peer.to_owned() };
        self.targets.push(Target { name: name.to_owned(), goal });
    }

    /// A line under the figures, such as where a peer does more work.
    pub fn note(&mut self, note: &str) {
        self.notes.push(note.to_owned());
    }

    /// For an input too small to time: measures `calls` in a row, and reports the time of one.
    pub fn batch(&mut self, calls: u32) {
        self.calls = calls;
    }

    /// Also times each contestant's first turn in a fresh process.
    pub fn with_first_parse(&mut self) {
        self.first_parse = true;
    }

    /// Puts these contestants in the chart.
    pub fn chart(&mut self, names: &[&str]) {
        self.charted.extend(names.iter().map(|&name| name.to_owned()));
    }
}
