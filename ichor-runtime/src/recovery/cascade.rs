//! Takes back repairs that have led to a cascade of errors.
//!
//! Where lines are missing or a closer is stray, each repair may get a little further and yet leave
//! the nesting wrong, so that every later statement or method is an error. Only those errors show it.
//! A *revision* then goes back, and looks for [`regions`] to skip that make the later errors go away.

use super::regions;
use super::repair::CONVINCING;
use super::search::{Error, Search};
use crate::input::edits::Edit;
use alloc::vec::Vec;
use core::mem::replace;

/// How many errors must go away with one edit, not counting those in the text that it skips.
const CONSEQUENCES: usize = 3;
/// Errors that lie so many bytes apart are taken to be independent.
const GAP: u32 = 4096;
/// How many errors are tried as the cause in one revision.
const CAUSES: usize = 4;
/// How many revisions an input gets. Each runs the engine from the start, with short cuts.
const REVISIONS: usize = 32;

/// The errors of an input so far. Each has one committed edit.
#[derive(Default)]
pub(super) struct History {
    pub errors: Vec<Error>,
    /// The index of the first of the latest errors, which follow each other closely.
    chain_start: usize,
    /// The index of the first error that may still be the cause of later ones.
    first_open: usize,
    /// The number of errors from which on a revision is due. It doubles while revisions fail.
    due: usize,
    revisions: usize,
    /// For each error, the least offset that has not been tried as the end of a region to skip. A region
    /// that has failed to mend a few errors cannot mend those and later ones.
    untried_from: Vec<u32>,
}

/// An edit that mends the error at the index `cause`, and the later ones with it. It is not yet committed.
pub(super) struct Revision<'a> {
    pub cause: usize,
    pub edit: Edit<'a>,
}

impl History {
    /// Adds an error whose edit has been committed. If that shows a cascade and there is a better edit
    /// for its cause, all edits from the cause's on are taken back.
    pub fn push<'a>(&mut self, search: &mut Search<'_, 'a>, error: Error) -> Option<Revision<'a>> {
        let at = error.cursor().offset;
        if self.errors.last().is_none_or(|last| at.saturating_sub(last.cursor().offset) > GAP) {
            self.start_chain();
        }
        self.errors.push(error);
        self.untried_from.push(0);
        let (count, input) = (self.errors.len(), &search.input);
        let is_due = count >= self.due;
        let is_possible = input.given.is_none()
            && !input.engine.recognizes_slowly(input.plan)
            && input.edits().all().len() == count;
        (is_due && is_possible && self.revisions < REVISIONS).then_some(())?;
        self.revisions += 1;
        let revision = self.revise(search);
        match &revision {
            Some(revision) => {
                self.errors.truncate(revision.cause + 1);
                self.untried_from.truncate(revision.cause + 1);
                self.start_chain();
            }
            None => {
                self.due = 2 * count - self.chain_start;
                if count - self.first_open >= 4 * CAUSES {
                    self.first_open += CAUSES;
                }
            }
        }
        revision
    }

    /// Begins a chain with the next error. No earlier edit is taken back after that.
    fn start_chain(&mut self) {
        let next = self.errors.len();
        (self.chain_start, self.first_open, self.due) = (next, next, next + 1 + CONSEQUENCES);
    }

    /// Tries each open error as the cause. If none is, the edits are as they were.
    fn revise<'a>(&mut self, search: &mut Search<'_, 'a>) -> Option<Revision<'a>> {
        let offset = |index: usize| self.errors[index].cursor().offset;
        let first_consequence = self.errors.len() - CONSEQUENCES;
        let causes = self.first_open..first_consequence.min(self.first_open + CAUSES);
        let last_end = offset(first_consequence);
        let far = offset(self.errors.len() - 1).saturating_add(CONVINCING);

        let placed = &search.input.edits().all()[self.first_open..];
        let former = Vec::from_iter(placed.iter().map(|placed| placed.edit.clone()));
        search.restart_after(self.first_open)?;
        for (cause, former) in (self.first_open..).zip(former) {
            let at = self.errors[cause].cursor();
            if causes.contains(&cause) {
                let first_end = replace(&mut self.untried_from[cause], last_end.saturating_add(1));
                if let Some(edit) =
                    regions::least(search, (former.from, at), first_end..=last_end, far)
                {
                    return Some(Revision { cause, edit });
                }
            }
            search.input.commit_edit(former);
        }
        None
    }
}
