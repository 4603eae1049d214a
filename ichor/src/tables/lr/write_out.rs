//! The nested form of a grammar to the written-out form.
//!
//! Groups, options and counts become alternatives of the production that holds them. Where that
//! would copy too much, what follows them becomes a *tail*: a nonterminal at the very end. A tail
//! is reduced just where the whole production would have been, so it adds no conflict, and the
//! result stays linear in size.

use super::grammar::{Grammar, Nonterminal, Part, PartKind, Production};
use crate::tables::lr::with_room;
use fixedbitset::FixedBitSet;
use ichor_ir::Span;
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::NameId;
use std::collections::HashMap;

/// The most parts that are copied to save a tail, and so a reduction in the parse.
const MAX_COPIED: usize = 48;
/// The most parts in a labelled group that is written out. A larger one stays a nonterminal, since
/// its node cannot end in a tail.
const MAX_GROUP: usize = 4096;
/// The most parts that are written in all.
const MAX_WORK: usize = 4_000_000;

/// The written-out form of `nested`, unless it is too large.
pub(super) fn write_out(nested: &Grammar) -> Option<Grammar> {
    let emptied =
        |nonterminal: &Nonterminal| Nonterminal { productions: Vec::new(), ..*nonterminal };
    let mut writer = Writer {
        nested,
        nonterminals: nested.nonterminals.iter().map(emptied).collect(),
        pending: Vec::new(),
        reached: FixedBitSet::with_capacity(nested.nonterminals.len()),
        lists: HashMap::new(),
        span: Span::default(),
        work: 0,
    };
    nested.starts.iter().for_each(|start| writer.reach(start.1));
    while let Some(id) = writer.pending.pop() {
        let nonterminal = nested.nonterminal(id);
        for (index, production) in nonterminal.productions.iter().enumerate() {
            writer.span = production.span;
            let nothing = vec![Vec::new()];
            let alternatives = if nonterminal.role == Role::List {
                let mut turns = writer.prepend(turn(nonterminal), nothing, Tails::Allowed)?;
                if index == 1 {
                    let list = Part::call(id, NameId::NONE, production.span);
                    turns.iter_mut().for_each(|alternative| alternative.push(list));
                }
                turns
            } else {
                writer.prepend(&production.parts, nothing, Tails::Allowed)?
            };
            let Production { node, precedence, span, .. } = *production;
            let written = |parts| Production { node, precedence, ..finish(parts, span) };
            writer.nonterminals[id.index()]
                .productions
                .extend(alternatives.into_iter().map(written));
        }
    }
    let Grammar { terminals, alphabet, sets, starts, .. } = nested;
    let (alphabet, sets, starts) = (alphabet.clone(), sets.clone(), starts.clone());
    Some(Grammar {
        terminals: *terminals,
        alphabet,
        sets,
        nonterminals: writer.nonterminals,
        starts,
    })
}

/// The ways that the rest of a production may go, each from right to left.
type Alternatives = Vec<Vec<Part>>;

#[derive(Clone, Copy, PartialEq)]
enum Tails {
    Allowed,
    Barred,
}

struct Writer<'g> {
    nested: &'g Grammar,
    nonterminals: Vec<Nonterminal>,
    pending: Vec<NonterminalId>,
    reached: FixedBitSet,
    /// The list of one or more turns that serves both `x*` and `x+`, by its turn.
    lists: HashMap<Vec<PartKind>, NonterminalId>,
    /// That of the production being written.
    span: Span,
    work: usize,
}

impl Writer<'_> {
    /// All the ways to go through `parts` and then `rest`, unless they are too large.
    fn prepend(
        &mut self,
        parts: &[Part],
        mut rest: Alternatives,
        tails: Tails,
    ) -> Option<Alternatives> {
        for &part in parts.iter().rev() {
            let PartKind::Call(id, _) = part.kind else {
                rest = self.combine(&[vec![part]], rest, tails)?;
                continue;
            };
            let nonterminal = self.nested.nonterminal(id);
            let productions = &nonterminal.productions[..];
            rest = match (nonterminal.role, productions) {
                (Role::List, [first, _]) => {
                    let key = turn(nonterminal).iter().map(|part| part.kind).collect();
                    let list = *self.lists.entry(key).or_insert(id);
                    self.reach(list);
                    let mut heads = vec![vec![Part::call(list, NameId::NONE, part.span)]];
                    heads.extend(first.parts.is_empty().then(Vec::new));
                    self.combine(&heads, rest, tails)?
                }
                (Role::Group, &[Production { node: Some(tag), ref parts, .. }]) => {
                    let close = vec![vec![Part { kind: PartKind::Close(tag), ..part }]];
                    let inner = with_room(|| self.prepend(parts, close, Tails::Barred));
                    let heads = inner.map(|mut heads| {
                        let open = Part { kind: PartKind::Open, ..part };
                        heads.iter_mut().for_each(|head| head.push(open));
                        heads
                    });
                    let heads = heads.unwrap_or_else(|| self.kept(id, part));
                    self.combine(&heads, rest, tails)?
                }
                (Role::Group | Role::Optional | Role::Counted, _) => {
                    let rest = self.shared(rest, productions.len(), tails)?;
                    let mut all = Vec::new();
                    for production in productions {
                        all.extend(with_room(|| {
                            self.prepend(&production.parts, rest.clone(), tails)
                        })?);
                    }
                    all
                }
                _ => {
                    let heads = self.kept(id, part);
                    self.combine(&heads, rest, tails)?
                }
            };
        }
        Some(rest)
    }

    /// Each of `heads` before each of `rest`.
    fn combine(
        &mut self,
        heads: &[Vec<Part>],
        rest: Alternatives,
        tails: Tails,
    ) -> Option<Alternatives> {
        let mut rest = self.shared(rest, heads.len(), tails)?;
        self.work += size(heads) * rest.len();
        if let [head] = heads {
            rest.iter_mut().for_each(|alternative| alternative.extend(head));
            return Some(rest);
        }
        if tails == Tails::Barred && size(heads) * rest.len() > MAX_GROUP {
            return None;
        }
        let before = |head| {
            rest.iter().map(move |alternative| [alternative, head].map(Vec::as_slice).concat())
        };
        Some(heads.iter().flat_map(before).collect())
    }

    /// Makes `rest` fit to stand after `uses` different beginnings.
    fn shared(
        &mut self,
        mut rest: Alternatives,
        uses: usize,
        tails: Tails,
    ) -> Option<Alternatives> {
        let copied = size(&rest) * uses.saturating_sub(1);
        let is_large = size(&rest) > 2 && copied.max(rest.len()) > MAX_COPIED;
        match tails {
            Tails::Barred if copied + rest.len() > MAX_GROUP => return None,
            Tails::Allowed if is_large || rest.len() > 1 && size(&rest) > 2 * MAX_COPIED => {
                let span = self.span;
                let productions = rest.into_iter().map(|parts| finish(parts, span)).collect();
                let tail = NonterminalId::new(self.nonterminals.len());
                rest = vec![vec![Part::call(tail, NameId::NONE, span)]];
                self.nonterminals.push(Nonterminal { role: Role::Tail, span, productions });
            }
            _ => {}
        }
        self.work += size(&rest) * uses.saturating_sub(1);
        (self.work <= MAX_WORK).then_some(rest)
    }

    /// A call that stays a call.
    fn kept(&mut self, id: NonterminalId, part: Part) -> Alternatives {
        self.reach(id);
        vec![vec![part]]
    }

    fn reach(&mut self, id: NonterminalId) {
        if !self.reached.put(id.index()) {
            self.pending.push(id);
        }
    }
}

fn turn(list: &Nonterminal) -> &[Part] {
    &list.productions[1].parts[1..]
}

fn size(alternatives: &[Vec<Part>]) -> usize {
    alternatives.iter().map(|parts| parts.len() + 1).sum()
}

fn finish(mut parts: Vec<Part>, span: Span) -> Production {
    parts.reverse();
    Production { parts, span, ..Production::default() }
}
