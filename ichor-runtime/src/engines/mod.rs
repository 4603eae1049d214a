//! Hands a stream of tokens to the plan's engine.

pub(crate) mod glr;
pub(crate) mod lr;
pub(crate) mod peg;

use crate::fast::TreeBuilder;
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{Engine, RuleId};
use alloc::vec::Vec;
use core::ops::Range;

/// Matches all of `stream` with `rule`, and adds its tree to the empty `tree`.
pub(crate) fn parse(
    stream: &mut TokenStream,
    rule: RuleId,
    tree: &mut TreeBuilder,
) -> Result<(), Failure> {
    parse_respanned(stream, rule, tree, |_| {})?;
    stream.findings.graft(stream.plan, tree);
    Ok(())
}

/// The same, but the tree has the spans that `respan` gives the tokens, and tokens no children.
pub(crate) fn parse_respanned(
    stream: &mut TokenStream,
    rule: RuleId,
    tree: &mut TreeBuilder,
    respan: fn(&mut TokenStream),
) -> Result<(), Failure> {
    let outcome = match &stream.plan.engine {
        // Layout and callbacks need the true spans for as long as they run.
        Engine::Peg(program) => peg::parse(program, stream, rule).and_then(|log| {
            respan(stream);
            log.unfold(stream, tree)
        }),
        Engine::Lr(tables) => {
            respan(stream);
            let options = stream.options.clone();
            let parse = if tables.has_conflicts { glr::parse } else { lr::parse };
            parse(tables, stream, rule, &options, tree)
        }
    };
    stream.fault().map_or(outcome, Err)
}

/// Matches `rule` at `start` as far as it goes, and gives the position of its end.
pub(crate) fn parse_prefix(
    stream: &mut TokenStream,
    rule: RuleId,
    start: u32,
    tree: &mut TreeBuilder,
) -> Result<u32, Failure> {
    let end = match &stream.plan.engine {
        Engine::Peg(program) => {
            peg::parse_prefix(program, stream, rule, start, &mut peg::Furthest::at(start), tree)?
        }
        Engine::Lr(tables) => {
            let end = lr::Matcher::new(tables, stream, rule, start).longest(stream, start)?;
            parse_part(stream, rule, start..end, tree)?;
            end
        }
    };
    stream.findings.graft(stream.plan, tree);
    Ok(end)
}

/// Matches the input between two positions, which has been lexed, as if that were all.
pub(crate) fn parse_part(
    stream: &mut TokenStream,
    rule: RuleId,
    positions: Range<u32>,
    tree: &mut TreeBuilder,
) -> Result<(), Failure> {
    let (from, to) = (stream.end_before(positions.start), stream.end_before(positions.end));
    let text = &stream.source[from as usize..to as usize];
    let mut part = TokenStream::new(stream.plan, text, &stream.options);
    if !stream.is_scannerless() {
        let mut tokens =
            stream.buffer.tokens[positions.start as usize..positions.end as usize].to_vec();
        for token in &mut tokens {
            (token.span.start, token.span.end) = (token.span.start - from, token.span.end - from);
        }
        part = part.with_tokens(tokens, Vec::new());
    }
    parse(&mut part, rule, tree).map_err(|mut failure| {
        if let Some(span) = failure.span() {
            (span.start, span.end) = (span.start + from, span.end + from);
        }
        failure
    })?;
    for record in &mut tree.records {
        (record.start, record.end) = (record.start + from, record.end + from);
    }
    Ok(())
}
