//! Goes on after a syntax error, by cutting what it has spoilt out of the buffer.
//!
//! The recovered tree suggests an item to cut, and the text a line. A repair may have joined sound
//! neighbours to the spoilt text, so each cut is tried, and the one that lets most be parsed wins.

use super::Wanted;
use super::round::{Frontier, Round};
use crate::{Node, Setup, Span};
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// The most repairs that are made to find the end of one item.
const REPAIRS: u32 = 8;

/// A spoilt item that goes on for this long after its error is taken to have lost its end.
const LONGEST_SPOILT: usize = 1 << 15;

/// Finds that item in the recovered tree of `source`, whose first error is at `offset`.
///
/// `None` if more text is needed to see where it ends.
pub(super) fn parse<'s>(
    setup: &Setup,
    (source, is_last): (&'s str, bool),
    offset: u32,
    wanted: &Wanted,
) -> Option<Round<'s>> {
    let options = setup.options.clone().with_max_errors(REPAIRS);
    let tree = setup.without_memory().options(options).parse_recovering(source).tree;
    let flaws = tree.root().descendants().filter(|node| node.is_error() || node.is_missing());
    let flaws = Vec::from_iter(flaws.map(Node::span));
    // A repair may part one line into items that its writer never meant.
    let is_joint = |at: u32| !source[..at as usize].ends_with('\n');
    let is_spoilt = |item: &Node| {
        let Span { start, end } = item.span();
        let touches = |flaw: &Span| {
            flaw.end == start && is_joint(start) || flaw.start == end && is_joint(end)
        };
        item.has_errors() || flaws.iter().any(touches)
    };
    let items: Vec<Node> = wanted.items(&tree).collect();
    let flaw = flaws.first().map_or(offset, |flaw| flaw.start.min(offset));
    let sound = items.iter().take_while(|it| it.span().end <= flaw && !is_spoilt(it)).count();
    let last = (sound..items.len()).find(|&index| items[index].span().end > offset);

    // The cut runs between the like ends of two items, so that what parts them stays whole.
    let cut = last.and_then(|last| {
        let Some(after) = items.get(last + 1).filter(|after| !after.span().is_empty()) else {
            let gives_up = is_last || source.len() > offset as usize + LONGEST_SPOILT;
            return unclosed(items[last], offset, &flaws, wanted).filter(|_| gives_up);
        };
        Some(match sound.checked_sub(1) {
            Some(before) => Span::new(items[before].span().end, items[last].span().end),
            None => Span::new(items[0].span().start, after.span().start),
        })
    });
    let cut = cut.filter(|cut| !cut.is_empty());

    // No cut between two items takes out what stands before the first.
    let lead =
        flaws.first().zip(items.first()).filter(|(flaw, first)| flaw.start < first.span().start);
    let leading = lead.into_iter().flat_map(|(&flaw, first)| {
        let alone = Some(flaw).filter(|flaw| flaw.end < first.span().start);
        alone.into_iter().chain(cut.map(|cut| Span::new(flaw.start, cut.end)))
    });
    let trial = Trial { setup, source, is_last, offset, wanted };
    if let Some(better) = trial.better_cut(cut, leading) {
        return Some(Round { cuts: Vec::from([better]), ..Round::default() });
    }
    let spoilt = items.iter().filter(|item| is_spoilt(item)).map(|item| item.index).collect();
    let frontier = match cut {
        Some(cut) => Frontier { offset: cut.end, is_past: true },
        None => is_last.then_some(Frontier::END)?,
    };
    Some(Round { tree: Some(tree), frontier, cuts: Vec::from_iter(cut), spoilt, error: None })
}

/// Tries cuts of a text whose first error is at `offset`.
struct Trial<'a> {
    setup: &'a Setup<'a>,
    source: &'a str,
    is_last: bool,
    offset: u32,
    wanted: &'a Wanted,
}

impl Trial<'_> {
    /// The best of `others` and of the lines at the error, unless `usual` gets as far and is no longer.
    fn better_cut(&self, usual: Option<Span>, others: impl Iterator<Item = Span>) -> Option<Span> {
        let rank = |cut: Span| Some((self.reach(cut)?, Reverse(cut.range().len())));
        let line = self.line_at(self.offset);
        let ranked = others.chain(line).filter_map(|cut| Some((rank(cut)?, cut)));
        let mut best = usual.and_then(|cut| Some((rank(cut)?, cut)));
        for (rank, cut) in ranked {
            if best.is_none_or(|best| rank > best.0) && self.parts_items(cut) {
                best = Some((rank, cut));
            }
        }
        // A mistake may show only on the next line. A line that has fitted goes only if that gets
        // further, or if it would go anyway.
        let before = line.and_then(|line| self.line_at(line.start.checked_sub(1)?));
        if let Some((cut, rank)) = before.and_then(|cut| Some((cut, rank(cut)?)))
            && best.is_none_or(|((reach, _), best)| (rank.0, best.start < cut.end) > (reach, false))
            && self.parts_items(cut)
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

    fn without(&self, cut: Span) -> String {
        [&self.source[..cut.start as usize], &self.source[cut.end as usize..]].concat()
    }

    /// The offset of the first error that `cut` leaves, unless that gets no further.
    fn reach(&self, cut: Span) -> Option<u32> {
        let Err(error) = self.setup.recognize(&self.without(cut)) else { return Some(u32::MAX) };
        let reach = error.span().start.checked_sub(cut.start)? + cut.end;
        (reach > self.offset).then_some(reach)
    }

    /// Whether no item would go on over the place of `cut`, and so be handed over without a part.
    fn parts_items(&self, cut: Span) -> bool {
        let (text, options) = (self.without(cut), self.setup.options.clone().with_max_errors(1));
        let tree = self.setup.without_memory().options(options).parse_recovering(&text).tree;
        let spans_cut = |item: Node| item.span().start < cut.start && cut.start < item.span().end;
        !self.wanted.items(&tree).any(spans_cut)
    }
}

/// The start of `item` up to the next one inside it, if it has lost its end and so holds the rest.
fn unclosed(item: Node, offset: u32, flaws: &[Span], wanted: &Wanted) -> Option<Span> {
    let next = item.descendants().find(|node| node.span().start > offset && wanted.has(*node))?;
    let lacks_end = flaws.last()?.start >= next.span().end;
    lacks_end.then(|| Span::new(item.span().start, next.span().start))
}
