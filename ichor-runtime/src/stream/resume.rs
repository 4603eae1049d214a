//! Goes on after a syntax error, by cutting the item that it has spoilt out of the buffer.

use super::Wanted;
use super::round::{Frontier, Round};
use crate::{Node, Setup, Span};
use alloc::vec::Vec;

/// The most repairs that are made to find the end of one item.
const REPAIRS: u32 = 8;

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
    let flaw = tree.root().descendants().find(|node| node.is_error() || node.is_missing());
    let flaw = flaw.map_or(offset, |flaw| flaw.span().start.min(offset));
    let items: Vec<Node> = wanted.items(&tree).collect();
    let sound = items.iter().take_while(|it| it.span().end <= flaw && !it.has_errors()).count();
    let is_last_spoilt = |item: &Node| item.span().end + u32::from(item.has_errors()) > offset;
    let last = items[sound..].iter().position(is_last_spoilt).map(|index| sound + index);

    // The cut runs between the like ends of two items, so that what parts them stays whole.
    let cut = last.and_then(|last| {
        let after = items.get(last + 1).filter(|after| !after.span().is_empty())?;
        Some(match sound.checked_sub(1) {
            Some(before) => Span::new(items[before].span().end, items[last].span().end),
            None => Span::new(items[0].span().start, after.span().start),
        })
    });
    let cut = cut.filter(|cut| !cut.is_empty());
    let frontier = match cut {
        Some(cut) => Frontier { offset: cut.end, is_past: true },
        None => is_last.then_some(Frontier::END)?,
    };
    Some(Round { tree: Some(tree), frontier, cuts: Vec::from_iter(cut), error: None })
}
