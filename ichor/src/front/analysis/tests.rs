//! The analysis, held to plainer ways of knowing the same.

use super::Nullable;
use crate::front::model::{Expr, ExprKind};
use crate::tables::Optimise;
use crate::testing::{self, Features, RandomGrammar};
use ichor_ir::{Code, Limits};
use ichor_toolkit::Fixpoint;

#[test]
fn nullable_rules_are_those_that_plain_iteration_finds() {
    fn is_empty(expr: &Expr, rules: &[bool]) -> bool {
        match &expr.kind {
            ExprKind::Terminal(_) => false,
            ExprKind::Call(rule, _) => rules[rule.index()],
            ExprKind::Choice(items) => items.iter().any(|item| is_empty(item, rules)),
            ExprKind::Repeat(_, count) if count.min == 0 => true,
            ExprKind::And(_) | ExprKind::Not(_) => true,
            _ => expr.children().iter().all(|item| is_empty(item, rules)),
        }
    }
    let mut empty_rules = 0;
    for seed in 0..300 {
        let Ok(model) = testing::model(&RandomGrammar::new(seed, Features::PLAIN).text("glr"))
        else {
            continue;
        };
        let plain = Fixpoint::iterate(vec![false; model.rules.len()], |known| {
            let rules = model.rules.iter().zip(known);
            let empty = rules.map(|(rule, &own)| {
                let mut usable =
                    rule.branches.iter().filter(|it| own || it.left.or(it.right).is_none());
                usable.any(|branch| is_empty(&branch.body, known))
            });
            empty.collect()
        });
        let nullable = Nullable::new(&model);
        assert_eq!(
            model.rule_ids().map(|id| nullable.rule(id)).collect::<Vec<_>>(),
            plain,
            "{seed}"
        );
        empty_rules += plain.iter().filter(|&&is_empty| is_empty).count();
    }
    assert!(empty_rules > 50, "{empty_rules}");
}

#[test]
fn an_alternative_that_is_warned_of_can_be_shut_with_no_effect() {
    let mut warnings = 0;
    for seed in 0..500 {
        let mut grammar = RandomGrammar::new(seed, Features::mixed(seed));
        let text = grammar.text("peg");
        let Ok(model) = testing::model(&text) else { continue };
        let mut found = Vec::new();
        super::check(&model, &Limits::default(), &mut found);
        let Some(warning) =
            found.iter().find(|it| matches!(it.code, Code::PreEmpted | Code::Duplicate))
        else {
            continue;
        };
        let (before, after) = text.split_at(warning.span.start as usize);
        let Ok(shut) = testing::compile(&format!("{before}!() {after}"), Optimise::No) else {
            continue;
        };
        let (open, shut) = (testing::compile(&text, Optimise::No).unwrap().parser(), shut.parser());
        for input in grammar.inputs(20) {
            assert_eq!(
                testing::outcome(&open, &input).ok(),
                testing::outcome(&shut, &input).ok(),
                "{text}\n{input}"
            );
        }
        warnings += 1;
    }
    assert!(warnings > 50, "{warnings}");
}
