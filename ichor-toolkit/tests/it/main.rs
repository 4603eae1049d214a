//! Tests of the public interface.

mod graph;
mod layout;
mod pratt;
mod scope;
mod terms;
