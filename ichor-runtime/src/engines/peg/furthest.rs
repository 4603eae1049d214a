//! The furthest place at which something failed, and what was tried there.

use super::{Program, SetId};
use crate::input::Input;
use crate::input::edits::Piece;
use crate::input::failure::{Failure, Test};
use crate::lexer::Cursor;
use crate::plan::{KindId, TokenKind};
use alloc::string::String;
use alloc::vec::Vec;

/// Something that failed.
#[derive(Clone, Copy)]
pub(super) enum Tried {
    Set(SetId),
    Leaf(KindId),
    Test(Test),
    /// Something that an error says nothing about.
    Other,
}

#[derive(Clone, Default)]
pub(super) struct Furthest {
    pub cursor: Cursor,
    tried: Vec<Tried>,
    /// What a callback has said of the failure there.
    pub message: Option<String>,
}

impl Furthest {
    pub fn at(cursor: Cursor) -> Self {
        Self { cursor, ..Self::default() }
    }

    #[inline]
    pub fn note(&mut self, cursor: Cursor, tried: Tried) {
        if cursor > self.cursor {
            self.cursor = cursor;
            self.tried.clear();
            self.message = None;
        }
        if cursor == self.cursor {
            self.tried.push(tried);
        }
    }

    /// Makes this a copy of `other`, in its own memory.
    pub fn set_to(&mut self, other: &Self) {
        self.cursor = other.cursor;
        self.tried.clone_from(&other.tried);
        self.message.clone_from(&other.message);
    }

    pub fn failure(&self, input: &mut Input) -> Failure {
        let (mut expected, mut tests) = (Vec::new(), Vec::new());
        for tried in &self.tried {
            match *tried {
                Tried::Set(set) => {
                    expected.extend_from_slice(&Program::of(input.plan).set(set).leaves)
                }
                Tried::Leaf(leaf) => expected.push(leaf),
                Tried::Test(test) => tests.push(test),
                Tried::Other => {}
            }
        }
        let found = input.next(self.cursor).token;
        match &self.message {
            Some(message) => Failure::Refused(found.span, message.clone()),
            None if tests.is_empty() => Failure::Unexpected { found, expected },
            None => Failure::Misplaced { found, expected, tests },
        }
    }

    /// Whether something failed here that an error says nothing about, such as a look-ahead.
    pub fn has_unknown(&self) -> bool {
        self.tried.iter().any(|tried| matches!(tried, Tried::Other))
    }

    /// The set of tokens that was tried last.
    pub fn last_set(&self) -> Option<SetId> {
        self.tried.iter().rev().find_map(|tried| match *tried {
            Tried::Set(set) => Some(set),
            _ => None,
        })
    }

    /// The remembered texts that were tried, as pieces.
    pub fn remembered<'a>(&self, input: &Input<'a>) -> Vec<Piece<'a>> {
        let piece = |tried: &Tried| match *tried {
            Tried::Test(Test::Text(id)) => input.remembered_piece(self.cursor, id),
            _ => None,
        };
        self.tried.iter().filter_map(piece).collect()
    }

    /// The kinds of token that were tried, in order.
    pub fn kinds(&self, program: &Program) -> Vec<TokenKind> {
        let mut words: Vec<u32> = Vec::new();
        for tried in &self.tried {
            let Tried::Set(set) = *tried else { continue };
            let kinds = &program.set(set).kinds;
            words.resize(words.len().max(kinds.len()), 0);
            words.iter_mut().zip(kinds.iter()).for_each(|(word, more)| *word |= more);
        }
        let kinds = (0..words.len() * 32).filter(|kind| words[kind / 32] >> (kind % 32) & 1 == 1);
        kinds.map(TokenKind::new).collect()
    }
}
