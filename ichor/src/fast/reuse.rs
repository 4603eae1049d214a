//! Finds the recursive rules that two alternatives of a choice both call at one place, such as
//! `postfix` in `postfix "=" expr | sum`. The machine keeps their last match for reuse.
//!
//! Reuse is right for any rule that [`Planner::reusable`] gives, and the machine turns slots on only
//! once it reads much again, so the search may be rough.

use super::factor::factor;
use super::inline::call_graph;
use super::{Origin, Planner, ProcedureId, Set, Step, Test};
use crate::front::analysis::{Measure, Smallest};
use ichor_runtime::internal::fast::Visit;
use indexmap::IndexSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A rewind may look at every slot.
const MAX_SHORT_SLOTS: usize = 16;
/// The steps that the search may look at.
const MAX_WORK: usize = 1_000_000;
/// How many shared prefixes deep it looks.
const MAX_DEPTH: usize = 24;

/// A call of a rule, after a hash of what its procedure has matched before it, if anything.
type Site = (Option<u64>, ProcedureId);

impl Planner<'_> {
    /// Gives the rules that are worth it a slot.
    pub(super) fn assign_slots(&mut self) {
        // A match then depends on more than its place.
        if self.model.remembers_text() {
            return;
        }
        let reusable = self.reusable();
        let smallest = Smallest::new(self.model, Measure::Input);
        let is_long = |id: &ProcedureId| matches!(self.procedures[id.index()].origin, Origin::Rule(rule) if smallest.rules[rule.index()] > Some(1));
        let long: IndexSet<_> = reusable.iter().copied().filter(is_long).collect();
        let mut finder = Finder {
            planner: self,
            reusable: &reusable,
            long: &long,
            found: IndexSet::new(),
            work: 0,
        };
        for procedure in &self.procedures {
            if let Origin::Rule(_) = procedure.origin {
                finder.search(&procedure.body, procedure.look_aheads, 0);
            }
        }
        let (long, short): (Vec<_>, Vec<_>) =
            finder.found.into_iter().partition(|id| long.contains(id));
        let slots = (0..Visit::LONG_SLOTS)
            .zip(long)
            .chain((Visit::LONG_SLOTS..).zip(short).take(MAX_SHORT_SLOTS));
        for (slot, id) in slots {
            self.procedures[id.index()].slot = Some(slot);
        }
    }

    /// The recursive rules that take something before they make a node, which no parent then moves.
    fn reusable(&self) -> IndexSet<ProcedureId> {
        let is_whole = |id: &ProcedureId| {
            let facts = self.facts.procedure(*id);
            matches!(self.procedures[id.index()].origin, Origin::Rule(_))
                && facts.empty.is_empty()
                && !facts.may_start_empty
        };
        let cycles = call_graph(&self.procedures, |_| true).cyclic_components();
        cycles.into_iter().flatten().filter(is_whole).collect()
    }
}

struct Finder<'p> {
    planner: &'p Planner<'p>,
    reusable: &'p IndexSet<ProcedureId>,
    /// Those of them that cannot match just one token.
    long: &'p IndexSet<ProcedureId>,
    found: IndexSet<ProcedureId>,
    work: usize,
}

impl Finder<'_> {
    fn search(&mut self, step: &Step, size: usize, depth: usize) {
        match step {
            _ if self.work > MAX_WORK || depth > MAX_DEPTH => {}
            Step::Attempt(alternatives) => {
                // What neighbours share outright is matched once anyway.
                let factored = factor(&Vec::from_iter(alternatives));
                self.compare(&Vec::from_iter(factored.iter().map(Step::items)), size);
                let depth = depth + usize::from(factored.len() < alternatives.len());
                factored.iter().for_each(|alternative| self.search(alternative, size, depth));
            }
            _ => {
                let items = step.items();
                for (index, item) in items.iter().enumerate() {
                    if let Some(optional) = optional_part(item) {
                        self.compare(&[optional, &items[index + 1..]], size);
                    }
                }
                step.children().for_each(|child| self.search(child, size, depth));
            }
        }
    }

    /// Notes what each of `rivals` would match that a later one matches again.
    fn compare(&mut self, rivals: &[&[Step]], size: usize) {
        let (mut later, mut later_first, mut unseen) =
            (IndexSet::new(), Set::none(size), Vec::new());
        // A long rule is worth a slot even if rivals come to it by different ways, as a target and
        // an expression come to the arguments of a call.
        let long = self.long;
        let key = |(before, callee): Site| (before.filter(|_| !long.contains(&callee)), callee);
        for &rival in rivals.iter().rev() {
            let first = self.planner.facts.of_sequence(rival, size).first;
            if first.meets(&later_first) {
                for steps in unseen.drain(..) {
                    self.walk(steps, &mut |site, _| later.insert(key(site)));
                }
                let (mut shared, mut seen) = (Vec::new(), IndexSet::new());
                let reusable = self.reusable;
                self.walk(rival, &mut |site, is_last| {
                    let is_shared =
                        !is_last && later.contains(&key(site)) && reusable.contains(&site.1);
                    shared.extend(is_shared.then_some(site.1));
                    !is_shared && seen.insert(site)
                });
                self.found.extend(shared);
            }
            later_first = later_first.or(&first);
            unseen.push(rival);
        }
    }

    /// Gives `enter` each site of `steps`, and whether nothing can fail after it. If that says so,
    /// a rule that is called before anything else is walked too.
    fn walk(&mut self, steps: &[Step], enter: &mut dyn FnMut(Site, bool) -> bool) {
        let mut pending = vec![(steps, true)];
        while let Some((steps, is_last)) = pending.pop().filter(|_| self.work <= MAX_WORK) {
            let mut sites = Vec::new();
            self.sites(steps, None, is_last, &mut sites);
            for ((before, callee), is_last) in sites {
                if enter((before, callee), is_last) && before.is_none() {
                    pending.push((self.planner.procedures[callee.index()].body.items(), is_last));
                }
            }
        }
    }

    fn sites(
        &mut self,
        steps: &[Step],
        mut before: Option<u64>,
        is_last: bool,
        sites: &mut Vec<(Site, bool)>,
    ) {
        let last = steps.iter().rposition(|step| !cannot_fail(step)).unwrap_or(0);
        for (index, step) in steps.iter().enumerate() {
            self.work += 1;
            let is_last = is_last && index >= last;
            match step {
                Step::Call { procedure, .. } => sites.push(((before, *procedure), is_last)),
                // After a look-ahead, the parse always goes back.
                Step::Peek { body, .. } => self.sites(body.items(), before, false, sites),
                _ => step
                    .children()
                    .for_each(|child| self.sites(child.items(), before, is_last, sites)),
            }
            if !matches!(step, Step::Peek { .. }) {
                before = extended(before, step);
            }
        }
    }
}

/// What an option, a repetition or a look-ahead tries, before the steps after it do.
fn optional_part(step: &Step) -> Option<&[Step]> {
    match step {
        Step::Loop(_, turn) => optional_part(turn),
        Step::Peek { .. } => Some(std::slice::from_ref(step)),
        Step::Attempt(alternatives) => match &alternatives[..] {
            [only, nothing] if [Step::SUCCEED, Step::Break].contains(nothing) => Some(only.items()),
            _ => None,
        },
        _ => None,
    }
}

fn cannot_fail(step: &Step) -> bool {
    match step {
        Step::Close { .. } | Step::EndTurn(_) | Step::Edge { .. } => true,
        Step::Loop(count, _) => count.min == 0,
        Step::Attempt(alternatives) => alternatives.last() == Some(&Step::SUCCEED),
        _ => false,
    }
}

/// `before` and what `step` reads, whatever nodes and labels that gets.
fn extended(mut before: Option<u64>, step: &Step) -> Option<u64> {
    step.any(&mut |step| {
        let mut hasher = DefaultHasher::new();
        match step {
            Step::Test(Test::Next(set)) => (before, set).hash(&mut hasher),
            Step::Call { procedure, .. } => (before, procedure).hash(&mut hasher),
            _ => return false,
        }
        before = Some(hasher.finish());
        false
    });
    before
}
