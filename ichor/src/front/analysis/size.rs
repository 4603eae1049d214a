//! Refuses a few lines that stand for an enormous tree or automaton.

use super::measure::Smallest;
use super::{has_ordered_tokens, is_peg};
use crate::front::model::{Definition, Expr, ExprKind, Matcher, Model, Pattern, PatternKind};
use ichor_ir::{Code, Count, Diagnostic, Limits};
use ichor_toolkit::Graph;
use std::collections::HashMap;

/// An empty match may recur at every token, so it gets only this fraction of the limit.
const EMPTY_SHARE: u64 = 500;

pub(super) fn check(
    model: &Model,
    smallest: &Smallest,
    limits: &Limits,
    found: &mut Vec<Diagnostic>,
) {
    let mut uses = Graph::new();
    for user in model.definitions() {
        uses.add_node(user);
        uses.extend(model.uses(user).into_iter().map(|(used, _)| (user, used)));
    }
    let (limit, empty_limit) = (limits.expanded_size, limits.expanded_size.div_ceil(EMPTY_SHARE));
    let mut sizer = Sizer { model, empty: HashMap::new(), largest_empty: 0 };
    // What a definition uses comes first, so the first that is too large is the cause.
    for definition in uses.components().into_iter().flatten() {
        let size = sizer.definition(definition);
        let name = model.name_of(definition);
        let message = if size.written > limit {
            format!("with its counts written out, `{name}` has more than {limit} parts")
        } else if smallest.of(definition).is_some_and(|steps| steps > limit) {
            format!("even the smallest match of `{name}` has more than {limit} parts")
        } else if sizer.largest_empty > empty_limit {
            format!("`{name}` may go through more than {empty_limit} parts without taking anything")
        } else {
            continue;
        };
        let help = "use `*` or `+` where sizes multiply, or raise `Limits::expanded_size`";
        return found.push(Diagnostic::error(
            Code::Limit,
            model.span_of(definition),
            message,
            help,
        ));
    }
}

#[derive(Clone, Copy)]
struct Size {
    /// Its parts, with each count written out, and each name as one.
    written: u64,
    /// The most parts in a match that takes nothing, if it has one.
    empty: Option<u64>,
}

impl Size {
    const TAKES: Self = Self { written: 1, empty: None };
    const EMPTY: Self = Self { written: 1, empty: Some(1) };

    fn then(self, next: Self) -> Self {
        let empty = self.empty.zip(next.empty).map(|(first, next)| first.saturating_add(next));
        Self { written: self.written.saturating_add(next.written), empty }
    }

    fn or(self, other: Self) -> Self {
        Self {
            written: self.written.saturating_add(other.written),
            empty: self.empty.max(other.empty),
        }
    }

    /// A greedy repetition takes empty turns up to its maximum, and any other only to its minimum.
    fn repeated(self, count: Count, is_greedy: bool) -> Self {
        let most = u64::from(count.max.unwrap_or(count.min).max(1));
        let turns = if is_greedy { most } else { count.min.into() };
        let empty = self.empty.map(|turn| turn.saturating_mul(turns));
        Self {
            written: self.written.saturating_mul(most),
            empty: empty.or((count.min == 0).then_some(1)),
        }
    }
}

struct Sizer<'a> {
    model: &'a Model,
    /// `Size::empty` of the definitions so far. Recursion adds nothing to an empty match.
    empty: HashMap<Definition, Option<u64>>,
    /// Of any expression so far.
    largest_empty: u64,
}

impl Sizer<'_> {
    fn definition(&mut self, definition: Definition) -> Size {
        let size = match definition {
            Definition::Pattern(id) => self.pattern(self.model.lexicon.pattern(id)),
            Definition::Rule(id) => {
                let branches = self.model.rule(id).branches.iter();
                branches.fold(Size::TAKES, |all, branch| all.or(self.expr(&branch.body)))
            }
        };
        self.empty.insert(definition, size.empty);
        size
    }

    fn name(&self, definition: Definition) -> Size {
        let empty = self.empty.get(&definition).copied().flatten();
        Size { written: 1, empty: empty.map(|parts| parts.saturating_add(1)) }
    }

    fn noted(&mut self, size: Size) -> Size {
        self.largest_empty = self.largest_empty.max(size.empty.unwrap_or(0));
        size
    }

    fn expr(&mut self, expr: &Expr) -> Size {
        let size = match &expr.kind {
            ExprKind::Choice(items) => {
                items.iter().fold(Size::TAKES, |all, it| all.or(self.expr(it)))
            }
            ExprKind::Repeat(body, count) => self.expr(body).repeated(*count, is_peg(self.model)),
            ExprKind::And(body) | ExprKind::Not(body) => self.expr(body).or(Size::EMPTY),
            ExprKind::Call(rule, _) => self.name(Definition::Rule(*rule)),
            ExprKind::Terminal(terminal) => match terminal.matcher {
                Matcher::Tokens(_) | Matcher::RememberedToken(_) => Size::TAKES,
                Matcher::Text(pattern) => self.name(Definition::Pattern(pattern)),
                Matcher::NativeText(_) | Matcher::RememberedText(_) => Size::EMPTY,
            },
            _ => expr.children().iter().fold(Size::EMPTY, |all, it| all.then(self.expr(it))),
        };
        self.noted(size)
    }

    fn pattern(&mut self, pattern: &Pattern) -> Size {
        let size = match &pattern.kind {
            PatternKind::Class(_) => Size::TAKES,
            PatternKind::Choice(items) => {
                items.iter().fold(Size::TAKES, |all, it| all.or(self.pattern(it)))
            }
            PatternKind::Repeat(body, count) => {
                self.pattern(body).repeated(*count, has_ordered_tokens(self.model))
            }
            PatternKind::And(body) | PatternKind::Not(body) => self.pattern(body).or(Size::EMPTY),
            PatternKind::Reference(id) => self.name(Definition::Pattern(*id)),
            _ => pattern.children().iter().fold(Size::EMPTY, |all, it| all.then(self.pattern(it))),
        };
        self.noted(size)
    }
}
