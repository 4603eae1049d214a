//! Turns a derivation into the records of a tree.

use super::{ProductionId, Step, Tables};
use crate::Span;
use crate::fast::{Mark, Tag, TreeBuilder};
use crate::plan::NameId;
use alloc::vec::Vec;

/// Takes a derivation from the root down and from left to right, one symbol at a time.
pub(crate) struct Emitter<'a> {
    tables: &'a Tables,
    tree: &'a mut TreeBuilder,
    /// The productions that have begun: the steps that each has left, and its node.
    productions: Vec<(&'a [Step], Option<Tag>)>,
    /// The nodes that have begun: where their records and their text start.
    nodes: Vec<(Mark, u32)>,
    /// How many of `nodes` have taken a token. The others do not know their start yet.
    started: usize,
    /// The end of the last token.
    end: u32,
}

impl<'a> Emitter<'a> {
    pub fn new(tables: &'a Tables, tree: &'a mut TreeBuilder) -> Self {
        Self { tables, tree, productions: Vec::new(), nodes: Vec::new(), started: 0, end: 0 }
    }

    /// The next symbol, or the root, is derived by `production`. Its own symbols follow.
    pub fn enter(&mut self, production: ProductionId) {
        let production = self.tables.production(production);
        let mut node = production.node;
        if let (Some(Step::Call(_, label)), Some(tag)) = (self.next_step(), &mut node)
            && label != NameId::NONE
        {
            tag.label = label;
        }
        if node.is_some() {
            self.open();
        }
        self.productions.push((&self.tables.steps[production.steps.range()], node));
        self.settle();
    }

    /// The next symbol covers `span`. It is a terminal, or a nonterminal that adds no record.
    pub fn token(&mut self, span: Span) {
        let step = self.next_step();
        if !span.is_empty() || !matches!(step, Some(Step::Call(..))) {
            self.cover(span);
        }
        if let Some(Step::Leaf(tag)) = step {
            self.tree.leaf(tag, span.start, span.end);
        }
        self.settle();
    }

    fn cover(&mut self, span: Span) {
        for node in &mut self.nodes[self.started..] {
            node.1 = span.start;
        }
        (self.started, self.end) = (self.nodes.len(), span.end);
    }

    fn next_step(&mut self) -> Option<Step> {
        self.productions.last_mut()?.0.split_off_first().copied()
    }

    /// Does all that comes before the next symbol.
    fn settle(&mut self) {
        while let Some(&(steps, node)) = self.productions.last() {
            match steps.first() {
                Some(Step::Open) => self.open(),
                Some(&Step::Close(tag)) => self.close(tag),
                Some(_) => return,
                None => {
                    self.productions.pop();
                    node.into_iter().for_each(|tag| self.close(tag));
                    continue;
                }
            }
            self.next_step();
        }
    }

    fn open(&mut self) {
        self.nodes.push((self.tree.mark(), u32::MAX));
    }

    fn close(&mut self, tag: Tag) {
        if let Some((first, start)) = self.nodes.pop() {
            self.started = self.started.min(self.nodes.len());
            self.tree.close(tag, first, start, self.end);
        }
    }
}
