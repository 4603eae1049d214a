//! Facts about the regular expressions of leex and flex.

use std::collections::BTreeSet;

use ichor_ir::{CharSet, Expr, ExprKind};

/// The characters that a pattern's matches can have, by where they stand.
#[derive(Default)]
pub struct Characters {
    pub may_be_empty: bool,
    pub first: CharSet,
    /// Those after the first.
    pub later: CharSet,
    /// Those that are a whole match.
    pub alone: CharSet,
}

impl Characters {
    pub fn of(pattern: &Expr) -> Self {
        let empty = || Self { may_be_empty: true, ..Self::default() };
        let one = |set: CharSet| Self { first: set.clone(), alone: set, ..Self::default() };
        let parts = pattern.children().iter().map(Self::of);
        match &pattern.kind {
            ExprKind::Literal(text) => text.char_sets().map(one).fold(empty(), Self::then),
            ExprKind::Class(set) => one(set.clone()),
            ExprKind::Choice(_) => parts.fold(Self::default(), Self::or),
            ExprKind::Sequence(_) | ExprKind::Regex(_) => parts.fold(empty(), Self::then),
            ExprKind::Repeat(body, count) => {
                let turn = Self::of(body);
                let repeats = count.max != Some(1);
                let is_alone = count.min < 2 || turn.may_be_empty;
                Self {
                    may_be_empty: turn.may_be_empty || count.min == 0,
                    later: if repeats { turn.later.union(&turn.first) } else { turn.later },
                    alone: if is_alone { turn.alone } else { CharSet::default() },
                    first: turn.first,
                }
            }
            _ => Self { first: CharSet::any(), later: CharSet::any(), ..empty() },
        }
    }

    pub fn then(self, next: Self) -> Self {
        let only_if =
            |holds: bool, set: &CharSet| if holds { set.clone() } else { CharSet::default() };
        let follows = only_if(!self.first.is_empty(), &next.first);
        Self {
            may_be_empty: self.may_be_empty && next.may_be_empty,
            first: self.first.union(&only_if(self.may_be_empty, &next.first)),
            later: self.later.union(&next.later).union(&follows),
            alone: only_if(next.may_be_empty, &self.alone)
                .union(&only_if(self.may_be_empty, &next.alone)),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            may_be_empty: self.may_be_empty || other.may_be_empty,
            first: self.first.union(&other.first),
            later: self.later.union(&other.later),
            alone: self.alone.union(&other.alone),
        }
    }
}

/// Whether two sets share a character.
pub fn overlap(one: &CharSet, other: &CharSet) -> bool {
    !one.intersection(other).is_empty()
}

/// Whether `pattern` may match all of `text`. A count is taken for any number of turns, and what
/// must surround a match is left out.
pub fn may_match(pattern: &Expr, text: &str) -> bool {
    let text: Vec<char> = text.chars().collect();
    Spans { text: &text }.of(pattern)[0].contains(&text.len())
}

struct Spans<'a> {
    text: &'a [char],
}

/// For each position in a text, where the matches from there end.
type Ends = Vec<BTreeSet<usize>>;

impl Spans<'_> {
    /// Each part is worked out once for all positions, so nested loops cost no more than flat ones.
    fn of(&self, pattern: &Expr) -> Ends {
        let positions = 0..=self.text.len();
        let empty = || -> Ends { positions.clone().map(|at| [at].into()).collect() };
        let one = |set: CharSet| -> Ends {
            let takes = |&at: &usize| self.text.get(at).is_some_and(|&next| set.contains(next));
            positions.clone().map(|at| takes(&at).then_some(at + 1).into_iter().collect()).collect()
        };
        match &pattern.kind {
            ExprKind::Literal(text) => text.char_sets().map(one).fold(empty(), joined),
            ExprKind::Class(set) => one(set.clone()),
            ExprKind::Choice(parts) => {
                let mut ends = vec![BTreeSet::new(); self.text.len() + 1];
                for part in parts {
                    ends.iter_mut().zip(self.of(part)).for_each(|(all, more)| all.extend(more));
                }
                ends
            }
            ExprKind::Repeat(body, count) => {
                let mut ends = self.of(body);
                for at in positions.rev() {
                    let onward = ends[at].iter().filter(|_| count.max != Some(1));
                    let onward: Vec<usize> = onward.flat_map(|&end| &ends[end]).copied().collect();
                    ends[at].extend(onward.into_iter().chain((count.min == 0).then_some(at)));
                }
                ends
            }
            ExprKind::And(_) => empty(),
            _ => pattern.children().iter().fold(empty(), |head, part| joined(head, self.of(part))),
        }
    }
}

fn joined(head: Ends, tail: Ends) -> Ends {
    head.iter().map(|ends| ends.iter().flat_map(|&end| &tail[end]).copied().collect()).collect()
}
