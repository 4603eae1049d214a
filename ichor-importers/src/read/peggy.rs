//! The notation of PEG.js and Peggy.

use ichor_ir::{CharSet, Count, Expr, ExprKind, Name, Span};

use super::{Input, class_ranges, control_escape, escaped_string, is_word_character};
use crate::cursor::{CommentShape, Cursor, comment_among, unsupported};
use crate::document::Document;
use crate::{Fallible, exprs};

const LEAD_SURROGATES: (u32, u32) = (0xd800, 0xdbff);
const TRAIL_SURROGATES: (u32, u32) = (0xdc00, 0xdfff);

#[derive(Default)]
struct Reader {
    first_code: Option<Span>,
}

pub fn read(input: Input) -> Fallible<Document> {
    use CommentShape::{Block, Line};
    let comments = |text: &str| comment_among(text, &[Line("//"), Block("/*", "*/")]);
    input.read(comments, |cursor, document| Reader::default().definitions(cursor, document))
}

fn name(cursor: &mut Cursor) -> Option<Name> {
    cursor.name(|next| is_word_character(next) || next == '$')
}

fn string(cursor: &mut Cursor) -> Fallible<Option<String>> {
    let is_string = cursor.rest().starts_with(['"', '\'']);
    is_string.then(|| escaped_string(cursor, false, character)).transpose()
}

/// `name "display name" =`.
fn head(cursor: &mut Cursor) -> Fallible<(Name, Option<String>)> {
    let name = name(cursor).ok_or_else(|| cursor.expected("a rule's name"))?;
    let display_name = string(cursor)?;
    if display_name.is_some() {
        cursor.end_item(cursor.at());
    }
    if name.text == "import" && !cursor.sees("=") {
        let help = "drop the line; `--with FILE` supplies rules from another grammar";
        return Err(unsupported(name.span, "`import` names a JavaScript module", help));
    }
    cursor.expect("=")?;
    Ok((name, display_name))
}

impl Reader {
    fn definitions(mut self, cursor: &mut Cursor, document: &mut Document) -> Fallible<()> {
        while self.code(cursor)? || cursor.eat(";") {}
        while !cursor.is_done() {
            let (name, display_name) = head(cursor)?;
            let body = self.choice(cursor)?;
            while cursor.eat(";") {}
            document.define(name, body, cursor).rule.display_name = display_name;
        }
        document.first_code = self.first_code;
        Ok(())
    }

    /// Passes a block of code, if one is next. Peggy only counts braces, even those in strings.
    fn code(&mut self, cursor: &mut Cursor) -> Fallible<bool> {
        let open = cursor.here();
        if !cursor.take("{") {
            return Ok(false);
        }
        let mut depth = 1;
        while depth > 0 {
            match cursor.bump().ok_or_else(|| cursor.unclosed(open, '}'))? {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
        }
        cursor.end_item(cursor.at());
        self.first_code.get_or_insert(open);
        Ok(true)
    }

    fn choice(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        cursor.alternatives(|cursor| cursor.eat("/"), |cursor| self.sequence(cursor))
    }

    fn sequence(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        let start = cursor.at();
        let (mut items, mut plucks) = (Vec::new(), false);
        while cursor.peek().is_some_and(|next| next.is_alphabetic() || "_@$&!(['\".".contains(next))
            && !cursor.looks_at(|cursor| name(cursor).is_some() && is_rest_of_head(cursor))
        {
            let is_plucked = cursor.eat("@");
            let label = cursor.attempt(|cursor| name(cursor).filter(|_| cursor.eat(":")));
            plucks |= is_plucked;
            items.push((is_plucked || label.is_some(), self.prefixed(cursor, label)?));
        }
        if items.is_empty() {
            return Err(cursor.expected("an expression"));
        }
        let span = cursor.since(start);
        self.code(cursor)?;
        // With `@`, the sequence gives only what it plucks.
        let items = items.into_iter();
        let items =
            items.map(|(kept, item)| if kept || !plucks { item } else { exprs::muted(item) });
        Ok(exprs::sequence(items, span))
    }

    fn prefixed(&mut self, cursor: &mut Cursor, label: Option<Name>) -> Fallible<Expr> {
        let (start, mark) = (cursor.at(), cursor.here());
        let test = if cursor.eat("$") {
            let text = exprs::muted(self.suffixed(cursor, None)?);
            return Ok(labelled(label, text));
        } else if cursor.eat("&") {
            ExprKind::And
        } else if cursor.eat("!") {
            ExprKind::Not
        } else {
            return self.suffixed(cursor, label);
        };
        if cursor.sees("{") {
            let message = "a semantic predicate decides by JavaScript what matches";
            let help = "write the test as look-ahead or, in Aether, as a `@native` callback";
            return Err(unsupported(mark.to(cursor.here()), message, help));
        }
        Ok(test(Box::new(self.suffixed(cursor, None)?)).at(cursor.since(start)))
    }

    /// The label goes on each turn of a repetition, and not on its separator.
    fn suffixed(&mut self, cursor: &mut Cursor, label: Option<Name>) -> Fallible<Expr> {
        let start = cursor.at();
        let operand = labelled(label, self.primary(cursor)?);
        let open = cursor.here();
        if !cursor.looks_at(starts_count) {
            return cursor.quantified(operand);
        }
        cursor.eat("|");
        let min = bound(cursor)?;
        let max = if cursor.eat("..") { bound(cursor)? } else { min };
        let separator = match cursor.eat(",") {
            true => Some(cursor.nested(|cursor| self.choice(cursor))?),
            false => None,
        };
        cursor.close(&["|"], open)?;
        let count = cursor.count(min.unwrap_or(0), max, open.range().start)?;
        let span = cursor.since(start);
        let Some(separator) = separator.filter(|_| max != Some(0)) else {
            return Ok(exprs::repeat(operand, count, span));
        };
        let first = cursor.copy(&operand)?;
        let list = exprs::separated(first, exprs::muted(separator), operand, count, span);
        Ok(exprs::repeat(list, Count { min: count.min.min(1), max: Some(1) }, span))
    }

    fn primary(&mut self, cursor: &mut Cursor) -> Fallible<Expr> {
        let (start, open) = (cursor.at(), cursor.here());
        if cursor.eat("(") {
            let body = cursor.nested(|cursor| self.choice(cursor))?;
            cursor.close(&[")"], open)?;
            Ok(body)
        } else if cursor.eat(".") {
            Ok(ExprKind::Any.at(open))
        } else if cursor.sees("[") {
            let set = class(cursor)?;
            Ok(exprs::class(set, cursor.since(start)))
        } else if let Some(text) = string(cursor)? {
            let ignores_case = cursor.take("i");
            let span = cursor.end_item(start);
            let alike = |one: &char, other: &char| one.to_lowercase().eq(other.to_lowercase());
            Ok(if ignores_case {
                exprs::caseless(&text, span, alike)
            } else {
                exprs::text(&text, span)
            })
        } else {
            let name = name(cursor).ok_or_else(|| cursor.expected("an expression"))?;
            Ok(ExprKind::Rule(name.text).at(name.span))
        }
    }
}

fn is_rest_of_head(cursor: &mut Cursor) -> bool {
    if let Ok(Some(_)) = string(cursor) {
        cursor.end_item(cursor.at());
    }
    cursor.sees("=")
}

/// Tells the `|` that opens a count from the one that closes it after a separator.
fn starts_count(cursor: &mut Cursor) -> bool {
    if !cursor.eat("|") {
        return false;
    }
    let is_name = name(cursor).is_some();
    let goes_on = cursor.rest().starts_with(['|', ',']) || cursor.sees("..");
    let is_code = cursor.looks_at(|cursor| {
        let is_code = Reader::default().code(cursor).unwrap_or(false);
        is_code && (cursor.rest().starts_with(['|', ',']) || cursor.sees(".."))
    });
    match is_name {
        true => goes_on && !(cursor.eat("|") && (cursor.number().is_some() || cursor.sees(".."))),
        false => is_code || cursor.sees("..") || cursor.number().is_some(),
    }
}

fn bound(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if cursor.peek().is_some_and(|next| next == '{' || next == '_' || next.is_alphabetic()) {
        let message = "this repetition's count is computed by JavaScript";
        let help = "give it a number, or check the count in an action";
        return Err(unsupported(cursor.here(), message, help));
    }
    Ok(cursor.number())
}

fn labelled(label: Option<Name>, operand: Expr) -> Expr {
    match label {
        Some(label) => exprs::labelled(label, operand),
        None => operand,
    }
}

/// A class. JavaScript matches UTF-16 units, and Ichor characters: a class with every surrogate
/// takes the characters past U+FFFF, and so do a class of leads and one of trails after it.
fn class(cursor: &mut Cursor) -> Fallible<CharSet> {
    let start = cursor.at();
    let written = written_class(cursor)?;
    let (leads, trails) = (written.within(LEAD_SURROGATES), written.within(TRAIL_SURROGATES));
    let mut set = exprs::code_points(&written.ranges, cursor.since(start))?.union(&written.named);
    let pairs = match (&leads[..], &trails[..]) {
        ([], []) => Some(Vec::new()),
        ([LEAD_SURROGATES], [TRAIL_SURROGATES]) => Some(vec![(0x10000, 0x10ffff)]),
        (_, []) if set.is_empty() && !written.negated && cursor.sees("[") => {
            let next = written_class(cursor)?;
            let astral = |lead: u32, trail: u32| 0x10000 + ((lead & 0x3ff) << 10) + (trail & 0x3ff);
            let is_pair = !next.negated && next.ranges == next.within(TRAIL_SURROGATES);
            let pairs = leads.iter().flat_map(|&(low, high)| low..=high).flat_map(|lead| {
                next.ranges.iter().map(move |&(low, high)| (astral(lead, low), astral(lead, high)))
            });
            is_pair.then(|| pairs.collect())
        }
        _ => None,
    };
    let span = cursor.since(start);
    let help = "write the characters themselves, as in `[\\u{1F600}-\\u{1F64F}]`";
    let pairs =
        pairs.ok_or_else(|| unsupported(span, "this class holds half a character", help))?;
    cursor.expansion.add(size_of_val(&pairs[..]), span)?;
    set = set.union(&exprs::code_points(&pairs, span)?);
    if written.ignores_case {
        // Folding looks at each character.
        let sizes = set.ranges().iter().map(|&(low, high)| high as usize - low as usize);
        cursor.expansion.add(sizes.sum::<usize>() / 16, span)?;
        // JavaScript never folds a character into or out of ASCII.
        let ascii = CharSet::from_ranges([('\0', '\x7f')]);
        let inside = set.intersection(&ascii).case_folded().intersection(&ascii);
        set = inside.union(&set.difference(&ascii).case_folded().difference(&ascii));
    }
    Ok(if written.negated { set.negated() } else { set })
}

struct WrittenClass {
    ranges: Vec<(u32, u32)>,
    /// The characters of its `\p{…}` members.
    named: CharSet,
    negated: bool,
    ignores_case: bool,
}

impl WrittenClass {
    /// The parts of its ranges between two bounds, joined where they touch.
    fn within(&self, (first, last): (u32, u32)) -> Vec<(u32, u32)> {
        let parts = self.ranges.iter().map(|&(low, high)| (low.max(first), high.min(last)));
        let mut parts: Vec<_> = parts.filter(|(low, high)| low <= high).collect();
        parts.sort_unstable();
        parts.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        parts
    }
}

fn written_class(cursor: &mut Cursor) -> Fallible<WrittenClass> {
    let open = cursor.here();
    cursor.bump();
    let negated = cursor.take("^");
    let mut named = CharSet::default();
    let ranges = class_ranges(cursor, open, |cursor| {
        let (start, excluded) = (cursor.at(), cursor.sees("\\P"));
        if !cursor.take("\\p{") && !cursor.take("\\P{") {
            return character(cursor);
        }
        let property = CharSet::property(cursor.take_while(|next| !"}]\n".contains(next)));
        let property = property.filter(|_| cursor.take("}")).ok_or_else(|| {
            let help = "use a name such as `L`, `Script=Greek` or `ID_Start`";
            unsupported(cursor.span(start..cursor.at()), "no Unicode property has this name", help)
        })?;
        named = named.union(&if excluded { property.negated() } else { property });
        cursor.expansion.add(size_of_val(named.ranges()), open)?;
        Ok(None)
    })?;
    let flags = ["iu", "ui", "i", "u"].into_iter().find(|flags| cursor.take(flags));
    cursor.end_item(cursor.at());
    let ignores_case = flags.is_some_and(|flags| flags.contains('i'));
    Ok(WrittenClass { ranges, named, negated, ignores_case })
}

/// One character, with JavaScript's escapes. A backslash before a line break gives none.
fn character(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if !cursor.take("\\") {
        return Ok(cursor.bump().map(u32::from));
    }
    let code = if cursor.take("\r\n") || cursor.take("\n") {
        return Ok(None);
    } else if cursor.take("x") {
        cursor.some_digits(16, 2, 2)
    } else if cursor.take("u{") {
        cursor.digits(16).filter(|_| cursor.take("}"))
    } else if cursor.take("u") {
        cursor.some_digits(16, 4, 4)
    } else {
        cursor.bump().map(|next| match next {
            '0' => 0,
            'a' => next as u32,
            _ => control_escape(next).unwrap_or(next as u32),
        })
    };
    code.map(Some).ok_or_else(|| cursor.expected("a hexadecimal digit"))
}
