//! Pieces for whatever comes after parsing.

mod fixpoint;
mod graph;

pub use fixpoint::{Diverged, Fixpoint, Worklist};
pub use graph::Graph;
