//! Narrows an expression to the texts that an automaton does not accept.
//!
//! This is the product of a context-free grammar and an automaton, built only where it is needed:
//! a part that cannot end in an unwanted state stays as it was written.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ichor_ir::{CharSet, Count, Expr, ExprKind, Name, Rule, Span};
use indexmap::{IndexMap, IndexSet};

use super::automaton::{Automaton, State};
use super::exception::{Budget, Stop, finished_rule};
use crate::exprs;
use crate::rule_graph::{Rules, body_of, node_name};

type States = BTreeSet<State>;

/// A rule, by name, begun in a state.
type Call = (String, State);

struct Product<'a> {
    automaton: &'a Automaton,
    rules: &'a mut Rules,
    budget: &'a mut Budget,
    /// The rule in which the exception stands.
    owner: &'a str,
    /// The states in which each call may end, and the calls whose own ends depend on them.
    ends: IndexMap<Call, (States, BTreeSet<usize>)>,
    /// The entries of `ends` to compute again, and the one in hand.
    stale: IndexSet<usize>,
    computing: Option<usize>,
    /// The rule for each call that must end in one of some states.
    variants: IndexMap<(Call, States), String>,
    /// Each `x*` that has been narrowed, with the result. Nested ones are asked for again and again.
    stars: HashMap<(Span, State, States), (Expr, Option<Expr>)>,
}

/// `kept`, without the texts that `excluded` accepts. Adds the rules that the result calls.
pub fn restrict(
    kept: &Expr,
    excluded: &Automaton,
    owner: &str,
    rules: &mut Rules,
    budget: &mut Budget,
) -> Result<Expr, Stop> {
    let mut product = Product {
        automaton: excluded,
        rules,
        budget,
        owner,
        ends: IndexMap::new(),
        stale: IndexSet::new(),
        computing: None,
        variants: IndexMap::new(),
        stars: HashMap::new(),
    };
    product.find_all_ends(kept)?;
    let wanted = (0..excluded.accepts.len()).filter(|&state| !excluded.accepts[state]).collect();
    let result = product.narrow(kept, Automaton::START, &wanted)?;
    let mut done = 0;
    while let Some((key, name)) = product.variants.get_index(done) {
        let (((original, from), wanted), text) = (key.clone(), name.clone());
        let original = product.rules.by_name[&original].clone();
        let body = product.narrow_or_fail(&body_of(&original), from, &wanted)?;
        let variant = Rule::new(Name { text, ..original.name }, exprs::alternatives_of(body));
        let node_name = Some(node_name(&original).to_owned());
        product.rules.insert(Rule { hidden: original.hidden, node_name, ..variant });
        done += 1;
    }
    Ok(result.unwrap_or_else(|| exprs::choice(Vec::new(), kept.span)))
}

impl Product<'_> {
    /// Fills `ends` for every call that `kept` can make.
    fn find_all_ends(&mut self, kept: &Expr) -> Result<(), Stop> {
        loop {
            self.computing = None;
            self.ends_of(kept, &States::from([Automaton::START]))?;
            if self.stale.is_empty() {
                return Ok(());
            }
            while let Some(index) = self.stale.pop() {
                self.computing = Some(index);
                let Some(((name, from), _)) = self.ends.get_index(index) else { continue };
                let (body, from) = (body_of(finished_rule(self.rules, name)?), *from);
                let found = self.ends_of(&body, &States::from([from]))?;
                let (ends, users) = &mut self.ends[index];
                if *ends != found {
                    *ends = found;
                    self.stale.extend(users.iter().copied());
                }
            }
        }
    }

    /// The states in which `expr` may end, if begun in one of `from`.
    fn ends_of(&mut self, expr: &Expr, from: &States) -> Result<States, Stop> {
        self.budget.spend(1 + from.len())?;
        if from.iter().all(|&state| self.automaton.is_trap(state)) {
            return Ok(from.clone());
        }
        let mut ends = States::new();
        match &expr.kind {
            ExprKind::Class(set) => ends = self.step(set, from),
            ExprKind::Literal(literal) => {
                self.budget.spend(literal.text.len())?;
                ends = literal.char_sets().fold(from.clone(), |from, set| self.step(&set, &from));
            }
            ExprKind::Choice(alternatives) => {
                for alternative in alternatives {
                    ends.append(&mut self.ends_of(alternative, from)?);
                }
            }
            ExprKind::Repeat(body, count) => {
                let mut fresh = from.clone();
                for _ in 0..count.min {
                    fresh = self.ends_of(body, &fresh)?;
                }
                ends.clone_from(&fresh);
                for _ in count.min..count.max.unwrap_or(u32::MAX) {
                    fresh = &self.ends_of(body, &fresh)? - &ends;
                    if fresh.is_empty() {
                        break;
                    }
                    ends.extend(&fresh);
                }
            }
            ExprKind::Rule(name) => {
                for &state in from {
                    ends.extend(self.ends_of_call(name, state));
                }
            }
            ExprKind::Token(_) => return Err(Stop::Token(expr.span)),
            _ => {
                ends.clone_from(from);
                for item in expr.children() {
                    ends = self.ends_of(item, &ends)?;
                }
            }
        }
        Ok(ends)
    }

    fn ends_of_call(&mut self, name: &str, from: State) -> States {
        if self.automaton.is_trap(from) {
            return States::from([from]);
        }
        let entry = self.ends.entry((name.to_owned(), from));
        if let indexmap::map::Entry::Vacant(new) = &entry {
            self.stale.insert(new.index());
        }
        let (ends, users) = entry.or_default();
        users.extend(self.computing);
        ends.clone()
    }

    fn step(&self, set: &CharSet, from: &States) -> States {
        let edges = from.iter().flat_map(|&state| &self.automaton.edges[state]);
        edges.filter(|(over, _)| !over.intersection(set).is_empty()).map(|edge| edge.1).collect()
    }

    fn narrow_or_fail(&mut self, expr: &Expr, from: State, wanted: &States) -> Result<Expr, Stop> {
        Ok(self.narrow(expr, from, wanted)?.unwrap_or_else(|| exprs::choice(Vec::new(), expr.span)))
    }

    /// The texts of `expr` that lead from `from` to one of `wanted`, if there are any.
    fn narrow(&mut self, expr: &Expr, from: State, wanted: &States) -> Result<Option<Expr>, Stop> {
        let ends = self.ends_of(expr, &States::from([from]))?;
        let (wanted, span) = (&(&ends & wanted), expr.span);
        self.budget.spend(16)?;
        if wanted.is_empty() {
            return Ok(None);
        } else if *wanted == ends {
            return Ok(Some(expr.clone()));
        }
        Ok(match &expr.kind {
            ExprKind::Class(set) => {
                let edges = self.automaton.edges[from].iter().filter(|it| wanted.contains(&it.1));
                let allowed = CharSet::from_ranges(edges.flat_map(|it| it.0.ranges().to_vec()));
                Some(exprs::class(set.intersection(&allowed), span))
            }
            ExprKind::Literal(literal) => {
                let items: Vec<Expr> =
                    literal.char_sets().map(|it| exprs::class(it, span)).collect();
                self.narrow_sequence(&items.iter().collect::<Vec<_>>(), from, wanted, span)?
            }
            ExprKind::Choice(alternatives) => {
                let mut left = Vec::new();
                for alternative in alternatives {
                    left.extend(self.narrow(alternative, from, wanted)?);
                }
                either(left, span)
            }
            ExprKind::Repeat(body, Count::STAR) => {
                let key = (span, from, wanted.clone());
                let result = match self.stars.remove(&key).filter(|known| known.0 == *expr) {
                    Some((_, known)) => known.map(|known| self.shared(known)),
                    None => self.narrow_star(expr, body, from, wanted)?,
                };
                self.stars.insert(key, (expr.clone(), result.clone()));
                result
            }
            ExprKind::Repeat(body, Count::OPTIONAL) => {
                let absent = wanted.contains(&from).then(|| exprs::empty(span));
                either(self.narrow(body, from, wanted)?.into_iter().chain(absent).collect(), span)
            }
            ExprKind::Repeat(body, count) => {
                let (spare, times) = match count.max {
                    Some(max) => (Count::OPTIONAL, max - count.min),
                    None => (Count::STAR, 1),
                };
                let spare = exprs::repeat((**body).clone(), spare, span);
                let mut items = vec![&**body; count.min as usize];
                items.extend(std::iter::repeat_n(&spare, times as usize));
                self.narrow_sequence(&items, from, wanted, span)?
            }
            ExprKind::Rule(name) => {
                let variant = self.variants.entry(((name.clone(), from), wanted.clone()));
                Some(exprs::rule(variant.or_insert_with(|| self.rules.namer.fresh(name)), span))
            }
            _ if exprs::is_muted(expr) => {
                self.narrow(&expr.children()[0], from, wanted)?.map(exprs::muted)
            }
            _ => self.narrow_sequence(
                &expr.children().iter().collect::<Vec<_>>(),
                from,
                wanted,
                span,
            )?,
        })
    }

    /// Finds the states before each item, then builds the rest of the sequence from each of them,
    /// last item first.
    fn narrow_sequence(
        &mut self,
        items: &[&Expr],
        from: State,
        wanted: &States,
        span: Span,
    ) -> Result<Option<Expr>, Stop> {
        let mut before = vec![States::from([from])];
        for (index, item) in items.iter().enumerate() {
            let next = self.ends_of(item, &before[index])?;
            before.push(next);
        }
        let mut rests = vec![(wanted.clone(), exprs::empty(span))];
        for (item, starts) in items.iter().zip(&before).rev() {
            let mut longer: Vec<(States, Expr)> = Vec::new();
            for &start in starts {
                let mut ways = Vec::new();
                for (states, rest) in &rests {
                    let first = self.narrow(item, start, states)?;
                    ways.extend(first.map(|first| exprs::sequence([first, rest.clone()], span)));
                }
                let Some(rest) = either(ways, span) else { continue };
                // States with the same rest need not be told apart by the item before.
                self.budget.spend(longer.len())?;
                match longer.iter_mut().find(|(_, known)| *known == rest) {
                    Some((states, _)) => _ = states.insert(start),
                    None => longer.push((States::from([start]), rest)),
                }
            }
            rests = longer.into_iter().map(|(states, rest)| (states, self.shared(rest))).collect();
        }
        Ok(rests.pop().map(|(_, whole)| whole))
    }

    /// Writes one equation for each state, `X = a X | b Y | …`, and solves them for `from` by
    /// Arden's rule, so that the result has loops and no recursion.
    fn narrow_star(
        &mut self,
        star: &Expr,
        body: &Expr,
        from: State,
        wanted: &States,
    ) -> Result<Option<Expr>, Stop> {
        let span = star.span;
        // The ways on from each state, by the state that they lead to. `None` is the way out.
        let mut equations: IndexMap<State, BTreeMap<Option<State>, Vec<Expr>>> = IndexMap::new();
        equations.insert(from, BTreeMap::new());
        let mut done = 0;
        while let Some((&state, _)) = equations.get_index(done) {
            let start = States::from([state]);
            let ends = self.ends_of(star, &start)?;
            let mut ways = BTreeMap::new();
            if ends.is_subset(wanted) {
                ways.insert(None, vec![star.clone()]);
            } else if !ends.is_disjoint(wanted) {
                ways.extend(wanted.contains(&state).then(|| (None, vec![exprs::empty(span)])));
                for next in self.ends_of(body, &start)? {
                    let turn = self.narrow(body, state, &States::from([next]))?;
                    ways.insert(Some(next), turn.into_iter().collect());
                    equations.entry(next).or_default();
                }
            }
            equations[done] = ways;
            done += 1;
        }
        while let Some((state, mut ways)) = equations.pop() {
            self.budget.spend(equations.len())?;
            let turns = ways.remove(&Some(state)).and_then(|turns| either(turns, span));
            let turns = turns.map(|turns| exprs::repeat(turns, Count::STAR, span));
            let mut solved = Vec::new();
            for (next, ways) in ways {
                let Some(way) = either(ways, span) else { continue };
                let way = exprs::sequence(turns.clone().into_iter().chain([way]), span);
                solved.push((next, way));
            }
            if equations.is_empty() {
                return Ok(solved.pop().map(|(_, whole)| whole));
            }
            let solved: Vec<_> =
                solved.into_iter().map(|(to, way)| (to, self.shared(way))).collect();
            for ways in equations.values_mut() {
                let Some(first) = ways.remove(&Some(state)).and_then(|it| either(it, span)) else {
                    continue;
                };
                self.budget.spend(32 * solved.len())?;
                let first = self.shared(first);
                for (next, rest) in &solved {
                    let way = exprs::sequence([first.clone(), rest.clone()], span);
                    ways.entry(*next).or_default().push(way);
                }
            }
        }
        Ok(None)
    }

    /// `expr` if it is small enough to copy, and else a call of a new rule for it.
    fn shared(&mut self, expr: Expr) -> Expr {
        if super::is_small(&expr) { expr } else { self.rules.add_part(self.owner, expr) }
    }
}

/// One of `ways`, if there are any. Classes are joined, and an empty way makes the others optional.
fn either(mut ways: Vec<Expr>, span: Span) -> Option<Expr> {
    if let Some(sets) = ways.iter().map(exprs::as_class).collect::<Option<Vec<_>>>() {
        return sets
            .into_iter()
            .reduce(|all, set| all.union(&set))
            .map(|set| exprs::class(set, span));
    }
    let count = ways.len();
    ways.retain(|way| !exprs::is_empty(way));
    match (count, ways.len()) {
        (_, 0) => Some(exprs::empty(span)),
        (all, left) if all == left => Some(exprs::choice(ways, span)),
        _ => Some(exprs::repeat(exprs::choice(ways, span), Count::OPTIONAL, span)),
    }
}
