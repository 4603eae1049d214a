//! Spares fused rules most of the work of keeping the end of the last token.
//!
//! Each token is followed by `EndToken` and a call that skips its trivia. Only a node that closes
//! there needs that end, and it can have it before the trivia are skipped.

use super::facts::FactTable;
use super::{ProcedureId, Step, Test};
use crate::front::model::{ExprKind, Model};

pub(super) struct TokenEnds<'f> {
    facts: &'f FactTable,
    skip_trivia: Step,
    /// Whether anything but a close or the end of a turn asks where the last token has ended.
    has_other_readers: bool,
}

impl<'f> TokenEnds<'f> {
    pub fn new(model: &Model, facts: &'f FactTable, trivia: ProcedureId) -> Self {
        let has_other_readers = model
            .expressions()
            .any(|expr| matches!(expr.kind, ExprKind::Adjacent(_) | ExprKind::Native { .. }));
        Self { facts, skip_trivia: Step::call(trivia), has_other_readers }
    }

    /// A dispatched step without the ends that the next token replaces unread.
    pub fn drop_unread(&self, step: &Step) -> Step {
        let step = step.map(|inner| self.drop_unread(inner));
        let items = step.items();
        let is_unread = |index: usize| match &items[index..] {
            [Step::EndToken, skip, next @ ..] if *skip == self.skip_trivia => {
                !self.has_other_readers && self.takes_a_token_first(next)
            }
            _ => false,
        };
        let kept = (0..items.len()).filter(|&index| !is_unread(index));
        Step::sequence(kept.map(|index| items[index].clone()))
    }

    fn takes_a_token_first(&self, steps: &[Step]) -> bool {
        match steps {
            [Step::Test(Test::Next(_)), rest @ ..] => self.takes_a_token_first(rest),
            [Step::Advance | Step::Text(_), ..] => true,
            [Step::Leaf(_, text), ..] => self.takes_a_token_first(text.items()),
            [Step::Call { procedure, .. }, ..] => {
                let facts = self.facts.procedure(*procedure);
                facts.empty.is_empty() && !facts.may_start_empty
            }
            _ => false,
        }
    }

    /// A flattened step in which nodes close before the trivia after them are skipped.
    pub fn close_early(&self, step: &Step) -> Step {
        let mut items = step.map(|inner| self.close_early(inner)).items().to_vec();
        for index in 1..items.len() {
            let closes = matches!(items[index], Step::Close { .. } | Step::CloseFlat { .. });
            if closes && items[index - 1] == self.skip_trivia {
                items.swap(index - 1, index);
            }
        }
        Step::sequence(items)
    }
}
