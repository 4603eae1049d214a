//! Rules to steps.

use super::lexing::{Candidate, outcomes};
use super::patterns::procedure_of;
use super::{Entries, Input, Origin, Planner, ProcedureId, Set, Step, Test};
use crate::front::model::Terminals;
use crate::front::model::{Branch, Expr, ExprKind, Level, Matcher, Model, Terminal};
use crate::tables::peg::Lists;
use ichor_ir::{Count, Layout};
use ichor_runtime::internal::plan::{NameId, RuleId, TokenKind};
use indexmap::IndexSet;

impl Planner<'_> {
    /// Adds a procedure for each rule, and one for a turn of each list.
    pub(super) fn add_rules(&mut self, input: &Input, fused: Option<&[Candidate]>) -> Entries {
        let model = self.model;
        let (size, end) = match input {
            Input::Bytes { .. } => (Set::BYTES, Set::END_OF_BYTES),
            Input::Tokens => (model.lexicon.vocabulary.kinds.len(), TokenKind::END.index()),
        };
        let trivia = if let Input::Bytes { trivia } = input { *trivia } else { None };
        let lowering = Lowering {
            model,
            lists: Lists::new(model),
            stand_ins: self.stand_ins(),
            first_rule: self.procedures.len(),
            size,
            end,
            fused,
            trivia,
        };
        for id in model.rule_ids() {
            let procedure = self.add(Origin::Rule(id), size, lowering.rule(id));
            self.procedures[procedure.index()].takes_bound = model.rule(id).takes_bound();
        }
        let turns = lowering.lists.turns();
        let turns = turns
            .map(|(list, turn)| self.add(Origin::Turn(list), size, lowering.expr(turn)))
            .collect();
        self.facts.extend(&self.procedures);
        let called_back =
            model.lexicon.vocabulary.callbacks.iter().flat_map(|callback| &*callback.rules);
        let rules: IndexSet<_> = model.entries().chain(called_back.copied()).collect();
        Entries {
            rules: rules.into_iter().map(|id| (id, lowering.procedure(id))).collect(),
            turns,
            takes_prefix: true,
        }
    }
}

struct Lowering<'a> {
    model: &'a Model,
    lists: Lists<'a>,
    /// For each `@contextual` token, the look-aheads at which it may match.
    stand_ins: Vec<Set>,
    first_rule: usize,
    /// How many look-aheads there are, and which is the end.
    size: usize,
    end: usize,
    fused: Option<&'a [Candidate]>,
    trivia: Option<ProcedureId>,
}

impl Lowering<'_> {
    fn procedure(&self, rule: RuleId) -> ProcedureId {
        ProcedureId::new(self.first_rule + rule.index())
    }

    fn call(&self, id: RuleId, bound: Level, label: NameId) -> Step {
        let id = self.model.stand_in(id);
        let rule = self.model.rule(id);
        let call = Step::Call {
            procedure: self.procedure(id),
            bound: rule.takes_bound().then_some(bound),
            label,
        };
        if rule.scopes_texts { Step::Forget(Box::new(call)) } else { call }
    }

    fn rule(&self, id: RuleId) -> Step {
        let rule = self.model.rule(id);
        let (tails, operands): (Vec<_>, Vec<_>) =
            rule.branches.iter().partition(|branch| branch.left.is_some());
        let choice = |branches: Vec<&Branch>| {
            Step::attempt(branches.into_iter().map(|branch| self.branch(id, branch)))
        };
        let tails = (!tails.is_empty()).then(|| Step::repeat(choice(tails), Count::STAR));
        let body = Step::sequence([choice(operands)].into_iter().chain(tails));
        if rule.hidden { body } else { node(body) }
    }

    fn branch(&self, id: RuleId, branch: &Branch) -> Step {
        let rule = self.model.rule(id);
        let climb = rule.climb(branch);
        let mut steps = Vec::from_iter(climb.level.map(|level| Step::Test(Test::Allows(level))));
        steps
            .extend((climb.barred_by != 0).then_some(Step::Test(Test::EdgeLacks(climb.barred_by))));
        steps.push(self.expr(&branch.body));
        steps.extend(
            branch.right.map(|operand| self.call(id, rule.right_bound(branch), operand.label)),
        );
        let first_label = branch.left.map_or(NameId::NONE, |operand| operand.label);
        steps.extend(branch.tag().map(|tag| Step::Close { tag, first_label }));
        steps.extend(climb.edge.map(|(bits, keep)| Step::Edge { keep, bits }));
        Step::sequence(steps)
    }

    fn expr(&self, expr: &Expr) -> Step {
        if let Some(bits) = self.gap_test(expr) {
            return Step::Test(Test::Trivia(bits));
        }
        let at_end = || Set::of(self.size, [self.end]);
        match &expr.kind {
            ExprKind::Sequence(items) => Step::sequence(items.iter().map(|item| self.expr(item))),
            ExprKind::Choice(items) => Step::attempt(items.iter().map(|item| self.expr(item))),
            ExprKind::Repeat(body, count) => {
                let list = count.max.is_none().then(|| self.lists.find(body)).flatten();
                let end = list.map(|(list, _)| Step::EndTurn(list));
                Step::repeat(Step::sequence([self.expr(body)].into_iter().chain(end)), *count)
            }
            ExprKind::And(body) => self.peek(body, true),
            ExprKind::Not(body) => self.peek(body, false),
            ExprKind::Terminal(terminal) => self.terminal(terminal),
            ExprKind::Call(id, site) => {
                self.call(*id, site.bound.unwrap_or(self.model.rule(*id).all_levels()), site.label)
            }
            ExprKind::ClearEdge => Step::Edge { keep: false, bits: 0 },
            ExprKind::Group(tag, body) => node(Step::sequence([
                self.expr(body),
                Step::Close { tag: *tag, first_label: NameId::NONE },
            ])),
            // The caller's own tokens may have gaps between them in any grammar.
            ExprKind::Adjacent(body)
                if self.trivia.is_some()
                    || self.fused.is_none() && !self.model.lexicon.vocabulary.scannerless =>
            {
                Step::Adjacent(Box::new(self.expr(body)))
            }
            ExprKind::Adjacent(body) => self.expr(body),
            ExprKind::Trivia(kinds) => Step::Test(Test::Trivia(trivia_bits(kinds))),
            ExprKind::Layout(layout, body) => Step::sequence([
                Step::next_in(at_end().complement()),
                match layout {
                    Layout::Indent => Step::Indent(Box::new(self.expr(body))),
                    Layout::SameColumn => {
                        Step::sequence([Step::Test(Test::SameColumn), self.expr(body)])
                    }
                },
            ]),
            ExprKind::Remember(label, body) => Step::RememberAs(*label, Box::new(self.expr(body))),
            ExprKind::Bof => Step::Test(Test::Bof),
            ExprKind::Eof => Step::next_in(at_end()),
            ExprKind::Native { callback, label, .. } => {
                let trivia = self.trivia.map(Step::call);
                Step::sequence([Step::Native(*callback, *label)].into_iter().chain(trivia))
            }
        }
    }

    fn peek(&self, body: &Expr, wanted: bool) -> Step {
        if let Some(bits) = self.gap_test(body) {
            return Step::Test(if wanted { Test::Trivia(bits) } else { Test::NoTrivia(bits) });
        }
        match self.one_token(body) {
            Some(set) => Step::next_in(if wanted { set } else { set.complement() }),
            None => Step::Peek { wanted, body: Box::new(self.expr(body)) },
        }
    }

    /// The trivia that `expr` looks for, if it is such a test or a hidden rule that lists some.
    fn gap_test(&self, expr: &Expr) -> Option<u64> {
        let bits = |expr: &Expr| match &expr.kind {
            ExprKind::Trivia(kinds) => Some(trivia_bits(kinds)),
            _ => None,
        };
        let ExprKind::Call(id, _) = expr.kind else { return bits(expr) };
        let rule = Some(self.model.rule(id)).filter(|rule| rule.hidden)?;
        rule.branches.iter().try_fold(0, |all, branch| Some(all | bits(&branch.body)?))
    }

    /// The look-aheads that `expr` matches, if it is one token or the end.
    fn one_token(&self, expr: &Expr) -> Option<Set> {
        match &expr.kind {
            ExprKind::Terminal(Terminal { matcher: Matcher::Tokens(kinds), .. }) => self
                .model
                .lexicon
                .contextual_index(kinds)
                .is_none()
                .then(|| self.look_aheads(kinds))?,
            ExprKind::Eof => Some(Set::of(self.size, [self.end])),
            ExprKind::Choice(items) => items
                .iter()
                .try_fold(Set::none(self.size), |set, item| Some(set.or(&self.one_token(item)?))),
            _ => None,
        }
    }

    /// Each of the fused `tokens` that may be or become one of `kinds`, with that kind.
    fn fused_tokens<'t>(
        &self,
        tokens: &'t [Candidate],
        kinds: &Terminals,
    ) -> impl Iterator<Item = (&'t Candidate, TokenKind)> {
        tokens.iter().flat_map(move |token| {
            let outcomes = outcomes(&self.model.lexicon.vocabulary, token.winner.kind).into_iter();
            outcomes.filter(|kind| kinds.contains(kind.index())).map(move |kind| (token, kind))
        })
    }

    fn is_refined(&self, token: &Candidate) -> bool {
        self.model.lexicon.vocabulary.kind(token.winner.kind).refine.is_some()
    }

    /// The look-aheads that stand for `kinds`, unless that is for a callback to say.
    fn look_aheads(&self, kinds: &Terminals) -> Option<Set> {
        let Some(tokens) = self.fused else { return Some(Set::of(self.size, kinds.ones())) };
        self.fused_tokens(tokens, kinds).try_fold(Set::none(self.size), |set, (token, _)| {
            (!self.is_refined(token)).then(|| set.or(&token.first))
        })
    }

    fn terminal(&self, terminal: &Terminal) -> Step {
        let leaf =
            |text| if terminal.captured { Step::Leaf(terminal.tag, Box::new(text)) } else { text };
        let token = |test| {
            let leaf = terminal.captured.then_some(Step::TokenLeaf(terminal.tag));
            Step::sequence([test].into_iter().chain(leaf).chain([Step::Advance]))
        };
        match (&terminal.matcher, self.fused) {
            (Matcher::Tokens(kinds), None) => {
                token(match self.model.lexicon.contextual_index(kinds) {
                    Some(index) => Step::sequence([
                        Step::next_in(self.stand_ins[index].clone()),
                        Step::Contextual(index as u16),
                    ]),
                    None => Step::next_in(Set::of(self.size, kinds.ones())),
                })
            }
            (Matcher::RememberedToken(label), _) => token(Step::Remembered(*label)),
            (Matcher::RememberedText(label), _) => leaf(Step::Remembered(*label)),
            (Matcher::Tokens(kinds), Some(tokens)) => {
                let scan = |(token, wanted): (&Candidate, TokenKind)| match token.step.clone() {
                    step if self.is_refined(token) => {
                        Step::Refine { kind: token.winner.kind, wanted, body: Box::new(step) }
                    }
                    step => step,
                };
                let text = Step::attempt(self.fused_tokens(tokens, kinds).map(scan));
                let trivia =
                    self.trivia.into_iter().flat_map(|trivia| [Step::EndToken, Step::call(trivia)]);
                Step::sequence([leaf(text)].into_iter().chain(trivia))
            }
            (Matcher::Text(pattern), _) => leaf(Step::call(procedure_of(*pattern))),
            (Matcher::NativeText(callback), _) => leaf(Step::NativeText(*callback)),
        }
    }
}

/// The bits of `Context::trivia` for these kinds.
fn trivia_bits(kinds: &Terminals) -> u64 {
    kinds.ones().fold(0, |bits, kind| bits | 1 << (kind % 64))
}

fn node(body: Step) -> Step {
    Step::Node { solid: false, label: NameId::NONE, body: Box::new(body) }
}
