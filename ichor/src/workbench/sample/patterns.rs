//! Random texts of patterns.

use super::derive::total;
use crate::front::analysis::Smallest;
use crate::front::model::{Lexicon, Pattern, PatternKind};
use crate::tables::Compiled;
use fastrand::Rng;
use ichor_ir::CharSet;
use ichor_runtime::internal::plan::PatternId;
use std::collections::HashMap;

/// The steps after which a token takes the shortest way out.
const FREE_STEPS: usize = 40;
/// The steps after which it is given up.
const MOST_STEPS: usize = 20_000;

pub(super) struct Speller<'a> {
    /// By slot: the text that a token has remembered last, for the tokens of the mode that it pushes.
    latest: HashMap<u8, String>,
    pub lexicon: &'a Lexicon,
    pub smallest: &'a Smallest,
    pub random: &'a mut Rng,
    /// The work on this candidate, and how much it may take.
    pub steps: u64,
    most_steps: u64,
}

#[derive(Default)]
struct Spelling {
    text: String,
    steps: usize,
}

impl<'a> Speller<'a> {
    pub fn new(
        compiled: &'a Compiled,
        smallest: &'a Smallest,
        random: &'a mut Rng,
        most_steps: u64,
    ) -> Self {
        Self {
            latest: HashMap::new(),
            lexicon: &compiled.model.lexicon,
            smallest,
            random,
            steps: 0,
            most_steps,
        }
    }

    /// Counts some work, unless the candidate has had all that it may.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps as u64;
        (self.steps <= self.most_steps).then_some(())
    }

    /// A text that the pattern describes, look-ahead aside.
    pub fn spell(&mut self, id: PatternId) -> Option<String> {
        let mut spelling = Spelling::default();
        self.pattern(self.lexicon.pattern(id), &mut spelling, &mut HashMap::new())?;
        Some(spelling.text)
    }

    fn pattern(
        &mut self,
        pattern: &Pattern,
        out: &mut Spelling,
        slots: &mut HashMap<u8, String>,
    ) -> Option<()> {
        out.steps = Some(out.steps + 1).filter(|&steps| steps < MOST_STEPS)?;
        self.spend(1 + pattern.children().len())?;
        match &pattern.kind {
            PatternKind::Class(set) => out.text.push(self.character(set)?),
            PatternKind::Choice(items) => {
                let item = match out.steps < FREE_STEPS {
                    true => self.random.choice(items),
                    false => items.iter().min_by_key(|item| self.cost(item).unwrap_or(u64::MAX)),
                };
                self.pattern(item?, out, slots)?;
            }
            PatternKind::Repeat(body, count) => {
                for turn in 0..count.max.unwrap_or(u32::MAX) {
                    if turn >= count.min && (out.steps >= FREE_STEPS || self.random.bool()) {
                        break;
                    }
                    self.pattern(body, out, slots)?;
                }
            }
            PatternKind::Reference(id) => {
                ichor_runtime::internal::stack::with_bytes(4 << 20, || {
                    self.pattern(self.lexicon.pattern(*id), out, &mut HashMap::new())
                })?
            }
            PatternKind::Remember(slot, body) => {
                let start = out.text.len();
                self.pattern(body, out, slots)?;
                slots.insert(*slot, out.text[start..].into());
                self.latest.insert(*slot, out.text[start..].into());
            }
            PatternKind::Inherited(slot) => {
                out.text.extend(self.latest.get(slot).map(String::as_str))
            }
            PatternKind::Recall(slot) => out.text.extend(slots.get(slot).map(String::as_str)),
            PatternKind::And(_)
            | PatternKind::Not(_)
            | PatternKind::Bof
            | PatternKind::LineStart
            | PatternKind::Eof => {}
            PatternKind::Sequence(_) | PatternKind::Longest(_) => {
                pattern.children().iter().try_for_each(|item| self.pattern(item, out, slots))?;
            }
        }
        Some(())
    }

    /// Mostly one that is easy to read, and now and then any.
    fn character(&mut self, set: &CharSet) -> Option<char> {
        let ascii = set.ranges().iter().take_while(|(low, _)| low.is_ascii());
        let printable = ascii.flat_map(|&(low, high)| low.max(' ')..=high.min('~'));
        let readable: Vec<_> = printable.chain(set.contains('\n').then_some('\n')).collect();
        self.spend(readable.len() / 4)?;
        // The Kelvin sign is a case of `k`, but few other tools take it for one.
        let is_one_letter =
            readable.first().is_some_and(|&it| CharSet::single(it).case_folded() == *set);
        if is_one_letter || !readable.is_empty() && self.random.u8(..16) > 0 {
            return self.random.choice(readable);
        }
        let &(low, high) = self.random.choice(set.ranges())?;
        Some(self.random.char(low..=high))
    }

    fn cost(&self, pattern: &Pattern) -> Option<u64> {
        let inner = pattern.children().iter().map(|child| self.cost(child));
        match &pattern.kind {
            PatternKind::Class(set) if set.is_empty() => None,
            PatternKind::Choice(_) => inner.flatten().min(),
            PatternKind::Repeat(_, count) if count.min > 0 => {
                Some(total(inner)?.saturating_mul(count.min.into()))
            }
            PatternKind::Repeat(..) | PatternKind::And(_) | PatternKind::Not(_) => Some(1),
            PatternKind::Reference(id) => self.smallest.patterns[id.index()],
            _ => total(inner),
        }
    }
}
