//! Goes on after a syntax error, in the same way for every engine.
//!
//! Recovery edits the input until the engine accepts it. At each error it goes back a few tokens,
//! tries edits from there, and keeps the one that lets the engine go on furthest. The edited input
//! is then parsed as any other, and the edits are marked in its tree.

mod draft;
mod escape;
mod marks;
mod pieces;
mod search;
mod single;

pub(crate) use single::is_misspelling;

use crate::error::Reporter;
use crate::fast::{Tag, TreeBuilder};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{Engine, KindId, Plan, RuleId, Shared, TokenKind};
use crate::{SyntaxError, Tree};
use alloc::vec::Vec;
use search::Search;

/// The steps that an engine may take on trial without getting any further.
pub(crate) const PATIENCE: u64 = 2_000;

/// With conflicts, the offset past which the first error gets no advice. Getting there takes the
/// search far longer than it took `glr`, and a plain parse should not pay that for one line of help.
const MAX_ADVISED_WITH_CONFLICTS: u32 = 1 << 16;

/// An engine that builds no tree, and can stop and go back.
pub(crate) trait Resumable {
    /// Goes on until it needs what stands at `horizon`, or for `patience` steps without progress.
    fn advance(&mut self, stream: &mut TokenStream, horizon: u32, patience: u64) -> Progress;
    /// Why it is stuck.
    fn failure(&mut self, stream: &mut TokenStream) -> Failure;
    /// The terminals that it could have taken where it is stuck, or has accepted.
    fn viable(&mut self, stream: &mut TokenStream) -> Vec<TokenKind>;
    /// The work that it has done so far.
    fn steps(&self) -> u64;
    /// Makes its state the one checkpoint. It is paused.
    fn save(&mut self);
    /// Goes back to the checkpoint.
    fn restore(&mut self);
}

/// How far [`Resumable::advance`] got.
pub(crate) enum Progress {
    Paused,
    Accepted,
    /// At a syntax error at this position.
    Stuck(u32),
    /// At a limit.
    Aborted(Failure),
    /// Too slowly to be worth going on.
    Tired,
}

/// What [`Parser::parse_recovering`](crate::Parser::parse_recovering) gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recovered<'s> {
    /// The tree, which covers the whole source.
    ///
    /// Text that was skipped is a node that [`is_error`](crate::Node::is_error), and a token that
    /// was supplied is one that [`is_missing`](crate::Node::is_missing). If no structure could be
    /// saved, as past a limit, the root is itself an error.
    pub tree: Tree<'s>,
    /// The errors, in source order. There are none exactly if the source is valid.
    pub errors: Vec<SyntaxError>,
    /// Whether there are more than [`Options::max_errors`](crate::Options::max_errors).
    pub is_truncated: bool,
}

impl<'s> Recovered<'s> {
    #[inline]
    pub(crate) fn sound(tree: Tree<'s>) -> Self {
        Self { tree, errors: Vec::new(), is_truncated: false }
    }

    pub(crate) fn ruined(plan: &Shared<Plan>, source: &'s str, errors: Vec<SyntaxError>) -> Self {
        let mut tree = TreeBuilder::default();
        tree.leaf(Tag::plain(KindId::ERROR), 0, source.len() as u32);
        let mut tree = Tree::new(plan.clone(), source, tree);
        (tree.recovered, tree.tokens) = (true, Some(Vec::new()));
        Self { tree, errors, is_truncated: false }
    }
}

/// The error for `failure`, with the repair that recovery would make.
pub(crate) fn first_error(
    mut stream: TokenStream,
    rule: RuleId,
    mut failure: Failure,
) -> SyntaxError {
    let reporter = Reporter::new(&stream);
    let search =
        is_advised(&stream, &mut failure).then(|| Search::new(&mut stream, rule, &mut failure));
    let advice = search.flatten().and_then(|mut search| {
        let error = search.next_error().ok()??;
        let edit = single::best(&mut search, error.position)?;
        single::advice(&mut search.draft, &edit, error.position)
    });
    reporter.report(&mut stream, failure, advice)
}

fn is_advised(stream: &TokenStream, first: &mut Failure) -> bool {
    let has_conflicts = matches!(&stream.plan.engine, Engine::Lr(tables) if tables.has_conflicts);
    !has_conflicts || first.span().is_some_and(|span| span.start < MAX_ADVISED_WITH_CONFLICTS)
}

/// The tree and errors of `source`, on whose `stream` the engine has met `first`.
pub(crate) fn recover<'s>(
    plan: &Shared<Plan>,
    source: &'s str,
    mut stream: TokenStream,
    rule: RuleId,
    mut first: Failure,
) -> Recovered<'s> {
    let reporter = Reporter::new(&stream);
    let max_errors = stream.options.max_errors.max(1) as usize;
    let (mut errors, mut is_truncated) = (Vec::new(), false);
    let advises_first = is_advised(&stream, &mut first);
    let search = Search::new(&mut stream, rule, &mut first);
    let mut first = Some(first);
    // `Err` holds what is still to be reported, if anything is.
    let tree = search.ok_or(None).and_then(|mut search| {
        while let Some(error) = search.next_error()? {
            is_truncated = errors.len() == max_errors;
            let edit = if is_truncated {
                escape::to_the_end(&mut search, error.position)
            } else {
                let edit = single::best(&mut search, error.position);
                let advised = edit.as_ref().filter(|_| advises_first || first.is_none());
                let advice = advised
                    .and_then(|edit| single::advice(&mut search.draft, edit, error.position));
                errors.push(reporter.report(
                    search.draft.stream,
                    first.take().unwrap_or(error.failure),
                    advice,
                ));
                edit.or_else(|| escape::nearest(&mut search, error.position))
            };
            search.draft.commit(edit.ok_or(None)?);
            if is_truncated {
                break;
            }
        }
        marks::tree(search.draft, plan, source, rule)
    });
    match tree {
        Ok(tree) if first.is_none() => Recovered { tree, errors, is_truncated },
        outcome => {
            let last = first.or(outcome.err().flatten()).filter(|_| errors.len() < max_errors);
            errors.extend(last.map(|failure| reporter.report(&mut stream, failure, None)));
            Recovered { is_truncated, ..Recovered::ruined(plan, source, errors) }
        }
    }
}
