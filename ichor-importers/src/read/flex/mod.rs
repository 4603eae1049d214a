//! The lexer files of flex and lex: their sections, options and start conditions.

mod actions;
mod code;
mod errors;
mod patterns;

use std::collections::HashMap;

use ichor_ir::{Name, Span};
use indexmap::IndexSet;

use super::{Input, is_word_character};
use crate::cursor::{Cursor, is_blank};
use crate::document::Document;
use crate::document::lex_file::{EndRule, INITIAL, LexFile, LexRule};
use crate::errors::{syntax_error, unsupported};
use crate::{Fallible, Unit};
use actions::Actions;

const END_PATTERN: &str = "<<EOF>>";

/// A rule whose action cannot be read until the code at the end of the file is known.
struct WrittenRule<'a> {
    /// The conditions that it and its scopes name.
    conditions: IndexSet<usize>,
    pattern: Span,
    /// `|` stands for the action of the next rule.
    action: &'a str,
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// What stands before `%%`, and so before every line, in a file that was pasted with a margin.
    margin: &'a str,
    patterns: HashMap<&'a str, &'a str>,
    conditions: IndexSet<&'a str>,
    /// The conditions that also have the rules that name none.
    inclusive: Vec<usize>,
    flags: patterns::Flags,
    definitions: code::Definitions<'a>,
    /// The code among the rules that is no action.
    loose_code: Vec<Span>,
    rules: Vec<WrittenRule<'a>>,
    file: LexFile,
}

pub fn read(Input { text, file, style, limits, .. }: Input, unit: Unit) -> Fallible<Document> {
    let margin = text.lines().find_map(|line| {
        let content = line.trim_start_matches(is_blank);
        content.starts_with("%%").then(|| &line[..line.len() - content.len()])
    });
    let initial = Name { text: INITIAL.to_owned(), span: Span::new(file, 0..0) };
    let mut reader = Reader {
        cursor: Cursor::verbatim(text, file, limits),
        margin: margin.unwrap_or("").trim_start_matches('\u{feff}'),
        patterns: HashMap::new(),
        conditions: [INITIAL].into(),
        inclusive: vec![0],
        flags: patterns::Flags::over(unit),
        definitions: code::Definitions::default(),
        loose_code: Vec::new(),
        rules: Vec::new(),
        file: LexFile { conditions: vec![initial], skips_unmatched: true, ..LexFile::default() },
    };
    reader.cursor.take("\u{feff}");
    reader.declarations()?;
    reader.rules()?;
    reader.definitions.add(reader.cursor.rest());
    let first_code = reader.rules.first().map(|rule| rule.pattern);
    Ok(Document { lexer: Some(reader.finish()?), first_code, ..Document::new(style) })
}

fn is_gap(character: char) -> bool {
    character != '\n' && is_blank(character)
}

impl<'a> Reader<'a> {
    /// Moves to the next line that is not blank, and tells whether that is indented.
    fn next_line(&mut self) -> bool {
        loop {
            self.cursor.take(self.margin);
            let is_indented = !self.cursor.take_while(is_gap).is_empty();
            if !self.cursor.take("\n") {
                return is_indented;
            }
        }
    }

    fn rest_of_line(&mut self) -> &'a str {
        let line = self.cursor.take_while(|next| next != '\n');
        self.cursor.take("\n");
        line
    }

    /// Takes `%{ … %}`, or else code up to the first line break outside its braces and comments.
    fn code(&mut self, counts_braces: bool) -> Fallible<Span> {
        let (start, open) = (self.cursor.at(), self.cursor.here());
        let is_fenced = self.cursor.take("%{");
        let mut depth = 0;
        while !(if is_fenced {
            self.cursor.sees("%}")
        } else {
            depth <= 0 && self.cursor.sees("\n")
        }) {
            // flex itself knows no `//`, so a `\` at the end of such a comment joins no lines.
            if self.cursor.sees("//") {
                self.cursor.take_while(|next| next != '\n');
                continue;
            }
            let Some(length) = code::token_length(self.cursor.rest()) else {
                if is_fenced || depth > 0 {
                    return Err(self.cursor.unclosed(open, '}'));
                }
                break;
            };
            let token = self.cursor.advance(length);
            depth += isize::from(counts_braces)
                * (isize::from(token == "{") - isize::from(token == "}"));
        }
        let span = self.cursor.span(start..self.cursor.at());
        self.rest_of_line();
        Ok(span)
    }

    fn text(&self, span: Span) -> &'a str {
        &self.cursor.text[span.range()]
    }

    fn declarations(&mut self) -> Fallible<()> {
        // Indented lines are code too, and one function may take many of them.
        let mut code: Option<Span> = None;
        loop {
            let is_indented = self.next_line();
            let is_top = !is_indented && self.cursor.take("%top");
            let is_code = ["%{", "/*", "#line"].iter().any(|mark| self.cursor.sees(mark));
            if !self.cursor.is_done() && (is_indented || is_top || is_code) {
                let more = self.code(is_top)?;
                code = Some(code.map_or(more, |earlier| earlier.to(more)));
                continue;
            }
            if let Some(span) = code.take() {
                self.definitions.add(self.text(span));
            }
            if self.cursor.take("%%") {
                self.rest_of_line();
                return Ok(());
            } else if self.cursor.take("%") {
                self.directive()?;
            } else {
                let name = self.cursor.take_while(|next| is_word_character(next) || next == '-');
                if name.is_empty() {
                    return Err(self.cursor.expected("a definition or `%%`"));
                }
                self.cursor.take_while(is_gap);
                let line = self.rest_of_line();
                self.patterns.insert(name, patterns::written(line));
            }
        }
    }

    fn directive(&mut self) -> Fallible<()> {
        let start = self.cursor.at() - 1;
        let name = self.cursor.take_while(char::is_alphabetic).to_ascii_lowercase();
        let line = self.rest_of_line();
        let span = self.cursor.span(start..start + 1 + name.len() + line.trim_end().len());
        let outside_quotes = line.split("/*").next().unwrap_or("").split('"').step_by(2);
        let words = outside_quotes.flat_map(str::split_whitespace);
        match name.chars().next() {
            _ if name == "option" => {
                words.into_iter().try_for_each(|word| self.option(word, span))?
            }
            Some(kind @ ('s' | 'x')) => {
                for word in words {
                    if self.conditions.insert(word) {
                        self.inclusive.extend((kind == 's').then_some(self.conditions.len() - 1));
                        self.file.conditions.push(Name { text: word.to_owned(), span });
                    }
                }
            }
            // The sizes of lex's tables, `%array` and `%pointer`.
            Some('a' | 'e' | 'k' | 'n' | 'o' | 'p') => {}
            _ => {
                return Err(syntax_error(span, "flex has no such directive", "check its spelling"));
            }
        }
        Ok(())
    }

    fn option(&mut self, word: &str, span: Span) -> Fallible<()> {
        // Each `no` reverses the option.
        let name = word.trim_start_matches("no");
        let is_set = (word.len() - name.len()).is_multiple_of("nono".len());
        match name {
            "case-insensitive" | "caseless" => self.flags.ignores_case = is_set,
            "case-sensitive" | "caseful" => self.flags.ignores_case = !is_set,
            "default" => self.file.skips_unmatched = is_set,
            "lex-compat" | "posix-compat" if is_set => {
                let message = format!("`{name}` changes what patterns mean, and is not taken");
                let help = "remove it, and put parentheses round what each `{n,m}` repeats";
                return Err(unsupported(span, message, help));
            }
            _ => {}
        }
        Ok(())
    }

    fn rules(&mut self) -> Fallible<()> {
        // For each open `<…>{`: where it stands, and the conditions of it and of those around it.
        let mut scopes: Vec<(Span, IndexSet<usize>)> = Vec::new();
        loop {
            let is_indented = self.next_line();
            // From the first rule on, flex takes an indented line for a rule too.
            let is_prologue = self.rules.is_empty() && scopes.is_empty();
            let cursor = &mut self.cursor;
            if cursor.is_done() || !is_indented && cursor.take("%%") {
                return scopes.last().map_or(Ok(()), |(open, _)| Err(cursor.unclosed(*open, '}')));
            } else if cursor.sees("%{")
                || cursor.sees("#line ")
                || is_indented && (is_prologue || cursor.sees("/*"))
            {
                let code = self.code(false)?;
                self.loose_code.push(code);
                continue;
            } else if !scopes.is_empty() && cursor.take("}") {
                scopes.pop();
                self.code(false)?;
                continue;
            } else if cursor.sees("/*") {
                let message =
                    "among the rules, flex reads a comment at a line's start as a pattern";
                return Err(syntax_error(cursor.here(), message, "indent the comment"));
            }
            let mut conditions = scopes.last().map(|scope| scope.1.clone()).unwrap_or_default();
            let names_conditions = self.named_conditions(&mut conditions)?;
            let (start, here) = (self.cursor.at(), self.cursor.here());
            self.cursor.expansion.add(size_of::<usize>() * conditions.len(), here)?;
            let starts_with_name = patterns::definition_name(self.cursor.rest()).is_some();
            if names_conditions && !starts_with_name && self.cursor.take("{") {
                scopes.push((here, conditions));
                continue;
            } else if self.cursor.advance(patterns::written(self.cursor.rest()).len()).is_empty() {
                return Err(self.cursor.expected("a pattern"));
            }
            let pattern = self.cursor.span(start..self.cursor.at());
            self.cursor.take_while(is_gap);
            let action = if self.cursor.sees("|") {
                &self.rest_of_line()[..1]
            } else {
                let code = self.code(true)?;
                self.text(code)
            };
            self.rules.push(WrittenRule { conditions, pattern, action });
        }
    }

    /// Takes `<a,b>` or `<*>`, if that is next.
    fn named_conditions(&mut self, conditions: &mut IndexSet<usize>) -> Fallible<bool> {
        let cursor = &mut self.cursor;
        if cursor.sees(END_PATTERN) || !cursor.take("<") {
            return Ok(false);
        }
        while !cursor.take(">") {
            let start = cursor.at();
            match cursor.take_while(|next| is_word_character(next) || matches!(next, '-' | '*')) {
                "" => return Err(cursor.expected("a start condition")),
                "*" => conditions.extend(0..self.conditions.len()),
                name => {
                    _ = conditions.insert(self.conditions.get_index_of(name).ok_or_else(|| {
                        let message = format!("the start condition `{name}` is not declared");
                        syntax_error(
                            cursor.span(start..cursor.at()),
                            message,
                            "declare it with `%x` or `%s`",
                        )
                    })?)
                }
            }
            cursor.take_while(|next| next == ',' || next.is_whitespace());
        }
        // The pattern or the scope's brace may stand on a later line.
        cursor.take_while(is_blank);
        Ok(true)
    }

    fn finish(mut self) -> Fallible<LexFile> {
        let (definitions, conditions) = (&self.definitions, &self.conditions);
        let actions = Actions { definitions, conditions, limits: self.cursor.limits };
        let text = self.cursor.text;
        let hooks =
            ["YY_USER_INIT", "YY_USER_ACTION"].into_iter().filter(|it| actions.macro_steers(it));
        let mut hooks = hooks
            .filter_map(|name| text.find(name).map(|at| self.cursor.span(at..at + name.len())));
        let loose =
            self.loose_code.iter().copied().find(|span| actions.steers(&text[span.range()]));
        if let Some(span) = loose.or_else(|| hooks.next()) {
            let message = "this code steers the lexer from outside the rules";
            return Err(unsupported(span, message, "move what it does into the rules' actions"));
        }
        let mut code = "";
        for rule in self.rules.iter().rev() {
            code = if rule.action == "|" { code } else { rule.action };
            let (span, action) = (rule.pattern, actions.read(code, rule.pattern));
            if actions.falls_through(code, &action) {
                let message =
                    "this action falls through to the next, as `YY_BREAK` does not end it";
                return Err(unsupported(span, message, "end the action with `break;`"));
            }
            let reach =
                action.reach.words.len() + action.reach.changes.len() + self.inclusive.len();
            self.cursor.expansion.add(code.len() + reach, span)?;
            let mut named: Vec<usize> = rule.conditions.iter().copied().collect();
            let names: Vec<&str> = named.iter().map(|&index| conditions[index]).collect();
            let prefix =
                if names.is_empty() { String::new() } else { format!("<{}>", names.join(",")) };
            let written = Name { text: prefix + &text[span.range()], span };
            if &text[span.range()] == END_PATTERN {
                self.file.ends.push(EndRule { written, conditions: named, action });
                continue;
            } else if named.is_empty() {
                named.clone_from(&self.inclusive);
            }
            let pattern = patterns::read(&mut self.cursor, span, &self.patterns, self.flags)?;
            self.file.rules.push(LexRule { written, pattern, conditions: named, action });
        }
        self.file.rules.reverse();
        // An `<<EOF>>` that names no condition is for all that have none of their own yet.
        let mut without_end: IndexSet<usize> = (0..conditions.len()).collect();
        for rule in self.file.ends.iter_mut().rev() {
            if rule.conditions.is_empty() {
                rule.conditions.extend(&without_end);
            }
            rule.conditions.retain(|condition| without_end.swap_remove(condition));
        }
        Ok(self.file)
    }
}
