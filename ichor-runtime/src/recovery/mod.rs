//! Runs an engine where the fast path has stopped, and goes on after a syntax error.
//!
//! Recovery edits the input until the engine accepts it. At each error it goes back a few tokens,
//! tries edits from there, and keeps the one that lets the engine go on furthest. The edited input
//! is then parsed as any other. This is the same for every engine.

mod advice;
mod candidates;
mod cascade;
mod closing;
mod escape;
mod long_token;
mod modes;
mod openers;
mod regions;
mod repair;
mod search;

use crate::SyntaxError;
use crate::error::{Reporter, unclosed};
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::tree::builder::TreeBuilder;
use alloc::vec::Vec;
use cascade::{History, Revision};
use search::Search;

/// The steps that an engine may take on trial without getting any further.
const PATIENCE: u64 = 2_000;

/// For an engine that recognizes slowly, the offset past which the first error gets no advice. A
/// plain parse should not pay that much for one line of help.
const MAX_SLOWLY_ADVISED: u32 = 1 << 16;

/// Runs `job` with the short cuts that have not examined the draft from `limit` on.
///
/// `job` also gives the offset at which it has failed, if it has. A segment hides what has failed
/// inside it, so the job is run again without those that have looked that far.
fn exactly<'a, T>(
    input: &mut Input<'a>,
    mut limit: u32,
    mut job: impl FnMut(&mut Input<'a>) -> (T, Option<u32>),
) -> T {
    loop {
        input.short_cuts.allow_up_to(limit);
        match job(input) {
            (_, Some(failed)) if input.short_cuts.examined > failed => limit = failed,
            (result, _) => return result,
        }
    }
}

/// The engine's tree of the draft, with placeholders for what it has left to the fast path.
pub(crate) fn skeleton(input: &mut Input) -> Result<TreeBuilder, Failure> {
    let outcome = exactly(input, u32::MAX, |input| {
        let mut tree = TreeBuilder::default();
        let mut outcome = input.engine.parse(input, input.root, Cursor::default(), &mut tree);
        let failed = outcome.as_mut().err().and_then(Failure::syntax_span).map(|span| span.start);
        // The root holds the edits that lie outside all other nodes, so the engine has to make it.
        let hides_root = input.is_placeholder_root(&tree).then(|| input.short_cuts.examined - 1);
        (outcome.map(|()| tree), failed.or(hides_root))
    });
    input.fault().map_or(outcome.map_err(|failure| input.located(failure)), Err)
}

/// The error for the `failure` of [`skeleton`], with the repair that recovery would make.
pub(crate) fn first_error(input: &mut Input, mut failure: Failure) -> SyntaxError {
    let search = is_advised(input, &mut failure).then(|| search_toward(input, &mut failure));
    let advice = search.flatten().and_then(|mut search| {
        let error = search.next_error().ok()??;
        let edit = repair::best(&mut search, &error)?;
        advice::of_edit(&mut search, &edit, error.cursor())
    });
    input.end_trial();
    Reporter::new(input).with_tree_later().report(input, failure, advice)
}

fn is_advised(input: &Input, first: &mut Failure) -> bool {
    !input.engine.recognizes_slowly(input.plan)
        || first.span().is_some_and(|span| span.start < MAX_SLOWLY_ADVISED)
}

/// A search that starts shortly before `first`, if that is a syntax error.
fn search_toward<'s, 'a>(input: &'s mut Input<'a>, first: &mut Failure) -> Option<Search<'s, 'a>> {
    let offset = first.syntax_span()?.start;
    let mut search = Search::new(input)?;
    search.approach(offset);
    Some(search)
}

/// The start of an input, with the ending that it lacks.
pub(crate) struct Completed {
    pub skeleton: TreeBuilder,
    /// The offset from which the input is skipped.
    pub stop: u32,
    /// Whether that is before the failure, where no ending was found.
    pub stops_early: bool,
}

/// Ends the input at its `failure`, or a few tokens before.
pub(crate) fn complete(input: &mut Input, mut failure: Failure) -> Option<Completed> {
    let mut search = search_toward(input, &mut failure)?;
    let error = search.next_error().ok()??;
    let edit = escape::to_the_end(&mut search, &error)?;
    input.commit_edit(edit);
    let stop = input.edits().all().first()?.edit.from.offset;
    Some(Completed {
        skeleton: skeleton(input).ok()?,
        stop,
        stops_early: stop < error.cursor().offset,
    })
}

/// What recovery has made of an input.
pub(crate) struct Recovery {
    /// The [`skeleton`] of the edited input, unless no structure could be saved.
    pub skeleton: Option<TreeBuilder>,
    pub errors: Vec<SyntaxError>,
    pub is_truncated: bool,
}

/// How far recovery's edits have taken an engine.
enum Edited {
    Whole,
    /// After this many edits, no further one lets the engine go on.
    ToADeadEnd(usize),
}

/// Takes back some of the `kept` edits, twice as many each time, until the input can be ended at
/// the error that comes next.
///
/// Under `peg` repairs can lead to where nothing may follow. The rest of the input is then skipped,
/// which saves the tree of all before it.
fn end_earlier(input: &mut Input, mut kept: usize) -> Option<()> {
    let mut undone = 1;
    while kept > 0 {
        (kept, undone) = (kept.saturating_sub(undone), 2 * undone);
        input.keep_edits(kept);
        let mut search = Search::new(input)?;
        let error = search.next_error().ok()??;
        if let Some(edit) = escape::to_the_end(&mut search, &error) {
            input.commit_edit(edit);
            return Some(());
        }
    }
    None
}

/// Edits `input`, whose [`skeleton`] has failed with `first`, until the engine accepts it.
pub(crate) fn recover(input: &mut Input, mut first: Failure) -> Recovery {
    let mut reporter = Reporter::new(input).with_tree_later();
    let max_errors = input.options.max_errors.max(1) as usize;
    let (mut errors, mut is_truncated) = (Vec::new(), false);
    let advises_first = is_advised(input, &mut first);
    let search = search_toward(input, &mut first);
    let (mut first, mut history) = (Some(first), History::default());
    // `Err` holds what is still to be reported, if anything is.
    let edited = search.ok_or(None).and_then(|mut search| {
        while let Some(error) = search.next_error()? {
            let count = errors.len();
            is_truncated = count == max_errors;
            let edit = if is_truncated {
                escape::to_the_end(&mut search, &error)
            } else {
                let edit = repair::best(&mut search, &error);
                let advised = edit.as_ref().filter(|_| advises_first || first.is_none());
                let advice =
                    advised.and_then(|edit| advice::of_edit(&mut search, edit, error.cursor()));
                search.input.end_trial();
                let failure = first.take().unwrap_or_else(|| error.failure.clone());
                errors.push(reporter.report(search.input, failure, advice));
                edit.or_else(|| escape::nearest(&mut search, &error))
            };
            let Some(edit) = edit else { return Ok(Edited::ToADeadEnd(count)) };
            search.input.commit_edit(edit);
            if is_truncated {
                break;
            }
            if let Some(Revision { cause, edit }) = history.push(&mut search, error) {
                errors.truncate(cause.max(1));
                reporter = Reporter::new(search.input).with_tree_later();
                if cause == 0 {
                    // The first error keeps the words in which a plain parse reports it.
                    unclosed::forget_supplied(&mut errors[0]);
                } else {
                    let error = &history.errors[cause];
                    let advice = advice::of_edit(&mut search, &edit, error.cursor());
                    search.input.end_trial();
                    errors.push(reporter.report(search.input, error.failure.clone(), advice));
                }
                search.input.commit_edit(edit);
            }
        }
        Ok(Edited::Whole)
    });
    let edited = edited.and_then(|edited| match edited {
        Edited::Whole => Ok(()),
        Edited::ToADeadEnd(count) => end_earlier(input, count).ok_or(None),
    });
    input.end_trial();
    let is_limit = |failure: &mut Failure| failure.syntax_span().is_none();
    let outcome =
        edited.and_then(|()| skeleton(input).map_err(|failure| Some(failure).take_if(is_limit)));
    let skeleton = match outcome {
        Ok(skeleton) if first.is_none() => Some(skeleton),
        outcome => {
            let last = first.or(outcome.err().flatten()).filter(|_| errors.len() < max_errors);
            errors.extend(last.map(|failure| reporter.report(input, failure, None)));
            None
        }
    };
    Recovery { skeleton, errors, is_truncated }
}
