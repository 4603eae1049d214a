//! All the trees of an input, as users see them.

use super::forest::{NodeId, Pack, Packed, Symbol};
use crate::engines::lr::{self, Event, Role, Tables};
use crate::fast::{Tag, TreeBuilder};
use crate::plan::{Engine, RuleId};
use crate::system::sort::{pair, sort_by_number};
use crate::text::bytes::{NOT_TEXT, text_at};
use crate::{Span, Tree};
use alloc::vec::Vec;
use core::fmt;

/// Every tree of one input, with their common parts shared. See [`Parser::forest`].
///
/// A *tree* here is a way to derive the input from the grammar as written, so two of them may
/// print alike: `"a"* "a"*` has two for `a`. None has a rule that derives itself over the same
/// text or an empty turn past a repetition's minimum, and a named token counts once.
///
/// [`Parser::forest`]: crate::Parser::forest
#[derive(Clone)]
pub struct Forest<'s> {
    picked: Tree<'s>,
    /// Children first, and the root last. Empty if the grammar allows only one tree.
    packed: Packed,
    /// By `NodeId`: how many derivations it has, or `u128::MAX` if at least that many.
    counts: Vec<u128>,
    /// The span of each token, if there is a lexer.
    tokens: Vec<Span>,
}

impl<'s> Forest<'s> {
    pub(super) fn new(picked: Tree<'s>, packed: Packed, tokens: Vec<Span>) -> Self {
        let mut forest = Self { picked, packed, counts: Vec::new(), tokens };
        for node in (0..forest.packed.len()).map(NodeId::new) {
            let packs = forest.packed.packs(node).map(|pack| forest.count_of(pack));
            let count = packs.fold(0, u128::saturating_add);
            forest.counts.push(if forest.is_leaf(node) { 1 } else { count });
        }
        forest
    }

    /// The tree that `parse` gives.
    pub fn picked(&self) -> &Tree<'s> {
        &self.picked
    }

    /// Whether the input has more than one tree.
    pub fn is_ambiguous(&self) -> bool {
        self.count() != Some(1)
    }

    /// How many trees the input has, if that is below `u128::MAX`.
    pub fn count(&self) -> Option<u128> {
        Some(self.counts.last().copied().unwrap_or(1)).filter(|&count| count < u128::MAX)
    }

    /// Each tree, built when it is asked for. The order is fixed, but means nothing.
    pub fn trees(&self) -> impl Iterator<Item = Tree<'s>> {
        (0..self.count().unwrap_or(u128::MAX)).map_while(|rank| self.tree(rank))
    }

    /// Each place where trees part ways, by where it starts, and the longest first.
    pub fn ambiguities(&self) -> impl Iterator<Item = Ambiguity<'_, 's>> {
        let mut holders: Vec<Option<RuleId>> = alloc::vec![None; self.packed.len()];
        let mut found = Vec::new();
        for node in (0..self.packed.len()).rev().map(NodeId::new) {
            let is_reached = node.index() + 1 == holders.len() || holders[node.index()].is_some();
            let rule = match self.role(node) {
                Some(Role::Rule(rule)) => Some(rule),
                _ => holders[node.index()],
            };
            let Some(rule) = rule.filter(|_| is_reached && !self.is_leaf(node)) else { continue };
            for child in self.packed.packs(node).flat_map(Pack::children) {
                holders[child.index()].get_or_insert(rule);
            }
            if self.packed.packs(node).nth(1).is_some() {
                found.push(Ambiguity { forest: self, node, rule });
            }
        }
        // The same part of a rule has a node for each context that the parser told apart.
        let key = |ambiguity: &Ambiguity| {
            let (span, packs) = (ambiguity.span(), self.packed.packs(ambiguity.node));
            let choices = packs.map(|pack| (pack.production, self.packed.split(pack)));
            (span, ambiguity.rule, choices.clone().count(), choices.min())
        };
        sort_by_number(&mut found, |it| {
            key(it).3.map_or(0, |(production, split)| pair(production.0, split))
        });
        sort_by_number(&mut found, |it| pair(it.rule.0.into(), key(it).2 as u32));
        sort_by_number(&mut found, |it| pair(it.span().start, !it.span().end));
        found.dedup_by(|one, other| key(one) == key(other));
        found.into_iter()
    }

    fn tables(&self) -> Option<&Tables> {
        match &self.picked.plan.engine {
            Engine::Lr(tables) => Some(tables),
            Engine::Peg(_) => None,
        }
    }

    fn role(&self, node: NodeId) -> Option<Role> {
        let tables = self.tables()?;
        Some(tables.nonterminals[self.packed.nonterminal(tables, node)?.index()].role)
    }

    /// Whether no tree shows what is inside `node`.
    fn is_leaf(&self, node: NodeId) -> bool {
        matches!(self.role(node), None | Some(Role::Token))
    }

    fn count_of(&self, pack: Pack) -> u128 {
        pack.children().map(|child| self.counts[child.index()]).fold(1, u128::saturating_mul)
    }

    /// The tree with this place in the order of packs.
    fn tree(&self, rank: u128) -> Option<Tree<'s>> {
        let Some(root) = self.packed.len().checked_sub(1) else { return Some(self.picked.clone()) };
        let mut events = Vec::new();
        let mut pending = alloc::vec![(NodeId::new(root), rank)];
        // Taking the last child first writes the derivation backward.
        while let Some((node, mut rank)) = pending.pop() {
            let holds_rank = |pack: &Pack| {
                rank.checked_sub(self.count_of(*pack)).map(|later| rank = later).is_none()
            };
            let Some(pack) = self.packed.packs(node).find(holds_rank) else {
                events.push(Event::Shift(self.span_as_read(node)));
                continue;
            };
            if self.packed.node(node).symbol == Symbol::Nonterminal {
                events.push(Event::Reduce(pack.production));
            }
            for child in pack.children() {
                pending.push((child, rank % self.counts[child.index()]));
                rank /= self.counts[child.index()];
            }
            if events.len() > self.packed.longest_derivation() {
                return None;
            }
        }
        events.reverse();
        let mut tree = TreeBuilder::new(self.picked.bytes.len(), Vec::new());
        lr::replay(self.tables()?, &events, 0, &mut tree);
        Some(self.picked.with_records(tree))
    }

    fn span(&self, node: NodeId) -> Span {
        let span = self.span_as_read(node);
        self.picked.decoded().map_or(span, |decoded| decoded.original_span(span))
    }

    fn span_as_read(&self, node: NodeId) -> Span {
        let node = self.packed.node(node);
        if self.picked.plan.vocabulary.scannerless {
            return Span::new(node.from, node.to);
        }
        let end = node.to.checked_sub(1).map_or(0, |last| self.tokens[last as usize].end);
        Span::new(
            if node.from == node.to { end } else { self.tokens[node.from as usize].start },
            end,
        )
    }

    /// The name of the node that `pack` makes.
    fn name(&self, pack: Pack) -> Option<&str> {
        let tag = self.tables()?.production(pack.production).node?;
        (tag != Tag::TRANSPARENT).then(|| &*self.picked.plan.schema.kind(tag.kind).name)
    }

    /// The rule that `node` is, or that is all there is to it.
    fn rule(&self, mut node: NodeId) -> Option<RuleId> {
        loop {
            if let Role::Rule(rule) = self.role(node)? {
                return Some(rule);
            }
            let mut packs = self.packed.packs(node);
            let only = packs.next().filter(|_| packs.next().is_none())?;
            node = only.children().next().filter(|_| only.rest == NodeId::NONE)?;
        }
    }

    fn rule_name(&self, rule: RuleId) -> &str {
        &self.picked.plan.schema.rules[rule.index()].name
    }

    fn reading(&self, pack: Pack) -> Reading<'_> {
        let mut parts = Vec::new();
        let mut next = Some(pack);
        while let Some(pack) = next.take() {
            for node in pack.children() {
                if self.packed.node(node).symbol == Symbol::Rest {
                    next = self.packed.packs(node).max_by_key(|&pack| self.packed.split(pack));
                } else {
                    let rule = self.rule(node).map(|rule| self.rule_name(rule));
                    parts.push(Part { rule, span: self.span(node) });
                }
            }
        }
        Reading { name: self.name(pack), parts }
    }
}

impl fmt::Debug for Forest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Forest").field("count", &self.count()).finish_non_exhaustive()
    }
}

/// A text that a rule, or a part of one, can read in several ways.
#[derive(Clone, Copy, Debug)]
pub struct Ambiguity<'f, 's> {
    forest: &'f Forest<'s>,
    node: NodeId,
    rule: RuleId,
}

impl<'f, 's> Ambiguity<'f, 's> {
    /// The name of the rule.
    pub fn rule(&self) -> &'f str {
        self.forest.rule_name(self.rule)
    }

    /// Whether the text is all that the rule takes there, and not that of only some elements.
    pub fn is_whole(&self) -> bool {
        let symbol = self.forest.packed.node(self.node).symbol;
        symbol == Symbol::Nonterminal && self.forest.role(self.node) == Some(Role::Rule(self.rule))
    }

    /// Where the text is.
    pub fn span(&self) -> Span {
        self.forest.span(self.node)
    }

    /// The text.
    pub fn text(&self) -> &'s str {
        let picked = &self.forest.picked;
        text_at(picked.source, picked.bytes, self.span()).unwrap_or(NOT_TEXT)
    }

    /// The ways to read it, which differ in their alternative or in where an element ends.
    pub fn readings(&self) -> impl ExactSizeIterator<Item = Reading<'f>> + use<'f, 's> {
        let forest = self.forest;
        let mut packs: Vec<Pack> = forest.packed.packs(self.node).collect();
        sort_by_number(&mut packs, |&pack| pair(pack.production.0, !forest.packed.split(pack)));
        packs.into_iter().map(move |pack| forest.reading(pack))
    }
}

/// One way to read an ambiguous text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading<'f> {
    /// The name of the node that its alternative makes, if that makes one.
    pub name: Option<&'f str>,
    /// What the elements take. A repetition has its earlier turns as one part, and then its last.
    pub parts: Vec<Part<'f>>,
}

/// What one element of a [`Reading`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part<'f> {
    /// The name of the rule, if the element is one.
    pub rule: Option<&'f str>,
    /// Its text.
    pub span: Span,
}
