//! Chooses what to cut after an error: the item that a repair has found, the error's line, or the
//! lines before it. The cut that lets most be parsed wins, and of equals the shortest.

use super::Wanted;
use crate::input::Input;
use crate::input::failure::Failure;
use crate::text::columns::blanks;
use crate::{Node, Setup, Span, Tree, recovery};
use alloc::string::String;
use core::cmp::Reverse;
use core::iter::successors;

/// From how many lines, that of the error first, a spoilt item is tried as having begun.
const EARLIER_LINES: usize = 4;

/// Tries cuts of a text whose first error is at `offset`.
pub(super) struct Trial<'a> {
    pub setup: &'a Setup<'a>,
    pub source: &'a str,
    pub is_last: bool,
    pub offset: u32,
    /// No cut that leaves an error ends later, as it would take out a sound item or only begin a cascade.
    pub limit: u32,
    /// The cut that the recovered tree suggests.
    pub usual: Option<Span>,
    /// The text that yields no further item unless a cut does better: the usual cut, or all up to the
    /// end of a spoilt last item.
    pub spoilt: Option<Span>,
    /// A sound item of that tree.
    pub model: Option<Node<'a, 'a>>,
    pub wanted: &'a Wanted,
}

impl Trial<'_> {
    /// The best of `others` and of the lines at the error, unless the usual cut does as well.
    pub fn better_cut(&self, others: impl Iterator<Item = Span>) -> Option<Span> {
        let usual = self.usual;
        let rank = |cut: Span| Some((self.reach(cut)?, Reverse(cut.range().len())));
        let line = self.line_at(self.offset);
        let earlier = successors(line, |line| self.line_at(line.start.checked_sub(1)?));
        // A repair may have made the spoilt lines a part of the sound item before them.
        let tails = earlier.take(EARLIER_LINES).filter_map(|line| {
            usual
                .filter(|it| it.start + 1 < line.start && line.start < it.end)
                .map(|it| Span::new(line.start, it.end))
        });
        let ranked = others.chain(line).chain(tails).filter_map(|cut| Some((rank(cut)?, cut)));
        let mut best = usual.and_then(|cut| Some((rank(cut)?, cut)));
        for (rank, cut) in ranked {
            if best.is_none_or(|best| rank > best.0) && self.leaves_whole_items(cut) {
                best = Some((rank, cut));
            }
        }
        // A mistake may show only on the next line. A line that has fitted goes only if that gets
        // further, or if it would go anyway.
        let before = line.and_then(|line| self.line_at(line.start.checked_sub(1)?));
        if let Some((cut, rank)) = before.and_then(|cut| Some((cut, rank(cut)?)))
            && best.is_none_or(|((reach, _), best)| (rank.0, best.start < cut.end) > (reach, false))
            && self.leaves_whole_items(cut)
        {
            return Some(cut);
        }
        best.map(|best| best.1).filter(|&cut| Some(cut) != usual)
    }

    /// The line that holds `offset`, with its line feed, once that has come.
    fn line_at(&self, offset: u32) -> Option<Span> {
        let (before, after) = self.source.split_at(offset as usize);
        let length = after.find('\n').map(|at| at + 1).or(self.is_last.then_some(after.len()))?;
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        Some(Span::new(start as u32, offset + length as u32)).filter(|line| !line.is_empty())
    }

    pub fn without(&self, cut: Span) -> String {
        [&self.source[..cut.start as usize], &self.source[cut.end as usize..]].concat()
    }

    /// The offset of the first error that `cut` leaves, unless that gets no further.
    pub fn reach(&self, cut: Span) -> Option<u32> {
        // Without a usual cut the last item is lost whole, so a cut that mends the text costs no more.
        let is_within_limit = cut.end <= self.limit;
        (is_within_limit || self.is_last && self.usual.is_none()).then_some(())?;
        let (text, mut setup) = (self.without(cut), self.setup.without_memory());
        let mut input = setup.input(&text, None).ok()?;
        let Err(mut failure) = run(&mut setup, &mut input) else { return Some(u32::MAX) };
        let reach = failure.span()?.start.checked_sub(cut.start)? + cut.end;
        (is_within_limit && reach > self.offset).then_some(reach)
    }

    /// The tree of `text` up to its first error, with an ending supplied, and that error's offset.
    pub fn completed<'t>(&self, text: &'t str) -> Option<(Tree<'t>, Option<u32>)> {
        let mut setup = self.setup.without_memory();
        let mut input = setup.input(text, None).ok()?;
        let (skeleton, error) =
            match run(&mut setup, &mut input).and_then(|()| recovery::skeleton(&mut input)) {
                Ok(skeleton) => (skeleton, None),
                Err(mut failure) => {
                    let offset = failure.span()?.start;
                    (recovery::complete(&mut input, failure)?.skeleton, Some(offset))
                }
            };
        let records = setup.fill_in(&mut input, &skeleton)?;
        let mut tree = setup.finish(&input, text, records);
        tree.recovered = !input.edits().is_empty();
        Some((tree, error))
    }

    /// Whether no item would be left that is only a part of the spoilt one, or that lacks a part.
    fn leaves_whole_items(&self, cut: Span) -> bool {
        let text = self.without(cut);
        let Some((tree, _)) = self.completed(&text) else { return false };
        // What is left of the spoilt text, as offsets of `text`.
        let spared =
            self.spoilt.map_or(0..0, |it| it.start..it.end.saturating_sub(cut.end - cut.start));
        let depth = indentation(self.source, cut.start);
        let is_part = |item: Node| {
            let Span { start, end } = item.span();
            match (start < cut.start, end <= cut.start) {
                (true, false) => true,
                (true, true) => end > spared.start && indentation(&text, start) < depth,
                (false, _) => {
                    start < spared.end && self.model.is_some_and(|it| !begin_alike(it, item))
                }
            }
        };
        !self.wanted.items(&tree).any(is_part)
    }
}

/// Recognises all of `input`. Unlike `Setup::recognize`, it searches for no repair to advise.
fn run(setup: &mut Setup, input: &mut Input) -> Result<(), Failure> {
    setup.run_whole(input, false).or_else(|_| recovery::skeleton(input)).map(drop)
}

/// The indentation of the line that holds `offset`.
pub(super) fn indentation(text: &str, offset: u32) -> usize {
    blanks(text[..offset as usize].rfind('\n').map_or(text, |at| &text[at + 1..]))
}

/// Whether two items have the same indentation, and begin with the same kind of token.
pub(super) fn begin_alike<'t>(one: Node<'t, 't>, other: Node<'t, 't>) -> bool {
    let [one, other] = [one, other].map(|item| {
        let (tree, start) = (item.tree(), item.span().start);
        let token = tree.token_at(start as usize).filter(|_| !tree.plan.vocabulary.scannerless);
        (indentation(tree.source(), start), token.map(|token| token.kind))
    });
    one == other
}
