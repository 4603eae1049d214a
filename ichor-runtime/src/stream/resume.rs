//! Goes on after a syntax error, by cutting what it has spoilt out of the buffer.
//!
//! The recovered tree suggests an item to cut. A repair may have joined sound neighbours to it, so
//! that cut has to compete with others, in `trial`, and gives way to a shorter one of `resync`.

use super::round::{Frontier, Round};
use super::trial::Trial;
use super::{Wanted, resync};
use crate::{ErrorKind, Node, Recovered, Setup, Span, SyntaxError};
use alloc::vec::Vec;

/// The most repairs that are made to find the end of one item: at first, and while those do not find it.
const REPAIRS: [u32; 3] = [8, 64, 1024];

/// A spoilt item that goes on for this long after its error is taken to have lost its end.
const LONGEST_SPOILT: usize = 1 << 15;

/// Finds what to cut from `source`, whose first error is at `offset`.
///
/// `None` if more text is needed to see where that ends.
pub(super) fn parse<'s>(
    setup: &Setup,
    (source, is_last): (&'s str, bool),
    offset: u32,
    wanted: &Wanted,
) -> Option<Round<'s>> {
    let round = by_repairs(setup, (source, is_last), offset, wanted)?;
    let end = round.cuts.first().map_or(source.len() as u32, |cut| cut.end);
    let (limit, usual, spoilt, model) = (u32::MAX, None, None, None);
    let trial = Trial { setup, source, is_last, offset, limit, usual, spoilt, model, wanted };
    Some(resync::cut_before(&trial, end).map_or(round, Round::cutting))
}

/// [`parse`], going by the recovered tree.
fn by_repairs<'s>(
    setup: &Setup,
    (source, is_last): (&'s str, bool),
    offset: u32,
    wanted: &Wanted,
) -> Option<Round<'s>> {
    for repairs in REPAIRS {
        let options = setup.options.clone().with_max_errors(repairs);
        let recovered = setup.without_memory().options(options).parse_recovering(source);
        let is_truncated = recovered.is_truncated;
        if is_last
            && recovered.tree.root().is_error()
            && source[offset as usize..].trim_end().contains('\n')
        {
            break;
        }
        let round = cut_spoilt(setup, recovered, is_last, offset, wanted);
        if !is_truncated || round.as_ref().is_some_and(|round| !round.cuts.is_empty()) {
            return round;
        }
    }
    let message = "no item can be told apart after the last error, so the rest is not read";
    let error = SyntaxError::without_place(ErrorKind::Limit, message.into());
    Some(Round { error: Some(error), ..Round::default() })
}

/// [`by_repairs`], given what recovery has made of the text.
fn cut_spoilt<'s>(
    setup: &Setup,
    Recovered { tree, errors, .. }: Recovered<'s>,
    is_last: bool,
    offset: u32,
    wanted: &Wanted,
) -> Option<Round<'s>> {
    let source = tree.source();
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
        let before = sound.checked_sub(1).map(|before| items[before].span().end);
        let Some(after) = items.get(last + 1).filter(|after| !after.span().is_empty()) else {
            // A flaw after a sound last item is another mistake, which the next round must report.
            let end = items[last].span().end;
            if is_last && !is_spoilt(&items[last]) && flaws.last()?.start >= end {
                return Some(Span::new(before.unwrap_or(flaw), end));
            }
            let gives_up = is_last || source.len() > offset as usize + LONGEST_SPOILT;
            return unclosed(items[last], offset, &flaws, wanted).filter(|_| gives_up);
        };
        Some(match before {
            Some(before) => Span::new(before, items[last].span().end),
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
    let later =
        tree.root().descendants().filter(|&node| node.span().start > offset && wanted.has(node));
    let next_sound = later.filter(|item| !is_spoilt(item)).map(|item| item.span().end).next();
    // A spoilt last item is dropped whole, unless it holds others, which a repair may have put inside it.
    let holds_others = |item: Node| item.descendants().any(|it| it != item && wanted.has(it));
    let dropped = last
        .map(|last| items[last])
        .filter(|&item| is_last && cut.is_none() && is_spoilt(&item) && !holds_others(item));
    // Where one repair mends that item, cutting it line by line would give an error for each line.
    let is_only_mistake = dropped.is_some() && next_sound.is_none() && errors.len() == 1;
    let limit = match is_only_mistake {
        true => 0,
        false => next_sound.map_or(u32::MAX, |end| end - 1).max(cut.map_or(0, |cut| cut.end)),
    };
    let model = items.iter().copied().rfind(|item| !is_spoilt(item));
    let spoilt = cut.or(dropped.map(|item| Span::new(0, item.span().end)));
    let trial = Trial { setup, source, is_last, offset, limit, usual: cut, spoilt, model, wanted };
    if let Some(better) = trial.better_cut(leading) {
        return Some(Round::cutting(better));
    }
    let spoilt = items.iter().filter(|item| is_spoilt(item)).map(|item| item.index).collect();
    let frontier = match cut {
        Some(cut) => Frontier { offset: cut.end, is_past: true },
        None => is_last.then_some(Frontier::END)?,
    };
    Some(Round { tree: Some(tree), frontier, cuts: Vec::from_iter(cut), spoilt, error: None })
}

/// The start of `item` up to the next one inside it, if it has lost its end and so holds the rest.
fn unclosed(item: Node, offset: u32, flaws: &[Span], wanted: &Wanted) -> Option<Span> {
    let next = item.descendants().find(|node| node.span().start > offset && wanted.has(*node))?;
    let lacks_end = flaws.last()?.start >= next.span().end;
    lacks_end.then(|| Span::new(item.span().start, next.span().start))
}
