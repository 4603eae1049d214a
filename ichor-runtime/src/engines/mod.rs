//! The engines. Each handles all that a fast path leaves, with its stack on the heap.
//!
//! `glr` builds on `lr`.

pub(crate) mod glr;
pub(crate) mod lr;
pub(crate) mod peg;
