//! The alternatives of ANTLR's rules, in the lexer and the parser alike.

use ichor_ir::{CharSet, Expr, ExprKind, Literal};

use super::{Marks, characters, identifier, is_token_name, opens, options, value};
use crate::cursor::{Cursor, check_length};
use crate::errors::{syntax_error, unsupported};
use crate::read::is_word_character;
use crate::{Fallible, exprs};

/// What is known of the rule at hand, and what has been noted of the file.
#[derive(Default)]
pub(super) struct Reader {
    pub in_lexer: bool,
    pub ignore_case: bool,
    pub extras: Extras,
    pub marks: Marks,
}

/// What the last token's definition has beside its elements, which its expression does not show.
#[derive(Default)]
pub(super) struct Extras {
    /// The actions that follow an element.
    pub later_actions: usize,
    /// Whether an action comes first, or anything has options.
    pub has_others: bool,
}

impl Reader {
    /// Reads one alternative, without its commands or its name.
    pub fn alternative(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        let start = cursor.at();
        self.extras.has_others |= cursor.sees("<") || cursor.sees("{");
        let is_right = element_options(cursor)?;
        let mut items = Vec::new();
        while !cursor.is_done() && !["|", ";", ")", "#", "->"].iter().any(|end| cursor.sees(end)) {
            if self.action(cursor)? {
                self.extras.later_actions += usize::from(!items.is_empty());
                self.extras.has_others |= cursor.sees("<");
                element_options(cursor)?;
            } else {
                items.push(self.element(cursor, items.is_empty())?);
            }
        }
        let alternative = exprs::sequence(items, cursor.since(start));
        self.marks.right_associative.extend(is_right.then_some(alternative.span));
        Ok(alternative)
    }

    fn element(&mut self, cursor: &mut Cursor, is_first: bool) -> Fallible<Expr> {
        let start = cursor.at();
        let label = cursor.attempt(|cursor| {
            cursor.name(is_word_character).filter(|_| cursor.eat("=") || cursor.eat("+="))
        });
        let mut element = self.atom(cursor)?;
        let has_options = cursor.sees("<");
        element_options(cursor)?;
        self.extras.has_others |= has_options;
        // ANTLR takes a call with options for no right operand, as it takes none in parentheses.
        if has_options && !is_first && matches!(element.kind, ExprKind::Rule(_)) {
            let span = element.span;
            element = ExprKind::Group(Box::new(element)).at(span);
        }
        if let Some(label) = label.filter(|_| !self.in_lexer && element.kind != ExprKind::Eof) {
            check_length(&label.text, label.span)?;
            element = ExprKind::Capture(label, Box::new(element)).at(cursor.since(start));
        }
        let Some(count) = cursor.quantifier() else {
            return Ok(element);
        };
        let is_non_greedy = cursor.eat("?");
        let span = cursor.since(start);
        self.marks.non_greedy.extend(is_non_greedy.then_some(span));
        Ok(ExprKind::Repeat(Box::new(element), count).at(span))
    }

    fn atom(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        let (start, open) = (cursor.at(), cursor.here());
        let kind = if cursor.eat("(") {
            if opens(cursor, "options") {
                options(cursor)?;
            }
            while self.named_action(cursor)? {}
            cursor.eat(":");
            let body = cursor.nested(|cursor| {
                cursor.alternatives(|it| it.eat("|"), |it| self.alternative(it))
            })?;
            cursor.close(&[")"], open)?;
            ExprKind::Group(Box::new(body))
        } else if cursor.eat("~") {
            let members = cursor.nested(|cursor| self.atom(cursor))?;
            match self.in_lexer {
                true => ExprKind::Class(set_of(&members)?.negated()),
                false => ExprKind::Not(Box::new(members)),
            }
        } else if cursor.eat(".") {
            ExprKind::Any
        } else if cursor.sees("'") {
            self.string_or_range(cursor)?
        } else if cursor.sees("[") && self.in_lexer {
            let set = characters::set(cursor, self.ignore_case)?;
            cursor.end_item(start);
            ExprKind::Class(set)
        } else {
            let name = identifier(cursor, "an element or `;`")?;
            if cursor.sees(":") {
                let message = format!("the rule before `{}` does not end", name.text);
                return Err(syntax_error(name.span, message, "end it with `;`"));
            }
            match name.text {
                text if text == "EOF" => ExprKind::Eof,
                text if is_token_name(&text) => ExprKind::Token(text),
                text if self.in_lexer => ExprKind::Rule(text),
                text => self.arguments(cursor).map(|_| ExprKind::Rule(text))?,
            }
        };
        Ok(kind.at(cursor.since(start)))
    }

    fn string_or_range(&self, cursor: &mut Cursor) -> Fallible<ExprKind> {
        let start = cursor.at();
        let first = characters::code_points(cursor)?;
        let span = cursor.end_item(start);
        if first.is_empty() {
            let help = "leave it out, or make what it stands beside optional";
            return Err(syntax_error(span, "a string is empty", help));
        }
        if !cursor.eat("..") {
            let literal = |text| ExprKind::Literal(Literal { text, ignore_case: self.ignore_case });
            let nothing = ExprKind::Class(CharSet::default());
            return Ok(characters::text_of(&first).map_or(nothing, literal));
        }
        if !cursor.sees("'") {
            return Err(cursor.expected("a string of one character"));
        }
        let last = characters::code_points(cursor)?;
        let span = cursor.end_item(start);
        let (&[low], &[high]) = (&first[..], &last[..]) else {
            let message = "an end of this range is not one character";
            return Err(syntax_error(span, message, "write it as `'a'..'z'`"));
        };
        characters::range(low, high, self.ignore_case, span).map(ExprKind::Class)
    }
}

/// The characters that follow `~` in a token.
fn set_of(members: &Expr) -> Fallible<CharSet> {
    let mut ranges = Vec::new();
    for member in members.descendants() {
        match exprs::as_class(member) {
            Some(set) => ranges.extend_from_slice(set.ranges()),
            None if matches!(member.kind, ExprKind::Group(_) | ExprKind::Choice(_)) => {}
            None => {
                let help = "list single characters, ranges and sets";
                return Err(syntax_error(member.span, "`~` cannot leave this out", help));
            }
        }
    }
    Ok(CharSet::from_ranges(ranges))
}

/// Takes `<name=value, …>`, if that is next, and tells whether its last `assoc` is `right`.
fn element_options(cursor: &mut Cursor) -> Fallible<bool> {
    let (open, mut is_right) = (cursor.here(), false);
    if !cursor.eat("<") || cursor.eat(">") {
        return Ok(false);
    }
    loop {
        let name = value(cursor)?;
        if cursor.eat("=") {
            if name.text == "p" {
                let help = "remove it, and give the operator its precedence by the order of the alternatives";
                return Err(unsupported(name.span, "the option `p` is for ANTLR's own use", help));
            }
            let value = value(cursor)?;
            if name.text == "assoc" {
                is_right = value.text == "right";
            }
        }
        if !cursor.eat(",") {
            return cursor.close(&[">"], open).map(|()| is_right);
        }
    }
}
