//! The C code of a flex file as tokens, and the macros and functions that it defines.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::read::c::escapes_length;

/// How deep macros are written out within each other, and how many tokens that may give.
const DEEPEST_MACRO: usize = 8;
const MOST_TOKENS: usize = 10_000;

/// Cuts C into names, numbers, strings, characters and marks. A line of the preprocessor is one token.
pub fn tokens(mut code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(length) = token_length(code) {
        let token;
        (token, code) = code.split_at(length);
        let is_comment = token.starts_with("//") || token.starts_with("/*");
        tokens.extend((!is_comment && !token.trim().is_empty() && token != "\\").then_some(token));
    }
    // Only a call of `input` is flex's. Programs also give that name to variables.
    for at in 0..tokens.len() {
        if tokens[at] == "input" && tokens.get(at + 1) != Some(&"(") {
            tokens[at] = "input_";
        }
    }
    tokens
}

/// The length of the token, comment or blank at the start of `code`.
pub fn token_length(code: &str) -> Option<usize> {
    let first = code.chars().next()?;
    // Where an unescaped `close` or line break ends the token.
    let until = |close: u8| {
        let (bytes, mut at) = (code.as_bytes(), 1);
        while at < bytes.len() && bytes[at] != b'\n' && bytes[at] != close {
            at += if bytes[at] == b'\\' { escapes_length(&code[at..]) } else { 1 };
        }
        at + usize::from(close != b'\n' && bytes.get(at) == Some(&close))
    };
    Some(match first {
        '/' if code.starts_with("/*") => code[2..].find("*/").map_or(code.len(), |end| end + 4),
        '/' if code.starts_with("//") => until(b'\n'),
        '#' => until(b'\n'),
        '"' | '\'' => until(first as u8),
        _ if is_word(code) => {
            code.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(code.len())
        }
        _ if ["::", "==", "!=", "<=", ">="].iter().any(|mark| code.starts_with(mark)) => 2,
        _ => first.len_utf8(),
    })
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || first == '_')
}

/// How a token changes the depth of brackets. `#if` and `#endif` count as a pair of them.
pub fn nesting(token: &str) -> isize {
    match (token, token.strip_prefix('#').map_or("", str::trim_start)) {
        ("(" | "[" | "{", _) => 1,
        (")" | "]" | "}", _) => -1,
        (_, directive) => {
            isize::from(directive.starts_with("if")) - isize::from(directive.starts_with("endif"))
        }
    }
}

/// The tokens inside the brackets that `tokens` starts with, and those after them.
pub fn bracketed<'t, 'a>(tokens: &'t [&'a str]) -> Option<(&'t [&'a str], &'t [&'a str])> {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += nesting(token);
        depth <= 0
    })?;
    Some((tokens.get(1..close)?, &tokens[close + 1..]))
}

/// The parts between the `marks` that are outside all brackets.
pub fn split<'t, 'a>(tokens: &'t [&'a str], marks: &[&str]) -> Vec<&'t [&'a str]> {
    let mut depth = 0;
    let is_mark = |token: &&str| {
        depth += nesting(token);
        depth == 0 && marks.contains(token)
    };
    tokens.split(is_mark).collect()
}

/// The first statement without its `;`, and the rest. A plain block is entered.
pub fn first_statement<'t, 'a>(tokens: &'t [&'a str]) -> (&'t [&'a str], &'t [&'a str]) {
    let runs_once = |block| matches!(bracketed(block), Some((_, ["while", "(", "0", ")", ..])));
    match tokens {
        ["{" | "}" | "%", rest @ ..] => return (&[], rest),
        ["do", block @ ..] if runs_once(block) => return (&[], block),
        _ => {}
    }
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += nesting(token);
        match *token {
            ";" if depth <= 0 => return (&tokens[..at], &tokens[at + 1..]),
            _ if depth <= 0 && (*token == "}" || token.starts_with('#')) => {
                return tokens.split_at(at + 1);
            }
            _ => {}
        }
    }
    (tokens, &[])
}

struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<&'a str>,
}

/// The file's own macros and functions.
#[derive(Default)]
pub struct Definitions<'a> {
    /// `None` for one with several definitions, between which an `#if` chooses.
    macros: HashMap<&'a str, Option<Macro<'a>>>,
    /// The tokens in all bodies of each macro and function.
    bodies: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Definitions<'a> {
    /// Notes what a piece of code outside the rules defines.
    pub fn add(&mut self, code: &'a str) {
        let tokens = tokens(code);
        let (mut depth, mut function, mut previous) = (0_isize, "", "");
        for &token in &tokens {
            if let Some(directive) = token.strip_prefix('#') {
                self.add_macro(directive);
                continue;
            }
            if depth == 0 && token == "(" {
                function = previous;
            }
            depth = (depth + nesting(token)).max(0);
            if depth > 0 && is_word(function) {
                self.bodies.entry(function).or_default().push(token);
            } else if token == "}" {
                function = "";
            }
            previous = token;
        }
    }

    fn add_macro(&mut self, directive: &'a str) -> Option<()> {
        let definition = directive.trim_start().strip_prefix("define")?.trim_start();
        let (name, rest) = definition.split_at(token_length(definition)?);
        let all = tokens(rest);
        let (parameters, body) = match rest.starts_with('(').then(|| bracketed(&all)).flatten() {
            Some((list, body)) => {
                (Some(list.iter().copied().filter(|it| *it != ",").collect()), body)
            }
            None => (None, &all[..]),
        };
        self.bodies.entry(name).or_default().extend(body);
        let only = Macro { parameters, body: body.to_vec() };
        self.macros.entry(name).and_modify(|known| *known = None).or_insert(Some(only));
        Some(())
    }

    /// Whether this names a macro that may return from the lexer where it is not written out.
    pub fn may_return(&self, name: &str) -> bool {
        self.macros.contains_key(name) && self.bodies[name].contains(&"return")
    }

    /// The statements of a function of the file, with the `{` before them.
    pub fn function(&self, name: &str) -> Option<&[&'a str]> {
        let tokens = self.bodies.get(name).filter(|_| !self.macros.contains_key(name))?;
        Some(&tokens[tokens.iter().position(|token| *token == "{")?..])
    }

    /// The tokens in all definitions of a macro.
    pub fn macro_body(&self, name: &str) -> &[&'a str] {
        self.bodies.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.bodies.contains_key(name)
    }

    /// `tokens` with their macros written out, except those whose names are to be `kept`.
    pub fn expanded(&self, tokens: &[&'a str], kept: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let mut tokens = tokens.to_vec();
        for _ in 0..DEEPEST_MACRO {
            let (mut rest, mut output) = (&tokens[..], Vec::new());
            while let Some((&name, after)) = rest.split_first() {
                let found = self.macros.get(name).and_then(Option::as_ref);
                let found = found.filter(|it| {
                    !kept(name) && !it.body.contains(&name) && output.len() < MOST_TOKENS
                });
                rest = found.and_then(|it| it.write_out(after, &mut output)).unwrap_or_else(|| {
                    output.push(name);
                    after
                });
            }
            if std::mem::replace(&mut tokens, output) == tokens {
                break;
            }
        }
        tokens
    }

    /// `tokens`, and those of all the macros and functions that they lead to, each once.
    pub fn reached_from(&self, tokens: &[&'a str]) -> IndexSet<&'a str> {
        let mut reached: IndexSet<&str> = tokens.iter().copied().collect();
        let mut done = 0;
        while let Some(&name) = reached.get_index(done) {
            reached.extend(self.bodies.get(name).into_iter().flatten());
            done += 1;
        }
        reached
    }
}

impl<'a> Macro<'a> {
    /// Writes out a use whose arguments `after` starts with, and gives what follows them.
    fn write_out<'t>(
        &self,
        after: &'t [&'a str],
        output: &mut Vec<&'a str>,
    ) -> Option<&'t [&'a str]> {
        let Some(parameters) = &self.parameters else {
            output.extend(&self.body);
            return Some(after);
        };
        let (list, rest) = bracketed(after).filter(|_| after[0] == "(")?;
        let arguments = split(list, &[","]);
        // A `#` makes new tokens from the arguments.
        if self.body.iter().any(|it| it.starts_with('#'))
            || self.body.len() * list.len() > MOST_TOKENS
        {
            return None;
        }
        for token in &self.body {
            let position = parameters.iter().position(|parameter| parameter == token);
            output.extend(
                position
                    .and_then(|at| arguments.get(at).copied())
                    .unwrap_or(std::slice::from_ref(token)),
            );
        }
        Some(rest)
    }
}
