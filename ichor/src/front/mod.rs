//! The front end: from a grammar's text to a checked model.

pub(crate) mod aether;
pub(crate) mod analysis;
pub(crate) mod model;
pub(crate) mod resolve;
pub(crate) mod suggest;
