//! From a tree to the program's own values: actions, typed views and serde.

pub(crate) mod actions;
mod escapes;
#[cfg(feature = "serde")]
pub(crate) mod serde;
pub(crate) mod view;
