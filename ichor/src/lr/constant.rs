//! Writes the tables as constant expressions.

use crate::codegen::{Constant, constant_enum, constant_index, constant_struct};
use ichor_runtime::lr::{
    Nonterminal, NonterminalId, Production, ProductionId, Role, Slice, State, StateId, Step, Tables,
};
use proc_macro2::TokenStream;
use quote::quote;

constant_index!(NonterminalId, ProductionId, StateId);

constant_struct! {
    Tables {
        has_conflicts, terminals, ascii, ranges, starts, states, cells, columns, lookaheads,
        conflicts, leaves, nonterminals, productions, steps, extended, glr,
    }
    State { actions, gotos, reduction, lookahead, leaves, nests }
    Nonterminal { role, productions }
    Production { nonterminal, length, node, steps, extends }
}

constant_enum! {
    Role { Rule(rule), Token, Group, Optional, Counted, List, Tail }
    Step { Skip, Leaf(tag), Call(nonterminal, label), Open, Close(tag) }
}

impl Constant for Slice {
    fn constant(&self) -> TokenStream {
        let (start, end) = (self.0.constant(), self.1.constant());
        quote!(Slice(#start, #end))
    }
}
