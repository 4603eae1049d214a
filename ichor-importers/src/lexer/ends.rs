//! flex's `<<EOF>>` rules. No token is empty, so the last match before the end does their work.

use std::collections::HashMap;

use ichor_ir::{Expr, ExprKind, Grammar, ModeMove};

use super::lex_file::{EndRule, LexFile, LexRule, Outcome};
use super::named_tokens;
use crate::cursor::unsupported;
use crate::rule_graph::bodies_mut;
use crate::{Fallible, exprs};

/// Keeps the rules that do more than end the input. Where one gives, even in the first condition,
/// a token that the grammar waits for, the end of the input takes that token's place instead.
pub fn settle(grammar: &mut Grammar, file: &mut LexFile) {
    let LexFile { ends, rules, .. } = file;
    ends.retain_mut(|EndRule { action, conditions, .. }| {
        let used = named_tokens(grammar);
        match &action.outcome {
            Outcome::Token(name) if !used.contains(&*name.text) => {
                action.outcome = Outcome::Error("the input ends too early".to_owned());
                true
            }
            Outcome::Token(name) if conditions.contains(&0) => {
                let makes = |rule: &LexRule| rule.action.outcome.token() == Some(&name.text);
                allow_end_for(grammar, &name.text, rules.iter().any(makes));
                false
            }
            // Code that gives no token only goes back to an including file.
            Outcome::Undecided => action.reach.words.iter().any(|word| used.contains(&**word)),
            Outcome::Token(_) | Outcome::Character(_) | Outcome::Error(_) => true,
            Outcome::OwnText | Outcome::Skip | Outcome::End => false,
        }
    });
}

fn allow_end_for(grammar: &mut Grammar, token: &str, is_also_made: bool) {
    for body in grammar.rules.iter_mut().flat_map(bodies_mut) {
        exprs::edit_upwards(body, &mut |part: &mut Expr| {
            if matches!(&part.kind, ExprKind::Token(name) if name == token) {
                let made = is_also_made.then(|| part.clone());
                let alternatives = made.into_iter().chain([ExprKind::Eof.at(part.span)]);
                *part = exprs::choice(alternatives.collect(), part.span);
            }
        });
    }
}

/// The rules for the end of the input, by their start conditions.
pub struct Ends<'a>(HashMap<&'a str, &'a EndRule>);

impl<'a> Ends<'a> {
    pub fn of(file: &'a LexFile) -> Self {
        let each = |rule: &'a EndRule| {
            rule.conditions.iter().map(move |&index| (&*file.conditions[index].text, rule))
        };
        Self(file.ends.iter().flat_map(each).collect())
    }

    /// The rule that runs if the input ends after a match of `rule` in `condition`. It is not known
    /// where `yy_pop_state` or a callback leads.
    pub fn after(&self, rule: &LexRule, condition: &str) -> Fallible<Option<&'a EndRule>> {
        let end = match (&rule.action.outcome, rule.action.moves.last()) {
            (Outcome::Error(_) | Outcome::End | Outcome::Undecided, _) => None,
            (_, Some(ModeMove::Pop)) => None,
            (_, Some(ModeMove::Push(mode))) => self.0.get(&*mode.text).copied(),
            (_, None) => self.0.get(condition).copied(),
        };
        let gives_token = |end: &&EndRule| !matches!(end.action.outcome, Outcome::Error(_));
        if let Some(end) = end.filter(gives_token).filter(|_| rule.action.outcome != Outcome::Skip)
        {
            let message = "this rule makes a token without text after the last one";
            let help = "let the grammar's rules allow the end of the input there, with `YYEOF`";
            return Err(unsupported(end.written.span, message, help));
        }
        Ok(end)
    }
}
