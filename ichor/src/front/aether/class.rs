//! Character classes, their shorthands, and the predefined tokens that those follow.

use super::escape::Characters;
use super::{Result, fail, lexer};
use ichor_ir::{CharSet, Code, Diagnostic, Span};

/// A five-byte `\p{L}` takes kilobytes, so the size of the file alone does not bound memory.
const MOST_RANGES: usize = 2 << 20;

/// A token that needs no definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Predefined {
    Digit,
    Alpha,
    Alnum,
    Space,
    Hex,
}

impl Predefined {
    /// In tie-break order.
    pub const ALL: [Self; 5] = [Self::Digit, Self::Alpha, Self::Alnum, Self::Space, Self::Hex];

    pub fn name(self) -> &'static str {
        ["DIGIT", "ALPHA", "ALNUM", "SPACE", "HEX"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|token| token.name() == name)
    }

    /// Its definition, as an author would write it.
    #[cfg(feature = "workbench")]
    pub fn body(self) -> &'static str {
        ["[0-9]", "[a-zA-Z]", "DIGIT | ALPHA", r"[ \t\r\n]", "[0-9a-fA-F]"][self as usize]
    }

    /// What it matches when no predefined token is redefined.
    pub fn characters(self) -> CharSet {
        let ranges: &[_] = match self {
            Self::Digit => &[('0', '9')],
            Self::Alpha => &[('a', 'z'), ('A', 'Z')],
            Self::Alnum => &[('0', '9'), ('a', 'z'), ('A', 'Z')],
            Self::Space => &[('\t', '\n'), ('\r', '\r'), (' ', ' ')],
            Self::Hex => &[('0', '9'), ('a', 'f'), ('A', 'F')],
        };
        CharSet::from_ranges(ranges.iter().copied())
    }
}

/// Decodes the classes of one file.
pub(super) struct Classes<'a> {
    /// By `Predefined`: the class that is the whole of its redefinition.
    redefinitions: [Option<(&'a str, Span)>; 5],
    /// By `Predefined`: its shorthand outside all redefinitions, once known.
    known: [Option<CharSet>; 5],
    /// The redefinitions that are being decoded. Inside its own, a shorthand has its default.
    open: Vec<Predefined>,
    ranges_left: usize,
}

impl<'a> Classes<'a> {
    pub fn new() -> Self {
        let (redefinitions, known) = Default::default();
        Self { redefinitions, known, open: Vec::new(), ranges_left: MOST_RANGES }
    }

    pub fn redefine(&mut self, token: Predefined, class: &'a str, span: Span) {
        self.redefinitions[token as usize].get_or_insert((class, span));
    }

    /// Decodes a class that is a token of the file.
    pub fn decode(&mut self, text: &str, span: Span) -> Result<CharSet> {
        let redefines =
            |&token: &Predefined| self.redefinitions[token as usize] == Some((text, span));
        let outer = self.open.len();
        self.open.extend(Predefined::ALL.into_iter().find(redefines));
        let set = self.class(&mut Characters::new(text, span));
        self.open.truncate(outer);
        set
    }

    /// Takes `[…]`.
    pub fn class(&mut self, characters: &mut Characters) -> Result<CharSet> {
        characters.next();
        let negated = characters.eat("^");
        let mut ranges = Vec::new();
        while !characters.eat("]") {
            let start = characters.here();
            if let Some((message, help)) = foreign_member(characters.rest, ranges.is_empty()) {
                characters.skip(2);
                return fail(characters.since(start), message, help);
            }
            if let Some(set) = self.named_class(characters)? {
                ranges.extend_from_slice(set.ranges());
                continue;
            }
            let low = characters.character()?;
            let mut high = low;
            if !characters.rest.starts_with("-]") && characters.eat("-") {
                if self.named_class(characters)?.is_some() {
                    let help = r"write `\-` for a hyphen";
                    return fail(characters.since(start), "a range cannot end in a class", help);
                }
                high = characters.character()?;
            }
            if high < low {
                let help = r"put the lower character first, or write `\-` for a hyphen";
                return fail(characters.since(start), "this range runs backwards", help);
            }
            ranges.push((low, high));
        }
        let set = CharSet::from_ranges(ranges);
        Ok(if negated { set.negated() } else { set })
    }

    /// Takes `[:name:]` or a shorthand, if one is next.
    fn named_class(&mut self, characters: &mut Characters) -> Result<Option<CharSet>> {
        let start = characters.here();
        let Some(name) = lexer::class_name(characters.rest) else {
            return self.shorthand(characters);
        };
        characters.skip(name.len() + 4);
        let span = characters.since(start);
        let Some(token) = named(name) else {
            let help =
                r"use `alpha`, `alnum`, `digit`, `space` or `hex`, or a property such as `\p{Lu}`";
            return fail(span, format!("there is no class `[:{name}:]`"), help);
        };
        let set = self.predefined(token);
        self.counted(set, span).map(Some)
    }

    /// Takes `\d`, `\p{…}` or one of their kin, if one is next.
    pub fn shorthand(&mut self, characters: &mut Characters) -> Result<Option<CharSet>> {
        let start = characters.here();
        let &[b'\\', letter, ..] = characters.rest.as_bytes() else { return Ok(None) };
        if !b"dwshp".contains(&letter.to_ascii_lowercase()) {
            return Ok(None);
        }
        characters.skip(2);
        let set = match letter.to_ascii_lowercase() {
            b'd' => self.predefined(Predefined::Digit),
            b'w' => self.predefined(Predefined::Alnum).union(&CharSet::single('_')),
            b's' => self.predefined(Predefined::Space),
            b'h' => self.predefined(Predefined::Hex),
            _ => match characters.braced().and_then(CharSet::property) {
                Some(set) => set,
                None => {
                    let help = r"name a category, a script or a property in braces: `\p{L}`, `\p{Greek}`, `\p{XID_Start}`";
                    return fail(characters.since(start), "unknown Unicode property", help);
                }
            },
        };
        let set = if letter.is_ascii_uppercase() { set.negated() } else { set };
        self.counted(set, characters.since(start)).map(Some)
    }

    fn predefined(&mut self, token: Predefined) -> CharSet {
        let is_outermost = self.open.is_empty();
        if let (true, Some(set)) = (is_outermost, &self.known[token as usize]) {
            return set.clone();
        }
        let redefinition =
            self.redefinitions[token as usize].filter(|_| !self.open.contains(&token));
        // A bad redefinition is reported where the parser meets it.
        let set = match redefinition.and_then(|(text, span)| self.decode(text, span).ok()) {
            Some(set) => set,
            None if token == Predefined::Alnum => {
                self.predefined(Predefined::Digit).union(&self.predefined(Predefined::Alpha))
            }
            None => token.characters(),
        };
        if is_outermost {
            self.known[token as usize] = Some(set.clone());
        }
        set
    }

    fn counted(&mut self, set: CharSet, span: Span) -> Result<CharSet> {
        self.ranges_left = self.ranges_left.saturating_sub(set.ranges().len().max(1));
        if self.ranges_left == 0 {
            self.redefinitions = Default::default();
            let message = "the grammar's classes hold too many ranges";
            let help = "define each large class once, as a token, and use its name";
            return Err(Diagnostic::error(Code::Limit, span, message, help).into());
        }
        Ok(set)
    }
}

/// What to say if `rest`, inside a class, starts with something that other dialects give a meaning.
fn foreign_member(rest: &str, is_first: bool) -> Option<(&'static str, &'static str)> {
    let is_between = !is_first && rest.as_bytes().get(2) != Some(&b']');
    let is_bracketed = |mark: &str| {
        let inside = rest.get(2..).and_then(|rest| rest.split_once(']'));
        inside.is_some_and(|(inside, _)| inside.len() > 1 && inside.ends_with(mark))
    };
    Some(match rest.get(..2)? {
        "&&" if is_between => (
            "a class has no intersection",
            r"test for the other class first, as in `![aeiou] [a-z]` outside a regex, or write `&` once for the character",
        ),
        "--" | "~~" if is_between => (
            "a class has no difference",
            r"test for the other class first, as in `![aeiou] [a-z]` outside a regex, or put a backslash before the character",
        ),
        "[:" if rest.starts_with("[:^") && is_bracketed(":") => {
            ("a named class cannot be negated", "negate the whole class, as in `[^[:digit:]]`")
        }
        _ => return None,
    })
}

/// Whether other dialects would read on past the end of `class`, to a later `]`: they take a first
/// `]` for a member, or a `[` for the start of an inner class.
pub(super) fn may_end_later(class: &str) -> bool {
    let inside = &class[1..class.len() - 1];
    let mut rest = inside.strip_prefix('^').unwrap_or(inside);
    let is_empty = rest.is_empty();
    while let Some(at) = rest.find(['\\', '[']) {
        let length = match lexer::class_name(&rest[at..]) {
            Some(name) => name.len() + 4,
            None if rest[at..].starts_with('[') => return !matches!(&rest[at + 1..], "" | r"\]"),
            None => 2,
        };
        rest = rest.get(at + length..).unwrap_or_default();
    }
    is_empty
}

/// The token behind `[:name:]`.
pub(super) fn named(name: &str) -> Option<Predefined> {
    Predefined::ALL.into_iter().find(|token| token.name().to_ascii_lowercase() == name)
}
