//! The tests of `@indent` and `@samecol`.

use super::Machine;
use crate::fast::{Column, FallBack};
use core::cmp::Ordering;

impl Machine<'_> {
    /// Tests `@samecol`.
    #[inline]
    pub fn at_same_column(&mut self, at: usize) -> bool {
        self.column_if(at, Ordering::Equal, self.context.column.max(Column::FIRST)).is_some()
    }

    /// Tests `@indent`, sets the new reference column, and gives the old one.
    #[inline]
    pub fn indent(&mut self, at: usize) -> Option<Column> {
        let column = self.column_if(at, Ordering::Greater, self.context.column)?;
        Some(core::mem::replace(&mut self.context.column, column))
    }

    /// The column of `at`, if it compares with `reference` as `wanted`.
    #[inline]
    fn column_if(&mut self, at: usize, wanted: Ordering, reference: Column) -> Option<Column> {
        let column = self.memory.columns.at(self.source.as_bytes(), self.origin, at);
        let ordering = column.compare(reference);
        if ordering.is_none() {
            self.give_up(FallBack::Mismatch, at);
        }
        (ordering == Some(wanted)).then_some(column)
    }
}
