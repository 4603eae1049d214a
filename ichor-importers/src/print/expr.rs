//! Prints expressions, strings, classes and regexes.

use std::sync::OnceLock;

use ichor_ir::{CallbackKey, CharSet, Expr, ExprKind, Layout, Literal, Native};

use super::names::{Names, lowercase};

/// Where an expression stands. Each place takes less without parentheses than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Body,
    Alternative,
    Item,
    AfterTilde,
    AfterLabel,
    AfterTest,
    Primary,
}

impl Names {
    pub fn expr(&self, expr: &Expr, place: Place) -> String {
        let joined = |items: &[Expr], place, separator| {
            items.iter().map(|item| self.expr(item, place)).collect::<Vec<_>>().join(separator)
        };
        let (text, last_place) = match &expr.kind {
            ExprKind::Choice(items) => (joined(items, Place::Alternative, " | "), Place::Body),
            ExprKind::Sequence(items) if items.is_empty() => ("()".to_owned(), Place::Primary),
            ExprKind::Sequence(items) => {
                (joined(items, Place::Alternative, " "), Place::Alternative)
            }
            ExprKind::Adjacent(body) => {
                (format!("~{}", self.expr(body, Place::AfterTilde)), Place::Item)
            }
            ExprKind::Capture(label, body) => {
                let body = self.expr(body, Place::AfterLabel);
                (format!("{}:{body}", lowercase(&label.text)), Place::AfterTilde)
            }
            ExprKind::And(body) => {
                (format!("&{}", self.expr(body, Place::AfterTest)), Place::AfterLabel)
            }
            ExprKind::Not(body) => {
                (format!("!{}", self.expr(body, Place::AfterTest)), Place::AfterLabel)
            }
            ExprKind::Repeat(body, count) => {
                (self.expr(body, Place::Primary) + &count.to_string(), Place::AfterTest)
            }
            _ => (self.primary(expr), Place::Primary),
        };
        if place > last_place { format!("({text})") } else { text }
    }

    fn primary(&self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Literal(text) => self.literal(text),
            ExprKind::SoftKeyword(text) => quoted(&text.text, '\''),
            ExprKind::Class(set) => class(set),
            ExprKind::Any => ".".to_owned(),
            ExprKind::Regex(body) => format!("/{}/", regex(body, Place::Body)),
            ExprKind::Rule(name) => match self.classes.get(name) {
                Some(class) => self.primary(class),
                None => self.rule(name).to_owned(),
            },
            ExprKind::Token(name) => self.token(name).to_owned(),
            ExprKind::BackReference(label) => format!("${}", lowercase(label)),
            ExprKind::Layout(Layout::Indent, body) => format!("@indent{}", self.enclosed(body)),
            ExprKind::Layout(Layout::SameColumn, body) => {
                format!("@samecol{}", self.enclosed(body))
            }
            ExprKind::Bof => "@bof".to_owned(),
            ExprKind::LineStart => unreachable!("a flex file is not converted"),
            ExprKind::Eof => "@eof".to_owned(),
            ExprKind::Native(native) => self.native(native),
            _ => self.enclosed(expr),
        }
    }

    pub fn literal(&self, literal: &Literal) -> String {
        let suffix = match (literal.ignore_case, self.case_insensitive) {
            (true, false) => "i",
            (false, true) => "cs",
            _ => "",
        };
        quoted(&literal.text, '"') + suffix
    }

    fn enclosed(&self, expr: &Expr) -> String {
        let inner = if let ExprKind::Group(inner) = &expr.kind { inner } else { expr };
        match crate::exprs::is_empty(inner) {
            true => "()".to_owned(),
            false => format!("({})", self.expr(inner, Place::Body)),
        }
    }

    fn native(&self, native: &Native) -> String {
        let rules = native.rules.iter().map(|rule| self.rule(&rule.text));
        let mut hints = Vec::from_iter(native.nullable.then(|| "nullable: true".to_owned()));
        if let Some(leading) = &native.leading {
            let leading: Vec<&str> = leading.iter().map(|rule| self.rule(&rule.text)).collect();
            hints.push(format!("leading: ({})", leading.join(", ")));
        }
        let call = callback("@native", &native.key, rules);
        if hints.is_empty() { call } else { format!("{call} @hint({})", hints.join(", ")) }
    }
}

pub fn callback<'a>(head: &str, key: &CallbackKey, names: impl Iterator<Item = &'a str>) -> String {
    let names: String = names.flat_map(|name| [", ", name]).collect();
    format!("{head}({}, {}{names})", quoted(&key.module, '"'), quoted(&key.function, '"'))
}

/// A character, with a backslash if it is `special`. What cannot be seen is written as a number.
fn escaped(character: char, special: &str) -> String {
    match character {
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        '\t' => "\\t".to_owned(),
        _ if character == '\\' || special.contains(character) => format!("\\{character}"),
        ' '..='~' => character.to_string(),
        '\0'..='\x7f' => format!("\\x{:02X}", character as u32),
        _ => format!("\\u{{{:X}}}", character as u32),
    }
}

pub fn quoted(text: &str, quote: char) -> String {
    let special = quote.to_string();
    let shown = |next: char| match next.is_alphanumeric() {
        true => next.to_string(),
        false => escaped(next, &special),
    };
    format!("{quote}{}{quote}", text.chars().map(shown).collect::<String>())
}

fn class(set: &CharSet) -> String {
    if let Some(name) = property_name(set) {
        return format!("[\\p{{{name}}}]");
    }
    let others = set.negated();
    let is_negated = set.contains('\0') && set.contains(char::MAX) && !others.is_empty();
    let mut text = if is_negated { "[^" } else { "[" }.to_owned();
    for &(low, high) in if is_negated { &others } else { set }.ranges() {
        text += &escaped(low, "[]^-/");
        text += if high as u32 - low as u32 > 1 { "-" } else { "" };
        if high != low {
            text += &escaped(high, "[]^-/");
        }
    }
    text + "]"
}

/// The name of a long class that is one of Unicode's common properties.
fn property_name(set: &CharSet) -> Option<&'static str> {
    const NAMES: &str = "L Lu Ll Lt Lm Lo M Mn Mc N Nd Nl No P Pc Pd Ps Pe Po S Sm Sc Sk So Z Zs Cf \
        Alphabetic Uppercase Lowercase White_Space Diacritic Emoji ID_Start ID_Continue XID_Start \
        XID_Continue Latin Greek Cyrillic Han";
    static PROPERTIES: OnceLock<Vec<(&str, Option<CharSet>)>> = OnceLock::new();
    if set.ranges().len() < 6 || set.ranges().iter().all(|range| range.1.is_ascii()) {
        return None;
    }
    let all = || NAMES.split(' ').map(|name| (name, CharSet::property(name))).collect();
    let mut properties = PROPERTIES.get_or_init(all).iter();
    properties.find(|(_, members)| members.as_ref() == Some(set)).map(|&(name, _)| name)
}

fn regex(expr: &Expr, place: Place) -> String {
    let each = |items: &[Expr], place| items.iter().map(|it| regex(it, place)).collect::<Vec<_>>();
    let character = |set: CharSet| match set.as_single() {
        Some(only) => escaped(only, "/.[](){}|*+?^$"),
        None => class(&set),
    };
    let (text, last_place) = match &expr.kind {
        ExprKind::Choice(items) => (each(items, Place::Alternative).join("|"), Place::Body),
        ExprKind::Sequence(items) if items.is_empty() => ("()".to_owned(), Place::Primary),
        ExprKind::Repeat(body, count) => {
            (regex(body, Place::Primary) + &count.to_string(), Place::Item)
        }
        ExprKind::Literal(text) if text.text.chars().nth(1).is_some() => {
            (text.char_sets().map(character).collect(), Place::Item)
        }
        ExprKind::Literal(text) => (text.char_sets().map(character).collect(), Place::Primary),
        ExprKind::Class(set) => (character(set.clone()), Place::Primary),
        ExprKind::Any => (".".to_owned(), Place::Primary),
        ExprKind::And(body) => (format!("(?={})", regex(body, Place::Body)), Place::Primary),
        ExprKind::Not(body) => (format!("(?!{})", regex(body, Place::Body)), Place::Primary),
        ExprKind::Group(body) | ExprKind::Regex(body) => return regex(body, place),
        _ => (each(expr.children(), Place::Item).concat(), Place::Alternative),
    };
    if place > last_place { format!("({text})") } else { text }
}
