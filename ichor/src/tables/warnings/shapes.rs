//! Short texts that a token is likely to match, one for each of its alternatives.

use crate::front::model::{Lexicon, Pattern, PatternKind};
use crate::tables::lexer::MOST_CASES;
use ichor_ir::{CharSet, Span};
use ichor_runtime::internal::plan::PatternId;
use std::cell::Cell;

/// Shapes past these bounds are left out.
const MOST_SHAPES: usize = 16;
const MOST_PIECES: usize = 48;
const DEEPEST: usize = 24;
/// The patterns that are visited for all of a grammar's tokens.
const MOST_WORK: usize = 500_000;

/// A step on a short way through a pattern.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    /// A character of a string, in one of its cases.
    Fixed(char),
    /// A member of a wider class.
    Member(char),
    /// Where a repetition could take further turns.
    Loop(Span),
}

impl Piece {
    pub fn fixed(&self) -> Option<char> {
        if let Self::Fixed(character) = *self { Some(character) } else { None }
    }
}

/// The characters of some pieces.
pub(super) fn text(pieces: &[Piece]) -> String {
    let character = |piece: &Piece| match *piece {
        Piece::Fixed(character) | Piece::Member(character) => Some(character),
        Piece::Loop(_) => None,
    };
    pieces.iter().filter_map(character).collect()
}

pub(super) struct Shapes<'g> {
    lexicon: &'g Lexicon,
    work: Cell<usize>,
}

impl<'g> Shapes<'g> {
    pub fn new(lexicon: &'g Lexicon) -> Self {
        Self { lexicon, work: Cell::new(0) }
    }

    /// Look-ahead and the order of alternatives are ignored, so only the lexer can confirm a shape.
    pub fn of(&self, pattern: PatternId) -> Vec<Vec<Piece>> {
        self.pattern(self.lexicon.pattern(pattern), &mut vec![pattern], 0)
    }

    /// `open` holds the tokens that are being written out, which are not entered again.
    fn pattern(
        &self,
        pattern: &Pattern,
        open: &mut Vec<PatternId>,
        depth: usize,
    ) -> Vec<Vec<Piece>> {
        self.work.set(self.work.get() + 1);
        if depth > DEEPEST || self.work.get() > MOST_WORK {
            return Vec::new();
        }
        let mut inner = |item| self.pattern(item, open, depth + 1);
        let mut shapes: Vec<Vec<Piece>> = match &pattern.kind {
            PatternKind::Class(set) => piece(set).map(|it| vec![it]).into_iter().collect(),
            PatternKind::Sequence(items) => {
                items.iter().map(inner).fold(vec![Vec::new()], one_after_the_other)
            }
            PatternKind::Choice(items) => items.iter().flat_map(inner).take(MOST_SHAPES).collect(),
            PatternKind::Repeat(body, count) => {
                let turns = (count.min as usize).clamp(1, MOST_PIECES + 1);
                let taken = inner(body).into_iter().map(|turn| turn.repeat(turns));
                let more = count.max.is_none().then_some(Piece::Loop(pattern.span));
                let all = (count.min == 0).then(Vec::new).into_iter().chain(taken);
                all.map(|shape| shape.into_iter().chain(more).collect()).collect()
            }
            PatternKind::Longest(body) | PatternKind::Remember(_, body) => inner(body),
            PatternKind::Reference(id) if open.contains(id) => Vec::new(),
            &PatternKind::Reference(id) => {
                open.push(id);
                let shapes = self.pattern(self.lexicon.pattern(id), open, depth + 1);
                open.pop();
                shapes
            }
            _ => vec![Vec::new()],
        };
        shapes.retain(|shape| shape.len() <= MOST_PIECES);
        shapes.truncate(MOST_SHAPES);
        shapes
    }
}

/// Each shape of either part, joined to the first shape of the other.
fn one_after_the_other(mut heads: Vec<Vec<Piece>>, tails: Vec<Vec<Piece>>) -> Vec<Vec<Piece>> {
    let (Some(head), Some((tail, others))) = (heads.first(), tails.split_first()) else {
        return Vec::new();
    };
    let others: Vec<_> = others.iter().map(|tail| [&head[..], tail].concat()).collect();
    heads.iter_mut().for_each(|head| head.extend(tail));
    heads.extend(others);
    heads.retain(|shape| shape.len() <= MOST_PIECES);
    heads.truncate(MOST_SHAPES);
    heads
}

fn piece(set: &CharSet) -> Option<Piece> {
    let first = set.ranges().first()?.0;
    let members = || set.ranges().iter().flat_map(|&(low, high)| low..=high);
    let is_one_letter = members().nth(MOST_CASES).is_none()
        && (set.as_single().is_some() || *set == CharSet::single(first).case_folded());
    let preferring = |liked: &[char]| liked.iter().copied().find(|&it| set.contains(it));
    Some(match is_one_letter {
        true => Piece::Fixed(preferring(&[first.to_ascii_lowercase()]).unwrap_or(first)),
        false => Piece::Member(preferring(&['x', ' ']).unwrap_or(first)),
    })
}
