//! Finds the parts of a mode's automaton that a table can stand for: tokens of one byte, and the
//! states that only tell keywords from names.

use super::Set;
use crate::tables::lexer::{Regex, row};
use ichor_ir::CharSet;
use ichor_runtime::internal::fast::{Blocks, Keyword, QuickTokens, Words};
use ichor_runtime::internal::lexer::{Dfa, Winner};
use ichor_runtime::internal::plan::TokenKind;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;
use std::rc::Rc;

/// The most paths that are followed from one first byte, and in a whole mode.
const MAX_PATHS: usize = 4096;
const MAX_PATHS_IN_ALL: usize = 1 << 16;
/// How many multipliers are tried for one that gives each keyword a bucket of its own.
const HASH_TRIALS: usize = 64;
/// A token of one byte is in the table if at most so many bytes can make it longer.
const MAX_CONTINUATIONS: usize = 12;
/// The bit by which ASCII letters differ in case.
const CASE_BIT: u8 = 0x20;

/// A token that is not in the automaton.
pub(super) struct Irregular {
    pub first: Set,
    /// A regex that describes all that it can match, if one is known.
    pub covering: Option<Regex>,
}

/// The quick table of a mode. It has nothing for the first bytes of `irregular` tokens, unless the
/// byte after a word shows that they do not match, as it does for a string with a prefix.
pub(super) fn quick_tokens(dfa: &Dfa, winners: &[Winner], irregular: &[Irregular]) -> QuickTokens {
    let mut search = words(dfa, winners);
    let (mut contested, mut barred) = (Set::none(Set::BYTES), Set::none(Set::BYTES));
    for token in irregular {
        contested = contested.or(&token.first);
        if !search.as_mut().is_some_and(|(starts, search)| search.makes_way_for(token, starts)) {
            barred = barred.or(&token.first);
        }
    }
    let (starts, words) =
        search.and_then(|(starts, search)| Some((starts, search.finish()?))).unzip();
    let kind = |byte: usize| {
        let state =
            usize::from(step(dfa, Dfa::START, u8::try_from(byte).ok().filter(u8::is_ascii)?));
        let whole =
            winners.get(usize::from(dfa.accepts[state])).filter(|_| dfa.run_of[state] == Dfa::LAST);
        let word =
            starts.as_ref().filter(|starts| starts.contains(byte)).map(|_| QuickTokens::WORD);
        let whole = whole.map(|winner| winner.kind.0).filter(|_| !contested.contains(byte));
        whole.or(word).filter(|_| !barred.contains(byte))
    };
    let kinds = std::array::from_fn(|byte| kind(byte).unwrap_or(QuickTokens::OTHER));
    let mut quick = QuickTokens {
        kinds,
        has_prefixes: false,
        opens: [0; 256],
        continues: [0; 256],
        words,
        blocks: None,
    };
    add_prefixes(&mut quick, dfa, winners, &contested);
    quick
}

/// Whether `quick` has the tokens that begin with `byte`. They then seldom get to the lexer's code,
/// and are not worth steps of their own.
pub(super) fn is_quick(quick: &QuickTokens, byte: usize) -> bool {
    quick.kinds[byte] != QuickTokens::OTHER && quick.opens[byte] == 0
}

/// The tokens of `quick` that can be lexed by blocks, which are those whose kind `is_plain`.
pub(super) fn blocks(
    quick: &QuickTokens,
    blanks: &Set,
    is_plain: impl Fn(TokenKind) -> bool,
) -> Option<Blocks> {
    let words = quick.words.as_ref().filter(|_| quick.kinds.contains(&QuickTokens::WORD))?;
    let in_word = |byte: usize| words.rest.contains(byte as u8);
    let kinds = words.keywords.iter().map(|keyword| keyword.kind).chain([words.name]);
    let mut kinds = kinds.filter(|&kind| kind != TokenKind::UNMATCHED);
    if !kinds.all(&is_plain) || (0..0x80).any(|byte| blanks.contains(byte) && in_word(byte)) {
        return None;
    }
    let kind = |byte: usize| match quick.kinds[byte] {
        QuickTokens::WORD if in_word(byte) => QuickTokens::WORD,
        kind if kind > QuickTokens::OTHER && !in_word(byte) && is_plain(TokenKind(kind)) => kind,
        _ => QuickTokens::OTHER,
    };
    Some(Blocks {
        blanks: blanks.byte_set().ascii(),
        word: words.rest.ascii(),
        kinds: std::array::from_fn(kind),
    })
}

/// Adds the tokens of one byte with which a few longer ones begin, as `=` is to `==`.
fn add_prefixes(quick: &mut QuickTokens, dfa: &Dfa, winners: &[Winner], contested: &Set) {
    let mut continuations = IndexSet::new();
    for byte in (0..0x80u8).filter(|&byte| !contested.contains(byte.into())) {
        let (index, state) = (usize::from(byte), step(dfa, Dfa::START, byte));
        let Some(winner) = winners.get(usize::from(dfa.accepts[usize::from(state)])) else {
            continue;
        };
        let onward: Vec<_> =
            (0..0x80).filter(|&next| step(dfa, state, next) != Dfa::DEAD).collect();
        let is_run = onward.iter().any(|&next| step(dfa, state, next) == state);
        if quick.kinds[index] == QuickTokens::OTHER && !is_run && onward.len() <= MAX_CONTINUATIONS
        {
            // Tokens that share a bit only send each other's continuations to the lexer's code.
            let bit = 1 << (continuations.insert_full(onward.clone()).0 % 8);
            (quick.kinds[index], quick.opens[index], quick.has_prefixes) =
                (winner.kind.0, bit, true);
            onward
                .into_iter()
                .chain(0x80..=0xff)
                .for_each(|next| quick.continues[usize::from(next)] |= bit);
        }
    }
}

/// The words of a mode, and the bytes that begin them, if it has keywords.
fn words<'a>(dfa: &'a Dfa, winners: &'a [Winner]) -> Option<(Set, Search<'a>)> {
    let states = Dfa::START..dfa.accepts.len() as u16;
    let searches = states.filter_map(|state| Search::new(dfa, winners, state));
    let mut budget = MAX_PATHS_IN_ALL;
    searches
        .filter_map(|search| search.run(&mut budget))
        .max_by_key(|(_, search)| search.keywords.len())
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
    has_long_keywords: bool,
    /// Where `rest` leads from each state so far. Thousands of paths may cross one state.
    onward: HashMap<u16, Rc<Branches>>,
}

impl<'a> Search<'a> {
    fn new(dfa: &'a Dfa, winners: &'a [Winner], name: u16) -> Option<Self> {
        dfa.runs.get(usize::from(dfa.run_of[usize::from(name)]))?;
        // A zero byte could not be told from the padding.
        let rest: Vec<_> = (1..0x80).filter(|&byte| step(dfa, name, byte) == name).collect();
        (!rest.is_empty()).then_some(())?;
        let mut search = Self {
            dfa,
            winners,
            name,
            rest,
            escapes: Set::bytes(0x80..=0xff),
            keywords: Vec::new(),
            has_long_keywords: false,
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

    fn run(mut self, budget: &mut usize) -> Option<(Set, Self)> {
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
        (1..usize::from(u16::MAX)).contains(&self.keywords.len()).then_some((first, self))
    }

    /// Makes an escape of each byte with which `token` may go on after a word that begins with one
    /// of `starts`. It fails if the token may also match without such a byte.
    fn makes_way_for(&mut self, token: &Irregular, starts: &Set) -> bool {
        let rest = Set::bytes(self.rest.iter().map(|&byte| byte.into()));
        let shared = token.first.clone().and(starts);
        let Some(regex) = token.covering.as_ref().filter(|_| shared.within(&rest)) else {
            return false;
        };
        let word = CharSet::from_ranges(self.rest.iter().map(|&byte| (byte.into(), byte.into())));
        let mut exits = CharSet::default();
        if matches_within(regex, &word, &mut exits) {
            return false;
        }
        let exits = (0..0x80u8).filter(|&byte| !shared.is_empty() && exits.contains(byte.into()));
        self.escapes = Set::bytes(exits.map(usize::from)).or(&self.escapes);
        true
    }

    fn finish(self) -> Option<Words> {
        let name = self.kind(self.name)?;
        let (rest, escapes) = (
            Set::bytes(self.rest.iter().map(|&byte| byte.into())).byte_set(),
            self.escapes.byte_set(),
        );
        let folds = self.keywords.iter().any(|keyword| keyword.fold != 0);
        let fold = u64::from_ne_bytes([if folds { CASE_BIT } else { 0 }; _]);
        let (multiplier, buckets, keywords) = hash_table(self.keywords, fold);
        Some(Words {
            rest,
            escapes,
            name,
            has_long_keywords: self.has_long_keywords,
            fold,
            multiplier,
            buckets: buckets.into(),
            keywords: keywords.into(),
        })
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
        *paths = paths.checked_sub(1)?;
        let spellings = match *bytes {
            [upper, lower] if lower.is_ascii_lowercase() && upper == lower ^ CASE_BIT => {
                vec![(lower, CASE_BIT)]
            }
            _ => bytes.iter().map(|&byte| (byte, 0)).collect(),
        };
        let longer = |(byte, fold): (u8, u8), kind| Keyword {
            text: prefix.text | u128::from(byte) << (8 * length),
            fold: prefix.fold | u128::from(fold) << (8 * length),
            kind,
            next: 0,
        };
        if length + 1 == Words::WIDTH {
            self.has_long_keywords = true;
            self.keywords.extend(spellings.into_iter().map(|it| longer(it, TokenKind::UNMATCHED)));
            return Some(());
        }
        let kind = self.kind(state)?;
        self.note_escapes(state);
        let find = || Rc::new(branches(self.dfa, state, self.rest.iter().copied()));
        let onward = Rc::clone(self.onward.entry(state).or_insert_with(find));
        // A state that loops ends endlessly many words, which would only use up the paths.
        (!onward.contains_key(&state)).then_some(())?;
        for spelling in spellings {
            let word = longer(spelling, kind);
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

/// Whether `regex` describes a text of only `word` characters. Adds to `exits` each other character
/// that may be the first after some of those.
fn matches_within(regex: &Regex, word: &CharSet, exits: &mut CharSet) -> bool {
    match regex {
        Regex::Class(class) => {
            *exits = exits.union(&class.difference(word));
            !class.intersection(word).is_empty()
        }
        Regex::Sequence(items) => items.iter().all(|item| matches_within(item, word, exits)),
        Regex::Choice(items) => {
            items.iter().filter(|item| matches_within(item, word, exits)).count() > 0
        }
        Regex::Repeat(body, count) => matches_within(body, word, exits) || count.min == 0,
    }
}

/// A multiplier with few collisions, its buckets, and the keywords chained after the empty one.
fn hash_table(mut keywords: Vec<Keyword>, fold: u64) -> (u64, Vec<u16>, Vec<Keyword>) {
    let count = (keywords.len().max(1) * 4).next_power_of_two();
    let filled = |&multiplier: &u64| {
        Set::of(
            count,
            keywords.iter().map(|keyword| Words::bucket(keyword.text, fold, multiplier, count)),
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
        keyword.next = std::mem::replace(
            &mut buckets[Words::bucket(keyword.text, fold, multiplier, count)],
            index,
        );
    }
    (multiplier, buckets, keywords)
}
