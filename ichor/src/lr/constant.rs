//! Writes the tables as constant expressions.

use crate::codegen::{Constant, constant_enum, constant_index, constant_struct};
use ichor_runtime::lr::{
    Edit, Nonterminal, NonterminalId, Production, ProductionId, Role, Slice, State, StateId, Step,
    Tables, Then,
};
use proc_macro2::TokenStream;
use quote::quote;

constant_index!(NonterminalId, ProductionId, StateId);

constant_struct! {
    Tables {
        has_conflicts, terminals, ascii, ranges, starts, states, cells, columns, lookaheads,
        conflicts, leaves, nonterminals, productions, steps, extended, groups, edits, glr,
    }
    State { actions, gotos, reduction, lookahead, leaves, nests, leaf, groups, then }
    Nonterminal { role, productions }
    Production { nonterminal, length, node, steps, extends, edits }
}

constant_enum! {
    Role { Rule(rule), Token, Group, Optional, Counted, List, Tail }
    Then { Look, Reduce(production), Return }
    Edit { Tag(symbol, tag), Label(symbol, groups, label), Reshape }
    Step { Skip, Leaf(tag), Call(nonterminal, label), Open, Close(tag) }
}

impl Constant for Slice {
    fn constant(&self) -> TokenStream {
        let (start, end) = (self.0.constant(), self.1.constant());
        quote!(Slice(#start, #end))
    }
}
