//! Peggy's classes and strings.
//!
//! JavaScript matches UTF-16 units, and Ichor characters. A class in Unicode mode (one with the
//! flag `u`, a `\p{…}` or a member past U+FFFF) matches characters there too. Any other class takes
//! the characters past U+FFFF if it has every surrogate, and so do a class of lead surrogates and
//! one of trail surrogates after it.

use ichor_ir::{CharSet, Expr, SharedSort, Span};

use crate::cursor::Cursor;
use crate::errors::unsupported;
use crate::read::{class_ranges, control_escape};
use crate::{Fallible, exprs};

type Range = (u32, u32);

const LEAD_SURROGATES: Range = (0xd800, 0xdbff);
const TRAIL_SURROGATES: Range = (0xdc00, 0xdfff);

/// A string with the flag `i`, which matches what JavaScript's `toLowerCase` makes the same.
pub fn caseless_string(text: &str, span: Span) -> Expr {
    // A capital sigma becomes `ς` at the end of a word, and `σ` elsewhere.
    let sigmas = |text: &str| -> Vec<char> {
        text.to_lowercase().chars().filter(|next| matches!(next, 'σ' | 'ς')).collect()
    };
    let mut lowered = sigmas(text).into_iter().zip(sigmas(&text.replace(['σ', 'ς'], "Σ")));
    let sets = text.chars().map(|written| match "Σσς".contains(written).then(|| lowered.next()) {
        Some(Some((wanted, of_capital))) => {
            let capital = (wanted == of_capital).then_some('Σ');
            CharSet::from_ranges(capital.into_iter().chain([wanted]).map(|case| (case, case)))
        }
        _ => exprs::cases_of(written, |other| other.to_lowercase().eq(written.to_lowercase())),
    });
    exprs::caseless(text.chars().zip(sets), span)
}

/// The characters past U+FFFF, if a class of leads and then one of trails are next.
pub fn surrogate_pair(cursor: &mut Cursor) -> Fallible<Option<Expr>> {
    let start = cursor.at();
    let halves = cursor.attempt(|cursor| {
        let mut half = |bounds| {
            let class = cursor.sees("[").then(|| WrittenClass::read(cursor))?.ok()?;
            class.only_within(bounds)
        };
        Some((half(LEAD_SURROGATES)?, half(TRAIL_SURROGATES)?))
    });
    let Some((leads, trails)) = halves else { return Ok(None) };
    // A quantifier belongs to the trail. Exactly one follows each lead.
    let is_optional = cursor.eat("?") || cursor.eat("*");
    if is_optional && trails != [TRAIL_SURROGATES] || cursor.looks_at(super::starts_count) {
        return Err(half_a_character(cursor.since(start)));
    }
    cursor.eat("+");
    let span = cursor.since(start);
    let pairs = leads.iter().flat_map(|&(low, high)| low..=high).flat_map(|lead| {
        trails.iter().map(move |&(low, high)| (paired(lead, low), paired(lead, high)))
    });
    let pairs: Vec<Range> = pairs.collect();
    cursor.expansion.add(size_of_val(&pairs[..]), span)?;
    Ok(Some(exprs::class(exprs::code_points(&pairs, span)?, span)))
}

fn paired(lead: u32, trail: u32) -> u32 {
    0x10000 + ((lead & 0x3ff) << 10) + (trail & 0x3ff)
}

fn half_a_character(span: Span) -> Box<ichor_ir::Diagnostic> {
    let help = "write the characters themselves, as in `[\\u{1F600}-\\u{1F64F}]`";
    unsupported(span, "this class holds half a character", help)
}

/// Reads a class that is no half of a [`surrogate_pair`].
pub fn class(cursor: &mut Cursor) -> Fallible<Expr> {
    let start = cursor.at();
    let written = WrittenClass::read(cursor)?;
    let span = cursor.since(start);
    let mut set = exprs::code_points(&written.ranges, span)?.union(&written.named);
    if written.ignores_case {
        // Folding looks at each character.
        let sizes = set.ranges().iter().map(|&(low, high)| high as usize - low as usize);
        cursor.expansion.add(sizes.sum::<usize>() / 16, span)?;
        set = if written.is_unicode { set.case_folded() } else { with_same_capitals(&set) };
    }
    if !written.is_unicode {
        match (&written.within(LEAD_SURROGATES)[..], &written.within(TRAIL_SURROGATES)[..]) {
            ([], []) => {}
            ([LEAD_SURROGATES], [TRAIL_SURROGATES]) => {
                set = set.union(&CharSet::from_ranges([('\u{10000}', char::MAX)]));
            }
            _ => return Err(half_a_character(span)),
        }
    }
    Ok(exprs::class(if written.negated { set.negated() } else { set }, span))
}

/// What the flag `i` makes of a class outside Unicode mode. JavaScript then compares capitals,
/// except where the capital is several characters, or is in ASCII while the character is not.
fn with_same_capitals(set: &CharSet) -> CharSet {
    let capital = |character: char| match character.to_uppercase().collect::<Vec<_>>()[..] {
        [capital] if character.is_ascii() || !capital.is_ascii() => capital,
        _ => character,
    };
    let candidates = set.case_folded().difference(set);
    let candidates = candidates.ranges().iter().flat_map(|&(low, high)| low..=high);
    let added = candidates.filter(|&one| {
        !exprs::cases_of(one, |other| set.contains(other) && capital(other) == capital(one))
            .is_empty()
    });
    set.union(&CharSet::from_ranges(added.map(|case| (case, case))))
}

struct WrittenClass {
    ranges: Vec<Range>,
    /// The characters of its `\p{…}` members.
    named: CharSet,
    negated: bool,
    ignores_case: bool,
    is_unicode: bool,
}

impl WrittenClass {
    fn read(cursor: &mut Cursor) -> Fallible<Self> {
        let open = cursor.here();
        cursor.bump();
        let negated = cursor.take("^");
        let (mut named, mut is_unicode) = (CharSet::default(), false);
        let mut ranges = class_ranges(cursor, open, |cursor| {
            // A range may be continued on either side of its dash.
            if continuations(cursor) && cursor.sees("]") {
                return Ok(None);
            }
            let Some(property) = property(cursor)? else {
                return character(cursor).inspect(|_| _ = continuations(cursor));
            };
            (named, is_unicode) = (named.union(&property), true);
            cursor.expansion.add(size_of_val(named.ranges()), open)?;
            Ok(None)
        })?;
        let flags = ["iu", "ui", "i", "u"].into_iter().find(|flags| cursor.take(flags));
        let flags = flags.unwrap_or("");
        cursor.end_item(cursor.at());
        is_unicode |= flags.contains('u') || ranges.iter().any(|&(_, high)| high > 0xffff);
        if is_unicode {
            ranges.dedup_by(|trail, lead| {
                let is = |&(low, high): &Range, (first, last): Range| {
                    low == high && (first..=last).contains(&low)
                };
                let is_pair = is(lead, LEAD_SURROGATES) && is(trail, TRAIL_SURROGATES);
                if is_pair {
                    *lead = (paired(lead.0, trail.0), paired(lead.0, trail.0));
                }
                is_pair
            });
        }
        Ok(Self { ranges, named, negated, ignores_case: flags.contains('i'), is_unicode })
    }

    /// The parts of its ranges between two bounds, joined where they touch.
    fn within(&self, (first, last): Range) -> Vec<Range> {
        let parts = self.ranges.iter().map(|&(low, high)| (low.max(first), high.min(last)));
        let mut parts: Vec<_> = parts.filter(|(low, high)| low <= high).collect();
        parts.shared_sort();
        parts.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        parts
    }

    /// Its ranges, if it takes some units between two bounds and nothing else.
    fn only_within(&self, (first, last): Range) -> Option<Vec<Range>> {
        let is_inside = |&(low, high): &Range| first <= low && low <= high && high <= last;
        let is_plain = !self.negated && !self.is_unicode && !self.ranges.is_empty();
        (is_plain && self.ranges.iter().all(is_inside)).then(|| self.within((first, last)))
    }
}

/// Takes `\p{…}` or `\P{…}`, if that is next.
fn property(cursor: &mut Cursor) -> Fallible<Option<CharSet>> {
    let (start, excluded) = (cursor.at(), cursor.sees("\\P"));
    if !cursor.take("\\p{") && !cursor.take("\\P{") {
        return Ok(None);
    }
    let property = CharSet::property(cursor.take_while(|next| !"}]\n".contains(next)));
    let property = property.filter(|_| cursor.take("}")).ok_or_else(|| {
        let help = "use a name such as `L`, `Script=Greek` or `ID_Start`";
        unsupported(cursor.span(start..cursor.at()), "no Unicode property has this name", help)
    })?;
    Ok(Some(if excluded { property.negated() } else { property }))
}

/// Takes each backslash and line break that is next, and tells whether there was one.
fn continuations(cursor: &mut Cursor) -> bool {
    let start = cursor.at();
    while ["\\\r\n", "\\\n", "\\\u{2028}", "\\\u{2029}"].iter().any(|it| cursor.take(it)) {}
    cursor.at() > start
}

/// One character, with JavaScript's escapes. A backslash before a line break gives none.
pub fn character(cursor: &mut Cursor) -> Fallible<Option<u32>> {
    if continuations(cursor) {
        return Ok(None);
    } else if !cursor.take("\\") {
        return Ok(cursor.bump().map(u32::from));
    }
    let code = if cursor.take("x") {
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
