//! Finds what is wrong or suspect in a resolved grammar.

mod least;
mod measure;
mod nullable;

pub(crate) use nullable::Nullable;

use crate::model::Model;
use ichor_ir::Diagnostic;

/// Reports the errors and warnings that need no automaton. Later stages run only without errors.
pub(crate) fn check(_model: &Model, _diagnostics: &mut Vec<Diagnostic>) {}
