//! Finds the patterns whose match is the longest text of a regular language.
//!
//! A regex is one by definition. A PEG is one if the next character always decides what it does;
//! otherwise its ordered choices and greedy repetitions may stop short of the longest text.

use crate::front::model::{Lexicon, Pattern, PatternKind};
use ichor_ir::{CharSet, Count, Literal};

/// How many operators, and how deep, a token may be with its references written out.
const MAX_INLINED: usize = 2_000;
const MAX_DEPTH: usize = 200;

/// The most characters that one letter has when its case is ignored.
pub(crate) const MOST_CASES: usize = 4;

/// A regular expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Regex {
    Class(CharSet),
    Sequence(Vec<Regex>),
    Choice(Vec<Regex>),
    Repeat(Box<Regex>, Count),
}

/// What becomes of look-ahead, `@bof` and `@eof` when a pattern is read as a regex.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tests {
    Refuse,
    Drop,
}

impl Regex {
    /// The regex whose longest match is what `pattern` matches, if one is found.
    pub fn equivalent_to(pattern: &Pattern, lexicon: &Lexicon) -> Option<Self> {
        match &pattern.kind {
            PatternKind::Longest(body) => Some(Self::written(body)),
            _ => Self::inlined(pattern, lexicon, Tests::Refuse, &mut MAX_INLINED.clone(), 0)
                .filter(Self::is_deterministic),
        }
    }

    /// A regex that describes every text that `pattern` can match, and maybe others.
    pub fn covering(pattern: &Pattern, lexicon: &Lexicon) -> Option<Self> {
        Self::inlined(pattern, lexicon, Tests::Drop, &mut MAX_INLINED.clone(), 0)
    }

    /// The body of a `PatternKind::Longest`.
    pub fn written(body: &Pattern) -> Self {
        let children = || body.children().iter().map(Self::written).collect();
        match &body.kind {
            PatternKind::Class(set) => Self::Class(set.clone()),
            PatternKind::Choice(_) => Self::Choice(children()),
            PatternKind::Repeat(inner, count) => {
                Self::Repeat(Box::new(Self::written(inner)), *count)
            }
            _ => Self::Sequence(children()),
        }
    }

    pub fn literal(literal: &Literal) -> Self {
        Self::Sequence(literal.char_sets().map(Self::Class).collect())
    }

    /// How many characters it takes, if it is a string: each of them in one or a few cases.
    pub fn fixed_length(&self) -> Option<usize> {
        match self {
            Self::Class(set) => {
                let mut members = set.ranges().iter().flat_map(|&(low, high)| low..=high);
                members.nth(MOST_CASES).is_none().then_some(1)
            }
            Self::Sequence(items) => items.iter().map(Self::fixed_length).sum(),
            Self::Choice(_) | Self::Repeat(..) => None,
        }
    }

    fn inlined(
        pattern: &Pattern,
        lexicon: &Lexicon,
        tests: Tests,
        budget: &mut usize,
        depth: usize,
    ) -> Option<Self> {
        *budget = budget.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        let mut inner = |child| Self::inlined(child, lexicon, tests, budget, depth + 1);
        Some(match &pattern.kind {
            PatternKind::Class(set) => Self::Class(set.clone()),
            PatternKind::Sequence(items) => {
                Self::Sequence(items.iter().map(inner).collect::<Option<_>>()?)
            }
            PatternKind::Choice(items) => {
                Self::Choice(items.iter().map(inner).collect::<Option<_>>()?)
            }
            PatternKind::Repeat(body, count) => Self::Repeat(Box::new(inner(body)?), *count),
            PatternKind::Longest(body) => inner(body)?,
            PatternKind::Reference(id) => inner(lexicon.pattern(*id))?,
            PatternKind::And(_)
            | PatternKind::Not(_)
            | PatternKind::Bof
            | PatternKind::LineStart
            | PatternKind::Eof
                if tests == Tests::Drop =>
            {
                Self::Sequence(Vec::new())
            }
            _ => return None,
        })
    }

    /// Whether reading it as a PEG gives its longest match.
    pub fn is_deterministic(&self) -> bool {
        self.decided_before(&CharSet::default())
    }

    /// Whether the next character decides every choice, where `follow` may come after the match.
    fn decided_before(&self, follow: &CharSet) -> bool {
        let disjoint = |a: &CharSet, b: &CharSet| a.intersection(b).is_empty();
        match self {
            Self::Class(_) => true,
            Self::Sequence(items) => {
                let mut follow = follow.clone();
                items.iter().rev().all(|item| {
                    let decided = item.decided_before(&follow);
                    let (first, nullable) = item.start();
                    follow = if nullable { first.union(&follow) } else { first };
                    decided
                })
            }
            Self::Choice(items) => {
                let mut taken = CharSet::default();
                items.iter().enumerate().all(|(index, item)| {
                    let (first, nullable) = item.start();
                    let reachable =
                        !nullable || (index + 1 == items.len() && disjoint(&taken, follow));
                    let decided =
                        reachable && disjoint(&first, &taken) && item.decided_before(follow);
                    taken = taken.union(&first);
                    decided
                })
            }
            Self::Repeat(body, count) => {
                let (first, nullable) = body.start();
                let again = if count.max == Some(1) { follow.clone() } else { first.union(follow) };
                let stops_clearly = count.max == Some(count.min) || disjoint(&first, follow);
                !nullable && stops_clearly && body.decided_before(&again)
            }
        }
    }

    /// The class, if it is one or more characters of that.
    pub fn repeated_class(&self) -> Option<&CharSet> {
        match self {
            Self::Repeat(body, Count { min: 0 | 1, max: None }) => match &**body {
                Self::Class(class) => Some(class),
                _ => None,
            },
            Self::Sequence(items) if items.len() == 1 => items[0].repeated_class(),
            _ => None,
        }
    }

    /// The characters that may come second in a match, unless it may be just one.
    pub fn second(&self) -> Option<CharSet> {
        let (second, may_be_one) = self.after_one();
        (!may_be_one).then_some(second)
    }

    /// The characters that may come second in a match, and whether it may end before those.
    fn after_one(&self) -> (CharSet, bool) {
        match self {
            Self::Class(_) => (CharSet::default(), true),
            Self::Sequence(items) => {
                let (mut second, mut may_be_one, mut may_be_empty) =
                    (CharSet::default(), false, true);
                for item in items {
                    if !(may_be_one || may_be_empty) {
                        break;
                    }
                    let (first, is_optional) = item.start();
                    if may_be_one {
                        (second, may_be_one) = (second.union(&first), is_optional);
                    }
                    if may_be_empty {
                        let (own, is_short) = item.after_one();
                        (second, may_be_one) = (second.union(&own), may_be_one || is_short);
                    }
                    may_be_empty &= is_optional;
                }
                (second, may_be_one)
            }
            Self::Choice(items) => (items.iter().map(Self::after_one))
                .fold(Default::default(), |(all, any), it| (it.0.union(&all), any || it.1)),
            Self::Repeat(body, _) => match body.after_one() {
                (second, true) => (second.union(&body.start().0), true),
                longer => longer,
            },
        }
    }

    /// The characters that a match may begin with, and whether it may be empty.
    pub fn start(&self) -> (CharSet, bool) {
        match self {
            Self::Class(set) => (set.clone(), false),
            Self::Sequence(items) => {
                let mut first = CharSet::default();
                let nullable = items.iter().all(|item| {
                    let (more, nullable) = item.start();
                    first = first.union(&more);
                    nullable
                });
                (first, nullable)
            }
            Self::Choice(items) => {
                let starts: Vec<_> = items.iter().map(Self::start).collect();
                let first =
                    CharSet::from_ranges(starts.iter().flat_map(|start| start.0.ranges()).copied());
                (first, starts.iter().any(|start| start.1))
            }
            Self::Repeat(body, count) => {
                let (first, nullable) = body.start();
                (first, nullable || count.min == 0)
            }
        }
    }
}
