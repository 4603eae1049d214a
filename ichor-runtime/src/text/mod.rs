//! Places in a text, and reports that show them.

pub(crate) mod bytes;
pub(crate) mod columns;
pub(crate) mod lines;
pub(crate) mod printer;
pub(crate) mod report;
pub(crate) mod span;
pub(crate) mod visible;
