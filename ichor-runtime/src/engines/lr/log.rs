//! The shifts and reductions of a parse, from which the tree is made once the parse has succeeded.

use super::{Emitter, ProductionId, Tables};
use crate::Span;
use crate::fast::TreeBuilder;
use alloc::vec::Vec;

/// A symbol of a derivation in post-order.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Shift(Span),
    Reduce(ProductionId),
    /// More turns of the list before it, which the fast path has matched: their text, and the
    /// number of their placeholder if they make records.
    Turns(Span, Option<u32>),
}

/// Adds the tree of a whole derivation, which starts at the offset `start`, to `tree`.
pub(crate) fn replay(tables: &Tables, events: &[Event], start: u32, tree: &mut TreeBuilder) {
    // Each event that begins subtrees links to the largest, and each of those to its first child.
    let mut links = alloc::vec![0; events.len()];
    let mut firsts: Vec<u32> = Vec::new();
    for (index, event) in (0..).zip(events) {
        match length(tables, event) {
            0 => {
                links[index as usize] = index;
                firsts.push(index);
            }
            length => {
                firsts.truncate(firsts.len() + 1 - length);
                let first = firsts[firsts.len() - 1];
                links[index as usize] = core::mem::replace(&mut links[first as usize], index);
            }
        }
    }
    let mut emitter = Emitter::new(tables, start, tree);
    for (first, _) in events.iter().enumerate().filter(|(_, event)| length(tables, event) == 0) {
        let mut index = links[first] as usize;
        loop {
            match events[index] {
                Event::Shift(span) => emitter.token(span),
                Event::Reduce(production) => emitter.enter(production),
                Event::Turns(span, placeholder) => emitter.enter_turns(span, placeholder),
            }
            if index == first {
                break;
            }
            index = links[index] as usize;
        }
    }
}

fn length(tables: &Tables, event: &Event) -> usize {
    match *event {
        Event::Shift(_) => 0,
        Event::Turns(..) => 1,
        Event::Reduce(production) => tables.production(production).length as usize,
    }
}
