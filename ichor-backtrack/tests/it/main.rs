//! Tests of the public interface.

mod search;
mod terms;
mod unify;
