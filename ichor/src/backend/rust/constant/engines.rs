//! The types of each engine's part of a plan.

use super::{Constant, Literal, record, tuple};
use ichor_runtime::internal::glr::{
    AutomatonPool, Corner, Extras, Item, ItemId, Preference, Recursion, TerminalSet, Turn, Unit,
    UnitId, Walks,
};
use ichor_runtime::internal::lr::{
    Edit, Nonterminal, NonterminalId, Production, ProductionId, Role, Slice, State, StateId, Step,
    Tables, Then,
};
use ichor_runtime::internal::peg::{
    Address, Instruction, Program, Routine, RoutineId, SetId, TokenSet,
};
use ichor_runtime::internal::plan::Shared;

constant_index!(Address, RoutineId, SetId);

constant_struct! {
    Program { code, routines, sets }
    Routine { start, nests }
    TokenSet { kinds, leaves }
}

constant_enum! {
    Instruction {
        Take(set), Contextual(index, set), Remembered(label), Remember(label), Forget,
        Text(pattern, leaf), NativeText(callback, leaf), Native(callback, label),
        Bof, Eof, Trivia(set), SameColumn, Refuse, Fail,
        Choice(other), Try(set, other), Commit(to), Rewind, Jump(to), Call(routine, bound), Return,
        Accept, Recall(end), Store, Skip(list, captures, again), Mute, Adjacent, Indent, Count(turns), Turn(done), Leave,
        Allow(level, bits, other), Edge(bits, keep),
        Open, Wrap(label), Close(tag), Capture(tag), Label(label),
    }
}

constant_index!(NonterminalId, ProductionId, StateId);

constant_struct! {
    Tables {
        has_conflicts, terminals, ascii, ranges, starts, states, cells, columns, lookaheads,
        conflicts, leaves, strings, nonterminals, productions, steps, extended, groups, edits, glr,
    }
    State { actions, gotos, reduction, lookahead, leaves, nests, leaf, groups, then }
    Nonterminal { role, productions }
    Production { nonterminal, length, repeats, node, steps, extends, edits }
}

constant_enum! {
    Role { Rule(rule), Token, Group, Optional, Counted, List, Tail }
    Then { Look, Reduce(production), Return }
    Edit { Tag(symbol, tag), Label(symbol, groups, label), Reshape }
    Step { Skip, Leaf(tag), Call(nonterminal, label), Open, Close(tag) }
}

impl Constant for Slice {
    fn literal(&self) -> Literal {
        tuple("Slice", &[&self.0, &self.1])
    }
}

constant_index!(Corner, ItemId, TerminalSet, UnitId);

constant_struct! {
    Walks { starts, units, alternatives, items, shorter, sets, strings, pool }
    Preference { rank, turn }
    Unit { alternatives, first, nullable, optional, stacks }
}

constant_enum! {
    Item {
        Open(tag), Wrap(tag, label, operand), Pass(operand), Take(set, leaf), Guard(set),
        Call(unit, label, recursion), End { closes, extends, corner, wrappers }, Again(turn),
    }
    Recursion { No, Entry, Tail }
    Turn { No, Greedy, NonGreedy }
}

impl Constant for Extras {
    fn literal(&self) -> Literal {
        let Self { targets, parents, cyclic, preferences, endings, plain, walks } = self;
        let fields = [
            targets.literal().named("targets"),
            parents.literal().named("parents"),
            cyclic.literal().named("cyclic"),
            preferences.literal().named("preferences"),
            endings.literal().named("endings"),
            plain.literal().named("plain"),
            walks.literal().named("walks"),
        ];
        Literal::list("{ use ::ichor_runtime::internal::glr::*; Extras { ", fields.into(), " } }")
    }
}

/// The pool is a `static` of its own, so that the plan stays in read-only memory.
impl Constant for Shared<AutomatonPool> {
    fn literal(&self) -> Literal {
        Literal::atom(
            "{ static POOL: AutomatonPool = AutomatonPool::new(); Shared::Static(&POOL) }",
        )
    }
}
