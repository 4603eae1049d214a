//! Turns a derivation into the records of a tree.

use super::{ProductionId, Step, Tables};
use crate::Span;
use crate::fast::{Mark, Tag, TreeBuilder};
use crate::plan::NameId;
use alloc::vec::Vec;

/// The steps of turns that the fast path has matched: the list before them.
const EARLIER_TURNS: &[Step] = &[Step::Call(super::NonterminalId(0), NameId::NONE)];

#[derive(Clone, Copy)]
enum Ending {
    Node(Option<Tag>),
    /// Turns over this text, with their placeholder's number and label.
    Turns(Span, Option<u32>, NameId),
}

/// Takes a derivation from the root down and from left to right, one symbol at a time.
pub(crate) struct Emitter<'a> {
    tables: &'a Tables,
    tree: &'a mut TreeBuilder,
    /// The productions that have begun: the steps that each has left, and what comes after those.
    productions: Vec<(&'a [Step], Ending)>,
    /// The nodes that have begun: where their records and their text start.
    nodes: Vec<(Mark, u32)>,
    /// How many of `nodes` have taken a token. The others do not know their start yet.
    started: usize,
    /// The end of the last token.
    end: u32,
}

impl<'a> Emitter<'a> {
    pub fn new(tables: &'a Tables, start: u32, tree: &'a mut TreeBuilder) -> Self {
        Self { tables, tree, productions: Vec::new(), nodes: Vec::new(), started: 0, end: start }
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
        self.productions.push((&self.tables.steps[production.steps.range()], Ending::Node(node)));
        self.settle();
    }

    /// The next symbol is a list whose last turns cover `span`. The list before them follows.
    pub fn enter_turns(&mut self, span: Span, placeholder: Option<u32>) {
        let label =
            if let Some(Step::Call(_, label)) = self.next_step() { label } else { NameId::NONE };
        self.open();
        self.productions.push((EARLIER_TURNS, Ending::Turns(span, placeholder, label)));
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
        while let Some(&(steps, ending)) = self.productions.last() {
            match steps.first() {
                Some(Step::Open) => self.open(),
                Some(&Step::Close(tag)) => self.close(tag),
                Some(_) => return,
                None => {
                    self.productions.pop();
                    match ending {
                        Ending::Node(node) => node.into_iter().for_each(|tag| self.close(tag)),
                        Ending::Turns(span, placeholder, label) => {
                            self.close_turns(span, placeholder, label)
                        }
                    }
                    continue;
                }
            }
            self.next_step();
        }
    }

    fn open(&mut self) {
        self.nodes.push((self.tree.mark(), u32::MAX));
    }

    fn close_turns(&mut self, span: Span, placeholder: Option<u32>, label: NameId) {
        self.cover(span);
        if let (Some((first, start)), Some(number)) = (self.nodes.pop(), placeholder) {
            self.tree.close_solid(Tag { label, ..Tag::PLACEHOLDER }, first, start, number);
        }
        self.started = self.nodes.len();
    }

    fn close(&mut self, tag: Tag) {
        if let Some((first, start)) = self.nodes.pop() {
            self.started = self.started.min(self.nodes.len());
            self.tree.close(tag, first, start, self.end);
        }
    }
}
