//! The resolved grammar: names are indices, and every capture, shape and token rank is decided.
//!
//! All later stages read the model, and none reads the IR.

mod definitions;
mod lexicon;
mod precedence;
mod rules;
mod terminals;

pub(crate) use definitions::Definition;
pub(crate) use lexicon::{
    Competitor, Lexicon, Mode, Pattern, PatternDefinition, PatternKind, Source,
};
pub(crate) use precedence::{Bar, CallSite, Level, Operand, Place};
pub(crate) use rules::{Branch, Expr, ExprKind, Matcher, Part, Rule, Terminal};
pub(crate) use terminals::Terminals;

use ichor_ir::{AntlrSettings, Engine, Span, Style, YaccAssociativity};
use ichor_runtime::internal::plan::{RuleId, Schema, TokenKind};

/// A resolved grammar.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub style: Style,
    /// `None` means `lr` if there is no conflict, and else `glr`.
    pub engine: Option<Engine>,
    /// Never a hidden rule.
    pub root: RuleId,
    /// By `RuleId`: the written rules, then a copy of a hidden rule for each label that it gets,
    /// then the copies that levels need.
    pub rules: Vec<Rule>,
    pub lexicon: Lexicon,
    pub schema: Schema,
    /// By `KindId`.
    pub origins: Vec<KindOrigin>,
    pub yacc: Option<Yacc>,
    pub antlr: Option<AntlrSettings>,
}

impl Model {
    /// The kinds of trivia that some rule looks for in a gap.
    pub fn tested_trivia(&self) -> indexmap::IndexSet<TokenKind> {
        let tests = self.expressions().filter_map(|expr| match &expr.kind {
            ExprKind::Trivia(kinds) => Some(kinds.ones().map(TokenKind::new)),
            _ => None,
        });
        tests.flatten().collect()
    }

    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id.index()]
    }

    pub fn rule_ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.rules.len()).map(RuleId::new)
    }

    /// The rules that a parse can start from.
    pub fn entries(&self) -> impl Iterator<Item = RuleId> {
        self.rule_ids().filter(|&id| !self.rule(id).hidden && self.rule(id).copy_of.is_none())
    }
}

/// Where a kind of node or leaf was written.
#[derive(Clone, Debug, Default)]
pub(crate) struct KindOrigin {
    pub span: Span,
    pub docs: String,
    /// The rule that makes a node, or that holds a group.
    #[cfg_attr(not(feature = "workbench"), allow(dead_code, reason = "only tools read it"))]
    pub rule: Option<RuleId>,
}

/// How yacc would settle conflicts.
#[derive(Clone, Debug)]
pub(crate) struct Yacc {
    /// The precedence declarations, loosest first.
    pub levels: Vec<YaccLevel>,
    pub expected_shift_reduce: Option<(u32, Span)>,
    pub expected_reduce_reduce: Option<(u32, Span)>,
    pub splits_states: bool,
}

/// One precedence declaration.
#[derive(Clone, Debug)]
pub(crate) struct YaccLevel {
    pub associativity: YaccAssociativity,
    pub rank: u32,
    pub tokens: Vec<TokenKind>,
    /// Only yecc gives rules a precedence.
    pub rules: Vec<RuleId>,
}

/// `root` and all that `children` leads to, parents first, in written order.
pub(crate) fn preorder<'t, T>(
    root: &'t T,
    children: impl Fn(&'t T) -> &'t [T],
) -> impl Iterator<Item = &'t T> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(children(next).iter().rev());
        Some(next)
    })
}
