//! The `glr` engine, for tables that have conflicts.
//!
//! `driver` runs the tables on a graph-structured stack, which takes any grammar. A grammar
//! without a lexer goes to `lockstep` first, which gives the same results faster or gives up. With a
//! lexer, `forecast` does that.

mod ambiguity;
mod driver;
mod forecast;
mod forest;
mod graph;

mod leftmost;
mod lockstep;
mod pick;
mod unfold;

pub use crate::plan::glr::{Ending, Extras, Preference, Turn};
pub use crate::plan::walks::{
    AutomatonPool, Corner, Item, ItemId, Recursion, TerminalSet, Unit, UnitId, Walks,
};
pub use ambiguity::{Ambiguity, Forest, Part, Reading};
pub use forecast::{ForecastMemory, run_with_forecast};

use crate::Tree;
use crate::engines::lr::{self, Matcher, Tables};
use crate::input::failure::Failure;
use crate::input::{Cut, Engine, Input, LockstepStreaming, Prefix, Recognizer};
use crate::lexer::Cursor;
use crate::plan::{self, RuleId};
use crate::tree::builder::TreeBuilder;
use alloc::boxed::Box;
use alloc::vec::Vec;
use driver::GraphDriver;

/// The engine for tables with conflicts.
pub struct Glr;

#[allow(private_interfaces)]
impl Engine for Glr {
    fn parse(
        &self,
        input: &mut Input,
        rule: RuleId,
        start: Cursor,
        tree: &mut TreeBuilder,
    ) -> Result<(), Failure> {
        let tables = Tables::of(input.plan);
        tables.start(rule).ok_or(Failure::NoStart(rule))?;
        lockstep::parse(tables, input, rule, start.offset, tree).unwrap_or_else(|| {
            let events = driver::derivation(input, rule, start)?;
            lr::replay(tables, &events, start.offset, tree);
            Ok(())
        })
    }

    fn parse_prefix(
        &self,
        input: &mut Input,
        prefix: Prefix,
        tree: &mut TreeBuilder,
    ) -> Result<Cursor, Failure> {
        Matcher::<GraphDriver>::new(input, prefix.rule, prefix.start, Some(lockstep::read))
            .parse_longest(input, prefix.start, tree)
    }

    fn cutter(&self) -> Option<fn(&mut Input, RuleId, Cursor) -> Cut> {
        Some(|input, rule, start| {
            Matcher::<GraphDriver>::new(input, rule, start, Some(lockstep::read)).cut(input, start)
        })
    }

    fn recognizer<'a>(
        &self,
        input: &Input<'a>,
        rule: RuleId,
    ) -> Option<Box<dyn Recognizer<'a> + 'a>> {
        lockstep::recognizer(input, rule)
    }

    fn lockstep(&self, plan: &plan::Plan) -> Option<LockstepStreaming> {
        plan.vocabulary.scannerless.then_some(lockstep::STREAMING)
    }

    fn recognizes_slowly(&self, plan: &plan::Plan) -> bool {
        !Tables::of(plan).are_forecast()
    }
}

/// The forest of `input`, where parsing gave `picked`.
pub(crate) fn forest<'s>(input: &mut Input, picked: Tree<'s>) -> Result<Forest<'s>, Failure> {
    if !matches!(&input.plan.engine, plan::Engine::Lr(tables) if tables.has_conflicts) {
        return Ok(Forest::new(picked, Default::default(), Vec::new()));
    }
    let (packed, spans) = driver::forest(input)?;
    Ok(Forest::new(picked, packed, spans))
}
