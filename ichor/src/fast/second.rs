//! Spares an alternative that only its second token tells from the next, as a label is told from an
//! expression, most of its attempts.
//!
//! The lexer runs just one token ahead. But the byte after that token mostly shows that the next one
//! cannot be what the alternative needs.

use super::{FastPlan, Set, Step, Test};
use ichor_runtime::internal::plan::TokenKind;

/// How many calls deep the first token is looked for.
const MAX_DEPTH: usize = 3;

/// The bytes with which tokens begin, in any mode.
pub(super) struct FirstBytes {
    /// By `TokenKind`.
    pub of_kind: Vec<Set>,
    pub of_trivia: Set,
}

impl FastPlan {
    /// `step` with a [`Test::Precedes`] before each alternative that can use one.
    pub(super) fn guard_by_second_token(&self, step: &Step, first_bytes: &FirstBytes) -> Step {
        let step = step.map(|inner| self.guard_by_second_token(inner, first_bytes));
        let Step::Attempt(mut alternatives) = step else { return step };
        for alternative in alternatives.iter_mut().rev().skip(1) {
            let (tests, rest) = alternative.items().split_at(alternative.split_tests().0.len());
            let Some(kinds) = self.second_token(rest) else { continue };
            let bytes = kinds.members().map(|kind| &first_bytes.of_kind[kind]);
            let bytes = bytes.fold(Set::none(Set::BYTES), Set::or);
            // Where many bytes pass, as those of an expression do, the test would seldom spare anything.
            let is_narrow = !kinds.contains(TokenKind::UNMATCHED.index()) && bytes.count() <= 16;
            if is_narrow && !bytes.contains(b' '.into()) {
                let guard = Step::Test(Test::Precedes(bytes.or(&first_bytes.of_trivia)));
                *alternative = Step::sequence(tests.iter().chain([&guard]).chain(rest).cloned());
            }
        }
        Step::Attempt(alternatives)
    }

    /// The kinds that `steps` need after their first token, if they test for those.
    fn second_token<'s>(&self, steps: &'s [Step]) -> Option<&'s Set> {
        let mut taken = 0;
        for step in steps {
            match step {
                Step::Test(Test::Next(kinds)) if taken == 1 => return Some(kinds),
                _ => taken += self.tokens_taken(step, 0)?,
            }
        }
        None
    }

    /// How many tokens `step` takes, if that is always the same.
    fn tokens_taken(&self, step: &Step, depth: usize) -> Option<usize> {
        let mut inner = (step.children().filter(|&child| *child != Step::FAIL))
            .map(|child| self.tokens_taken(child, depth));
        match step {
            Step::Advance => Some(1),
            Step::Test(_) | Step::TokenLeaf(_) | Step::Close { .. } | Step::CloseFlat { .. } => {
                Some(0)
            }
            Step::Sequence(_) | Step::Node { .. } => inner.sum(),
            Step::Switch(..) => {
                let first = inner.next()??;
                inner.all(|other| other == Some(first)).then_some(first)
            }
            Step::Call { procedure, .. } if depth < MAX_DEPTH => {
                self.tokens_taken(&self.procedure(*procedure).body, depth + 1)
            }
            _ => None,
        }
    }
}
