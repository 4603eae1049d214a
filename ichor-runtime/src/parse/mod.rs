//! The entry points, and the order in which they run the fast path, the engines and recovery.

pub(crate) mod bytes;
pub(crate) mod forms;
pub(crate) mod hooks;
mod include;
mod kinds;
pub(crate) mod parser;
pub(crate) mod pipeline;
mod recovered;
pub(crate) mod relexer;
pub(crate) mod setup;
pub(crate) mod tokens;

pub use recovered::Recovered;
