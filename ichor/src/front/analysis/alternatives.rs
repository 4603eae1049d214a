//! Warns of alternatives that can never be taken, or whose meaning is left to a default.

use super::loops::outside_regexes;
use super::steps::{Element, Item, Stepper};
use super::{has_ordered_tokens, is_peg};
use crate::front::model::{Branch, ExprKind, Model, Operand, PatternKind};
use ichor_ir::{Code, Diagnostic, Span};
use ichor_runtime::internal::plan::RuleId;
use std::collections::{HashMap, HashSet};

pub(super) fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut checker = Checker { model, stepper: Stepper::new(model), found, taken: HashSet::new() };
    for id in model.rule_ids() {
        checker.rule(id);
    }
    for expr in model.expressions().filter(|expr| matches!(expr.kind, ExprKind::Choice(_))) {
        checker.choice(alternatives_of(Item::Expr(expr)), is_peg(model));
    }
    let is_ordered = has_ordered_tokens(model);
    for pattern in model.lexicon.patterns.iter().flat_map(|it| outside_regexes(&it.body)) {
        match pattern.kind {
            PatternKind::Choice(_) => {
                checker.choice(alternatives_of(Item::Pattern(pattern)), is_ordered)
            }
            PatternKind::Sequence(_) if is_ordered => checker.sequence(Item::Pattern(pattern)),
            _ => {}
        }
    }
    // With other arguments, the same alternative may be of use.
    let Checker { found, mut taken, .. } = checker;
    let is_shadowed = |it: &Diagnostic| {
        matches!(it.code, Code::Duplicate | Code::PreEmpted) && it.span.expansion.is_some()
    };
    let shadowed: HashSet<_> =
        found.iter().filter(|it| is_shadowed(it)).map(|it| it.span).collect();
    if !shadowed.is_empty() {
        // A switch may have left it as no alternative at all.
        let others = model.expressions().map(|expr| expr.span).filter(|it| !shadowed.contains(it));
        taken.extend(others.map(Span::written));
    }
    found.retain(|it| !(is_shadowed(it) && taken.contains(&it.span.written())));
}

struct Alternative<'m> {
    span: Span,
    items: Vec<Item<'m>>,
    /// Whether it is tried wherever a later one is.
    is_always_tried: bool,
}

fn alternatives_of(choice: Item<'_>) -> Vec<Alternative<'_>> {
    let alternative =
        |item| Alternative { span: Item::span(item), items: vec![item], is_always_tried: true };
    choice.children().into_iter().map(alternative).collect()
}

struct Checker<'m, 'f> {
    model: &'m Model,
    stepper: Stepper<'m>,
    found: &'f mut Vec<Diagnostic>,
    /// Where the alternatives are written that some expansion may take.
    taken: HashSet<Span>,
}

impl<'m> Checker<'m, '_> {
    fn rule(&mut self, id: RuleId) {
        let rule = self.model.rule(id);
        let (tails, heads): (Vec<_>, Vec<_>) =
            rule.branches.iter().partition(|it| it.left.is_some());
        for branch in tails.iter().filter(|branch| rule.levels.is_empty() && branch.right.is_some())
        {
            let message =
                format!("this starts and ends with `{}`, but the rule has no levels", rule.name);
            let help = "say how it groups: put `@left` or `@right` first, and `>` between levels, tightest first";
            self.found.push(Diagnostic::warning(Code::NoLevels, branch.span, message, help));
        }
        let alternative = |branch: &'m Branch| {
            let right = branch.right.map(|Operand { span, .. }| Item::Operand(id, span));
            let may_be_barred = rule.bars_of(branch) != [None; 2];
            let items = [Item::Expr(&branch.body)].into_iter().chain(right).collect();
            Alternative { span: branch.span, items, is_always_tried: !may_be_barred }
        };
        for branches in [heads, tails] {
            self.choice(branches.into_iter().map(alternative).collect(), is_peg(self.model));
        }
    }

    fn choice(&mut self, alternatives: Vec<Alternative<'m>>, is_ordered: bool) {
        if alternatives.len() < 2 {
            self.taken.extend(alternatives.iter().map(|only| only.span.written()));
            return;
        }
        let mut written = HashMap::new();
        // An alternative that begins with one certain token can only pre-empt another that does.
        let mut earlier: HashMap<Option<char>, Vec<(Span, Vec<Element>)>> = HashMap::new();
        let opening = |steps: &[Element]| steps.first().and_then(Element::only_unit);
        for Alternative { span, items, is_always_tried } in alternatives {
            let first = *written.entry(self.stepper.outline(&items)).or_insert(span);
            let mut steps = if is_ordered { self.stepper.steps(&items) } else { Vec::new() };
            let keys = [None].into_iter().chain(opening(&steps).map(Some));
            let rivals = keys.filter_map(|key| earlier.get(&key));
            if !self.stepper.spend(rivals.clone().map(Vec::len).sum()) {
                return;
            }
            if first != span {
                let message = "this alternative repeats an earlier one";
                let warning = Diagnostic::warning(Code::Duplicate, span, message, "remove it");
                self.found.push(warning.related(first, "first written here"));
            } else if let Some(&(rival, _)) =
                rivals.flatten().find(|(at, it)| *at != span && pre_empts(it, &steps))
            {
                let message = "this alternative is never taken";
                let help = "the first alternative that matches wins, so put the longer or narrower one first";
                let warning = Diagnostic::warning(Code::PreEmpted, span, message, help);
                self.found.push(warning.related(rival, "this one matches wherever it would"));
            } else {
                self.taken.insert(span.written());
                if is_ordered && is_always_tried {
                    let last = steps.iter().rposition(|it| !it.always_matches());
                    steps.truncate(last.map_or(0, |last| last + 1));
                    earlier.entry(opening(&steps)).or_default().push((span, steps));
                }
            }
        }
    }

    /// Looks for a repetition that leaves nothing for the step after it.
    fn sequence(&mut self, sequence: Item<'m>) {
        let steps = self.stepper.steps(&[sequence]);
        for pair in steps.windows(2).filter(|_| self.stepper.spend(0)) {
            let [repetition, next] = pair else { continue };
            // Where both lie behind one name, they are reported in its definition.
            if repetition.span != next.span
                && repetition.turn.as_ref().is_some_and(|turn| turn.matches_where(next))
            {
                let help = r#"a repetition gives nothing back, so make it stop in time: `(!"*/" .)* "*/"`"#;
                let warning = Diagnostic::warning(
                    Code::NeverMatches,
                    next.span,
                    "this can never match",
                    help,
                );
                self.found.push(
                    warning.related(repetition.span, "this has taken all that it could start with"),
                );
            }
        }
    }
}

/// Whether `required`, the steps of an earlier alternative that may fail, match wherever `later` do.
fn pre_empts(required: &[Element], later: &[Element]) -> bool {
    let Some((last, before)) = required.split_last() else { return true };
    later.get(before.len()).is_some_and(|step| last.matches_where(step))
        && before.iter().zip(later).all(|(step, other)| step.stands_for(other))
}
