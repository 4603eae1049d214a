//! The `glr` engine, for tables that have conflicts.
//!
//! `driver` runs the tables on a graph-structured stack, which takes any grammar. A grammar
//! without a lexer goes to `lockstep` first, which gives the same results faster or gives up.

mod ambiguity;
mod driver;
mod forest;
mod graph;
mod leftmost;
mod lockstep;
mod pick;
mod unfold;

pub use ambiguity::{Ambiguity, Forest, Part, Reading};
pub use leftmost::{Preference, Turn};
pub use lockstep::{
    AutomatonPool, Corner, Item, ItemId, Recursion, TerminalSet, Unit, UnitId, Walks,
};
pub(crate) use lockstep::{Prefix, recognizer};

use crate::engines::lr::{self, Tables};
use crate::error::Reporter;
use crate::fast::TreeBuilder;
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{Engine, RuleId, Table, TokenKind};
use crate::{Options, Parser, Setup, SyntaxError, Tree};
use alloc::vec::Vec;
use driver::Driver;

/// What `glr` needs besides the tables. Tables without conflicts have the default.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The rules that may derive themselves over the same text, sorted.
    pub cyclic: Table<RuleId>,
    /// By `ProductionId`, if the pick is ANTLR's. Else empty.
    pub preferences: Table<Preference>,
    /// Whether to take no short cut: to build the whole forest, and only then pick from it.
    pub plain: bool,
    /// The grammar for the lockstep parser, if there is no lexer.
    pub walks: Option<Walks>,
}

/// Matches all of `stream` with `rule`, and adds its picked tree to the empty `tree`.
pub(crate) fn parse(
    tables: &Tables,
    stream: &mut TokenStream,
    rule: RuleId,
    options: &Options,
    tree: &mut TreeBuilder,
) -> Result<(), Failure> {
    let start = tables.start(rule).ok_or(Failure::NoStart(rule))?;
    lockstep::parse(tables, stream, rule, options, tree).unwrap_or_else(|| {
        let events = Driver::new(tables, stream, start, options, tables.glr.plain).derivation()?;
        lr::replay(tables, &events, tree);
        Ok(())
    })
}

impl Parser {
    /// Every tree of `source`. Only `glr` can find more than one.
    ///
    /// # Errors
    /// The first syntax error, or that the work limit is passed.
    pub fn forest<'s>(&self, source: &'s str) -> Result<Forest<'s>, SyntaxError> {
        self.setup().forest(source)
    }
}

impl Setup<'_> {
    /// As [`Parser::forest`].
    ///
    /// # Errors
    /// The first syntax error, or that the work limit is passed.
    pub fn forest<'s>(&mut self, source: &'s str) -> Result<Forest<'s>, SyntaxError> {
        let picked = self.parse(source)?;
        let mut stream = self.stream(source, None)?;
        forest(&mut stream, self.rule, &self.options, picked)
            .map_err(|failure| Reporter::new(&stream).report(&mut stream, failure, None))
    }
}

/// The forest of `stream` from `rule`, where parsing gave `picked`.
fn forest<'s>(
    stream: &mut TokenStream,
    rule: RuleId,
    options: &Options,
    picked: Tree<'s>,
) -> Result<Forest<'s>, Failure> {
    let tables = match &stream.plan.engine {
        Engine::Lr(tables) if tables.has_conflicts => tables,
        _ => return Ok(Forest::new(picked, Default::default(), Vec::new())),
    };
    let start = tables.start(rule).ok_or(Failure::NoStart(rule))?;
    let packed = Driver::new(tables, stream, start, options, true).forest()?;
    let has_lexer = !stream.plan.vocabulary.scannerless;
    let tokens = (0..).take_while(|_| has_lexer).map(|index| stream.get(index));
    let spans = tokens.take_while(|token| token.kind != TokenKind::END).map(|token| token.span);
    Ok(Forest::new(picked, packed, spans.collect()))
}
