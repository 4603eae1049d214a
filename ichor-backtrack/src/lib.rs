#![doc = include_str!("../README.md")]

mod bindings;
mod goal;
mod shared;
mod solutions;
mod term;
mod traverse;
mod unify;

pub use bindings::{Bindings, Mark};
pub use goal::{Backtrack, Goal};
pub use shared::Shared;
pub use solutions::{Solutions, Stopped};
pub use term::{Structure, Term, Var};
pub use traverse::Cyclic;
