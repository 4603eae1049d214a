//! Respells the strings and classes of a grammar over bytes.
//!
//! Every later stage knows only characters. So each byte outside ASCII becomes its stand-in, as it
//! does when the runtime reads the input.

use ichor_ir::TokenBody;
use ichor_ir::{CharSet, Code, Diagnostic, Expr, ExprKind, Grammar, Literal, Sources, Span, Style};
use ichor_runtime::internal::bytes::stand_in;

/// Leaves only bytes in `grammar`. What cannot be one goes to `diagnostics`.
pub(crate) fn respell(grammar: &mut Grammar, sources: &Sources, diagnostics: &mut Vec<Diagnostic>) {
    let mut speller = Speller { sources, is_aether: grammar.style == Style::Aether, diagnostics };
    for table in &mut grammar.keywords {
        let mut before = table.token.span;
        for (literal, name) in &mut table.entries {
            speller.string(literal, before.to(name.span));
            before = name.span;
        }
    }
    let levels = grammar.rules.iter_mut().flat_map(|rule| &mut rule.levels);
    let mut pending: Vec<_> =
        levels.flat_map(|it| &mut it.branches).map(|it| &mut it.body).collect();
    for token in &mut grammar.tokens {
        if token.refine.is_some() {
            speller.refuse_callback(token.name.span);
        }
        if let TokenBody::Pattern(body) = &mut token.body {
            pending.push(body);
        }
    }
    while let Some(expr) = pending.pop() {
        speller.expr(expr);
        pending.extend(expr.children_mut());
    }
}

struct Speller<'a> {
    sources: &'a Sources,
    is_aether: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Speller<'a> {
    /// The text that tells which values at `span` are bytes. A flex file's all are, once it is read.
    fn written(&self, span: Span) -> &'a str {
        match Style::from_file_name(&self.sources.file(span.file).path) {
            Some((Style::Flex, _)) => "",
            _ => self.sources.text(span),
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Literal(literal) | ExprKind::SoftKeyword(literal) => {
                self.string(literal, expr.span);
            }
            ExprKind::Class(set) => {
                let written = self.written(expr.span);
                let mut characters = spellings(written).filter(|it| !it.is_byte).map(|it| it.value);
                match set.as_single().filter(|_| self.is_aether && !written.starts_with('[')) {
                    // A regex has a class for each of its plain characters.
                    Some(only) if characters.any(|it| it == only) => {
                        let text = only.to_string().bytes().map(stand_in).collect();
                        expr.kind = ExprKind::Literal(Literal { text, ignore_case: false });
                    }
                    _ => self.class(set, expr.span),
                }
            }
            ExprKind::Native(_) => self.refuse_callback(expr.span),
            _ => {}
        }
    }

    /// A callback would see stand-ins, and measure in their bytes.
    fn refuse_callback(&mut self, span: Span) {
        let (message, help) = (
            "a grammar over bytes cannot have callbacks, nor pest's stack",
            "leave out one or the other",
        );
        self.diagnostics.push(Diagnostic::error(Code::Unsupported, span, message, help));
    }

    fn string(&mut self, literal: &mut Literal, span: Span) {
        let mut written = spellings(self.written(span));
        let mut bytes = String::new();
        for character in literal.text.chars() {
            let mut is_byte =
                || written.find(|it| it.value == character).is_none_or(|it| it.is_byte);
            match u8::try_from(character) {
                Ok(byte) if byte.is_ascii() || is_byte() => bytes.push(stand_in(byte)),
                _ => bytes.extend(character.to_string().bytes().map(stand_in)),
            }
        }
        literal.text = bytes;
    }

    fn class(&mut self, set: &mut CharSet, span: Span) {
        let beyond = CharSet::from_ranges([('\u{100}', char::MAX)]);
        let written = self.written(span);
        let stands_out = |character| set.contains(character) != set.contains(char::MAX);
        let names_characters = spellings(written).any(|it| !it.is_byte && stands_out(it.value))
            || match self.is_aether {
                true => escapes(written).any(|it| it.starts_with(['p', 'P'])),
                false => !(beyond.is_subset(set) || set.intersection(&beyond).is_empty()),
            };
        if names_characters {
            let help = match self.is_aether {
                true => r"write bytes, as in `[\x80-\xFF]`, or put each character in a string",
                false => "leave out `--bytes`, as this grammar is about characters",
            };
            let message = "a class of bytes cannot hold characters outside ASCII";
            self.diagnostics.push(Diagnostic::error(Code::Misplaced, span, message, help));
        }
        let wide = CharSet::from_ranges([('\u{80}', char::MAX)]);
        let high = (0x80..=0xff).filter(|&byte| set.contains(byte.into())).map(stand_in);
        let high: Vec<_> = high.map(|it| (it, it)).collect();
        // No input has other characters, and a class that takes them all is quicker to test.
        let high = if high.len() == 0x80 { wide.clone() } else { CharSet::from_ranges(high) };
        *set = set.difference(&wide).union(&high);
    }
}

/// A value outside ASCII, as a grammar's text gives it.
struct Spelling {
    value: char,
    /// Whether it is `\xHH`, and not the character itself or `\u…`.
    is_byte: bool,
}

/// The values outside ASCII in `written`, in order. Those that a notation writes as numbers, such as
/// `%xE9`, are left out: they are bytes if they are small enough.
fn spellings(written: &str) -> impl Iterator<Item = Spelling> {
    units(written).filter_map(|(is_escaped, rest)| {
        let number = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
        let (value, is_byte) = match (is_escaped, rest.chars().next()?) {
            (true, 'x') => (number(rest.get(1..3)?)?, true),
            (true, 'u') => match rest.strip_prefix("u{") {
                Some(braced) => (number(braced.split_once('}')?.0)?, false),
                None => (number(rest.get(1..5)?)?, false),
            },
            (_, itself) => (itself, false),
        };
        (!value.is_ascii()).then_some(Spelling { value, is_byte })
    })
}

/// The text after each backslash that begins an escape.
fn escapes(written: &str) -> impl Iterator<Item = &str> {
    units(written).filter_map(|(is_escaped, rest)| is_escaped.then_some(rest))
}

/// For each character: whether a backslash escapes it, and the text from it on.
fn units(written: &str) -> impl Iterator<Item = (bool, &str)> {
    written.char_indices().scan(false, |follows_backslash, (offset, character)| {
        let is_escaped = *follows_backslash;
        *follows_backslash = character == '\\' && !is_escaped;
        Some((is_escaped, &written[offset..]))
    })
}
