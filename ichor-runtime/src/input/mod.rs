//! The input as the engines read it, and the callbacks that have a say in that.

pub(crate) mod callbacks;
pub(crate) mod failure;
