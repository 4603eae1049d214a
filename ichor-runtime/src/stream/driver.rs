//! Decides when a stream parses its buffer again, and takes in what each round has found.

use super::round::{self, Frontier, HELD_UP_BYTES, Round};
use super::{Buffer, ROUND_BYTES, State, Stream, StreamError, resume};
use crate::parse::bytes::for_decoded_text;
use crate::parse::setup::MAX_LENGTH;
use crate::text::bytes::text_at_start;
use crate::tree::SourceCache;
use crate::{ErrorKind, Node, Setup, SyntaxError, Tree};
use alloc::format;
use alloc::vec::Vec;
use core::mem;

/// A buffer past this length is parsed again only when it has grown by a share, or time would be
/// quadratic in the length of an item.
const EAGER_BYTES: usize = 1 << 16;
/// How much of the text after an error is first looked at for a place to go on from.
const RESUMING_BYTES: usize = 1 << 10;

/// After an error, a buffer of more segments than this is shortened before it grows.
const LONG_AFTER_ERROR: usize = 6;

impl Stream {
    /// The buffer, once the tree of the last round is no longer needed.
    pub(super) fn take_buffer(&mut self) -> Vec<u8> {
        let mut buffer = mem::replace(&mut self.buffer, Buffer::new(Vec::new(), |_| None));
        if let Some(tree) = buffer.with_dependent_mut(|_, tree| tree.take().map(|it| it.records)) {
            self.memory = tree.into_memory();
        }
        buffer.into_owner()
    }

    /// The buffer, with the cuts of the last round made and with what has been fed.
    fn refill(&mut self) -> Vec<u8> {
        let mut buffer = self.take_buffer();
        for cut in self.cuts.drain(..).rev() {
            let length = cut.end - cut.start;
            self.places.cut(&mut buffer, cut.range());
            self.frontier = self.frontier.without(cut);
            self.seen = self.seen.saturating_sub(length as usize);
            if let State::Resuming(offset, _) = &mut self.state {
                *offset -= length as usize;
            }
        }
        // Text that no round has seen is taken first, or the buffer would grow with each error.
        let unseen = buffer.len() - self.seen;
        let count = ROUND_BYTES.max(self.seen).saturating_sub(unseen).min(self.fed.len());
        buffer.extend_from_slice(&self.fed.make_contiguous()[..count]);
        self.fed.drain(..count);
        if !self.parser.plan.vocabulary.bytes {
            self.places.skip_mark(&mut buffer);
            self.seen = self.seen.min(buffer.len());
        }
        buffer
    }

    /// Parses the buffer once, unless that would tell nothing new.
    pub(super) fn run_round(&mut self) -> bool {
        let buffer = self.refill();
        let growth = match self.seen {
            ..=EAGER_BYTES => 1,
            seen if seen <= ROUND_BYTES => seen / 8,
            seen => seen.min((self.longest_buffer() + 1).saturating_sub(seen)).max(1),
        };
        let (needed, most) = match self.state {
            State::Resuming(offset, more) => (offset + more, offset + more),
            // Only a round without an error cuts what has been handed over, and errors may be many.
            _ if self.stride == 0 => (self.seen, self.seen),
            // After an error the next may be near, so rounds grow again from a small one.
            _ => (self.seen + growth, self.seen + self.stride.max(self.seen)),
        };
        let is_complete = self.is_finished && self.fed.is_empty();
        let runs = buffer.len() >= needed || is_complete;
        self.buffer = Buffer::new(buffer, |buffer| {
            let length = most.min(buffer.len());
            // Whether the input ends just here must not matter, for that may not be known yet.
            let is_last = is_complete && buffer.len() < most;
            runs.then(|| self.parse(&buffer[..length], is_last)).flatten()
        });
        runs
    }

    /// Runs a round on `bytes`, notes what it has found, and gives its tree.
    fn parse<'s>(&mut self, bytes: &'s [u8], is_last: bool) -> Option<Tree<'s>> {
        let parser = self.parser.clone();
        let mut setup = parser.setup().options(self.options.clone());
        (setup.rule, setup.memory) = (self.rule, mem::take(&mut self.memory));
        let (round, is_broken) = match setup.must_decode(bytes) {
            true => (self.parse_decoded(for_decoded_text(setup), bytes, is_last), false),
            false => {
                // The last character may lack some of its bytes, and then waits for them.
                let tail = bytes.iter().rev().take(4).position(|&byte| byte as i8 >= -64);
                let last = bytes.len() - tail.map_or(0, |tail| tail + 1);
                let is_cut =
                    str::from_utf8(&bytes[last..]).is_err_and(|it| it.error_len().is_none());
                let outcome = simdutf8::basic::from_utf8(if is_cut && !is_last {
                    &bytes[..last]
                } else {
                    bytes
                });
                let valid = |_| text_at_start(bytes);
                let (source, is_broken) = (outcome.unwrap_or_else(valid), outcome.is_err());
                let round = self.parse_text(&mut setup, source, is_last && !is_broken, |at| at);
                (round, is_broken)
            }
        };
        self.seen = bytes.len();
        self.stride = (4 * self.stride).clamp(RESUMING_BYTES, ROUND_BYTES);
        let Some(round) = round else {
            if let State::Resuming(_, more) = &mut self.state {
                *more *= 2;
            }
            self.check_progress(bytes, bytes.len(), is_broken);
            return None;
        };
        let is_stalled = round.error.is_none() && round.frontier <= self.frontier;
        let kept = bytes.len() - round.cuts.iter().map(|cut| cut.range().len()).sum::<usize>();
        let tree = self.take_in(round, bytes);
        if self.state == State::Going {
            self.check_progress(bytes, kept, is_broken && is_stalled);
        }
        tree
    }

    /// `place` turns an offset of the buffer into one of `source`.
    fn parse_text<'s>(
        &self,
        setup: &mut Setup,
        source: &'s str,
        is_last: bool,
        place: impl Fn(u32) -> u32,
    ) -> Option<Round<'s>> {
        match self.state {
            State::Resuming(offset, _) => {
                resume::parse(setup, (source, is_last), place(offset as u32), &self.wanted)
            }
            _ => {
                let settled = self.frontier.offset;
                let is_held_up =
                    self.seen.saturating_sub(settled as usize) > HELD_UP_BYTES as usize;
                let held_up = is_held_up.then(|| place(settled));
                let mut round = round::parse(setup, source, is_last, held_up, &self.wanted);
                round.error = round.error.map(|error| {
                    let joints = Vec::from_iter(
                        self.places.joints().map(|(at, column)| (place(at), column)),
                    );
                    error.shown_between(source, &joints)
                });
                Some(round)
            }
        }
    }

    fn parse_decoded<'s>(
        &self,
        mut setup: Setup,
        bytes: &'s [u8],
        is_last: bool,
    ) -> Option<Round<'s>> {
        let cache = SourceCache::of_bytes(bytes);
        let decoded = cache.decoded.as_ref().expect("it is a cache of bytes");
        let Round { tree, mut frontier, cuts, spoilt, error } =
            self.parse_text(&mut setup, decoded.text(), is_last, |at| decoded.offset_of(at))?;
        frontier.offset = decoded.original(frontier.offset);
        let source = str::from_utf8(bytes).unwrap_or_default();
        Some(Round {
            tree: tree.map(|tree| tree.in_bytes(source, bytes, &cache)),
            frontier,
            cuts: cuts.into_iter().map(|cut| decoded.original_span(cut)).collect(),
            spoilt,
            error: error.map(|error| error.in_bytes(decoded)),
        })
    }

    /// Makes the final items of `round` due, and then its error.
    fn take_in<'s>(&mut self, round: Round<'s>, bytes: &[u8]) -> Option<Tree<'s>> {
        let Round { tree, frontier, cuts, spoilt, error } = round;
        let mut refusal = None;
        if matches!(self.state, State::Resuming(..)) {
            self.seen = cuts.first().map_or(self.seen, |cut| cut.end as usize);
            let is_long = self.seen > LONG_AFTER_ERROR * self.options.segment_bytes as usize;
            (self.state, self.stride) = (State::Going, if is_long { 0 } else { RESUMING_BYTES });
            self.dropped = self.places.offset(self.seen);
            // Items between the cut and the error were passed over as parts of the spoilt one.
            if let Some(cut) = cuts.first().filter(|_| tree.is_none())
                && self.handed <= self.places.offset(cut.start as usize)
            {
                self.frontier = self.frontier.min(Frontier { offset: cut.start, is_past: true });
            }
        }
        for item in tree.iter().flat_map(|tree| self.wanted.items(tree)) {
            let span = item.span();
            let start = || self.places.offset(span.start as usize);
            if !frontier.has_passed(span) {
                break;
            } else if self.frontier.has_passed(span) || spoilt.contains(&item.index) {
                continue;
            } else if span.range().len() > self.options.max_item_bytes as usize {
                refusal = Some((span, self.too_long()));
                break;
            } else if self.places.has_joint(span.range())
                || self.due.is_empty() && start() < self.handed
            {
                // What has grown together over the cut for an error is spoilt too.
                if start() < self.dropped {
                    continue;
                }
                let message = "this item showed itself as one only after a part of it was given";
                refusal =
                    Some((span, SyntaxError::without_place(ErrorKind::Limit, message.into())));
                break;
            }
            self.due.push_back(item.index);
        }
        if let Some((tree, &index)) = tree.as_ref().zip(self.due.back()) {
            let span = Node { tree, index }.span();
            self.handed = self.places.offset(span.start as usize) + span.range().len() as u64;
        }
        (self.frontier, self.cuts) = (self.frontier.max(frontier), cuts);
        if let Some((span, error)) = refusal {
            self.stop(self.places.offset(span.start as usize), error);
        } else if let Some(error) = error {
            self.report(error, bytes);
        } else if frontier == Frontier::END {
            self.state = State::Ended;
        }
        tree
    }

    fn report(&mut self, error: SyntaxError, bytes: &[u8]) {
        let start = error.span().start as usize;
        self.state = match error.kind() {
            ErrorKind::Unexpected | ErrorKind::Lexical => State::Resuming(start, RESUMING_BYTES),
            _ => State::Ended,
        };
        let offset = self.places.offset(start);
        let error = error.moved(|at| {
            let place = self.places.place(bytes, at as usize);
            (place.offset.try_into().unwrap_or(u32::MAX), place.position)
        });

        // What is lacking just where an error's text was cut is part of that error.
        let is_lack = error.span().is_empty() && self.dropped > 0 && offset <= self.dropped;
        // An error before the first item outlasts the cutting of items.
        if offset >= self.reported && !is_lack || self.state == State::Ended {
            (self.error, self.reported) = (Some(StreamError::Syntax { offset, error }), offset + 1);
        }
    }

    /// Ends the stream if it has `kept` too much of `bytes`, or has come to some that are not UTF-8.
    fn check_progress(&mut self, bytes: &[u8], kept: usize, is_broken: bool) {
        if is_broken {
            self.reported = 0;
            self.report(SyntaxError::not_utf8(bytes), bytes);
            self.state = State::Ended;
        } else if kept > self.longest_buffer() {
            self.stop(self.places.offset(self.frontier.offset as usize), self.too_long());
        }
    }

    /// The most text that a round may leave in the buffer.
    fn longest_buffer(&self) -> usize {
        (self.options.max_item_bytes as usize + 2 * ROUND_BYTES).min(MAX_LENGTH / 8)
    }

    fn too_long(&self) -> SyntaxError {
        let limit = self.options.max_item_bytes;
        let message =
            format!("an item, or the text that leads to it, is longer than {limit} bytes");
        SyntaxError::without_place(ErrorKind::Limit, message)
    }

    pub(super) fn stop(&mut self, offset: u64, error: SyntaxError) {
        (self.state, self.error) = (State::Ended, Some(StreamError::Syntax { offset, error }));
    }
}
