//! Recursion that takes nothing before it recurs, and recursion that never ends.

use super::measure::Smallest;
use super::{Nullable, has_strict_tokens, is_peg};
use crate::front::model::{Definition, Expr, ExprKind, Model, PatternKind};
use ichor_ir::{Code, Diagnostic, Span, Style};
use ichor_runtime::internal::plan::RuleId;
use ichor_toolkit::Graph;
use std::collections::{HashMap, HashSet};

/// A longer cycle is shown by its first links.
const LINKS_SHOWN: usize = 8;

pub(super) fn check(
    model: &Model,
    nullable: &Nullable,
    smallest: &Smallest,
    found: &mut Vec<Diagnostic>,
) {
    let endless = no_way_out(model, smallest, found);
    let mut calls = Calls::default();
    for id in model.rule_ids() {
        calls.add_leading(model, id, nullable);
    }
    if has_strict_tokens(model) {
        for id in model.lexicon.pattern_ids() {
            for first in nullable.leading_patterns(model.lexicon.pattern(id)) {
                if let PatternKind::Reference(callee) = first.kind {
                    calls.add(Definition::Pattern(id), Definition::Pattern(callee), first.span);
                }
            }
        }
    }
    let components = calls.graph.cyclic_components();
    for (members, cycle) in components.iter().zip(calls.graph.cycles()) {
        if !endless.contains(&cycle[0]) {
            found.extend(left_recursion(model, members, &cycle, &calls));
        }
    }
}

/// Which definition uses which, and where it first does.
#[derive(Default)]
struct Calls {
    graph: Graph<Definition>,
    spans: HashMap<(Definition, Definition), Span>,
}

impl Calls {
    fn add(&mut self, caller: Definition, callee: Definition, span: Span) {
        self.spans.entry((caller, callee)).or_insert_with(|| {
            self.graph.add_edge(caller, callee);
            span
        });
    }

    /// Adds the calls that a rule may make where it starts. A left operand is a loop, not a call.
    fn add_leading(&mut self, model: &Model, id: RuleId, nullable: &Nullable) {
        let caller = Definition::Rule(id);
        for branch in
            model.rule(id).branches.iter().filter(|it| it.left.is_none() || nullable.rule(id))
        {
            for Expr { kind, span } in nullable.leading(&branch.body, true) {
                let callees = match kind {
                    ExprKind::Call(callee, _) => std::slice::from_ref(callee),
                    ExprKind::Native { leading, .. } => leading,
                    _ => &[],
                };
                callees
                    .iter()
                    .for_each(|&callee| self.add(caller, Definition::Rule(callee), *span));
            }
            if let Some(right) = branch.right.filter(|_| nullable.expr(&branch.body)) {
                self.add(caller, caller, right.span);
            }
        }
    }

    /// An error at the first link of `cycle`, with the others beside it.
    fn error(
        &self,
        model: &Model,
        cycle: &[Definition],
        code: Code,
        message: String,
        help: &str,
    ) -> Diagnostic {
        let next = cycle.iter().cycle().skip(1);
        let mut links = cycle.iter().zip(next).take(LINKS_SHOWN).map(|(&from, &to)| (from, to));
        let first = links.next().expect("a cycle has a link");
        let mut problem = Diagnostic::error(code, self.spans[&first], message, help);
        for (from, to) in links {
            let label = format!("`{}` uses `{}` here", model.name_of(from), model.name_of(to));
            problem = problem.related(self.spans[&(from, to)], label);
        }
        let mut names: Vec<_> =
            cycle.iter().take(LINKS_SHOWN).map(|&it| model.name_of(it)).collect();
        names.extend((cycle.len() > LINKS_SHOWN).then_some("…"));
        names.push(names[0]);
        problem.note(format!("the cycle is {}", names.join(" → ")))
    }
}

fn left_recursion(
    model: &Model,
    members: &[Definition],
    cycle: &[Definition],
    calls: &Calls,
) -> Option<Diagnostic> {
    let hidden = members.iter().find_map(|member| match member {
        Definition::Rule(id) => Some(model.rule(*id)).filter(|rule| rule.hidden),
        Definition::Pattern(_) => None,
    });
    let name = model.name_of(cycle[0]);
    let (message, help) = match (cycle[0], hidden) {
        (Definition::Pattern(_), _) => (
            format!("the token `{name}` is left-recursive"),
            "write the recursion as a repetition: `A := A x | b` is `A := b x*`",
        ),
        (_, Some(rule)) if model.style == Style::Aether => {
            let message = format!("`{}` is hidden, so it cannot be left-recursive", rule.name);
            let help =
                "remove the `_` from the rule's name, or write the recursion as a repetition";
            return Some(Diagnostic::error(Code::HiddenRule, rule.span, message, help));
        }
        _ if !is_peg(model) => return None,
        _ => (
            format!("`{name}` is left-recursive in a way that `peg` cannot run"),
            "make it one rule whose recursive alternatives start with its bare name, with precedence levels if they are operators; or use `@engine lr`",
        ),
    };
    let problem = calls.error(model, cycle, Code::LeftRecursion, message, help);
    let span = problem.span;
    let is_callback =
        |expr: &Expr| expr.span == span && matches!(expr.kind, ExprKind::Native { .. });
    Some(match cycle[0] {
        Definition::Rule(id) if model.rule(id).expressions().any(is_callback) => {
            problem.note("`@hint(leading: (…))` says which rules a callback may call first")
        }
        _ => problem,
    })
}

/// Reports the cycles that cannot finish, but not what only depends on one. Gives their members.
fn no_way_out(
    model: &Model,
    smallest: &Smallest,
    found: &mut Vec<Diagnostic>,
) -> HashSet<Definition> {
    let is_endless = |definition| smallest.of(definition).is_none();
    let mut calls = Calls::default();
    for caller in model.definitions().filter(|&it| is_endless(it)) {
        calls.graph.add_node(caller);
        for (callee, span) in model.uses(caller).into_iter().filter(|&(it, _)| is_endless(it)) {
            calls.add(caller, callee, span);
        }
    }
    let mut reported = HashSet::new();
    for (members, cycle) in calls.graph.cyclic_components().into_iter().zip(calls.graph.cycles()) {
        let members: HashSet<_> = members.into_iter().collect();
        let mut used = members.iter().flat_map(|&member| model.uses(member));
        if used.all(|(callee, _)| members.contains(&callee) || !is_endless(callee)) {
            let message = format!(
                "`{}` can never finish: every way through it recurs",
                model.name_of(cycle[0])
            );
            let help = "add an alternative that does not recur, or make the recursion optional";
            found.push(calls.error(model, &cycle, Code::NoWayOut, message, help));
            reported.extend(members);
        }
    }
    reported
}
