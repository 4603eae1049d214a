#![doc = include_str!("../README.md")]

mod fixpoint;
mod fresh_names;
mod graph;
mod layout;
mod pratt;
mod scope;
mod term_walk;
mod type_scheme;

pub use fixpoint::{Diverged, Fixpoint, Worklist};
pub use fresh_names::FreshNames;
pub use graph::Graph;
pub use ichor_backtrack::{Shared, Structure};
pub use layout::{Layout, LayoutError, Marker};
pub use pratt::{Assoc, Fixity, Operation, Operator, Piece, Pratt, PrattError, PrattInput};
pub use scope::Scope;
pub use term_walk::TermWalk;
pub use type_scheme::TypeScheme;
