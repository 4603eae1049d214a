//! The `lr` engine, and the tables that it shares with `glr`.

mod emit;
mod tables;

pub(crate) use emit::Emitter;
pub use tables::{
    Action, Nonterminal, NonterminalId, Production, ProductionId, Role, Slice, State, StateId,
    Step, Tables,
};
