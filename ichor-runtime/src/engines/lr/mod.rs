//! The `lr` engine, and what `glr` shares with it.

mod emit;
pub(crate) mod ending;
mod fast;
mod input;
mod log;
mod nonterminals;
mod plain;
mod prefix;
mod recognizer;

pub use crate::plan::lr::{
    Action, Edit, Nonterminal, NonterminalId, Production, ProductionId, Role, Slice, State,
    StateId, Step, Tables, Then,
};
pub(crate) use emit::Emitter;
pub(crate) use fast::{
    Choice, Conflict, ConflictId, Decision, Guide, Tokens, Unknown, cache, run_guided,
};
pub use fast::{Memory, Stack, Symbol, run, run_by_tables};
pub(crate) use input::{ANY_CHARACTER, viable};
pub(crate) use log::{Event, replay};
pub(crate) use plain::{PlainStack, Stop, Top, Vertex};
pub(crate) use prefix::{Budget, Matcher, Reach};
pub(crate) use recognizer::{Driver, Recognizing};

use crate::input::failure::Failure;
use crate::input::{Cut, Engine, Input, Prefix, Recognizer};
use crate::lexer::Cursor;
use crate::plan::RuleId;
use crate::tree::builder::TreeBuilder;
use alloc::boxed::Box;

/// The engine for tables without conflicts.
pub struct Lr;

#[allow(private_interfaces)]
impl Engine for Lr {
    fn parse(
        &self,
        input: &mut Input,
        rule: RuleId,
        start: Cursor,
        tree: &mut TreeBuilder,
    ) -> Result<(), Failure> {
        let tables = Tables::of(input.plan);
        let events = PlainStack::new(input, rule, start)?.derivation(input)?;
        replay(tables, &events, start.offset, tree);
        Ok(())
    }

    fn parse_prefix(
        &self,
        input: &mut Input,
        prefix: Prefix,
        tree: &mut TreeBuilder,
    ) -> Result<Cursor, Failure> {
        Matcher::<PlainStack>::new(input, prefix.rule, prefix.start, None).parse_longest(
            input,
            prefix.start,
            tree,
        )
    }

    fn cutter(&self) -> Option<fn(&mut Input, RuleId, Cursor) -> Cut> {
        Some(|input, rule, start| {
            Matcher::<PlainStack>::new(input, rule, start, None).cut(input, start)
        })
    }

    fn recognizer<'a>(
        &self,
        input: &Input<'a>,
        rule: RuleId,
    ) -> Option<Box<dyn Recognizer<'a> + 'a>> {
        Some(Box::new(Recognizing::<PlainStack>::new(input, rule)?))
    }
}
