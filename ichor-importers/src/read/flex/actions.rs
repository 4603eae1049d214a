//! Tells what a flex action does with its match, where that needs no running.
//!
//! The action's statements are taken in turn. One that returns, changes the start condition or
//! reports an error counts. Any other is dropped, unless it may do such a thing or move the input:
//! then only a callback can decide.

use ichor_ir::{Limits, ModeMove, Name, Span};
use indexmap::IndexSet;

use super::code::{self, Definitions, bracketed, first_statement, is_word, split};
use super::errors::{certain_error, reported_error};
use crate::cursor::Cursor;
use crate::document::lex_file::{Action, INITIAL, Outcome, Reach};
use crate::read::c;

/// What steers the lexer, wherever it stands.
const STEERING: [&str; 16] = [
    "BEGIN",
    "yy_push_state",
    "yy_pop_state",
    "yyless",
    "yymore",
    "unput",
    "yyunput",
    "input",
    "yyinput",
    "REJECT",
    "yy_switch_to_buffer",
    "yypush_buffer_state",
    "yy_scan_string",
    "yy_scan_bytes",
    "yy_scan_buffer",
    "yy_set_bol",
];

/// What leaves the action, if it stands in the action itself.
const LEAVING: [&str; 4] = ["return", "goto", "yyterminate", "YY_BREAK"];

/// What the actions of one file are read against.
pub struct Actions<'r, 'a> {
    pub definitions: &'r Definitions<'a>,
    pub conditions: &'r IndexSet<&'a str>,
    pub limits: &'r Limits,
}

impl<'a> Actions<'_, 'a> {
    /// What the code of the rule at `span` does.
    pub fn read(&self, code: &'a str, span: Span) -> Action {
        let is_flexs = |name: &str| STEERING.contains(&name) || LEAVING.contains(&name);
        let tokens = self.definitions.expanded(&code::tokens(code), is_flexs);
        let mut moves = Vec::new();
        let outcome = self.outcome(&tokens, span, &mut moves);
        Action { outcome, moves, reach: self.reach(&tokens, span) }
    }

    /// Whether code outside the rules, which runs before each token, may steer the lexer.
    pub fn steers(&self, code: &'a str) -> bool {
        self.may_decide(&code::tokens(code))
    }

    /// Whether a macro that flex itself runs, such as `YY_USER_INIT`, may steer the lexer.
    pub fn macro_steers(&self, name: &str) -> bool {
        self.may_decide(self.definitions.macro_body(name))
    }

    /// Whether the next rule's action runs after this one, because the file has made `YY_BREAK` empty.
    pub fn falls_through(&self, code: &'a str, action: &Action) -> bool {
        let ends = |word: &&str| matches!(*word, "break" | "continue") || LEAVING.contains(word);
        matches!(action.outcome, Outcome::Skip)
            && self.definitions.defines("YY_BREAK")
            && !self.definitions.macro_body("YY_BREAK").iter().any(ends)
            && !self.definitions.reached_from(&code::tokens(code)).iter().any(ends)
    }

    fn outcome(&self, mut rest: &[&'a str], span: Span, moves: &mut Vec<ModeMove>) -> Outcome {
        let mut may_have_returned = false;
        while !rest.is_empty() {
            let statement;
            (statement, rest) = first_statement(rest);
            match statement {
                ["return", value @ ..] if self.may_steer(value) => return Outcome::Undecided,
                ["return", value @ ..] => return self.returned(value, span),
                ["yyterminate", ..] => return Outcome::End,
                ["break"] => break,
                ["BEGIN" | "yy_push_state" | "yy_pop_state", ..] => {
                    let Some(change) = self.change(statement, span) else {
                        return Outcome::Undecided;
                    };
                    moves.extend(change);
                }
                _ if let Some(message) = reported_error(statement) => {
                    moves.extend(self.changes_after_error(rest, span));
                    return Outcome::Error(message);
                }
                _ if self.may_decide(statement) => return Outcome::Undecided,
                _ if let Some(message) = certain_error(self.definitions, statement, rest) => {
                    moves.extend(self.changes_after_error(rest, span));
                    return Outcome::Error(message);
                }
                // A macro from a header may hold a `return`.
                [name] | [name, "(", ..] => may_have_returned |= self.is_foreign_macro(name),
                _ => {}
            }
        }
        if may_have_returned { Outcome::Undecided } else { Outcome::Skip }
    }

    /// The moves of a statement, if it changes the start condition to one that is known.
    fn change(&self, statement: &[&'a str], span: Span) -> Option<Vec<ModeMove>> {
        match statement {
            ["yy_pop_state", ..] => Some(vec![ModeMove::Pop]),
            [function @ ("BEGIN" | "yy_push_state"), arguments @ ..] => {
                Some(change_to(function, self.condition(arguments)?, span))
            }
            _ => None,
        }
    }

    /// The moves of the statements that follow the report of an error, which does not end the action.
    fn changes_after_error(&self, mut rest: &[&'a str], span: Span) -> Vec<ModeMove> {
        let mut moves = Vec::new();
        while !rest.is_empty() {
            let statement;
            (statement, rest) = first_statement(rest);
            if statement.first().is_some_and(|word| *word == "break" || LEAVING.contains(word)) {
                break;
            }
            moves.extend(self.change(statement, span).into_iter().flatten());
        }
        moves
    }

    fn is_foreign_macro(&self, name: &str) -> bool {
        let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        is_capitals && name != "ECHO" && !self.definitions.defines(name)
    }

    fn may_steer(&self, tokens: &[&'a str]) -> bool {
        let reached = self.definitions.reached_from(tokens);
        STEERING.iter().any(|name| reached.contains(name))
    }

    fn may_decide(&self, statement: &[&'a str]) -> bool {
        let has = |words: &[&str]| statement.iter().any(|token| words.contains(token));
        has(&LEAVING)
            || has(&["break"]) && !has(&["for", "while", "do", "switch"])
            || statement.iter().any(|name| self.definitions.may_return(name))
            || self.may_steer(statement)
    }

    /// The start condition that is the first of some arguments.
    fn condition(&self, arguments: &[&'a str]) -> Option<&'a str> {
        match split(without_parentheses(arguments), &[","])[0] {
            ["0"] => Some(INITIAL),
            [name] => self.conditions.get(name).copied(),
            _ => None,
        }
    }

    fn returned(&self, mut value: &[&str], span: Span) -> Outcome {
        // The value of `a, b` and of `a = b` is that of `b`. A cast changes no token.
        loop {
            let last = split(without_parentheses(value), &[",", "="]).pop().unwrap_or_default();
            let is_cast = |(inside, rest): &(&[&str], &[&str])| {
                last[0] == "(" && !rest.is_empty() && inside.iter().all(|it| is_word(it))
            };
            let inner = bracketed(last).filter(is_cast).map_or(last, |(_, operand)| operand);
            if value.contains(&"?") || std::mem::replace(&mut value, inner).len() == inner.len() {
                break;
            }
        }
        while let [_, "::", rest @ ..] = value {
            value = rest;
        }
        let token = |name: &str| Outcome::Token(Name { text: name.to_owned(), span });
        match value {
            ["0"] | ["-", "1"] => Outcome::End,
            ["yytext", "[", "0", "]"] | ["*", "yytext"] => Outcome::OwnText,
            [name] if is_word(name) => token(name),
            [name, "(", ..] if name.starts_with("make_") && value.ends_with(&[")"]) => token(name),
            [literal] => {
                self.character(literal, span).map_or(Outcome::Undecided, Outcome::Character)
            }
            _ => Outcome::Undecided,
        }
    }

    fn character(&self, literal: &str, span: Span) -> Option<char> {
        let mut cursor = Cursor::verbatim(literal.strip_prefix('\'')?, span.file, self.limits);
        char::from_u32(c::character(&mut cursor).ok()??).filter(|_| cursor.rest() == "'")
    }

    fn reach(&self, tokens: &[&'a str], span: Span) -> Reach {
        let reached = self.definitions.reached_from(tokens);
        let word = |token: &&str| {
            self.character(token, span).map_or_else(|| (*token).to_owned(), String::from)
        };
        // A condition that the code does not name may still be in a variable.
        let is_named = |condition: &&&str| reached.contains(**condition);
        let names_any = self.conditions.iter().any(|it| is_named(&it));
        let conditions =
            self.conditions.iter().filter(|it| !names_any || **it == INITIAL || is_named(it));
        let mut changes = Vec::new();
        for condition in conditions {
            for (function, word) in [("BEGIN", "begin"), ("yy_push_state", "push")] {
                let change =
                    || (format!("{word} {condition}"), change_to(function, condition, span));
                changes.extend(reached.contains(function).then(change));
            }
        }
        changes.extend(
            reached.contains("yy_pop_state").then(|| ("pop".to_owned(), vec![ModeMove::Pop])),
        );
        let words = reached.iter().filter(|it| is_word(it) || it.starts_with('\'')).map(word);
        Reach { words: words.collect(), changes }
    }
}

/// `BEGIN` replaces the top of the stack of modes. The bottom one stays, but is never in force again.
fn change_to(function: &str, condition: &str, span: Span) -> Vec<ModeMove> {
    let push = ModeMove::Push(Name { text: condition.to_owned(), span });
    if function == "BEGIN" { vec![ModeMove::Pop, push] } else { vec![push] }
}

fn without_parentheses<'t, 'a>(tokens: &'t [&'a str]) -> &'t [&'a str] {
    match bracketed(tokens) {
        Some((inside, [])) if tokens[0] == "(" => inside,
        _ => tokens,
    }
}
