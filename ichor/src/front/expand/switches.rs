//! Folds away `()`, which always matches, and `!()`, which never does.

use super::{has_labels, is_bare_name, reference, rule_bodies, token_body};
use ichor_ir::{Branch, Expr, ExprKind, Grammar, Rule, Span, TokenBody};
use ichor_toolkit::Fixpoint;
use std::collections::{HashMap, HashSet};

/// The definitions that are known to be switches, and whether each is on.
#[derive(Default)]
pub(super) struct Switches(HashMap<String, bool>);

/// Whether `expr`, once folded, is a switch, and which.
pub(super) fn setting(expr: &Expr) -> Option<bool> {
    match &expr.kind {
        ExprKind::Sequence(items) if items.is_empty() => Some(true),
        ExprKind::Not(body) => setting(body).map(|is_on| !is_on),
        _ => None,
    }
}

fn switch(is_on: bool, span: Span) -> Expr {
    let on = ExprKind::Sequence(Vec::new()).at(span);
    if is_on { on } else { ExprKind::Not(Box::new(on)).at(span) }
}

fn is_test(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Group(body) => is_test(body),
        kind => matches!(kind, ExprKind::And(_) | ExprKind::Not(_) | ExprKind::Eof | ExprKind::Bof),
    }
}

impl Switches {
    /// The hidden rules that only give a switch a name, as `_on := ()` does.
    pub fn named(grammar: &Grammar) -> Self {
        let mut switches = Self::default();
        for rule in grammar.rules.iter().filter(|rule| rule.hidden && rule.parameters.is_empty()) {
            if let [only] = rule_bodies(rule).collect::<Vec<_>>()[..] {
                let mut body = only.clone();
                switches.fold(&mut body, false);
                switches.0.extend(setting(&body).map(|is_on| (rule.name.text.clone(), is_on)));
            }
        }
        switches
    }

    /// Folds `expr`, which holds no parameter.
    pub fn fold(&self, expr: &mut Expr, in_token: bool) {
        // In a token, a label and its `$label` must both stay, or neither.
        let keeps_labels = |expr: &Expr| in_token && has_labels(expr);
        // A label on a test, or on a repetition with no turn, captures nothing.
        let captures_nothing = match &expr.kind {
            ExprKind::Regex(_) => return,
            ExprKind::Capture(_, body) => {
                is_test(body) || matches!(body.kind, ExprKind::Repeat(..))
            }
            _ => false,
        };
        let encloses_name = matches!(&expr.kind, ExprKind::Group(body) if is_bare_name(body));
        expr.children_mut().iter_mut().for_each(|child| self.fold(child, in_token));
        let folded = match &mut expr.kind {
            ExprKind::Rule(name) | ExprKind::Token(name) => self.0.get(name).copied(),
            ExprKind::Group(body) | ExprKind::And(body) => setting(body),
            ExprKind::Not(body) => setting(body).map(|is_on| !is_on),
            ExprKind::Repeat(body, count) if setting(body) == Some(false) => Some(count.min == 0),
            ExprKind::Capture(_, body) => setting(body).filter(|&is_on| !is_on || captures_nothing),
            ExprKind::Adjacent(body) | ExprKind::Layout(_, body) | ExprKind::AtLevel(body, _) => {
                setting(body).filter(|&is_on| !is_on)
            }
            ExprKind::Sequence(items) => {
                items.retain(|item| setting(item) != Some(true));
                items.iter().find_map(setting)
            }
            ExprKind::Choice(items) if !items.is_empty() => {
                items.retain(|item| setting(item) != Some(false));
                let takes_nothing = items.iter().all(|it| setting(it).is_some() || is_test(it));
                let always = items.iter().find_map(setting).filter(|_| takes_nothing);
                always.or(items.is_empty().then_some(false))
            }
            _ => None,
        };
        match (folded.filter(|_| !keeps_labels(expr)), &mut expr.kind) {
            (Some(is_on), _) => *expr = switch(is_on, expr.span),
            (None, ExprKind::Sequence(items)) if items.len() == 1 => {
                expr.kind = items.remove(0).kind
            }
            (None, ExprKind::Choice(items)) if items.len() == 1 => *expr = items.remove(0),
            // These parentheses were not written to keep a name from being an operand.
            (None, ExprKind::Group(body)) if !encloses_name && is_bare_name(body) => {
                *expr = (**body).clone()
            }
            _ => {}
        }
    }

    /// Folds a rule, and takes out the alternatives that are off. Its levels stay, for `^level`.
    pub fn fold_rule(&self, rule: &mut Rule) {
        for level in &mut rule.levels {
            level.branches.iter_mut().for_each(|branch| self.fold(&mut branch.body, false));
            level.branches.retain(|branch| setting(&branch.body) != Some(false));
        }
    }

    /// Takes out each rule, and each expanded token, that has no alternative left. Its uses are
    /// then off too.
    pub fn propagate(&mut self, grammar: &mut Grammar) {
        let Grammar { rules, tokens, root, .. } = grammar;
        // Definitions are counted through the rules and then the tokens.
        let bodies = (rules.iter().map(|rule| rule_bodies(rule).collect::<Vec<_>>()))
            .chain(tokens.iter().map(|token| token_body(token).into_iter().collect()));
        let mut users: HashMap<String, Vec<usize>> = HashMap::new();
        let mut needed = HashSet::from([root.text.clone()]);
        for (user, bodies) in bodies.enumerate() {
            for expr in bodies.into_iter().flat_map(Expr::descendants) {
                if let ExprKind::Native(native) = &expr.kind {
                    needed.extend(native.rules.iter().map(|rule| rule.text.clone()));
                } else if let Some((name, _)) = reference(expr) {
                    users.entry(name.to_owned()).or_default().push(user);
                }
            }
        }
        Fixpoint::worklist(0..rules.len() + tokens.len(), |index: usize, due| {
            let (name, is_off) = if index < rules.len() {
                let rule = &mut rules[index];
                self.fold_rule(rule);
                (&rule.name, rule.branches().next().is_none())
            } else {
                let token = &mut tokens[index - rules.len()];
                let TokenBody::Pattern(body) = &mut token.body else { return };
                self.fold(body, true);
                (&token.name, setting(body) == Some(false) && token.name.span.expansion.is_some())
            };
            if is_off && self.0.insert(name.text.clone(), false).is_none() {
                due.extend(users.remove(&name.text).into_iter().flatten());
            }
        });
        // The root and the rules that a callback may call have to exist.
        for rule in rules.iter_mut().filter(|rule| rule.branches().next().is_none()) {
            if needed.contains(&rule.name.text) {
                rule.levels[0].branches.push(Branch::new(switch(false, rule.name.span)));
            }
        }
        rules.retain(|rule| rule.branches().next().is_some());
    }
}
