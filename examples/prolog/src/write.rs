//! Terms as text, with operators and as few brackets and spaces as read back the same.

use ichor_toolkit::{Assoc, Fixity, Operator};

use crate::atom::Atom;
use crate::operators::{ARGUMENT, Operators, TERM, is_operator};
use crate::term::Term;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    /// Atoms are quoted where they must be.
    Quoted,
    /// Quoted, and with no operators.
    Canonical,
    /// Quoted, as the right side of `X = …`, and with `'$VAR'('Y')` as `Y`.
    Answer,
}

/// `term` holds no bound variable.
pub fn written(term: &Term, operators: &Operators, style: Style) -> String {
    let mut writer = Writer { operators, style, text: String::new(), after_prefix: None };
    let mut pending = vec![Part::Term(term, if style == Style::Answer { 699 } else { TERM })];
    while let Some(part) = pending.pop() {
        match part {
            Part::Term(term, ceiling) => {
                pending.extend(writer.parts(term, ceiling).into_iter().rev())
            }
            Part::Operand(Term::Atom(name), _) if is_operator(operators, *name) => {
                pending.extend([Part::Text(")"), Part::Name(*name), Part::Text("(")]);
            }
            Part::Operand(term, ceiling) => pending.push(Part::Term(term, ceiling)),
            Part::Text(text) => writer.token(text),
            Part::Name(name) => writer.name(name),
            Part::Prefix(name) => {
                writer.name(name);
                writer.after_prefix = Some(name);
            }
            Part::Infix(name) => writer.infix(name),
        }
    }
    writer.text
}

/// A piece of output. A term goes in brackets if its priority is above the number beside it.
#[derive(Clone, Copy)]
enum Part<'a> {
    Term(&'a Term, u32),
    Operand(&'a Term, u32),
    Text(&'static str),
    Name(Atom),
    Prefix(Atom),
    Infix(Atom),
}

struct Writer<'a> {
    operators: &'a Operators,
    style: Style,
    text: String,
    /// The last token, if it is a prefix operator.
    after_prefix: Option<Atom>,
}

impl Writer<'_> {
    /// Writes a leaf, or gives the parts of a compound term.
    fn parts<'t>(&mut self, term: &'t Term, ceiling: u32) -> Vec<Part<'t>> {
        match term {
            Term::Var(var) => self.token(&format!("_G{}", var.index())),
            Term::Int(value) => self.token(&value.to_string()),
            Term::Float(value) => self.token(&float_text(value.value())),
            Term::Atom(name) => self.name(*name),
            Term::Compound(compound) => {
                let (name, arguments) = (compound.name, compound.arguments());
                return match (name, arguments) {
                    (_, [Term::Atom(variable)])
                        if self.style == Style::Answer && name.name() == "$VAR" =>
                    {
                        vec![Part::Text(variable.name())]
                    }
                    (Atom::CONS, [_, _]) => list(term),
                    (Atom::BRACES, [inner]) if self.style != Style::Canonical => {
                        enclose("{", vec![Part::Term(inner, TERM)], "}")
                    }
                    _ => match self.operation(name, arguments) {
                        Some((priority, parts)) if priority > ceiling => enclose("(", parts, ")"),
                        Some((_, parts)) => parts,
                        None => {
                            [vec![Part::Name(name)], enclose("(", commas(arguments), ")")].concat()
                        }
                    },
                };
            }
        }
        Vec::new()
    }

    fn operation<'t>(&self, name: Atom, operands: &'t [Term]) -> Option<(u32, Vec<Part<'t>>)> {
        let find =
            |fixity| self.operators.get(&name, fixity).filter(|_| self.style != Style::Canonical);
        let operand = |term, Operator { precedence, assoc }, side| {
            Part::Operand(term, if assoc == side { precedence } else { precedence - 1 })
        };
        let (operator, parts) = match (operands, find(Fixity::Prefix)) {
            ([a], Some(op)) => (op, vec![Part::Prefix(name), operand(a, op, Assoc::Right)]),
            ([a], None) => {
                let op = find(Fixity::Postfix)?;
                (op, vec![operand(a, op, Assoc::Left), Part::Name(name)])
            }
            ([a, b], _) => {
                let op = find(Fixity::Infix)?;
                (
                    op,
                    vec![
                        operand(a, op, Assoc::Left),
                        Part::Infix(name),
                        operand(b, op, Assoc::Right),
                    ],
                )
            }
            _ => return None,
        };
        Some((operator.precedence, parts))
    }

    /// An operator that needs a space before it gets one after it too.
    fn infix(&mut self, name: Atom) {
        if let text @ ("," | "|") = name.name() {
            return self.token(text);
        }
        let start = self.text.len();
        self.name(name);
        if self.text[start..].starts_with(' ') {
            self.text.push(' ');
        }
    }

    fn name(&mut self, name: Atom) {
        let text = name.name();
        if self.style == Style::Plain || reads_bare(text) {
            self.token(text);
        } else {
            self.token(&quoted(text));
        }
    }

    /// Adds a token, after a space if it would otherwise run into the last or change its meaning.
    fn token(&mut self, token: &str) {
        let after_prefix = self.after_prefix.take();
        if let (Some(last), Some(first)) = (self.text.chars().next_back(), token.chars().next())
            && ((is_word(last) && is_word(first))
                || (is_symbol(last) && is_symbol(first))
                || (first == '\'' && (last == '\'' || last.is_ascii_digit()))
                || (matches!(first, '(' | '{') && after_prefix.is_some())
                || (first.is_ascii_digit() && after_prefix == Some(Atom::MINUS)))
        {
            self.text.push(' ');
        }
        self.text.push_str(token);
    }
}

fn list(term: &Term) -> Vec<Part<'_>> {
    let (items, tail) = term.chain(Atom::CONS);
    let mut parts = commas(items);
    if !matches!(tail, Term::Atom(Atom::NIL)) {
        parts.extend([Part::Text("|"), Part::Term(tail, ARGUMENT)]);
    }
    enclose("[", parts, "]")
}

fn commas<'t>(items: impl IntoIterator<Item = &'t Term>) -> Vec<Part<'t>> {
    items
        .into_iter()
        .flat_map(|item| [Part::Text(","), Part::Term(item, ARGUMENT)])
        .skip(1)
        .collect()
}

fn enclose<'t>(open: &'static str, parts: Vec<Part<'t>>, close: &'static str) -> Vec<Part<'t>> {
    [&[Part::Text(open)], &*parts, &[Part::Text(close)]].concat()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_symbol(c: char) -> bool {
    "#$&*+-./:<=>?@^~\\".contains(c)
}

fn reads_bare(name: &str) -> bool {
    let is_letters = name.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
    let is_symbols = !matches!(name, "" | ".") && !name.starts_with("/*");
    matches!(name, "[]" | "{}" | "!" | ";")
        || (is_letters && name.chars().all(is_word))
        || (is_symbols && name.chars().all(is_symbol))
}

fn quoted(name: &str) -> String {
    let escape = |c: char| match c {
        '\'' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        _ if c.is_control() => format!("\\x{:X}\\", c as u32),
        _ => c.to_string(),
    };
    format!("'{}'", name.chars().map(escape).collect::<String>())
}

/// The shortest digits that read back the same, always with a fraction.
fn float_text(value: f64) -> String {
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        return format!("{value:?}");
    }
    let text = format!("{value:e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let fraction = if digits.contains('.') { "" } else { ".0" };
    format!("{digits}{fraction}e{:+}", exponent.parse().unwrap_or(0))
}
