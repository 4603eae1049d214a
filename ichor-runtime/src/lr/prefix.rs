//! Finds where a rule's matches end, for tables that only know how to match a whole input.

use super::Tables;
use super::recognizer::{Recognizer, Tops};
use crate::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};
use crate::recovery::Resumable;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

/// How many times over a sequence may be read in search of another way to cut it.
const MAX_REREADING: u64 = 8;

/// The ends of a rule's matches from one position.
pub(crate) struct Ends<'a> {
    recognizer: Recognizer<'a>,
    /// The stack at each position that has not been tried as an end.
    untried: Vec<Tops>,
}

impl<'a> Ends<'a> {
    /// Reads from `start` for as long as the rule could go on.
    pub fn new(
        tables: &'a Tables,
        stream: &mut TokenStream,
        rule: RuleId,
        start: u32,
    ) -> Result<Self, Failure> {
        let mut recognizer = Recognizer::new(tables, rule, start)?;
        let mut untried = alloc::vec![recognizer.tops];
        while recognizer.shift(stream, recognizer.ample_patience()) {
            untried.push(recognizer.tops);
        }
        Ok(Self { recognizer, untried })
    }

    /// Why the rule could not go on. To be asked before any end is.
    pub fn failure(&mut self, stream: &mut TokenStream) -> Failure {
        self.recognizer.failure(stream)
    }
}

/// The longest comes first.
impl Iterator for Ends<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        loop {
            let tops = self.untried.pop()?;
            self.recognizer.rewind(tops);
            if self.recognizer.accepts(self.recognizer.ample_patience()) {
                return Some(tops.position);
            }
        }
    }
}

/// Cuts the stream from `start` into matches of `rule`, each as long as the rest allows.
///
/// Gives their ends. If there is no way, these are of the forms before the failure.
pub(crate) fn cut(
    tables: &Tables,
    stream: &mut TokenStream,
    rule: RuleId,
    start: u32,
) -> (Vec<u32>, Option<Failure>) {
    let (mut ends, mut dead) = (Vec::new(), BTreeSet::new());
    // The first dead end is on the greedy way, which is the one that an error speaks of.
    let mut first_dead_end = None;
    // How far the furthest form got, and where it began.
    let mut furthest = (start, start);
    let (mut read, mut limit) = (0, u32::MAX);
    loop {
        let from = ends.last().copied().unwrap_or(start);
        if stream.at(from).kind == TokenKind::END {
            return (ends, None);
        }
        let mut candidates = match Ends::new(tables, stream, rule, from) {
            Ok(candidates) => candidates,
            Err(failure) => return (Vec::new(), Some(failure)),
        };
        let reached = candidates.recognizer.tops.position;
        if reached > furthest.0 && first_dead_end.is_none() {
            furthest = (reached, from);
        }
        read += u64::from(reached - from) + 1;
        limit = match candidates.find(|&end| end > from && end < limit && !dead.contains(&end)) {
            Some(end) => {
                ends.push(end);
                u32::MAX
            }
            None => {
                dead.insert(from);
                let (_, read_before) = first_dead_end.get_or_insert_with(|| (ends.clone(), read));
                if read > (*read_before + 1024) * MAX_REREADING || ends.pop().is_none() {
                    break;
                }
                from
            }
        };
    }
    let mut ends = first_dead_end.map(|(ends, _)| ends).unwrap_or_default();
    ends.retain(|&end| end <= furthest.1 || end == furthest.0);
    let failure = Ends::new(tables, stream, rule, furthest.1).map(|mut form| form.failure(stream));
    (ends, Some(failure.unwrap_or_else(|failure| failure)))
}
