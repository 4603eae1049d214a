//! What the crate's property tests share: seeded random grammars and inputs, and a way to run them.

mod document;
mod edits;
mod entries;
mod peg;
mod random;
mod recovery;
mod short_cuts;
mod spoilt_items;
mod spoilt_lines;
mod streams;
mod tokens;

pub(crate) use document::document;
pub(crate) use peg::random_peg;
pub(crate) use random::{Features, RandomGrammar};
pub(crate) use tokens::RandomTokens;

use crate::front::model::Model;
use crate::tables::{Compiled, Optimise};
use ichor_ir::{Diagnostic, Limits, Sources};
use ichor_runtime::Parser;

/// The model of an Aether grammar that has passed the analysis, or its diagnostics.
pub(crate) fn model(text: &str) -> Result<Model, Vec<Diagnostic>> {
    let (mut sources, limits, mut diagnostics) =
        (Sources::default(), Limits::default(), Vec::new());
    let file = sources.add("test.aether", text);
    let model =
        crate::front::aether::read(&sources, file, &limits, &mut diagnostics).and_then(|grammar| {
            crate::front::with_model(&grammar, &Limits::default(), &mut diagnostics, |it, _| {
                Some(it)
            })
        });
    model.iter().for_each(|model| crate::front::analysis::check(model, &limits, &mut diagnostics));
    model.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)).ok_or(diagnostics)
}

/// An Aether grammar compiled, or its diagnostics.
pub(crate) fn compile(text: &str, optimise: Optimise) -> Result<Compiled, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    Compiled::new(model(text)?, &Limits::default(), optimise, &mut diagnostics).ok_or(diagnostics)
}

/// All that two parsers should agree on: the tree with its spans, or the error's place and set.
pub(crate) fn outcome(parser: &Parser, input: &str) -> Result<String, String> {
    match parser.parse(input) {
        Ok(tree) => {
            let spans: Vec<_> = tree.root().descendants().map(|node| node.span().range()).collect();
            Ok(format!("{tree} {spans:?}"))
        }
        Err(error) => Err(format!("{:?} {:?}", error.span().range(), error.expected())),
    }
}

/// `count` seeds for a property test, or `ICHOR_SEED_FACTOR` times as many for a longer search.
pub(crate) fn seeds(count: u64) -> std::ops::Range<u64> {
    let factor = std::env::var("ICHOR_SEED_FACTOR").ok().and_then(|factor| factor.parse().ok());
    0..count * factor.unwrap_or(1)
}
