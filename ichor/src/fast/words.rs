//! Finds the parts of a mode's automaton that a table can stand for: tokens of one byte, and the
//! states that only tell keywords from names.

use super::Set;
use crate::tables::lexer::row;
use ichor_runtime::internal::fast::{Keyword, QuickTokens, Words};
use ichor_runtime::internal::lexer::{Dfa, Winner};
use ichor_runtime::internal::plan::TokenKind;
use indexmap::IndexMap;
use std::collections::HashMap;
use std::rc::Rc;

/// The most paths that are followed from one first byte, and in a whole mode.
const MAX_PATHS: usize = 4096;
const MAX_PATHS_IN_ALL: usize = 1 << 16;
/// How many multipliers are tried for one that gives each keyword a bucket of its own.
const HASH_TRIALS: usize = 64;
/// The bit by which ASCII letters differ in case.
const CASE_BIT: u8 = 0x20;

/// The quick table of a mode. It has nothing for the first bytes of `irregular` tokens.
pub(super) fn quick_tokens(dfa: &Dfa, winners: &[Winner], irregular: &Set) -> QuickTokens {
    let (starts, words) = words(dfa, winners).unzip();
    let kind = |byte: usize| {
        let state =
            usize::from(step(dfa, Dfa::START, u8::try_from(byte).ok().filter(u8::is_ascii)?));
        let whole =
            winners.get(usize::from(dfa.accepts[state])).filter(|_| dfa.run_of[state] == Dfa::LAST);
        let word =
            starts.as_ref().filter(|starts| starts.contains(byte)).map(|_| QuickTokens::WORD);
        whole.map(|winner| winner.kind.0).or(word).filter(|_| !irregular.contains(byte))
    };
    QuickTokens {
        kinds: std::array::from_fn(|byte| kind(byte).unwrap_or(QuickTokens::OTHER)),
        words,
    }
}

/// The words of a mode, and the bytes that begin them, if it has keywords.
fn words(dfa: &Dfa, winners: &[Winner]) -> Option<(Set, Words)> {
    let states = Dfa::START..dfa.accepts.len() as u16;
    let searches = states.filter_map(|state| Search::new(dfa, winners, state));
    let mut budget = MAX_PATHS_IN_ALL;
    searches
        .filter_map(|search| search.run(&mut budget))
        .max_by_key(|(_, words)| words.keywords.len())
}

fn step(dfa: &Dfa, state: u16, byte: u8) -> u16 {
    row(dfa, state)[usize::from(dfa.ascii[usize::from(byte)])]
}

type Branches = IndexMap<u16, Vec<u8>>;

/// Each state that `bytes` lead to from `state`, with those bytes.
fn branches(dfa: &Dfa, state: u16, bytes: impl Iterator<Item = u8>) -> Branches {
    let mut branches = Branches::new();
    bytes.for_each(|byte| branches.entry(step(dfa, state, byte)).or_default().push(byte));
    branches
}

/// The search for the words whose plain names end in the state `name`.
#[derive(Clone)]
struct Search<'a> {
    dfa: &'a Dfa,
    winners: &'a [Winner],
    name: u16,
    rest: Vec<u8>,
    escapes: Set,
    keywords: Vec<Keyword>,
    longest: u32,
    /// Where `rest` leads from each state so far. Thousands of paths may cross one state.
    onward: HashMap<u16, Rc<Branches>>,
}

impl<'a> Search<'a> {
    fn new(dfa: &'a Dfa, winners: &'a [Winner], name: u16) -> Option<Self> {
        dfa.runs.get(usize::from(dfa.run_of[usize::from(name)]))?;
        // A zero byte could not be told from the padding.
        let rest: Vec<_> = (1..0x80).filter(|&byte| step(dfa, name, byte) == name).collect();
        let mut search = Self {
            dfa,
            winners,
            name,
            rest,
            escapes: Set::bytes(0x80..=0xff),
            keywords: Vec::new(),
            longest: u32::MAX,
            onward: HashMap::new(),
        };
        search.kind(name)?;
        search.note_escapes(name);
        Some(search)
    }

    fn kind(&self, state: u16) -> Option<TokenKind> {
        self.winners
            .get(usize::from(self.dfa.accepts[usize::from(state)]))
            .map(|winner| winner.kind)
    }

    fn note_escapes(&mut self, state: u16) {
        let leaves = |byte: &u8| {
            step(self.dfa, state, *byte) != Dfa::DEAD && self.rest.binary_search(byte).is_err()
        };
        self.escapes = Set::bytes((0..0x80).filter(leaves).map(usize::from)).or(&self.escapes);
    }

    fn run(mut self, budget: &mut usize) -> Option<(Set, Words)> {
        let mut first = Set::none(Set::BYTES);
        for (state, bytes) in branches(self.dfa, Dfa::START, 1..0x80) {
            let (escapes, keywords) = (self.escapes.clone(), self.keywords.len());
            let mut paths = MAX_PATHS.min(*budget);
            *budget -= paths;
            match self.follow(
                state,
                &bytes,
                Keyword { text: 0, fold: 0, kind: TokenKind::UNMATCHED, next: 0 },
                0,
                &mut paths,
            ) {
                Some(()) => first = first.or(&Set::bytes(bytes.into_iter().map(usize::from))),
                None => {
                    self.escapes = escapes;
                    self.keywords.truncate(keywords);
                }
            }
            *budget += paths;
        }
        if !(1..usize::from(u16::MAX)).contains(&self.keywords.len()) {
            return None;
        }
        let name = self.kind(self.name)?;
        let (rest, escapes) = (
            Set::bytes(self.rest.iter().map(|&byte| byte.into())).byte_set(),
            self.escapes.byte_set(),
        );
        let (multiplier, buckets, keywords) = hash_table(self.keywords);
        let words = Words {
            rest,
            escapes,
            name,
            longest: self.longest,
            multiplier,
            buckets: buckets.into(),
            keywords: keywords.into(),
        };
        Some((first, words))
    }

    /// Collects the keywords that go on from `prefix` with one of `bytes`, into `state`. It fails
    /// unless every longer run of word bytes is a token too.
    fn follow(
        &mut self,
        state: u16,
        bytes: &[u8],
        prefix: Keyword,
        length: usize,
        paths: &mut usize,
    ) -> Option<()> {
        if state == self.name {
            return Some(());
        }
        if length + 1 == Words::WIDTH {
            self.longest = length as u32;
            return Some(());
        }
        *paths = paths.checked_sub(1)?;
        let kind = self.kind(state)?;
        self.note_escapes(state);
        let spellings = match *bytes {
            [upper, lower] if lower.is_ascii_lowercase() && upper == lower ^ CASE_BIT => {
                vec![(lower, CASE_BIT)]
            }
            _ => bytes.iter().map(|&byte| (byte, 0)).collect(),
        };
        let find = || Rc::new(branches(self.dfa, state, self.rest.iter().copied()));
        let onward = Rc::clone(self.onward.entry(state).or_insert_with(find));
        for (byte, fold) in spellings {
            let (text, fold) = (
                prefix.text | u128::from(byte) << (8 * length),
                prefix.fold | u128::from(fold) << (8 * length),
            );
            let word = Keyword { text, fold, kind, next: 0 };
            if Some(kind) != self.kind(self.name) {
                self.keywords.push(word.clone());
            }
            for (&next, bytes) in onward.iter() {
                self.follow(next, bytes, word.clone(), length + 1, paths)?;
            }
        }
        Some(())
    }
}

/// A multiplier with few collisions, its buckets, and the keywords chained after the empty one.
fn hash_table(mut keywords: Vec<Keyword>) -> (u64, Vec<u16>, Vec<Keyword>) {
    let count = (keywords.len().max(1) * 4).next_power_of_two();
    let filled = |&multiplier: &u64| {
        Set::of(
            count,
            keywords.iter().map(|keyword| Words::bucket(keyword.text, multiplier, count)),
        )
        .count()
    };
    let odd_numbers = std::iter::successors(Some(0x9e37_79b9_7f4a_7c15u64), |number| {
        Some(number.wrapping_mul(0xd134_2543_de82_ef95))
    });
    let multiplier = odd_numbers.take(HASH_TRIALS).max_by_key(filled).unwrap_or(1);
    keywords.insert(0, Keyword { text: 0, fold: 0, kind: TokenKind::UNMATCHED, next: 0 });
    let mut buckets = vec![0; count];
    for (index, keyword) in (0..=u16::MAX).zip(&mut keywords).skip(1) {
        keyword.next =
            std::mem::replace(&mut buckets[Words::bucket(keyword.text, multiplier, count)], index);
    }
    (multiplier, buckets, keywords)
}
