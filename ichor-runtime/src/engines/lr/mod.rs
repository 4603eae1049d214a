//! The `lr` engine, and the tables that it shares with `glr`.

mod driver;
mod emit;
mod fast;
mod input;
mod log;
mod prefix;
mod recognizer;
mod tables;

pub(crate) use driver::parse;
pub(crate) use emit::Emitter;
pub use fast::{Characters, Entry, Stack, run};
pub(crate) use input::ANY_CHARACTER;
pub(crate) use log::{Event, replay};
pub(crate) use prefix::{Budget, Matcher};
pub(crate) use recognizer::Recognizer;
pub use tables::{
    Action, Edit, Nonterminal, NonterminalId, Production, ProductionId, Role, Slice, State,
    StateId, Step, Tables, Then,
};
