//! Finds the bytes of which a loop makes the same nodes, one around the other, at each turn.
//!
//! A standard's grammar has a rule for each kind of character, so most of its tree is made so.

use super::facts::FactTable;
use super::{Procedure, Set, Step, Test};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::plan::NameId;

/// The most nodes that are made of one byte in a run.
const MAX_TAGS: usize = 8;

/// Bytes on which a step surely takes just that byte, and makes these nodes of it, the innermost first.
#[derive(Clone)]
struct Nest {
    bytes: Set,
    tags: Vec<Tag>,
}

/// The nests of each procedure.
pub(super) struct NestTable<'f> {
    facts: &'f FactTable,
    procedures: Vec<Vec<Nest>>,
}

impl<'f> NestTable<'f> {
    /// For procedures that all read bytes, and have not been dispatched.
    pub fn new(facts: &'f FactTable, procedures: &[Procedure]) -> Self {
        let mut table = Self { facts, procedures: vec![Vec::new(); procedures.len()] };
        for id in super::inline::callees_first(procedures) {
            let procedure = &procedures[id.index()];
            if !procedure.needs_a_call() {
                table.procedures[id.index()] = table.of(procedure.body.items(), ascii(), false);
            }
        }
        table
    }

    /// A `NodeRun` for the turns of a loop, if that takes more kinds of byte than its plain `run`.
    pub fn node_run(&self, turn: &Step, run: &Set) -> Option<Step> {
        let nests = self.of(turn.items(), ascii(), false);
        let without_tree =
            nests.iter().fold(Set::none(Set::BYTES), |all, nest| all.or(&nest.bytes));
        let Nest { bytes, tags } = nests.into_iter().max_by_key(|nest| nest.bytes.count())?;
        (!tags.is_empty() && bytes.count() > run.count()).then_some(Step::NodeRun {
            bytes,
            tags,
            without_tree,
        })
    }

    /// The nests of `steps` among `next`. With `begins_node`, a `Close` holds just what they take.
    fn of(&self, steps: &[Step], next: Set, begins_node: bool) -> Vec<Nest> {
        match steps {
            _ if next.is_empty() => Vec::new(),
            [Step::Advance] => vec![Nest { bytes: next, tags: Vec::new() }],
            [Step::Test(Test::Next(set)), rest @ ..] => self.of(rest, next.and(set), begins_node),
            [Step::Progress(body)] => self.of(body.items(), next, begins_node),
            [Step::Leaf(tag, body)] => wrapped(self.of(body.items(), next, false), *tag),
            [Step::Node { label, body, .. }] => labelled(self.of(body.items(), next, true), *label),
            [inside @ .., Step::Close { tag, first_label: NameId::NONE }]
                if begins_node && tag.kind != Tag::TRANSPARENT.kind =>
            {
                wrapped(self.of(inside, next, false), *tag)
            }
            [Step::Call { procedure, label, .. }] => {
                let narrowed =
                    |nest: &Nest| Nest { bytes: next.clone().and(&nest.bytes), ..nest.clone() };
                let nests = self.procedures[procedure.index()].iter().map(narrowed);
                labelled(nests.filter(|nest| !nest.bytes.is_empty()).collect(), *label)
            }
            [Step::Attempt(alternatives)] => {
                let (mut left, mut found) = (next, Vec::<Nest>::new());
                for alternative in alternatives {
                    for nest in self.of(alternative.items(), left.clone(), begins_node) {
                        match found.iter_mut().find(|same| same.tags == nest.tags) {
                            Some(same) => same.bytes = nest.bytes.or(&same.bytes),
                            None => found.push(nest),
                        }
                    }
                    left = left.without(&self.facts.of(alternative, Set::BYTES).viable());
                }
                found
            }
            _ => Vec::new(),
        }
    }
}

fn ascii() -> Set {
    Set::bytes(0..0x80)
}

fn wrapped(mut nests: Vec<Nest>, tag: Tag) -> Vec<Nest> {
    nests.retain(|nest| nest.tags.len() < MAX_TAGS);
    nests.iter_mut().for_each(|nest| nest.tags.push(tag));
    nests
}

fn labelled(mut nests: Vec<Nest>, label: NameId) -> Vec<Nest> {
    if label != NameId::NONE {
        nests.retain_mut(|nest| nest.tags.last_mut().map(|outer| outer.label = label).is_some());
    }
    nests
}
