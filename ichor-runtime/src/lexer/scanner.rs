//! Matches patterns and tokens at an offset, in linear time overall.
//!
//! Longest match and backtracking both read text again. The scanner counts its work, and once that
//! is a few times the input, it turns careful: it notes where each automaton, repetition and call
//! ends, so that none runs twice from one place (Reps, 1998). Ordinary input never pays for that.

use super::pattern::Stack;
use super::{Dfa, DfaId, LexerState, Match, Modes, TextStack, class_width};
use crate::Span;
use crate::plan::{
    CallbackId, ContextualToken, ModeId, PatternId, Plan, Pushdown, Token, TokenKind,
};
use crate::system::maps::{NumberMap, TextMap};
use alloc::sync::Arc;
use alloc::vec::Vec;

/// Long matches are noted once in this many bytes, which bounds both the memo and the re-reading.
const CHECKPOINT_SPACING: usize = 32;

/// The work for matches that recall a text: at first, and for each byte of the source.
const FREE_RECALLING: usize = 20_000_000;
const RECALLING_PER_BYTE: usize = 64;

/// Whether a step between two offsets is one at which results are noted.
pub(super) fn crosses_checkpoint(from: usize, to: usize) -> bool {
    from / CHECKPOINT_SPACING != to / CHECKPOINT_SPACING
}

/// A point of a match, from which the result is always the same.
#[derive(Clone, Copy)]
pub(super) enum Key {
    State(DfaId, u16, usize),
    Repeat { head: u32, slots: u32, at: usize },
    Call(PatternId, usize),
}

/// Matches characters in one source. It knows nothing of trivia, mode moves or callbacks.
pub struct Scanner<'a> {
    pub(crate) plan: &'a Plan,
    pub(super) source: &'a str,
    /// Where `@bof` matches.
    pub(crate) origin: usize,
    /// The offset after the last byte that a match has depended on. The end of the source counts
    /// as a byte. A caller may reset it.
    pub(crate) examined: usize,
    pub(super) max_depth: u32,
    pub(super) past_limit: Option<(TokenLimit, usize)>,
    /// Set with `past_limit`: no alternative is tried any more.
    pub(super) abandoned: bool,
    pub(super) stack: Stack<'a>,
    /// Instructions run and bytes read.
    pub(super) work: usize,
    patience: usize,
    /// The steps left to the tokens that are in a pushdown automaton, which has no memo.
    pushdown_fuel: usize,
    /// The accepted value and the end that each point leads to.
    pub(super) memo: NumberMap<Option<(u16, usize)>>,
    pub(super) slot_ids: TextMap<u32>,
    /// By slot: what the token that pushed the current mode has remembered.
    pub(super) inherited: Vec<(u16, Arc<str>)>,
    inherited_from: TextStack,
    has_inherited: bool,
    /// Whether the current match has recalled a text.
    pub(super) has_recalled: bool,
    /// The work of careful matches that have recalled. The memo cannot help where the texts differ.
    pub(super) recalling_work: usize,
}

/// What one scanner of a source can pass on to the next.
#[derive(Default)]
pub(crate) struct ScannerMemo {
    work: usize,
    recalling_work: usize,
    memo: NumberMap<Option<(u16, usize)>>,
}

impl<'a> Scanner<'a> {
    /// A scanner of `source`. `max_depth` bounds the nesting of tokens that name themselves.
    pub fn new(plan: &'a Plan, source: &'a str, max_depth: u32) -> Self {
        Self {
            plan,
            source,
            origin: super::origin(source, plan.vocabulary.has_trivia),
            max_depth: max_depth.saturating_add(plan.automata.entries.len() as u32),
            examined: 0,
            past_limit: None,
            abandoned: false,
            stack: Stack::default(),
            work: 0,
            patience: source.len().saturating_mul(24).saturating_add(4096),
            pushdown_fuel: Pushdown::fuel_for(source),
            memo: NumberMap::default(),
            slot_ids: TextMap::default(),
            inherited: Vec::new(),
            inherited_from: TextStack::default(),
            has_inherited: false,
            has_recalled: false,
            recalling_work: 0,
        }
    }

    /// The same scanner, noting results from the start. Tests compare it with the usual one.
    pub fn careful(self) -> Self {
        Self { patience: 0, ..self }
    }

    /// Swaps what it has worked out with `other`.
    pub(crate) fn swap_memo(&mut self, other: &mut ScannerMemo) {
        // Entries that depend on back-references mean nothing to another scanner.
        if self.slot_ids.len() > 0 || self.has_inherited {
            self.memo = NumberMap::default();
        }
        core::mem::swap(&mut self.work, &mut other.work);
        core::mem::swap(&mut self.recalling_work, &mut other.recalling_work);
        core::mem::swap(&mut self.memo, &mut other.memo);
    }

    /// The token of `mode` at `offset`, which is before the end, or the text that none matches.
    pub(crate) fn token(&mut self, mode: ModeId, offset: u32) -> Token {
        let (kind, end) = match offset as usize {
            0 if self.origin > 0 => (TokenKind::BYTE_ORDER_MARK, self.origin),
            start => match self.longest(mode, start) {
                Some(found) => (found.kind, found.end),
                None => (TokenKind::UNMATCHED, super::unmatched::end(self, mode, start)),
            },
        };
        Token { kind, span: Span::new(offset, end as u32) }
    }

    /// Lets the tokens that it matches from now on recall what the modes of `state` remember.
    #[inline]
    pub(crate) fn inherit(&mut self, modes: &Modes, state: LexerState) {
        let stack = modes.inherited(state);
        if stack != self.inherited_from {
            let entries = modes.texts.entries(stack);
            self.inherited =
                entries.map(|(slot, id)| (slot, modes.texts.text(id).clone())).collect();
            (self.inherited_from, self.has_inherited) = (stack, true);
        }
    }

    /// `key` as the memo has it. A pattern's result holds only under the same inherited texts.
    pub(super) fn numbers(&self, key: Key) -> [u32; 4] {
        let texts = self.inherited_from.0 << 2;
        match key {
            Key::State(dfa, state, at) => [0, at as u32, dfa.index() as u32, state.into()],
            Key::Repeat { head, slots, at } => [texts | 1, at as u32, head, slots],
            Key::Call(pattern, at) => [texts | 2, at as u32, pattern.0, 0],
        }
    }

    /// Whether `token` can begin with the character at `at`.
    #[inline]
    pub(crate) fn may_start(&mut self, token: &ContextualToken, at: usize) -> bool {
        self.examine(at + 1);
        self.source.get(at..).is_some_and(|rest| class_width(&token.first, rest).is_some())
    }

    /// The end of `token` at `at`. A match of no characters does not count.
    pub(crate) fn contextual(&mut self, token: &ContextualToken, at: usize) -> Option<usize> {
        let end = match token.regular {
            Some(dfa) => self.walk(dfa, at).map(|(_, end)| end),
            None => self.matches(token.pattern, at),
        };
        end.filter(|&end| end > at)
    }

    /// The instructions that it has run and the bytes that it has read.
    pub(crate) fn work(&self) -> usize {
        self.work
    }

    /// Does the moves of `token`, which was lexed in the state `before`. If it only begins a token,
    /// this lexes the rest. Gives the whole token, and the state after it.
    #[inline]
    pub(crate) fn complete(
        &mut self,
        mut token: Token,
        before: LexerState,
        modes: &mut Modes,
    ) -> (Token, LexerState) {
        let (vocabulary, mut state) = (&self.plan.vocabulary, before);
        loop {
            state = modes.after_token(self.plan, self.source, state, token);
            if !vocabulary.kind(token.kind).continues {
                return (token, if token.kind == TokenKind::UNMATCHED { before } else { state });
            }
            let mode = modes.top(state).unwrap_or(vocabulary.start_mode);
            if token.span.end as usize == self.source.len() {
                self.examine(self.source.len() + 1);
                let pushdown = self.plan.automata.pushdowns.get(mode.index());
                let last = pushdown.and_then(|it| it.at_end(self.pushdown_fuel));
                let last = last.filter(|&kind| !vocabulary.kind(kind).continues);
                token.kind = last.unwrap_or(TokenKind::UNMATCHED);
                continue;
            }
            let rest = self.token(mode, token.span.end);
            (token.kind, token.span.end) = (rest.kind, rest.span.end);
        }
    }

    /// Notes that a match has depended on the text up to `end`.
    #[inline]
    pub(super) fn examine(&mut self, end: usize) {
        self.examined = self.examined.max(end);
    }

    /// The longest token of `mode` at `at`, if any is not empty.
    pub fn longest(&mut self, mode: ModeId, at: usize) -> Option<Match> {
        let table = self.plan.automata.modes.get(mode.index())?;
        let mut best = Match::none(at);
        if let Some((value, end)) = self.walk(table.regular, at) {
            best = Match::new(table.winners[usize::from(value)], end);
        }
        for &(winner, pattern) in table.irregular.iter() {
            let found = self.matches(pattern, at).map(|end| Match::new(winner, end));
            if let Some(found) = found.filter(|found| found.beats(&best)) {
                best =
                    Match { kind: self.classify(found.kind, &self.source[at..found.end]), ..found };
            }
        }
        if let Some(pushdown) = self.plan.automata.pushdown_at(mode, self.source, at) {
            match pushdown.challenge(best, self.source, at, &mut self.pushdown_fuel) {
                Ok((better, reached)) => {
                    best = better;
                    self.examine(reached + 1);
                }
                Err(_) => return self.abandon(TokenLimit::Readings, at),
            }
        }
        (best.end > at && !self.abandoned).then_some(best)
    }

    /// The `@native` tokens that compete in `mode`, each with its rank and kind.
    pub fn native_tokens(&self, mode: ModeId) -> &'a [(u16, TokenKind, CallbackId)] {
        self.plan.automata.modes.get(mode.index()).map_or(&[], |table| &table.native)
    }

    /// What `kind` becomes when it has this text: by `@keywords`, and for soft keywords.
    pub fn classify(&self, kind: TokenKind, text: &str) -> TokenKind {
        self.plan.automata.classify(kind, text)
    }

    /// The limit that a token has passed, and where. That match and all later ones fail.
    pub(crate) fn past_limit(&self) -> Option<(TokenLimit, usize)> {
        self.past_limit
    }

    /// Fails this match and all later ones, because the token at `at` has passed `limit`.
    #[cold]
    pub(super) fn abandon<T>(&mut self, limit: TokenLimit, at: usize) -> Option<T> {
        self.past_limit.get_or_insert((limit, at));
        self.abandoned = true;
        None
    }

    pub(super) fn has_recalled_too_much(&self) -> bool {
        self.recalling_work.saturating_sub(FREE_RECALLING) / RECALLING_PER_BYTE > self.source.len()
    }

    #[inline]
    pub(super) fn is_careful(&self) -> bool {
        self.work >= self.patience
    }

    /// The value and the end of an automaton's longest match.
    pub(super) fn walk(&mut self, id: DfaId, at: usize) -> Option<(u16, usize)> {
        if self.is_careful() {
            return self.walk_carefully(id, at);
        }
        let walk = self.plan.automata.dfa(id).walk(Dfa::START, self.source, at);
        self.work += walk.reached - at;
        self.examine(walk.reached + usize::from(!walk.is_final));
        walk.accepted
    }

    fn walk_carefully(&mut self, id: DfaId, mut at: usize) -> Option<(u16, usize)> {
        // The memo does not know how far its results looked.
        self.examine(self.source.len() + 1);
        let dfa = self.plan.automata.dfa(id);
        let (mut state, mut accepted, mut checkpoints) = (Dfa::START, None, Vec::new());
        loop {
            let value = dfa.accepts[usize::from(state)];
            if value != Dfa::NO_ACCEPT {
                accepted = Some((value, at));
            }
            let Some((next, after)) = dfa.step(state, self.source, at) else { break };
            if crosses_checkpoint(at, after) {
                if let Some(&known) = self.memo.get(&self.numbers(Key::State(id, next, after))) {
                    accepted = known.or(accepted);
                    break;
                }
                checkpoints.push((next, after));
            }
            (state, at) = (next, after);
        }
        for (state, at) in checkpoints {
            self.memo.insert(
                &self.numbers(Key::State(id, state, at)),
                accepted.filter(|&(_, end)| end >= at),
            );
        }
        accepted
    }
}

/// A limit on one token.
#[derive(Clone, Copy)]
pub(crate) enum TokenLimit {
    /// `Options::max_depth`.
    Depth,
    /// How many readings of an ANTLR token are followed at once.
    Readings,
    /// The work of matches that recall a text.
    Recalling,
}
