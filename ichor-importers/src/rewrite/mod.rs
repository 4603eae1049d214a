//! Replaces what a notation can say, and the grammar representation cannot, with plain rules.

mod atomicity;
mod automaton;
mod exception;
mod mute;
mod restrict;
mod stack_loops;
mod useless;

pub use atomicity::specialise_by_atomicity;
pub use exception::work_out_exceptions;
pub use mute::mute;
pub use stack_loops::guard_stack_loops;
pub use useless::drop_useless_rules;

/// An expression with more parts than this becomes a rule before it is used twice.
const LARGEST_COPY: usize = 12;

fn is_small(expr: &ichor_ir::Expr) -> bool {
    expr.descendants().nth(LARGEST_COPY).is_none()
}
