//! A place between two tokens, and the stack of modes that the lexer has there.

use super::Scanner;
use super::remembered::{TextStack, Texts};
use crate::plan::{ModeId, ModeMove, Plan, Token};
use crate::system::maps::NumberMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

crate::index_types! {
    /// All that lexing depends on besides the offset: a stack of modes or, where the caller
    /// gives the tokens, how many of them have been read. Without a lexer, a stack of texts.
    #[derive(Default)]
    pub struct LexerState(u32);
}

/// A place between two tokens. Going back to it needs nothing undone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    /// The end of the token before it. Trivia may follow.
    pub offset: u32,
    /// The lexer's state after that token.
    pub state: LexerState,
}

impl Cursor {
    /// After every other cursor.
    pub(crate) const END: Self = Self::at(u32::MAX);

    /// The cursor at `offset`, in the lexer's first state.
    pub(crate) const fn at(offset: u32) -> Self {
        Self { offset, state: LexerState(0) }
    }

    /// The same state at another offset.
    pub(crate) const fn moved_to(self, offset: u32) -> Self {
        Self { offset, ..self }
    }
}

/// Every stack of modes that a parse has had, each once, so that equal stacks are equal states.
///
/// The default state is the stack that holds just the first mode, which is never popped.
#[derive(Default)]
pub(crate) struct Modes {
    /// By `LexerState`. Empty until the first push.
    stacks: Vec<Stack>,
    /// The stacks whose top has texts of its own, which may be too many for a list.
    with_texts: NumberMap<LexerState>,
    /// What modes remember. Rules keep their texts here too.
    pub texts: Texts,
}

#[derive(Clone, Copy, Default)]
struct Stack {
    top: Option<ModeId>,
    below: LexerState,
    /// By slot: what the nearest pushing token with labels has remembered.
    texts: TextStack,
    /// The stacks that are one push higher form a list, which the default state ends.
    first_above: LexerState,
    next_beside: LexerState,
}

/// A mode on a stack, and by slot the texts that it remembers.
#[derive(Clone)]
pub(crate) struct OpenMode {
    mode: ModeId,
    texts: Vec<(u16, Arc<str>)>,
}

impl Modes {
    /// The mode on top, unless that is the first.
    #[inline]
    pub fn top(&self, state: LexerState) -> Option<ModeId> {
        self.stacks.get(state.index())?.top
    }

    /// The state after `moves`.
    #[inline]
    pub fn after(&mut self, state: LexerState, moves: &[ModeMove]) -> LexerState {
        moves.iter().fold(state, |state, &change| self.after_one(state, change))
    }

    /// The state after one move.
    #[inline(always)]
    pub fn after_one(&mut self, state: LexerState, change: ModeMove) -> LexerState {
        let stack = self.stacks.get(state.index());
        match change {
            ModeMove::Push(mode) => match stack.map(|stack| stack.first_above) {
                Some(above) if self.top(above) == Some(mode) => above,
                _ => self.push(state, mode),
            },
            ModeMove::Pop => stack.map_or(state, |stack| stack.below),
        }
    }

    /// The state after `token`, which was lexed in `state`.
    #[inline]
    pub fn after_token(
        &mut self,
        plan: &Plan,
        source: &str,
        state: LexerState,
        token: Token,
    ) -> LexerState {
        let info = plan.vocabulary.kind(token.kind);
        let Some((pattern, slots)) = info.exports else { return self.after(state, &info.moves) };
        let mut scanner = Scanner::new(plan, source, u32::MAX);
        scanner.inherit(self, state);
        let remembered = scanner.remembered_by(pattern, token.span.start as usize);
        let texts = (remembered.into_iter().filter(|&(slot, _)| slot < slots))
            .fold(TextStack::default(), |all, (slot, text)| self.texts.set(all, slot.into(), text));
        info.moves.iter().fold(state, |state, change| match *change {
            ModeMove::Push(mode) => self.push_with(state, mode, texts),
            ModeMove::Pop => self.after(state, &[ModeMove::Pop]),
        })
    }

    /// What the tokens of the top mode may recall.
    #[inline]
    pub fn inherited(&self, state: LexerState) -> TextStack {
        self.stacks.get(state.index()).map_or(TextStack::default(), |stack| stack.texts)
    }

    /// The stack of `state` from the bottom up, in a form that outlasts these modes.
    pub fn export(&self, state: LexerState) -> Vec<OpenMode> {
        let below = |stack: &&Stack| self.stacks.get(stack.below.index());
        let stacks = core::iter::successors(self.stacks.get(state.index()), below);
        let mut open = Vec::from_iter(stacks.map_while(|stack| {
            let texts = self.texts.entries(stack.texts);
            let texts = texts.map(|(slot, id)| (slot, self.texts.text(id).clone())).collect();
            Some(OpenMode { mode: stack.top?, texts })
        }));
        open.reverse();
        open
    }

    /// The inverse of [`Self::export`].
    pub fn import(&mut self, open: &[OpenMode]) -> LexerState {
        open.iter().fold(LexerState::default(), |below, OpenMode { mode, texts }| {
            let set = |all, (slot, text): &(u16, Arc<str>)| self.texts.set(all, *slot, text);
            let texts = texts.iter().fold(TextStack::default(), set);
            self.push_with(below, *mode, texts)
        })
    }

    fn push_with(&mut self, below: LexerState, mode: ModeId, texts: TextStack) -> LexerState {
        if self.stacks.is_empty() {
            self.stacks.push(Stack::default());
        }
        *self.with_texts.get_or_insert_with(&[below.0, mode.0.into(), texts.0], || {
            self.stacks.push(Stack { top: Some(mode), below, texts, ..Stack::default() });
            LexerState::new(self.stacks.len() - 1)
        })
    }

    /// How many different stacks there have been.
    pub fn count(&self) -> usize {
        self.stacks.len()
    }

    fn push(&mut self, below: LexerState, mode: ModeId) -> LexerState {
        if self.stacks.is_empty() {
            self.stacks.push(Stack::default());
        }
        let first = self.stacks[below.index()].first_above;
        let mut known = first;
        while let Stack { top: Some(top), next_beside, .. } = self.stacks[known.index()] {
            if top == mode {
                return known;
            }
            known = next_beside;
        }
        let new = LexerState::new(self.stacks.len());
        let texts = self.inherited(below);
        self.stacks.push(Stack {
            top: Some(mode),
            below,
            texts,
            next_beside: first,
            ..Stack::default()
        });
        self.stacks[below.index()].first_above = new;
        new
    }
}
