//! Races parsers against each other: interleaved, checked, and held to targets.
//!
//! A suite loads an [`Input`], enters contestants in a [`Race`], and hands it to [`Bench::run`].

mod bench;
mod chart;
pub mod heap;
mod race;
mod report;
mod watch;

pub use bench::{Bench, Settings};
pub use race::{Input, Race};
pub use watch::Watch;
