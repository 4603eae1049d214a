//! The stack of a fast parse, and the small operations that the driver and generated code share.

use super::reshape::reshape;
use crate::Options;
use crate::engines::lr::{Edit, ProductionId, StateId, Tables};
use crate::fast::{Mark, Tag, TreeBuilder};
use crate::plan::Token;
use alloc::vec::Vec;

/// The reductions that each byte pays for, and those that come free. They end loops in tables.
const FUEL_PER_BYTE: u64 = 32;
const SPARE_FUEL: u64 = 1 << 14;
/// How many records may be moved for the price of a reduction.
const MOVES_PER_REDUCTION: usize = 4;

/// A symbol on the stack.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The state under it.
    pub below: StateId,
    /// Where its records begin.
    pub(super) first: Mark,
    /// The start of the token that was next when it began.
    pub(super) start: u32,
    /// The end of the token before that.
    pub(super) end_before: u32,
}

/// The state of a fast parse. It builds a tree if `BUILD`. A result of `None` means to give up.
pub struct Stack<'t, const BUILD: bool> {
    entries: Vec<Entry>,
    tree: &'t mut TreeBuilder,
    /// The end of the last token that was taken.
    end: u32,
    max_height: usize,
    fuel: u64,
}

impl<'t, const BUILD: bool> Stack<'t, BUILD> {
    /// An empty stack, of which each entry stands for at most `states` states.
    #[inline(always)]
    pub fn new(
        source: &str,
        options: &Options,
        states: u32,
        tree: &'t mut TreeBuilder,
    ) -> Option<Self> {
        Some(Self {
            max_height: (options.max_depth / states).checked_sub(2)? as usize,
            entries: Vec::with_capacity(32),
            tree,
            end: 0,
            fuel: SPARE_FUEL + FUEL_PER_BYTE * source.len() as u64,
        })
    }

    /// The entry of a symbol that begins on `below`, when `next` is the next token.
    #[inline(always)]
    pub fn begin(&self, below: StateId, next: Token) -> Entry {
        Entry { below, first: self.tree.mark(), start: next.span.start, end_before: self.end }
    }

    /// Takes `token`, with its leaf if it has one.
    #[inline(always)]
    pub fn take(&mut self, token: Token, leaf: Option<Tag>) {
        self.end = token.span.end;
        if BUILD && let Some(tag) = leaf {
            self.tree.leaf(tag, token.span.start, token.span.end);
        }
    }

    /// Pushes an entry.
    #[inline(always)]
    pub fn push(&mut self, entry: Entry) -> Option<()> {
        (self.entries.len() < self.max_height).then(|| self.entries.push(entry))
    }

    /// The lowest of the top `count` entries.
    #[inline(always)]
    pub fn peek(&self, count: usize) -> Entry {
        self.entries[self.entries.len() - count]
    }

    /// Drops the top `count` entries.
    #[inline(always)]
    pub fn pop(&mut self, count: usize) {
        self.entries.truncate(self.entries.len() - count);
    }

    /// Pays for a reduction.
    #[inline(always)]
    pub fn spend(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    /// Makes a node of all since `first` began.
    #[inline(always)]
    pub fn close(&mut self, tag: Tag, first: Entry) {
        if BUILD {
            self.tree.close(tag, first.first, first.start, self.end);
        }
    }

    /// [`Self::close`] for a node that takes a token before any empty node.
    #[inline(always)]
    pub fn close_solid(&mut self, tag: Tag, first: Entry) {
        if BUILD {
            self.tree.close_solid(tag, first.first, first.start, self.end);
        }
    }

    /// Does one edit of `production`, all of whose symbols are on the stack.
    #[inline(always)]
    pub fn edit(&mut self, tables: &Tables, production: ProductionId, edit: Edit) -> Option<()> {
        if !BUILD {
            return Some(());
        }
        let production = tables.production(production);
        let symbols = &self.entries[self.entries.len() - production.length as usize..];
        let tree = &mut *self.tree;
        match edit {
            Edit::Tag(symbol, tag) => {
                tree.records[symbols[symbol as usize].first.0 as usize].tag = tag
            }
            Edit::Label(symbol, groups, label) => {
                let after = symbols.get(symbol as usize + 1).map_or(tree.mark(), |next| next.first);
                tree.records[(after.0 - groups - 1) as usize].tag.label = label;
            }
            Edit::Reshape => {
                let moved = reshape(tables, production, symbols, self.end, tree);
                self.fuel = self.fuel.checked_sub((moved / MOVES_PER_REDUCTION) as u64)?;
            }
        }
        Some(())
    }
}
