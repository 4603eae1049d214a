//! Lays the sparse rows of actions and gotos over each other, each in the first holes that fit it.

use ichor_ir::SharedSort;
use indexmap::IndexSet;

/// How far before the last row's place the search for the next one begins. It bounds the work.
const WINDOW: usize = 8192;
/// The column of a cell that is no action's.
const NO_COLUMN: u16 = u16::MAX;

/// The actions or the gotos of a state.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub is_gotos: bool,
    /// Each column and its cell, in order.
    pub cells: Vec<(usize, u32)>,
}

/// A set of positions that can be asked about 64 at a time.
#[derive(Default)]
struct Positions(Vec<u64>);

impl Positions {
    fn insert(&mut self, position: usize) {
        self.0.resize(self.0.len().max(position / 64 + 2), 0);
        self.0[position / 64] |= 1 << (position % 64);
    }

    /// A bit for each of the 64 positions from `first` on.
    fn from(&self, first: usize) -> u64 {
        match self.0.get(first / 64..) {
            Some(&[low, high, ..]) => low >> (first % 64) | high << 1 << (63 - first % 64),
            _ => 0,
        }
    }
}

/// Gives where each row begins, the cells, and their columns.
pub(super) fn overlay(rows: &IndexSet<Row>) -> (Vec<u32>, Vec<u32>, Vec<u16>) {
    let mut order: Vec<_> = (0..rows.len()).collect();
    order.shared_sort_by_key(|&index| std::cmp::Reverse(rows[index].cells.len()));
    let mut bases = vec![0; rows.len()];
    let (mut cells, mut columns) = (Vec::new(), Vec::new());
    // Two rows of actions that began together would pass for each other.
    let (mut used, mut begun) = (Positions::default(), Positions::default());
    let (mut earliest, mut size) = (0, usize::MAX);
    for index in order {
        let row = &rows[index];
        if row.cells.len() < size / 2 {
            // Much shorter rows may fit the holes that longer ones passed over.
            (earliest, size) = (0, row.cells.len());
        }
        let first_fit = |first: usize| {
            let mut taken = if row.is_gotos { 0 } else { begun.from(first) };
            for &(column, _) in &row.cells {
                taken |= used.from(first + column);
                if taken == u64::MAX {
                    return None;
                }
            }
            (taken != u64::MAX).then(|| first + taken.trailing_ones() as usize)
        };
        let base = (earliest..).step_by(64).find_map(first_fit).expect("the end is free");
        earliest = earliest.max(base.saturating_sub(WINDOW));
        let length = cells.len().max(base + row.cells.last().map_or(0, |cell| cell.0) + 1);
        cells.resize(length, 0);
        columns.resize(length, NO_COLUMN);
        for &(column, cell) in &row.cells {
            used.insert(base + column);
            cells[base + column] = cell;
            columns[base + column] = if row.is_gotos { NO_COLUMN } else { column as u16 };
        }
        if !row.is_gotos {
            begun.insert(base);
        }
        bases[index] = base as u32;
    }
    (bases, cells, columns)
}
