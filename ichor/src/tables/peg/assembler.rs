//! Writes the code of each rule.

use super::{Guards, Lists};
use crate::front::model::{Branch, Expr, ExprKind, Matcher, Model, Terminal};
use crate::tables::Optimise;
use ichor_ir::{Count, Layout, SharedSort};
use ichor_runtime::internal::peg::Instruction as I;
use ichor_runtime::internal::peg::{Address, Program, Routine, RoutineId, SetId, TokenSet};
use ichor_runtime::internal::plan::{KindId, NameId, RuleId};
use indexmap::IndexSet;
use std::collections::VecDeque;

/// The target of a jump until [`Assembler::land`] fills it in.
const LATER: Address = Address(u32::MAX);

pub(super) fn assemble(model: &Model, optimise: Optimise) -> Program {
    let mut assembler = Assembler {
        model,
        guards: (optimise == Optimise::Yes).then(|| Guards::new(model)),
        lists: Lists::new(model),
        code: Program::PRELUDE.to_vec(),
        routines: Vec::new(),
        sets: IndexSet::new(),
        bodies: VecDeque::new(),
        routine_count: model.rules.len(),
    };
    for id in model.rule_ids() {
        assembler.routine(model.rule(id).nests, |assembler| assembler.rule(id));
    }
    while let Some(body) = assembler.bodies.pop_front() {
        assembler.routine(false, |assembler| assembler.expression(body));
    }
    Program {
        code: assembler.code.into(),
        routines: assembler.routines.into(),
        sets: assembler.sets.into_iter().collect(),
    }
}

struct Assembler<'m> {
    model: &'m Model,
    guards: Option<Guards<'m>>,
    lists: Lists<'m>,
    code: Vec<I>,
    routines: Vec<Routine>,
    sets: IndexSet<TokenSet>,
    /// The bodies of counted repetitions that are still to be written as routines.
    bodies: VecDeque<&'m Expr>,
    /// How many routines there will be, with those bodies.
    routine_count: usize,
}

impl<'m> Assembler<'m> {
    fn routine(&mut self, nests: bool, body: impl FnOnce(&mut Self)) {
        let start = self.emit(I::Recall(LATER));
        self.routines.push(Routine { start, nests });
        body(self);
        self.land(start);
        self.emit(I::Return);
    }

    /// One of the branches that do not begin with the rule, then any number of those that do.
    fn rule(&mut self, id: RuleId) {
        let rule = self.model.rule(id);
        let (tails, heads): (Vec<_>, Vec<_>) =
            rule.branches.iter().partition(|branch| branch.left.is_some());
        if !rule.hidden {
            self.emit(I::Open);
        }
        self.alternatives(heads, |branch| &branch.body, |this, branch| this.branch(id, branch));
        if tails.is_empty() {
            return;
        }
        let again = self.emit(I::Recall(LATER));
        for tail in tails {
            let allow = self.emit(I::Allow(tail.level.0, rule.climb(tail).barred_by, LATER));
            let choice = self.choice(&tail.body);
            self.emit(I::Wrap(tail.left.map_or(NameId::NONE, |left| left.label)));
            self.branch(id, tail);
            self.emit(I::Commit(again));
            self.land(allow);
            self.land(choice);
        }
        self.land(again);
        self.emit(I::Store);
    }

    /// A branch from its body on.
    fn branch(&mut self, id: RuleId, branch: &'m Branch) {
        let rule = self.model.rule(id);
        self.expression(&branch.body);
        if let Some(right) = branch.right {
            self.call(id, rule.right_bound(branch).0, right.label);
        }
        self.code.extend(branch.tag().map(I::Close));
        self.code.extend(rule.climb(branch).edge.map(|(bits, keep)| I::Edge(bits, keep)));
    }

    fn expression(&mut self, expr: &'m Expr) {
        match &expr.kind {
            ExprKind::Sequence(items) => items.iter().for_each(|item| self.expression(item)),
            ExprKind::Choice(items) => {
                self.alternatives(items.iter().collect(), |item| item, Self::expression);
            }
            ExprKind::Repeat(body, count) => self.repeat(body, *count),
            ExprKind::And(body) => {
                let failed = self.look_ahead(body);
                let matched = self.emit(I::Jump(LATER));
                self.land(failed);
                self.emit(I::Refuse);
                self.land(matched);
            }
            ExprKind::Not(body) => {
                let failed = self.look_ahead(body);
                self.emit(I::Refuse);
                self.land(failed);
            }
            ExprKind::Terminal(terminal) => self.terminal(terminal),
            ExprKind::Call(rule, site) => {
                self.call(*rule, site.bound.map_or(Program::ALL_LEVELS, |it| it.0), site.label)
            }
            ExprKind::ClearEdge => self.code.push(I::Edge(0, false)),
            ExprKind::Group(tag, body) => self.between(I::Open, body, I::Close(*tag)),
            ExprKind::Remember(label, body) => self.between(I::Remember(*label), body, I::Leave),
            ExprKind::Adjacent(body) => self.between(I::Adjacent, body, I::Leave),
            ExprKind::Layout(Layout::Indent, body) => self.between(I::Indent, body, I::Leave),
            ExprKind::Layout(Layout::SameColumn, body) => {
                self.code.push(I::SameColumn);
                self.expression(body);
            }
            ExprKind::Trivia(kinds) => {
                let set = self.set(kinds.ones(), Vec::new());
                self.code.push(I::Trivia(set));
            }
            ExprKind::Bof => self.code.push(I::Bof),
            ExprKind::Eof => self.code.push(I::Eof),
            ExprKind::Native { callback, label, .. } => {
                self.code.push(I::Native(*callback, *label))
            }
        }
    }

    fn between(&mut self, before: I, body: &'m Expr, after: I) {
        self.emit(before);
        self.expression(body);
        self.emit(after);
    }

    fn alternatives<T>(
        &mut self,
        mut items: Vec<&'m T>,
        start: fn(&'m T) -> &'m Expr,
        write: impl Fn(&mut Self, &'m T),
    ) {
        let Some(last) = items.pop() else { return self.code.push(I::Refuse) };
        let mut commits = Vec::new();
        for item in items {
            let choice = self.choice(start(item));
            write(self, item);
            commits.push(self.emit(I::Commit(LATER)));
            self.land(choice);
        }
        write(self, last);
        commits.into_iter().for_each(|commit| self.land(commit));
    }

    /// Opens a choice whose first way begins with `first`.
    fn choice(&mut self, first: &'m Expr) -> Address {
        match self.guards.as_mut().and_then(|guards| guards.of_expression(first)) {
            Some(terminals) => {
                let set = self.terminal_set(terminals);
                self.emit(I::Try(set, LATER))
            }
            None => self.emit(I::Choice(LATER)),
        }
    }

    /// Goes on if `body` matches, and gives the jump that is taken if it does not.
    fn look_ahead(&mut self, body: &'m Expr) -> Address {
        let failed = self.emit(I::Choice(LATER));
        self.between(I::Mute, body, I::Leave);
        self.emit(I::Rewind);
        failed
    }

    fn repeat(&mut self, body: &'m Expr, count: Count) {
        match (count.min, count.max) {
            (0, Some(1)) => {
                let choice = self.choice(body);
                self.expression(body);
                let commit = self.emit(I::Commit(LATER));
                self.land(choice);
                self.land(commit);
            }
            (0 | 1, None) => self.many(body, count.min == 1, |this| this.expression(body)),
            (min, max) => {
                // As a routine the body is written once and memoised, so counts do not multiply.
                let call = I::Call(RoutineId::new(self.routine_count), Program::ALL_LEVELS);
                self.routine_count += 1;
                self.bodies.push_back(body);
                self.counted(min, call, None);
                match max {
                    Some(max) => self.counted(max.saturating_sub(min), call, Some(body)),
                    None => self.many(body, false, |this| this.code.push(call)),
                }
            }
        }
    }

    /// `*` or `+`. The memo is asked at each turn, or `(A* B | A)*` would be quadratic.
    fn many(&mut self, body: &'m Expr, at_least_one: bool, write: impl FnOnce(&mut Self)) {
        let first = at_least_one.then(|| {
            self.emit(I::Choice(Program::FAIL));
            self.emit(I::Jump(LATER))
        });
        let again = self.emit(I::Recall(LATER));
        self.code
            .extend(self.lists.find(body).map(|(list, captures)| I::Skip(list, captures, again)));
        let choice = self.choice(body);
        first.into_iter().for_each(|jump| self.land(jump));
        write(self);
        self.emit(I::Commit(again));
        self.land(again);
        self.land(choice);
        self.emit(I::Store);
    }

    /// Makes `call` this many times or, if its body is `optional`, until it fails.
    fn counted(&mut self, turns: u32, call: I, optional: Option<&'m Expr>) {
        if turns == 0 {
            return;
        }
        self.emit(I::Count(turns));
        let again = self.emit(I::Turn(LATER));
        let choice = optional.map(|body| self.choice(body));
        self.emit(call);
        self.emit(if choice.is_some() { I::Commit(again) } else { I::Jump(again) });
        choice.into_iter().chain([again]).for_each(|jump| self.land(jump));
        self.emit(I::Leave);
    }

    fn terminal(&mut self, terminal: &Terminal) {
        let Terminal { tag, captured, .. } = *terminal;
        let take = match terminal.matcher {
            Matcher::Tokens(ref kinds) => match self.model.lexicon.contextual_index(kinds) {
                Some(index) => I::Contextual(index as u16, self.terminal_set([terminal])),
                None => I::Take(self.terminal_set([terminal])),
            },
            Matcher::RememberedToken(label) | Matcher::RememberedText(label) => {
                I::Remembered(label)
            }
            Matcher::Text(pattern) => I::Text(pattern, tag.kind),
            Matcher::NativeText(callback) => I::NativeText(callback, tag.kind),
        };
        match take {
            _ if !captured => self.code.push(take),
            I::Take(_) | I::Contextual(..) | I::Remembered(_) => {
                self.code.extend([take, I::Capture(tag)])
            }
            _ => self.code.extend([I::Open, take, I::Close(tag)]),
        }
    }

    fn call(&mut self, rule: RuleId, bound: u16, label: NameId) {
        let call = I::Call(RoutineId::new(rule.index()), bound);
        match self.model.rule(rule).scopes_texts {
            true => self.code.extend([I::Forget, call, I::Leave]),
            false => self.code.push(call),
        }
        if label != NameId::NONE {
            self.emit(I::Label(label));
        }
    }

    fn terminal_set<'t>(&mut self, terminals: impl IntoIterator<Item = &'t Terminal>) -> SetId {
        let (mut kinds, mut leaves) = (Vec::new(), Vec::new());
        for terminal in terminals {
            if let Matcher::Tokens(set) = &terminal.matcher {
                kinds.extend(set.ones());
                leaves.push(terminal.tag.kind);
            }
        }
        self.set(kinds, leaves)
    }

    fn set(&mut self, kinds: impl IntoIterator<Item = usize>, mut leaves: Vec<KindId>) -> SetId {
        let mut words = Vec::new();
        for kind in kinds {
            words.resize(words.len().max(kind / 32 + 1), 0);
            words[kind / 32] |= 1 << (kind % 32);
        }
        leaves.shared_sort();
        leaves.dedup();
        SetId::new(self.sets.insert_full(TokenSet { kinds: words.into(), leaves: leaves.into() }).0)
    }

    fn emit(&mut self, instruction: I) -> Address {
        self.code.push(instruction);
        Address::new(self.code.len() - 1)
    }

    /// Points the instruction at `jump` to the next one to be written.
    fn land(&mut self, jump: Address) {
        let here = Address::new(self.code.len());
        match &mut self.code[jump.index()] {
            I::Choice(to)
            | I::Try(_, to)
            | I::Commit(to)
            | I::Jump(to)
            | I::Recall(to)
            | I::Turn(to)
            | I::Allow(_, _, to) => *to = here,
            other => unreachable!("{other:?} does not jump"),
        }
    }
}
