//! Mends the records of a production whose shape was not known until its reduction.

use super::stack::Symbol;
use crate::engines::lr::{Production, StateId, Step, Tables};
use crate::fast::{Mark, TreeBuilder};
use crate::plan::NameId;
use alloc::vec::Vec;

/// Goes through a production's steps, to drop leaves and insert groups. Gives the records moved.
#[inline(never)]
pub(super) fn reshape(
    tables: &Tables,
    production: &Production,
    symbols: &[Symbol],
    end: u32,
    tree: &mut TreeBuilder,
) -> usize {
    let last = Symbol { below: StateId(0), first: tree.mark(), start: u32::MAX, end_before: end };
    let boundary = |index: usize| *symbols.get(index).unwrap_or(&last);
    let (mut index, mut at, mut moved) = (0, boundary(0).first, 0);
    let mut groups = Vec::new();
    for &step in &tables.steps[production.steps.range()] {
        let (here, records) =
            (boundary(index), boundary(index + 1).first.0 - boundary(index).first.0);
        match step {
            Step::Open => groups.push((at, here.start)),
            Step::Close(tag) => {
                let (first, start) = groups.pop().unwrap_or_default();
                moved +=
                    edit_before(tree, at, |tree| tree.close(tag, first, start, here.end_before));
                at.0 += 1;
            }
            Step::Skip if records > 0 => {
                moved += edit_before(tree, Mark(at.0 + 1), |tree| tree.truncate(at))
            }
            Step::Skip => {}
            Step::Leaf(tag) => {
                tree.records[at.0 as usize].tag = tag;
                at.0 += 1;
            }
            Step::Call(_, label) => {
                at.0 += records;
                if label != NameId::NONE {
                    tree.records[at.0 as usize - 1].tag.label = label;
                }
            }
        }
        index += usize::from(!matches!(step, Step::Open | Step::Close(_)));
    }
    moved
}

/// Runs `edit` as if the tree ended at `at`, and gives how many records came after.
fn edit_before(tree: &mut TreeBuilder, at: Mark, edit: impl FnOnce(&mut TreeBuilder)) -> usize {
    let later: Vec<_> = tree.records.drain(at.0 as usize..).collect();
    edit(tree);
    tree.records.extend_from_slice(&later);
    later.len()
}
