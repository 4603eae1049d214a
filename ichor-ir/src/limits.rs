//! Bounds on what a grammar may ask of the compiler.

/// Bounds on a grammar. Past one, the grammar is refused with [`Code::Limit`](crate::Code::Limit).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The bytes of all the grammar's files together.
    pub grammar_bytes: usize,
    /// How deep one expression may nest.
    pub nesting: usize,
    /// The largest number in a counted repetition.
    pub repeat_count: u32,
    /// The parts of one definition with its counts written out, and of its smallest match. A match
    /// that takes no input may have a 500th as many.
    pub expanded_size: u64,
    /// The states of one automaton over characters.
    pub automaton_states: usize,
    /// The states of the tables for `lr` or `glr`.
    pub table_states: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            grammar_bytes: 4 << 20,
            nesting: 200,
            repeat_count: 10_000,
            expanded_size: 1_000_000,
            automaton_states: 30_000,
            table_states: 50_000,
        }
    }
}
