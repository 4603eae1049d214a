//! Where the text of a stream's buffer stood in the whole input.

use crate::Position;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

/// A place in the whole input.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub offset: u64,
    pub position: Position,
}

impl Place {
    const FIRST: Self = Self { offset: 0, position: Position::FIRST };
}

pub(super) struct Places {
    /// The offsets of the buffer before which text was cut, in order, each with its place.
    joints: Vec<(usize, Place)>,
    /// The last answer, from which the next mostly goes on.
    latest: Cell<(usize, Place)>,
    /// Whether columns count bytes, as they do under `@bytes`.
    counts_bytes: bool,
}

impl Places {
    pub fn new(counts_bytes: bool) -> Self {
        Self { joints: Vec::new(), latest: Cell::new((0, Place::FIRST)), counts_bytes }
    }

    fn joint_before(&self, offset: usize) -> (usize, Place) {
        let count = self.joints.partition_point(|joint| joint.0 <= offset);
        self.joints[..count].last().copied().unwrap_or((0, Place::FIRST))
    }

    /// The offset in the input of an `offset` in the buffer.
    pub fn offset(&self, offset: usize) -> u64 {
        let (start, place) = self.joint_before(offset);
        place.offset + (offset - start) as u64
    }

    pub fn place(&self, buffer: &[u8], offset: usize) -> Place {
        let (joint, latest) = (self.joint_before(offset), self.latest.get());
        let (start, from) = if (joint.0 + 1..=offset).contains(&latest.0) { latest } else { joint };
        let passed = &buffer[start..offset];
        let mut position = from.position.after(passed);
        if self.counts_bytes {
            position.column = match passed.iter().rposition(|&byte| byte == b'\n') {
                Some(line_break) => (passed.len() - line_break) as u32,
                None => from.position.column.saturating_add(passed.len() as u32),
            };
        }
        let place = Place { offset: self.offset(offset), position };
        self.latest.set((offset, place));
        place
    }

    /// The offsets of the buffer before which text was cut, each with its column in the input.
    pub fn joints(&self) -> impl Iterator<Item = (u32, u32)> {
        self.joints.iter().map(|(offset, place)| (*offset as u32, place.position.column))
    }

    /// Whether text was cut from inside `range`.
    pub fn has_joint(&self, range: Range<usize>) -> bool {
        !range.is_empty() && self.joint_before(range.end - 1).0 > range.start
    }

    /// Cuts `range` out of `buffer`.
    pub fn cut(&mut self, buffer: &mut Vec<u8>, range: Range<usize>) {
        let place = self.place(buffer, range.end);
        self.joints.retain(|joint| !(range.start..=range.end).contains(&joint.0));
        let index = self.joints.partition_point(|joint| joint.0 < range.start);
        self.joints[index..].iter_mut().for_each(|joint| joint.0 -= range.len());
        self.joints.insert(index, (range.start, place));
        self.latest.set((0, Place::FIRST));
        buffer.drain(range);
    }

    /// Cuts a byte-order mark from the start of the input. It takes no column.
    pub fn skip_mark(&mut self, buffer: &mut Vec<u8>) {
        let mark = "\u{feff}".as_bytes();
        if self.joints.is_empty() && buffer.starts_with(mark) {
            self.cut(buffer, 0..mark.len());
            self.joints[0].1.position = Position::FIRST;
        }
    }
}
