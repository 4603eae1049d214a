//! Units and their guards to steps.

use super::grammar::{Alternative, Grammar, Symbol, Terminals, UnitId};
use super::guards::{Guards, Lookahead};
use crate::fast::patterns::class;
use crate::fast::{Origin, Planner, ProcedureId, Set, Step};
use ichor_ir::{CharSet, Count};
use ichor_runtime::internal::lr::Role;
use ichor_runtime::internal::plan::{NameId, TokenKind};
use ichor_toolkit::Graph;
use std::collections::HashMap;

/// The size up to which a unit that makes no rule's node is written where it is used. A loop can
/// then skip its characters as a run.
const WRITTEN_IN_PLACE: usize = 80;

/// Adds the procedures of `grammar`, and gives the root's. `guards` are by unit, and then by alternative.
pub(super) fn write(
    planner: &mut Planner,
    grammar: &Grammar,
    alphabet: &[CharSet],
    guards: &[Vec<Guards>],
) -> ProcedureId {
    let uses = vec![Step::FAIL; grammar.units.len()];
    let mut writer = Writer { planner, grammar, alphabet, uses, lookaheads: HashMap::new() };
    let recursive = grammar.recursive_units().into_iter();
    let recursive: HashMap<_, _> = recursive.map(|id| (id, writer.declare(id))).collect();
    let mut calls = Graph::from_iter(grammar.calls().filter(|it| !recursive.contains_key(&it.1)));
    grammar.unit_ids().for_each(|id| calls.add_node(id));

    for id in calls.components().concat() {
        let unit = grammar.unit(id);
        let body = writer.unit(id, &guards[id.index()]);
        let is_visible =
            matches!(unit.role, Role::Rule(rule) if !writer.planner.model.rule(rule).hidden);
        match recursive.get(&id).copied() {
            None if !is_visible && body.fits(WRITTEN_IN_PLACE) => writer.uses[id.index()] = body,
            declared => {
                let procedure = declared.unwrap_or_else(|| writer.declare(id));
                writer.planner.procedures[procedure.index()].body = body;
            }
        }
    }
    writer.uses[grammar.root.index()].callees()[0]
}

struct Writer<'a, 'p> {
    planner: &'a mut Planner<'p>,
    grammar: &'a Grammar,
    alphabet: &'a [CharSet],
    /// By `UnitId`: its body, or a call of its procedure.
    uses: Vec<Step>,
    lookaheads: HashMap<&'a Lookahead, Step>,
}

impl<'a> Writer<'a, '_> {
    /// Gives a unit a procedure, whose body is still to come.
    fn declare(&mut self, id: UnitId) -> ProcedureId {
        let origin = match self.grammar.unit(id).role {
            Role::Rule(rule) => Origin::Rule(rule),
            _ => Origin::Part,
        };
        let procedure = self.planner.add(origin, Set::BYTES, Step::FAIL);
        self.uses[id.index()] = Step::call(procedure);
        procedure
    }

    fn unit(&mut self, id: UnitId, guards: &'a [Guards]) -> Step {
        let alternatives = &self.grammar.unit(id).alternatives;
        let mut steps: Vec<_> = alternatives
            .iter()
            .zip(guards)
            .map(|(it, guards)| self.alternative(id, it, guards))
            .collect();
        if self.grammar.is_loop(id) {
            let (exit, turn) = (steps.remove(1), steps.remove(0));
            return Step::sequence([Step::repeat(turn, Count::STAR), exit]);
        }
        let body = Step::attempt(steps);
        if alternatives.iter().all(|alternative| alternative.node.is_none()) {
            return body;
        }
        Step::Node { solid: false, label: NameId::NONE, body: Box::new(body) }
    }

    fn alternative(&mut self, id: UnitId, alternative: &Alternative, guards: &'a Guards) -> Step {
        let symbols: Vec<_> = self.grammar.rest(alternative.start).collect();
        let (on_trial, later_turns) = match symbols[..] {
            [Symbol::Turn(_), _] if self.grammar.is_loop(id) => (&symbols[..1], &[][..]),
            [Symbol::Turn(_), ..] => symbols.split_at(1),
            _ => (&symbols[..], &[][..]),
        };
        let mut steps: Vec<_> = guards.before.iter().map(|it| self.absence_of(it)).collect();
        steps.extend(on_trial.iter().map(|symbol| self.symbol(symbol)));
        steps.extend(guards.after.iter().map(|it| self.absence_of(it)));
        steps.extend(later_turns.iter().map(|symbol| self.symbol(symbol)));
        steps.extend(alternative.node.map(|tag| Step::Close { tag, first_label: NameId::NONE }));
        Step::sequence(steps)
    }

    fn symbol(&self, symbol: &Symbol) -> Step {
        match *symbol {
            Symbol::Take(ref terminals, None) => self.take(terminals),
            Symbol::Take(ref terminals, Some(tag)) => {
                Step::Leaf(tag, Box::new(self.take(terminals)))
            }
            Symbol::Call(unit, label) => match self.uses[unit.index()] {
                Step::Call { procedure, bound, .. } if label != NameId::NONE => {
                    Step::Call { procedure, bound, label }
                }
                ref step => step.clone(),
            },
            Symbol::Turn(unit) if self.grammar.unit(unit).nullable => {
                Step::Progress(Box::new(self.uses[unit.index()].clone()))
            }
            Symbol::Turn(unit) => self.uses[unit.index()].clone(),
            Symbol::End => Step::SUCCEED,
        }
    }

    fn characters(&self, terminals: &Terminals) -> CharSet {
        let classes = terminals.ones().map(|terminal| &self.alphabet[terminal]);
        CharSet::from_ranges(classes.flat_map(|class| class.ranges().iter().copied()))
    }

    /// Takes a character of `terminals`, or finds the end of the input if that is one of them.
    fn take(&self, terminals: &Terminals) -> Step {
        let at_end = terminals[TokenKind::END.index()];
        let end = at_end.then(|| Step::next_in(Set::bytes([Set::END_OF_BYTES])));
        Step::attempt([class(&self.characters(terminals))].into_iter().chain(end))
    }

    /// Fails if `lookahead` finds what it looks for.
    fn absence_of(&mut self, lookahead: &'a Lookahead) -> Step {
        if let Some(step) = self.lookaheads.get(lookahead) {
            return step.clone();
        }
        let first = self.planner.procedures.len();
        let go_on = |(terminals, target): &(Terminals, Option<usize>)| {
            let call = target.map(|state| Step::call(ProcedureId::new(first + state)));
            Step::sequence([self.take(terminals)].into_iter().chain(call))
        };
        let state = |(state, moves): (usize, &Vec<(Terminals, Option<usize>)>)| {
            let (stay, leave): (Vec<_>, Vec<_>) = moves.iter().partition(|it| it.1 == Some(state));
            // The end of the input is never taken, so it cannot lead a state back to itself.
            let stay =
                stay.iter().map(|it| Step::repeat(class(&self.characters(&it.0)), Count::STAR));
            Step::sequence(stay.chain([Step::attempt(leave.into_iter().map(go_on))]))
        };
        let states: Vec<_> = lookahead.states.iter().enumerate().map(state).collect();

        // What the first byte settles is a plain test, which later passes can dispatch on.
        let found_at_once = lookahead.states[0].iter().find(|it| it.1.is_none());
        let barred = found_at_once.map_or(Set::none(Set::BYTES), |(terminals, _)| {
            let ascii = Set::first_bytes(&self.characters(terminals)).and(&Set::bytes(0..0x80));
            ascii.or(&Set::bytes(terminals[TokenKind::END.index()].then_some(Set::END_OF_BYTES)))
        });
        let test = (!barred.is_empty()).then(|| Step::next_in(barred.complement()));
        for body in states {
            self.planner.add(Origin::Lookahead, Set::BYTES, body);
        }
        let peek =
            Step::Peek { wanted: false, body: Box::new(Step::call(ProcedureId::new(first))) };
        let step = Step::sequence(test.into_iter().chain([peek]));
        self.lookaheads.entry(lookahead).or_insert(step).clone()
    }
}
