//! The tables that match characters.

/// The tables that match characters.
#[derive(Clone, Debug)]
pub struct Automata {}
