//! The entry points, and the order in which they run the fast path, the engines and recovery.

pub(crate) mod forms;
mod include;
mod kinds;
pub(crate) mod parser;
pub(crate) mod setup;
pub(crate) mod tokens;
