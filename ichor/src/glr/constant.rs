//! Writes the extras of `glr` as constant expressions.

use crate::codegen::{Constant, constant_enum, constant_index, constant_struct};
use ichor_runtime::glr::{
    AutomatonPool, Corner, Extras, Item, ItemId, Recursion, TerminalSet, Unit, UnitId, Walks,
};
use ichor_runtime::plan::Shared;
use proc_macro2::TokenStream;
use quote::quote;

constant_index!(Corner, ItemId, TerminalSet, UnitId);

constant_struct! {
    Walks { starts, units, alternatives, items, shorter, sets, pool }
    Unit { alternatives, first, nullable, optional, stacks }
}

constant_enum! {
    Item {
        Open(tag), Wrap(tag, label, operand), Pass(operand), Take(set, leaf), Guard(set),
        Call(unit, label, recursion), End { closes, extends, corner, wrappers }, Again(turn),
    }
    Recursion { No, Entry, Tail }
}

impl Constant for Extras {
    fn constant(&self) -> TokenStream {
        let (cyclic, plain, walks) = (self.cyclic.constant(), self.plain, self.walks.constant());
        quote!({
            use ::ichor_runtime::glr::*;
            Extras { cyclic: #cyclic, plain: #plain, walks: #walks }
        })
    }
}

/// The pool is a `static` of its own, so that the plan stays in read-only memory.
impl Constant for Shared<AutomatonPool> {
    fn constant(&self) -> TokenStream {
        quote!({
            static POOL: AutomatonPool = AutomatonPool::new();
            Shared::Static(&POOL)
        })
    }
}
