//! Writes precedence levels into the grammar, so that it derives only what climbing would build.
//!
//! Climbing allows a tree where two things hold of each operand. The operators down its left edge
//! are within the bound that it was given. And nothing down its right edge would have taken the
//! operator that follows it, or is barred by that operator. So a nonterminal has a *variant* for
//! each bound and following operator, and variants that derive the same trees are made one.
//!
//! The right edge goes through the last part of a production that takes anything. Where parts may
//! be empty, a production is split by which of them that is.

use super::plain;
use crate::front::model::{Bar, Level, Model};
use crate::tables::lr::grammar::{Nonterminal, Part, PartKind, Production};
use fixedbitset::FixedBitSet;
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::{NameId, RuleId};
use ichor_toolkit::{Fixpoint, Graph};
use indexmap::IndexSet;
use std::collections::HashMap;

/// A call of a rule with levels. Until [`apply`], a nonterminal without productions stands for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub rule: RuleId,
    pub bound: Level,
    pub is_operand: bool,
}

/// The operator that comes directly after a left operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Follower {
    /// The `Rule::capture` of its rule.
    family: NameId,
    level: Level,
    bars: [Option<Bar>; 2],
}

/// Which of a nonterminal's derivations a variant has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Length {
    Any,
    Empty,
    NotEmpty,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Variant {
    Of {
        base: NonterminalId,
        /// Only a rule with levels has one, unless all are open.
        bound: Option<Level>,
        next: Option<Follower>,
        length: Length,
    },
    /// A choice of the ways in which the end of a production may go: an index into `splits`.
    Split(usize),
}

/// `nonterminals` with their variants, unless those have more than `room` parts. The nonterminal of
/// a rule has the rule's number, and keeps it.
pub(super) fn apply(
    model: &Model,
    nonterminals: &[Nonterminal],
    entries: &HashMap<Entry, NonterminalId>,
    room: usize,
) -> Option<Vec<Nonterminal>> {
    let whole = |base| Variant::Of { base, bound: None, next: None, length: Length::Any };
    let mut writer = Writer {
        model,
        nonterminals,
        entries: entries.iter().map(|(&entry, &id)| (id, entry)).collect(),
        nullable: FixedBitSet::with_capacity(nonterminals.len()),
        open: HashMap::new(),
        variants: (0..nonterminals.len()).map(NonterminalId::new).map(whole).collect(),
        splits: Vec::new(),
    };
    writer.find_nullable();
    // ANTLR's only operands are bare names, and its pick needs each group as it was written.
    if model.antlr.is_none() {
        writer.find_open();
    }
    let (mut drafts, mut parts) = (Vec::new(), 0);
    while let Some(variant) = writer.variants.get_index(drafts.len()).cloned() {
        let draft = writer.draft(&variant);
        if drafts.len() >= nonterminals.len() {
            parts += draft.productions.iter().flatten().map(|it| it.parts.len() + 1).sum::<usize>();
        }
        drafts.push(draft);
        if parts > room {
            return None;
        }
    }
    drop_dead_productions(&mut drafts, nonterminals.len());
    Some(merge_equal(drafts.into_iter().map(Draft::finish).collect(), nonterminals.len()))
}

struct Writer<'a> {
    model: &'a Model,
    nonterminals: &'a [Nonterminal],
    entries: HashMap<NonterminalId, Entry>,
    nullable: FixedBitSet,
    /// By family: the nonterminals that may end with one of its operands.
    open: HashMap<NameId, IndexSet<NonterminalId>>,
    /// By the `NonterminalId` that each gets.
    variants: IndexSet<Variant>,
    splits: Vec<Vec<Production>>,
}

/// A variant with a place for each production of its base, so that `extends` still holds.
struct Draft {
    head: Nonterminal,
    productions: Vec<Option<Production>>,
}

impl Writer<'_> {
    fn ids(&self) -> impl Iterator<Item = NonterminalId> + use<> {
        (0..self.nonterminals.len()).map(NonterminalId::new)
    }

    fn is_nullable(&self, part: &Part) -> bool {
        match part.kind {
            PartKind::Terminal { .. } => false,
            PartKind::Call(id, _) => self.nullable[self.entered(id).index()],
            _ => true,
        }
    }

    /// The rule's own nonterminal, if `id` stands for an entry to a rule, and else `id`.
    fn entered(&self, id: NonterminalId) -> NonterminalId {
        self.entries.get(&id).map_or(id, |entry| NonterminalId::new(entry.rule.index()))
    }

    fn find_nullable(&mut self) {
        let mut callers = vec![Vec::new(); self.nonterminals.len()];
        for id in self.ids() {
            for callee in self.nonterminals[id.index()].productions.iter().flat_map(callees) {
                callers[self.entered(callee).index()].push(id);
            }
        }
        Fixpoint::worklist(self.ids(), |id, due| {
            let mut productions = self.nonterminals[id.index()].productions.iter();
            if productions.any(|it| it.parts.iter().all(|part| self.is_nullable(part)))
                && !self.nullable.put(id.index())
            {
                due.extend(callers[id.index()].iter().copied());
            }
        });
    }

    fn find_open(&mut self) {
        let mut ends = Graph::new();
        for id in self.ids() {
            for Production { parts, .. } in &self.nonterminals[id.index()].productions {
                for part in &parts[self.last_solid(parts).unwrap_or(0)..] {
                    if let PartKind::Call(callee, _) = part.kind {
                        ends.add_edge(callee, id);
                    }
                }
            }
        }
        for (&id, entry) in &self.entries {
            ends.add_edge(self.entered(id), id);
            let operands = self.open.entry(self.model.rule(entry.rule).capture).or_default();
            operands.extend(entry.is_operand.then_some(id));
        }
        for open in self.open.values_mut() {
            *open = ends.reachable_from(open.iter().copied());
        }
    }

    /// The position of the last part that cannot be empty.
    fn last_solid(&self, parts: &[Part]) -> Option<usize> {
        parts.iter().rposition(|part| !self.is_nullable(part))
    }

    /// Whether what follows `part` can matter to it.
    fn is_open(&self, part: &Part, next: Option<Follower>) -> bool {
        let (PartKind::Call(id, _), Some(next)) = (part.kind, next) else { return false };
        match self.entries.get(&id) {
            Some(entry) if self.model.rule(entry.rule).capture == next.family => entry.is_operand,
            _ => self.open.get(&next.family).is_some_and(|open| open.contains(&id)),
        }
    }

    fn draft(&mut self, variant: &Variant) -> Draft {
        let (base, bound, next, length) = match *variant {
            Variant::Of { base, bound, next, length } => (base, bound, next, length),
            Variant::Split(index) => {
                let ways = std::mem::take(&mut self.splits[index]);
                let head =
                    Nonterminal { role: Role::Group, span: ways[0].span, productions: vec![] };
                return Draft { head, productions: ways.into_iter().map(Some).collect() };
            }
        };
        let Nonterminal { role, span, productions } = &self.nonterminals[base.index()];
        let is_whole = next.is_none() && length == Length::Any;
        let mut written = Vec::new();
        for (index, production) in productions.iter().enumerate() {
            let parts = match *role {
                Role::Rule(rule) if !self.model.rule(rule).levels.is_empty() => {
                    self.branch((rule, index), &production.parts, bound, next, length)
                }
                // An empty turn adds nothing to a list, so a further turn is the list's end.
                Role::List if index == 1 && !is_whole => match length {
                    Length::Empty => None,
                    _ => self.after(
                        production.parts[0],
                        &production.parts[1..],
                        next,
                        Length::NotEmpty,
                    ),
                },
                _ => self.parts(&production.parts, next, length),
            };
            written.push(parts.map(|parts| Production { parts, ..production.clone() }));
        }
        let role = match *role {
            Role::Rule(rule) => Role::Rule(self.model.rule(rule).copy_of.unwrap_or(rule)),
            Role::List | Role::Optional | Role::Counted if !is_whole => Role::Group,
            role => role,
        };
        Draft {
            head: Nonterminal { role, span: *span, productions: Vec::new() },
            productions: written,
        }
    }

    /// The `parts` of a branch of a rule with levels, if the variant allows that branch.
    fn branch(
        &mut self,
        (id, index): (RuleId, usize),
        parts: &[Part],
        bound: Option<Level>,
        next: Option<Follower>,
        length: Length,
    ) -> Option<Vec<Part>> {
        let rule = self.model.rule(id);
        let branch = &rule.branches[index];
        let bars = next.filter(|next| next.family == rule.capture).map(|next| next.bars);
        if bars.into_iter().flatten().flatten().any(|bar| bar.applies_to(branch)) {
            return None;
        }
        let Some(left) = branch.left else { return self.parts(parts, next, length) };
        if bound.is_some_and(|bound| branch.level >= bound) {
            return None;
        }
        let follower =
            Follower { family: rule.capture, level: branch.level, bars: rule.bars_of(branch) };
        let operand = self.intern(Variant::Of {
            base: NonterminalId::new(id.index()),
            bound,
            next: Some(follower),
            length: if length == Length::Empty { length } else { Length::Any },
        });
        let rest = self.parts(&parts[1..], next, length)?;
        Some([Part::call(operand, left.label, left.span)].into_iter().chain(rest).collect())
    }

    /// All of `first`, and then `rest` as [`Self::parts`] gives it.
    fn after(
        &mut self,
        first: Part,
        rest: &[Part],
        next: Option<Follower>,
        length: Length,
    ) -> Option<Vec<Part>> {
        Some([vec![first], self.parts(rest, next, length)?].concat())
    }

    /// The derivations of `parts` that have this length and that `next` may follow.
    fn parts(
        &mut self,
        parts: &[Part],
        next: Option<Follower>,
        length: Length,
    ) -> Option<Vec<Part>> {
        if length == Length::Empty {
            return self.each(parts, Length::Empty);
        }
        let solid = self.last_solid(parts);
        let must_take = length == Length::NotEmpty && solid.is_none();
        let matters = |&index: &usize| must_take || self.is_open(&parts[index], next);
        let Some(first) = (solid.unwrap_or(0)..parts.len()).find(matters) else {
            return self.each(parts, Length::Any).filter(|_| !must_take);
        };
        let mut ways = Vec::new();
        for last in first..parts.len() {
            let length = if last == first && !must_take { Length::Any } else { Length::NotEmpty };
            let way = (self.part(parts[last], next, length))
                .zip(self.each(&parts[first..last], Length::Any))
                .zip(self.each(&parts[last + 1..], Length::Empty));
            ways.extend(way.map(|((part, before), after)| [before, vec![part], after].concat()));
        }
        let span = parts[first].span;
        let end = match &mut ways[..] {
            [] => return None,
            [only] => std::mem::take(only),
            _ => {
                self.splits.push(ways.into_iter().map(|way| plain(way, span)).collect());
                let split = self.intern(Variant::Split(self.splits.len() - 1));
                vec![Part::call(split, NameId::NONE, span)]
            }
        };
        Some([self.each(&parts[..first], Length::Any)?, end].concat())
    }

    fn each(&mut self, parts: &[Part], length: Length) -> Option<Vec<Part>> {
        parts.iter().map(|&part| self.part(part, None, length)).collect()
    }

    fn part(&mut self, part: Part, next: Option<Follower>, length: Length) -> Option<Part> {
        let length = match (length, self.is_nullable(&part)) {
            (Length::Empty, false) => return None,
            (Length::NotEmpty, false) => Length::Any,
            _ => length,
        };
        let PartKind::Call(id, label) = part.kind else {
            return (length != Length::NotEmpty).then_some(part);
        };
        let (next, mut bound) = (next.filter(|_| self.is_open(&part, next)), None);
        if let Some(entry) = self.entries.get(&id) {
            let rule = self.model.rule(entry.rule);
            // The operand would have taken the operator itself.
            if next.is_some_and(|next| next.family == rule.capture && next.level < entry.bound) {
                return None;
            }
            bound = Some(entry.bound).filter(|&bound| bound < rule.all_levels());
        }
        let variant = self.intern(Variant::Of { base: self.entered(id), bound, next, length });
        Some(Part::call(variant, label, part.span))
    }

    fn intern(&mut self, variant: Variant) -> NonterminalId {
        NonterminalId::new(self.variants.insert_full(variant).0)
    }
}

impl Draft {
    fn finish(self) -> Nonterminal {
        let mut kept = 0..;
        let positions: Vec<_> =
            self.productions.iter().map(|it| it.as_ref().and_then(|_| kept.next())).collect();
        let renumbered = |production: Production| Production {
            extends: production.extends.iter().filter_map(|&it| positions[it as usize]).collect(),
            ..production
        };
        let productions = self.productions.into_iter().flatten().map(renumbered).collect();
        Nonterminal { productions, ..self.head }
    }
}

fn callees(production: &Production) -> impl Iterator<Item = NonterminalId> {
    production.parts.iter().filter_map(|part| match part.kind {
        PartKind::Call(id, _) => Some(id),
        _ => None,
    })
}

/// Drops each production of a variant that calls a variant with none. Those follow the `bases`.
fn drop_dead_productions(drafts: &mut [Draft], bases: usize) {
    let mut uses = vec![Vec::new(); drafts.len()];
    for (id, draft) in drafts.iter().enumerate().skip(bases) {
        for (index, production) in draft.productions.iter().enumerate() {
            production.iter().flat_map(callees).for_each(|it| uses[it.index()].push((id, index)));
        }
    }
    Fixpoint::worklist(bases..drafts.len(), |id, due| {
        if drafts[id].productions.iter().all(Option::is_none) {
            for (caller, index) in std::mem::take(&mut uses[id]) {
                drafts[caller].productions[index] = None;
                due.push(caller);
            }
        }
    });
}

/// Makes nonterminals that derive the same trees one. The first `bases` keep their numbers.
///
/// It starts from a class for each role, and splits classes until their members agree.
fn merge_equal(mut all: Vec<Nonterminal>, bases: usize) -> Vec<Nonterminal> {
    let renamed = |part: &Part, numbers: &[usize]| match part.kind {
        PartKind::Call(id, label) => PartKind::Call(NonterminalId::new(numbers[id.index()]), label),
        other => other,
    };
    let mut classes = vec![0; all.len()];
    loop {
        let mut distinct = IndexSet::new();
        let class_of = |(index, nonterminal): (usize, &Nonterminal)| {
            let content = |it: &Production| {
                let parts: Vec<_> = it.parts.iter().map(|part| renamed(part, &classes)).collect();
                (parts, it.node, it.extends.clone(), it.preference)
            };
            // Messages name a token by its nonterminal, so tokens stay apart.
            let token = (nonterminal.role == Role::Token).then_some(index);
            let productions: Vec<_> = nonterminal.productions.iter().map(content).collect();
            distinct.insert_full((nonterminal.role, token, productions)).0
        };
        let finer: Vec<_> = all.iter().enumerate().map(class_of).collect();
        if finer == classes {
            break;
        }
        classes = finer;
    }
    let (mut leaders, mut numbers, mut kept) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, (nonterminal, class)) in all.drain(..).zip(classes).enumerate() {
        numbers.push(*leaders.entry(class).or_insert(kept.len()));
        if numbers[index] == kept.len() {
            kept.push(nonterminal);
        } else if index < bases {
            kept.push(Nonterminal { role: Role::Group, productions: Vec::new(), ..nonterminal });
        }
    }
    let productions = kept.iter_mut().flat_map(|nonterminal| &mut nonterminal.productions);
    for part in productions.flat_map(|production| &mut production.parts) {
        part.kind = renamed(part, &numbers);
    }
    kept
}
