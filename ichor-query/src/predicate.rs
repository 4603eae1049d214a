//! Conditions on the texts that a match has captured: `#eq?`, `#match?` and `#any-of?`.

use crate::Capture;
use crate::error::Problem;
use crate::syntax::{Argument, Call, Word};
use regex::bytes::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Hir, Look};
use std::cmp::Ordering;

const NAMES: [&str; 11] = [
    "#eq?",
    "#not-eq?",
    "#any-eq?",
    "#any-not-eq?",
    "#match?",
    "#not-match?",
    "#any-match?",
    "#any-not-match?",
    "#any-of?",
    "#not-any-of?",
    "#set!",
];

pub(crate) struct Predicate {
    /// The index of the name whose captures it tests.
    capture: usize,
    condition: Condition,
    is_negated: bool,
    /// Whether one of several captures is enough.
    needs_only_one: bool,
    /// By first byte: whether a text that begins with it may satisfy the predicate.
    first_bytes: Box<[bool; 256]>,
    /// Whether it may read all of a text, however long that is.
    pub reads_whole_texts: bool,
}

enum Condition {
    /// In the order of [`by_length`].
    OneOf(Vec<Vec<u8>>),
    Matches(Regex),
    /// The text of the captures with this index.
    SameAs(usize),
}

impl Predicate {
    /// `capture` gives the index of a name that the pattern captures.
    pub fn new(
        call: &Call,
        capture: impl Fn(&Word) -> Result<usize, Problem>,
    ) -> Result<Self, Problem> {
        let Word { text: name, span } = &call.name;
        if !NAMES.contains(&&**name) {
            let problem = Problem::new(*span, format!("there is no predicate `{name}`"));
            return Err(problem
                .help("there are `#eq?`, `#match?`, `#any-of?` and `#set!`")
                .suggest(name, NAMES));
        }
        let (is_list, is_regex) = (name.ends_with("of?"), name.ends_with("match?"));
        let misused = || {
            let rest = match (is_list, is_regex) {
                (true, _) => "strings",
                (_, true) => "a regex in a string",
                _ => "a string or another capture",
            };
            Problem::new(*span, format!("`{name}` takes a capture, and then {rest}"))
        };
        let [Argument::Capture(subject), rest @ ..] = &call.arguments[..] else {
            return Err(misused());
        };
        let condition = match rest {
            [Argument::Text(regex)] if is_regex => Condition::Matches(compiled(regex)?),
            [Argument::Capture(other)] if !is_regex && !is_list => {
                Condition::SameAs(capture(other)?)
            }
            [_, more @ ..] if is_list || more.is_empty() => {
                let texts = rest.iter().map(|argument| match argument {
                    Argument::Text(word) => Ok(word.bytes()),
                    Argument::Capture(_) => Err(misused()),
                });
                let mut texts = texts.collect::<Result<Vec<_>, _>>()?;
                texts.sort_unstable_by(|a, b| by_length(a, b));
                Condition::OneOf(texts)
            }
            _ => return Err(misused()),
        };
        let (is_negated, needs_only_one) =
            (name.contains("not-"), name.starts_with("#any-") && !is_list);
        let anchored = match rest {
            [Argument::Text(regex)] if is_regex => anchored_syntax(regex),
            _ => None,
        };
        let first_bytes = match &condition {
            _ if is_negated => None,
            Condition::OneOf(texts) => {
                Some(texts.iter().filter_map(|text| text.first().copied()).collect())
            }
            _ => anchored.as_ref().and_then(first_bytes_of),
        };
        let reads_whole_texts =
            is_regex && anchored.is_none_or(|syntax| syntax.properties().maximum_len().is_none());
        let may_begin =
            |byte: usize| first_bytes.as_ref().is_none_or(|all| all.contains(&(byte as u8)));
        let first_bytes = Box::new(std::array::from_fn(may_begin));
        Ok(Self {
            capture: capture(subject)?,
            condition,
            is_negated,
            needs_only_one,
            first_bytes,
            reads_whole_texts,
        })
    }

    /// How many bytes of `captures` it may read, unless that is a few of each.
    #[inline]
    pub fn cost(&self, captures: &[Capture]) -> usize {
        if !self.reads_whole_texts {
            return 0;
        }
        let own = captures.iter().filter(|it| it.index == self.capture);
        let texts = own.map(|it| it.element.bytes());
        texts.filter(|text| self.may_hold_of(text, &[self.capture])).map(<[u8]>::len).sum()
    }

    /// False if it cannot hold of a match that has just this text, under these names.
    #[inline]
    pub fn may_hold_of(&self, text: &[u8], names: &[usize]) -> bool {
        text.first().is_none_or(|&byte| self.first_bytes[usize::from(byte)])
            || !names.contains(&self.capture)
    }

    #[inline]
    pub fn holds(&self, captures: &[Capture]) -> bool {
        match (captures, &self.condition) {
            ([only], Condition::OneOf(_) | Condition::Matches(_)) if only.index == self.capture => {
                self.is_met_by(only.element.bytes(), b"")
            }
            _ => self.holds_of_several(captures),
        }
    }

    /// `other` is the text that it is compared with, if it compares captures.
    #[inline]
    fn is_met_by(&self, text: &[u8], other: &[u8]) -> bool {
        self.is_negated
            != match &self.condition {
                Condition::OneOf(list) => list.binary_search_by(|it| by_length(it, text)).is_ok(),
                Condition::Matches(regex) => regex.is_match(text),
                Condition::SameAs(_) => text == other,
            }
    }

    fn holds_of_several(&self, captures: &[Capture]) -> bool {
        let texts = |index: usize| {
            captures.iter().filter(move |it| it.index == index).map(|it| it.element.bytes())
        };
        // Two runs of captures are compared pair by pair, and a single one with each of a run.
        let mut others = match self.condition {
            Condition::SameAs(other) => {
                Some(texts(other).chain(texts(other).next_back().into_iter().cycle()))
            }
            _ => None,
        };
        let mut verdicts = texts(self.capture).filter_map(|text| {
            Some(self.is_met_by(text, others.as_mut().map_or(Some(&b""[..]), Iterator::next)?))
        });
        if self.needs_only_one { verdicts.any(|it| it) } else { verdicts.all(|it| it) }
    }
}

/// An order in which most texts differ before a byte of them is read.
fn by_length(one: &[u8], other: &[u8]) -> Ordering {
    one.len().cmp(&other.len()).then_with(|| one.cmp(other))
}

/// The syntax of `regex`, if it matches only at the start of a text.
fn anchored_syntax(regex: &Word) -> Option<Hir> {
    let syntax = ParserBuilder::new().utf8(false).build().parse(&regex.with_byte_escapes()).ok()?;
    syntax.properties().look_set_prefix().contains(Look::Start).then_some(syntax)
}

/// The bytes that a text may begin with if the anchored regex `syntax` matches in it, where that is known.
fn first_bytes_of(syntax: &Hir) -> Option<Vec<u8>> {
    let prefixes = Extractor::new().limit_class(256).limit_literal_len(1).extract(syntax);
    prefixes.literals()?.iter().map(|prefix| prefix.as_bytes().first().copied()).collect()
}

fn compiled(regex: &Word) -> Result<Regex, Problem> {
    Regex::new(&regex.with_byte_escapes()).map_err(|error| {
        // The lines before the last draw the regex again.
        let error = error.to_string();
        let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Problem::new(regex.span, format!("this regex is not valid: {reason}"))
    })
}
