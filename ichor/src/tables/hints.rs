//! What messages and recovery know of a grammar, whatever its engine.

use crate::front::model::{Branch, Expr, ExprKind, Matcher, Model, Rule, Terminal};
use crate::tables::peg::Guards;
use ichor_ir::{Associativity, SharedSort, YaccAssociativity};
use ichor_runtime::internal::plan::{KindId, Need, Nonassoc, Phrase, RuleId, Table};
use indexmap::IndexMap;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Fewer tokens than this are clearer as a list.
const MIN_LEAVES: usize = 3;
/// A rule that is used so many times as often as another is much commoner.
const COMMONER: usize = 4;
/// The most smaller sets that one phrase is compared with.
const MOST_COMPARED: usize = 32;
/// Each `@nonassoc` level lists the operators of its whole rule, so later ones get no note.
const MOST_LEVELS: usize = 16;

/// Names for the tokens that begin each rule, and for its operators, so that an error can expect
/// "an expression" and not fourteen tokens. The largest sets come first.
pub(crate) fn phrases(model: &Model) -> Table<Phrase> {
    let mut uses = vec![0; model.rules.len()];
    for expr in model.expressions() {
        if let ExprKind::Call(rule, _) = expr.kind {
            uses[rule.index()] += 1;
        }
    }
    // A rule that is only ever one alternative of others is never expected by itself. Where just
    // its tokens are, they are wanted for something else.
    let mut as_alternative = vec![0; model.rules.len()];
    for rule in model.rules.iter().filter(|rule| !rule.hidden && rule.branches.len() > 1) {
        for branch in rule.branches.iter().filter(|it| it.left.or(it.right).is_none()) {
            if let ExprKind::Call(callee, _) = branch.body.kind {
                as_alternative[callee.index()] += 1;
            }
        }
    }
    let stands_alone = |id: RuleId| {
        id == model.root || !(1..=as_alternative[id.index()]).contains(&uses[id.index()])
    };
    // Of rules that begin alike, such as `expression` and `term`, the commonest gives the name.
    // The name of a hidden rule means nothing to the author of an input.
    let display_name = |id: RuleId| model.schema.rules.get(id.index())?.display_name.as_deref();
    let has_name = |&id: &RuleId| !model.rule(id).hidden || display_name(id).is_some();
    let mut rules: Vec<_> = model.rule_ids().filter(has_name).collect();
    rules.shared_sort_by_key(|&id| (display_name(id).is_none(), Reverse(uses[id.index()])));

    let mut guards = Guards::ignoring_tests(model);
    let mut names: IndexMap<Vec<KindId>, (&str, usize)> = IndexMap::new();
    for id in rules {
        let rule = model.rule(id);
        let (name, fewest) =
            display_name(id).map_or((rule.written_name(), MIN_LEAVES), |name| (name, 1));
        let starts = match display_name(id) {
            Some(_) => guards.tried_by(id),
            None => guards.of_rule(id).filter(|_| stands_alone(id)),
        };
        let starts: Vec<_> = starts.into_iter().flatten().collect();
        let tails = rule.branches.iter().filter(|branch| is_operation(model, branch));
        let operators = tails.filter_map(|tail| guards.of_expression(&tail.body)).flatten();
        for (terminals, name) in [(starts, name), (operators.collect(), Phrase::OPERATOR)] {
            let mut leaves: Vec<_> = terminals.iter().map(|terminal| terminal.tag.kind).collect();
            leaves.shared_sort();
            leaves.dedup();
            if leaves.len() >= fewest {
                let weight = if fewest == 1 { usize::MAX } else { uses[id.index()] };
                names.entry(leaves).or_insert((name, weight));
            }
        }
    }
    names.sort_by_cached_key(|leaves, _| Reverse(leaves.len()));
    // A seldom used rule would lend its name to other places that happen to begin alike. If it adds
    // little to a common one, "an expression or `{`" is true of them all.
    let adds_little = |index: usize, leaves: &[KindId], weight: usize| {
        let smaller = names.as_slice()[index + 1..].iter().take(MOST_COMPARED);
        let mut close = smaller.take_while(|(other, _)| other.len() + MIN_LEAVES > leaves.len());
        close.any(|(other, &(_, uses))| {
            (1..usize::MAX).contains(&uses)
                && uses / COMMONER >= weight.max(1)
                && other.iter().all(|leaf| leaves.binary_search(leaf).is_ok())
        })
    };
    (names.iter().enumerate())
        .filter(|&(index, (leaves, &(_, weight)))| !adds_little(index, leaves, weight))
        .map(|(_, (leaves, &(name, _)))| Phrase {
            name: name.to_owned().into(),
            leaves: leaves.clone().into(),
        })
        .collect()
}

/// Whether `branch` begins with an operand and an operator, and does not just add an item to a list.
fn is_operation(model: &Model, branch: &Branch) -> bool {
    let first = match &branch.body.kind {
        ExprKind::Sequence(items) => items.first().unwrap_or(&branch.body),
        _ => &branch.body,
    };
    let ExprKind::Call(callee, _) = first.kind else { return branch.left.is_some() };
    let has_operand = branch.right.is_some() || !std::ptr::eq(first, &branch.body);
    let calls = |expr: &Expr| matches!(expr.kind, ExprKind::Call(..));
    branch.left.is_some() && has_operand && !model.rule(callee).expressions().any(calls)
}

/// The levels whose operators do not chain.
pub(crate) fn nonassoc(model: &Model) -> Table<Nonassoc> {
    let mut guards = Guards::ignoring_tests(model);
    let leaves = |terminals: Vec<&Terminal>| {
        BTreeSet::from_iter(terminals.iter().map(|it| it.tag.kind)).into_iter().collect()
    };
    let mut levels = Vec::new();
    for id in model.rule_ids() {
        let rule = model.rule(id);
        let tails = || rule.branches.iter().filter(|it| it.left.is_some());
        let level_of = |branch| nonassoc_level(model, rule, branch);
        for own in BTreeSet::from_iter(tails().filter_map(level_of)).into_iter().take(MOST_LEVELS) {
            let mut operators = |level: Option<usize>| {
                let tails = tails().filter(|tail| level_of(tail) == level);
                leaves(
                    tails.filter_map(|tail| guards.of_expression(&tail.body)).flatten().collect(),
                )
            };
            levels.push(Nonassoc {
                operators: operators(Some(own)),
                others: operators(None),
                operands: leaves(guards.of_rule(id).into_iter().flatten().collect()),
            });
        }
    }
    levels.into()
}

/// The level of `branch`, if that is `@nonassoc` or yacc's `%nonassoc`.
fn nonassoc_level(model: &Model, rule: &Rule, branch: &Branch) -> Option<usize> {
    match &model.yacc {
        Some(yacc) => (branch.yacc_precedence)
            .filter(|&level| yacc.levels[level].associativity == YaccAssociativity::None),
        None => Some(branch.level.index())
            .filter(|&level| rule.levels.get(level) == Some(&Associativity::None)),
    }
}

/// How one use of a token stands in its rule.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It begins something that need not be there, or that goes on.
    Opens,
    /// It is all that an alternative needs.
    Alone,
    /// What came before it needs it.
    Continues,
}

/// The rules that are called in look-aheads and nowhere else, and so take no token.
fn only_tested(model: &Model) -> BTreeSet<RuleId> {
    let (mut tested, mut matched) = (BTreeSet::new(), BTreeSet::from([model.root]));
    let bodies = model.rules.iter().flat_map(|rule| &rule.branches);
    let mut pending = Vec::from_iter(bodies.map(|branch| (&branch.body, false)));
    while let Some((expr, is_tested)) = pending.pop() {
        if let ExprKind::Call(rule, _) = expr.kind {
            if is_tested { &mut tested } else { &mut matched }.insert(rule);
        }
        let is_tested = is_tested || matches!(expr.kind, ExprKind::And(_) | ExprKind::Not(_));
        pending.extend(expr.children().iter().map(|child| (child, is_tested)));
    }
    &tested - &matched
}

/// For each kind of token, whether it finishes what has been begun.
pub(crate) fn needs(model: &Model) -> Table<Need> {
    let vocabulary = &model.lexicon.vocabulary;
    let mut uses = vec![[false; 3]; vocabulary.kinds.len()];
    let only_tested = only_tested(model);
    let rules = model.rule_ids().filter(|id| !only_tested.contains(id)).map(|id| model.rule(id));
    let mut pending: Vec<(&Expr, Use)> = (rules.flat_map(|rule| &rule.branches))
        .map(|branch| {
            (
                &branch.body,
                if branch.left.or(branch.right).is_some() { Use::Opens } else { Use::Alone },
            )
        })
        .collect();
    let is_optional =
        |expr: &Expr| matches!(&expr.kind, ExprKind::Repeat(_, count) if count.min == 0);
    let is_test = |expr: &Expr| {
        matches!(
            expr.kind,
            ExprKind::And(_) | ExprKind::Not(_) | ExprKind::Bof | ExprKind::ClearEdge
        )
    };
    while let Some((expr, usage)) = pending.pop() {
        match &expr.kind {
            ExprKind::Terminal(terminal) => {
                if let Matcher::Tokens(kinds) = &terminal.matcher {
                    kinds.ones().for_each(|kind| uses[kind][usage as usize] = true);
                }
            }
            ExprKind::Sequence(items) => {
                let tests = items.iter().take_while(|item| is_test(item)).count();
                let Some((first, rest)) = items[tests..].split_first() else { continue };
                let opens = usage == Use::Alone && !rest.iter().all(is_optional);
                pending.push((first, if opens { Use::Opens } else { usage }));
                pending.extend(rest.iter().map(|item| (item, Use::Continues)));
            }
            ExprKind::Choice(items) => {
                let usage = if usage == Use::Opens { usage } else { Use::Alone };
                pending.extend(items.iter().map(|item| (item, usage)));
            }
            ExprKind::Repeat(body, _) => {
                pending.push((body, if is_optional(expr) { Use::Opens } else { Use::Alone }))
            }
            ExprKind::And(_) | ExprKind::Not(_) => {}
            _ => pending.extend(expr.children().iter().map(|child| (child, usage))),
        }
    }
    (vocabulary.kinds.iter().zip(uses))
        .map(|(info, uses)| match uses {
            [false, false, true] => Need::Always,
            [_, _, true] if model.schema.kind(info.leaf).fixed_text.is_none() => Need::AsName,
            [_, true, _] | [_, _, true] => Need::Sometimes,
            _ => Need::Never,
        })
        .collect()
}
