//! Decides whether a rename leaves the grammar's meaning as it is.

use super::names::{Occurrence, Site};
use super::{Document, Role};
use crate::front::aether::Predefined;
use crate::front::aether::lexer;
use ichor_ir::Span;
use std::ops::Range;

impl Document {
    /// The places to put `new` in order to rename what is at `offset`.
    ///
    /// # Errors
    /// Says why not, if there is no name there, or the grammar would then mean something else.
    pub fn rename(&self, offset: usize, new: &str) -> Result<Vec<Range<usize>>, String> {
        let target = self.occurrence_at(offset).ok_or("there is no name here")?;
        let (role, old, places) = (target.role, self.name(target), self.references(offset));
        let is_built_in = |name| match role {
            Role::Token => Predefined::from_name(name).is_some(),
            Role::Mode => name == "main",
            _ => false,
        };
        let is_upper_case =
            role == Role::Token || role == Role::Parameter && lexer::is_token_name(old);
        let mut elsewhere =
            self.names_elsewhere().map(|(file, it)| (it, &self.sources.file(file).text));
        if let Some(name) = [old, new].into_iter().find(|&name| is_built_in(name)) {
            Err(format!("`{name}` is built in"))
        } else if let Some(place) = self.tie_to_another_file(target, old) {
            Err(format!("`{old}` also stands in another file, at {}", self.position(place)))
        } else if elsewhere.any(|(it, text)| are_rivals(target, it) && text[it.range()] == *new)
            || role == Role::Label && self.tie_to_another_file(target, new).is_some()
        {
            Err(format!("`{new}` is in use in another file"))
        } else if is_upper_case && !lexer::is_token_name(new) {
            Err("a token's name has only A-Z, 0-9 and `_`".to_owned())
        } else if !is_upper_case && !lexer::is_rule_name(new) {
            Err("this name must start with a-z, and have only a-z, 0-9, `_` and `-`".to_owned())
        } else if new != old && self.is_taken(target, new, &places) {
            Err(format!("`{new}` is in use already"))
        } else if role == Role::Level && self.is_level_of_a_parameter(old) {
            Err(format!("`{old}` also stands after a parameter, which may be any rule"))
        } else if !self.lexes_alike(&places, new) {
            Err(format!("`{new}` would run together with what stands beside it"))
        } else {
            Ok(places)
        }
    }

    /// A place in another file that would have to change with `target`, if that were called `name`.
    fn tie_to_another_file(&self, target: &Occurrence, name: &str) -> Option<Span> {
        let definition = self.definition_name(target);
        let is_tied = |other: &Occurrence, text: &str| match target.role {
            Role::Label => {
                other.role == Role::Label
                    && &text[other.range()] == name
                    && (other.site == Site::Use || self.is_recalled_from_outside(name))
            }
            // A `|=` repeats the parameters of its definition.
            Role::Parameter => other.is_head && Some(&text[other.range()]) == definition,
            _ => other.scope.is_none() && other.key(text) == target.key(&self.text),
        };
        self.elsewhere.iter().find_map(|(file, all)| {
            let text = &self.sources.file(*file).text;
            all.iter().find(|it| is_tied(it, text)).map(|it| Span::new(*file, it.range()))
        })
    }

    /// Whether `new` means something else at one of `places`, or would come to mean `target` elsewhere.
    fn is_taken(&self, target: &Occurrence, new: &str, places: &[Range<usize>]) -> bool {
        let is_recalled = target.role == Role::Label
            && [self.name(target), new].iter().any(|name| self.is_recalled_from_outside(name));
        let holds_a_place = |other: &Occurrence| {
            let head = other.scope.and_then(|start| self.occurrence_at(start));
            head.is_some_and(|head| {
                places.iter().any(|it| (head.end..head.item_end).contains(&it.start))
            })
        };
        let mut called_so = self.occurrences.iter().filter(|it| self.name(it) == new);
        called_so.any(|other| match (target.role, other.role) {
            (Role::Rule | Role::Token, Role::Parameter) => holds_a_place(other),
            (Role::Label, Role::Label) => is_recalled || holds_a_place(other),
            _ => are_rivals(target, other),
        })
    }

    fn is_level_of_a_parameter(&self, level: &str) -> bool {
        let mut uses =
            self.occurrences.iter().filter(|it| it.role == Role::Level && self.name(it) == level);
        uses.any(|it| {
            self.occurrence_at(it.owner.start).is_some_and(|owner| owner.role == Role::Parameter)
        })
    }

    /// Whether the text has the same symbols with `new` at `places`. In `"a"b`, an `i` would be a flag.
    fn lexes_alike(&self, places: &[Range<usize>], new: &str) -> bool {
        let (mut text, mut copied) = (String::new(), 0);
        for place in places {
            text.extend([&self.text[copied..place.start], new]);
            copied = place.end;
        }
        let renamed = lexer::tokenize(&(text + &self.text[copied..]), self.file);
        renamed.iter().map(|it| it.symbol).eq(self.lexemes.iter().map(|it| it.symbol))
    }
}

/// Whether two things may not have one name.
fn are_rivals(one: &Occurrence, other: &Occurrence) -> bool {
    match (one.role, other.role) {
        (Role::Rule, Role::Alternative) | (Role::Alternative, Role::Rule) => true,
        (Role::Parameter, Role::Rule | Role::Token) => true,
        _ => other.role == one.role && other.scope == one.scope,
    }
}
