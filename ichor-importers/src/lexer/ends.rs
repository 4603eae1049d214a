//! flex's `<<EOF>>` rules. No token is empty, so the last match before the end does their work.

use std::collections::{HashMap, HashSet};

use ichor_ir::{Expr, ExprKind, Grammar, ModeMove, Name};
use indexmap::IndexMap;

use super::named_tokens;
use crate::cursor::Expansion;
use crate::document::lex_file::{EndRule, LexFile, LexRule, Outcome};
use crate::errors::unsupported;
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

/// Where a condition with a rule for the end pushes another, lets it push a copy of its own. A pop
/// from that copy is then known to lead back.
pub fn copy_pushed_conditions(file: &mut LexFile, expansion: &mut Expansion) -> Fallible<()> {
    let guarded: HashSet<usize> = file.ends.iter().flat_map(|it| it.conditions.clone()).collect();
    // The name of each copy, and that of its original.
    let mut copies: IndexMap<String, Name> = IndexMap::new();
    for mut rule in std::mem::take(&mut file.rules) {
        if let [ModeMove::Push(pushed)] = &rule.action.moves[..] {
            let from: Vec<_> = rule.conditions.extract_if(.., |it| guarded.contains(it)).collect();
            for below in from {
                expansion.add(exprs::bytes(&rule.pattern.body), rule.written.span)?;
                let below_name = &file.conditions[below].text;
                let text = format!("{} above {below_name}", pushed.text);
                file.pushed_from.insert(text.clone(), below_name.clone());
                copies.insert(text.clone(), pushed.clone());
                let copy = file.rules.push_mut(LexRule { conditions: vec![below], ..rule.clone() });
                copy.action.moves = vec![ModeMove::Push(Name { text, span: pushed.span })];
            }
        }
        file.rules.extend((!rule.conditions.is_empty()).then_some(rule));
    }
    for (text, Name { text: original, span }) in copies {
        expansion.add(size_of::<Name>() * file.rules.len(), span)?;
        let original = file.conditions.iter().position(|it| it.text == original).unwrap_or(0);
        let lists = file.rules.iter_mut().map(|rule| &mut rule.conditions);
        for list in lists.chain(file.ends.iter_mut().map(|rule| &mut rule.conditions)) {
            list.extend(list.contains(&original).then_some(file.conditions.len()));
        }
        file.conditions.push(Name { text, span });
    }
    Ok(())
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
pub struct Ends<'a> {
    rules: HashMap<&'a str, &'a EndRule>,
    pushed_from: &'a HashMap<String, String>,
}

impl<'a> Ends<'a> {
    pub fn of(file: &'a LexFile) -> Self {
        let each = |rule: &'a EndRule| {
            rule.conditions.iter().map(move |&index| (&*file.conditions[index].text, rule))
        };
        Self { rules: file.ends.iter().flat_map(each).collect(), pushed_from: &file.pushed_from }
    }

    /// The rule that runs if the input ends after a match of `rule` in `condition`. It is not known
    /// where a callback leads.
    pub fn after(&self, rule: &LexRule, condition: &str) -> Fallible<Option<&'a EndRule>> {
        let end = match (&rule.action.outcome, rule.action.moves.last()) {
            (Outcome::Error(_) | Outcome::End | Outcome::Undecided, _) => None,
            (_, Some(ModeMove::Pop)) => {
                self.pushed_from.get(condition).and_then(|below| self.rules.get(&**below)).copied()
            }
            (_, Some(ModeMove::Push(mode))) => self.rules.get(&*mode.text).copied(),
            (_, None) => self.rules.get(condition).copied(),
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
