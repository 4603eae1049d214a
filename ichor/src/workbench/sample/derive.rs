//! One random walk over the rules.

use super::patterns::Speller;
use super::text::Text;
use crate::front::model::{Branch, Expr, ExprKind, Matcher, Model};
use crate::tables::Compiled;
use crate::workbench::Coverage;
use crate::workbench::coverage::matched;
use ichor_ir::{Layout, Span};
use ichor_runtime::internal::plan::{CallbackId, CallbackRole, NameId, RuleId, StackOperation};
use std::collections::HashMap;

/// An alternative to reach.
pub(super) struct Goal {
    pub span: Span,
    /// For each rule that leads to it, how many calls away it is.
    pub distances: HashMap<RuleId, usize>,
}

impl Goal {
    /// How far the goal is from `expr`, if that leads to it.
    fn distance(&self, expr: &Expr) -> Option<usize> {
        let distance = |inner: &Expr| match inner.kind {
            _ if inner.span == self.span => Some(0),
            ExprKind::Call(rule, _) => Some(self.distances.get(&rule)? + 1),
            _ => None,
        };
        matched(expr).filter_map(distance).min()
    }
}

pub(super) struct Deriver<'a> {
    model: &'a Model,
    coverage: &'a Coverage,
    speller: Speller<'a>,
    text: Text<'a>,
    /// Until text and calls add up to this, choices are free. Then each takes the shortest way out.
    freedom: usize,
    calls: usize,
    most_bytes: usize,
    /// The reference column of layout, or 0.
    indent: usize,
    /// The texts that `$label` may recall, the latest last.
    remembered: Vec<(NameId, String)>,
    /// pest's stack of texts, and the lengths of the text at which its open marks were set.
    stack: Vec<String>,
    marks: Vec<usize>,
}

impl<'a> Deriver<'a> {
    pub fn new(compiled: &'a Compiled, coverage: &'a Coverage, speller: Speller<'a>) -> Self {
        let (model, text) = (&compiled.model, Text::new(&compiled.plan));
        Self {
            model,
            coverage,
            speller,
            text,
            freedom: 0,
            calls: 0,
            most_bytes: 0,
            indent: 0,
            remembered: Vec::new(),
            stack: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// A candidate, unless the walk runs into a dead end or past `most_bytes`; and its steps.
    pub fn sentence(
        mut self,
        goal: Option<&Goal>,
        freedom: usize,
        most_bytes: usize,
    ) -> (Option<String>, u64) {
        (self.freedom, self.most_bytes) = (freedom, most_bytes);
        let text = self.rule(self.model.root, goal).map(|()| self.text.finish());
        (text.filter(|text| text.len() <= most_bytes), self.speller.steps)
    }

    fn is_free(&self) -> bool {
        self.text.len() + self.calls / 4 < self.freedom
    }

    fn rule(&mut self, id: RuleId, goal: Option<&Goal>) -> Option<()> {
        self.calls += 1;
        if self.text.len() > self.most_bytes || self.calls / 64 > self.most_bytes.saturating_add(64)
        {
            return None;
        }
        let (branches, own) =
            (&self.model.rule(id).branches, self.speller.smallest.rules[id.index()]);
        self.speller.spend(branches.len())?;
        let operands = |branch: &Branch| {
            branch.left.iter().chain(&branch.right).map(|_| own).collect::<Vec<_>>()
        };
        let distance = |goal: &Goal, it: &Branch| {
            if it.span == goal.span { Some(0) } else { goal.distance(&it.body) }
        };
        let branch = match goal {
            Some(goal) => self.nearest(branches, |branch| distance(goal, branch)),
            None => self.pick(
                branches,
                |it| it.span,
                |this, it| total(operands(it).into_iter().chain([this.cost(&it.body)])),
            ),
        }?;
        let goal = goal.filter(|goal| goal.span != branch.span);
        ichor_runtime::internal::stack::with_bytes(4 << 20, || {
            branch.left.iter().try_for_each(|_| self.rule(id, None))?;
            self.expr(&branch.body, goal)?;
            branch.right.iter().try_for_each(|_| self.rule(id, None))
        })
    }

    fn expr(&mut self, expr: &'a Expr, goal: Option<&Goal>) -> Option<()> {
        self.speller.spend(1 + expr.children().len())?;
        let goal = goal.filter(|goal| goal.span != expr.span);
        match &expr.kind {
            ExprKind::Sequence(items) => {
                let carrier = goal.and_then(|goal| self.nearest(items, |item| goal.distance(item)));
                let carries = |item| carrier.is_some_and(|carrier| std::ptr::eq(carrier, item));
                items.iter().try_for_each(|item| self.expr(item, goal.filter(|_| carries(item))))
            }
            ExprKind::Choice(items) => {
                let item = match goal {
                    Some(goal) => self.nearest(items, |item| goal.distance(item)),
                    None => self.pick(items, |item| item.span, Self::cost),
                };
                self.expr(item?, goal)
            }
            ExprKind::Repeat(body, count) => {
                let (least, mut turns) = (count.min.max(goal.is_some().into()), 0);
                let wants_more =
                    |this: &mut Self| this.is_free() && this.speller.random.u8(..5) < 3;
                while count.max.is_none_or(|max| turns < max) && (turns < least || wants_more(self))
                {
                    self.expr(body, goal.filter(|_| turns == 0))?;
                    turns += 1;
                }
                Some(())
            }
            ExprKind::Call(rule, _) => {
                let outer = self.remembered.len();
                self.rule(*rule, goal)?;
                if !self.model.rule(*rule).hidden {
                    self.remembered.truncate(outer);
                }
                Some(())
            }
            ExprKind::Remember(label, body) => {
                let start = self.text.len();
                self.expr(body, goal)?;
                self.remembered.push((*label, self.text.since(start).to_owned()));
                Some(())
            }
            ExprKind::Group(_, body) => self.expr(body, goal),
            ExprKind::Terminal(terminal) if self.text.len() <= self.most_bytes => {
                match &terminal.matcher {
                    Matcher::Tokens(kinds) => self.text.token(kinds, &mut self.speller),
                    Matcher::Text(id) => self.speller.spell(*id).map(|text| self.text.push(&text)),
                    Matcher::NativeText(_) => None,
                    Matcher::RememberedToken(label) | Matcher::RememberedText(label) => {
                        let (_, text) = self.remembered.iter().rfind(|entry| entry.0 == *label)?;
                        self.text.repeat(text);
                        Some(())
                    }
                }
            }
            ExprKind::Trivia(kinds) => self.text.trivia(kinds, &mut self.speller),
            ExprKind::Adjacent(body) => {
                self.text.is_adjacent = true;
                self.expr(body, goal)
            }
            ExprKind::Layout(layout, body) => {
                let outer = self.indent;
                if *layout == Layout::Indent {
                    self.indent = if outer == 0 { 1 } else { outer + 2 };
                }
                self.text.column = Some(self.indent.max(1));
                self.expr(body, goal)?;
                self.indent = outer;
                Some(())
            }
            ExprKind::And(_) | ExprKind::Not(_) | ExprKind::Bof | ExprKind::Eof => Some(()),
            ExprKind::ClearEdge => Some(()),
            ExprKind::Native { callback, .. } => self.operate(*callback),
            ExprKind::Terminal(_) => None,
        }
    }

    /// Carries out an operation on pest's stack. A program's own callback is a dead end.
    fn operate(&mut self, id: CallbackId) -> Option<()> {
        let callback = &self.model.lexicon.vocabulary.callbacks[id.index()];
        let CallbackRole::Stack(operation) = callback.role else { return None };
        match operation {
            StackOperation::StartTurn | StackOperation::EndTurn => {}
            StackOperation::Mark => self.marks.push(self.text.len()),
            StackOperation::Push | StackOperation::PushPlace => {
                self.stack.push(self.text.since(self.marks.pop()?).to_owned())
            }
            StackOperation::PushLiteral => self.stack.push(callback.names[0].to_string()),
            StackOperation::Drop => drop(self.stack.pop()?),
            StackOperation::Peek => self.text.push(self.stack.last()?),
            StackOperation::Pop => self.text.push(&self.stack.pop()?),
            StackOperation::PeekAll => self.stack.iter().rev().for_each(|it| self.text.push(it)),
            StackOperation::PopAll => self.stack.drain(..).rev().for_each(|it| self.text.push(&it)),
            StackOperation::PeekSlice(start, end) => {
                let range = StackOperation::slice(start, end, self.stack.len())?;
                self.stack[range].iter().for_each(|it| self.text.push(it));
            }
        }
        (self.text.len() <= self.most_bytes).then_some(())
    }

    /// One of the options that lead to the goal: mostly a nearest, but any while choices are free.
    fn nearest<T>(
        &mut self,
        options: &'a [T],
        distance: impl Fn(&T) -> Option<usize>,
    ) -> Option<&'a T> {
        let mut leads: Vec<_> = options.iter().filter_map(|it| Some((distance(it)?, it))).collect();
        self.speller.random.shuffle(&mut leads);
        let wanders = self.is_free() && self.speller.random.u8(..4) == 0;
        leads
            .into_iter()
            .min_by_key(|&(distance, _)| if wanders { 0 } else { distance })
            .map(|it| it.1)
    }

    /// Any option, with a liking for those that are unreached; or else a cheapest.
    fn pick<T>(
        &mut self,
        options: &'a [T],
        span: fn(&T) -> Span,
        cost: impl Fn(&Self, &T) -> Option<u64>,
    ) -> Option<&'a T> {
        let mut options: Vec<_> = options.iter().collect();
        self.speller.random.shuffle(&mut options);
        if !self.is_free() {
            return options.into_iter().min_by_key(|option| cost(self, option).unwrap_or(u64::MAX));
        }
        let explores = self.speller.random.u8(..4) > 0;
        options.into_iter().min_by_key(|option| !(explores && self.coverage.lacks(span(option))))
    }

    /// The fewest steps in which `expr` can match.
    fn cost(&self, expr: &Expr) -> Option<u64> {
        let inner = expr.children().iter().map(|child| self.cost(child));
        match &expr.kind {
            ExprKind::Choice(_) => inner.flatten().min(),
            ExprKind::Repeat(_, count) if count.min > 0 => {
                Some(total(inner)?.saturating_mul(count.min.into()))
            }
            ExprKind::Repeat(..) | ExprKind::And(_) | ExprKind::Not(_) => Some(1),
            ExprKind::Call(rule, _) => self.speller.smallest.rules[rule.index()],
            ExprKind::Terminal(terminal) => match terminal.matcher {
                Matcher::Text(id) => self.speller.smallest.patterns[id.index()],
                _ => Some(1),
            },
            _ => total(inner),
        }
    }
}

/// One step, and those of the parts.
pub(super) fn total(mut parts: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    parts.try_fold(1, |sum: u64, part| Some(sum.saturating_add(part?)))
}
