//! The furthest position at which something failed, and what was tried there.

use super::{Program, SetId, cursor};
use crate::failure::{Failure, Test};
use crate::lexer::TokenStream;
use crate::plan::KindId;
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
    pub position: u32,
    tried: Vec<Tried>,
}

impl Furthest {
    pub fn at(position: u32) -> Self {
        Self { position, tried: Vec::new() }
    }

    #[inline]
    pub fn note(&mut self, position: u32, tried: Tried) {
        if position > self.position {
            self.position = position;
            self.tried.clear();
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
        let found = cursor::next(stream, self.position);
        match failed {
            Some(test) => Failure::Misplaced { found, expected, test },
            None => Failure::Unexpected { found, expected },
        }
    }
}
