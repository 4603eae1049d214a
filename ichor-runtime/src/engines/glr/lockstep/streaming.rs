//! What a stream asks of the lockstep parser: which text is settled, and which it can do without.

use super::Sweep;
use super::machine::{GaveUp, Head, Simulation};
use crate::Span;
use crate::engines::lr::Tables;
use crate::fast::TreeBuilder;
use crate::input::{Input, LockstepStreaming};
use alloc::vec::Vec;

/// A *loop* is text that leaves the readings as it found them. A shorter one is not worth a cut.
const SHORTEST_CUT: u32 = 32;
/// Loops begin and end only at multiples of this, which spares most of the search.
const STRIDE: u32 = 8;

pub(crate) const STREAMING: LockstepStreaming = LockstepStreaming {
    settled: |input| settled(input).unwrap_or_else(|GaveUp| Some(Default::default())),
    loops,
};

/// Shows `visit` each offset up to `end` at which a character starts, with the readings before that.
/// Gives whether the readings have taken all those characters.
fn sweep(
    input: &Input,
    end: u32,
    mut visit: impl FnMut(&Simulation, u32, Head),
) -> Result<bool, GaveUp> {
    let tables = Tables::of(input.plan);
    let (mut machine, mut head) = Simulation::new(tables, input.root, &input.options)?;
    for (offset, character) in input.source[..end as usize].char_indices() {
        visit(&machine, offset as u32, head);
        machine.taken += 1;
        let Some((next, _)) = machine.take(head, tables.classify(character), |_| {})? else {
            return Ok(false);
        };
        head = next;
    }
    visit(&machine, end, head);
    Ok(true)
}

/// The offset before the last character that one reading alone has taken, and that reading's tree.
/// Every tree of a longer input goes through it. `None` if the source has an error.
fn settled(input: &Input) -> Result<Option<(u32, TreeBuilder)>, GaveUp> {
    let mut end = 0;
    let fits = sweep(input, input.source.len() as u32, |machine, offset, head| {
        end = if machine.is_certain(head) { offset } else { end };
    })?;
    if !fits {
        return Ok(None);
    }
    let (text, mut tree) = (&input.source[..end as usize], TreeBuilder::default());
    let (machine, head) = Simulation::new(Tables::of(input.plan), input.root, &input.options)?;
    let mut sweep =
        Sweep { machine, head, moves: Vec::with_capacity(text.len()), turns: Vec::new() };
    sweep.run(text, false)?;
    sweep.trace_back();
    sweep.build(text, 0, &mut tree);
    // A node that ends with the last character is closed only by the next.
    Ok(Some((text.char_indices().next_back().map_or(0, |last| last.0 as u32), tree)))
}

/// A set of readings on the way through a text whose loops have been erased.
struct Stop {
    head: Head,
    /// From where the readings first were these, to where they last were.
    looped: Span,
    /// The index of the stop before it with the same row, or one past all stops.
    earlier: usize,
}

/// The stretches before `end` after which the readings are as they were before, in order.
fn loops(input: &Input, end: u32) -> Vec<Span> {
    // By the number of a row: the index of its last stop, or one past all stops.
    let (mut way, mut last_stops) = (Vec::<Stop>::new(), Vec::new());
    let outcome = sweep(input, end, |machine, offset, head| {
        if offset % STRIDE != 0 {
            return;
        }
        let row = machine.automaton.number(head.row);
        if row >= last_stops.len() {
            last_stops.resize(row + 1, usize::MAX);
        }
        let mut index = last_stops[row];
        while let Some(stop) = way.get(index).filter(|stop| stop.head.is_over_by(head)) {
            index = stop.earlier;
        }
        if way.get(index).is_some_and(|stop| stop.head == head) {
            for stop in way.drain(index + 1..).rev() {
                last_stops[machine.automaton.number(stop.head.row)] = stop.earlier;
            }
            way[index].looped.end = offset;
        } else {
            way.push(Stop { head, looped: Span::new(offset, offset), earlier: index });
            index = way.len() - 1;
        }
        last_stops[row] = index;
    });
    let loops = way.iter().map(|stop| stop.looped).filter(|_| outcome.is_ok());
    loops.filter(|it| it.end - it.start >= SHORTEST_CUT).collect()
}
