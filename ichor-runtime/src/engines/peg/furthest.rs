//! The furthest position at which something failed, and what was tried there.

use super::{Program, SetId};
use crate::input::failure::{Failure, Test};
use crate::lexer::TokenStream;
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
pub(crate) struct Furthest {
    pub position: u32,
    tried: Vec<Tried>,
    /// What a callback has said of it.
    pub message: Option<String>,
}

impl Furthest {
    pub fn at(position: u32) -> Self {
        Self { position, ..Self::default() }
    }

    #[inline]
    pub(super) fn note(&mut self, position: u32, tried: Tried) {
        if position > self.position {
            self.position = position;
            self.tried.clear();
            self.message = None;
        }
        if position == self.position {
            self.tried.push(tried);
        }
    }

    pub fn failure(&self, program: &Program, stream: &mut TokenStream) -> Failure {
        let (mut expected, mut failed) = (Vec::new(), None);
        for tried in &self.tried {
            match *tried {
                Tried::Set(set) => expected.extend_from_slice(&program.set(set).leaves),
                Tried::Leaf(leaf) => expected.push(leaf),
                Tried::Test(test) => failed = failed.or(Some(test)),
                Tried::Other => {}
            }
        }
        let found = stream.at(self.position);
        match (&self.message, failed) {
            (Some(message), _) => Failure::Refused(found.span, message.clone()),
            (_, Some(test)) => Failure::Misplaced { found, expected, test },
            _ => Failure::Unexpected { found, expected },
        }
    }

    /// Whether a token of this kind was tried.
    pub fn has_tried(&self, program: &Program, kind: TokenKind) -> bool {
        self.tried
            .iter()
            .any(|tried| matches!(tried, Tried::Set(set) if program.set(*set).contains(kind)))
    }
}
