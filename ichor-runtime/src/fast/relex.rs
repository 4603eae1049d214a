//! Lends a fast path's lexer to a tree, which finds its tokens again when it is asked for them.

use super::{FastPath, LOOK_AHEAD, Lexed, Machine};
use crate::lexer::replay::{QuickLexer, Relex, Unlexed};
use crate::plan::{Shared, Token, TokenKind};
use crate::{Options, Span};
use core::mem;

const BATCH: usize = 64;

impl<T: FastPath> Relex for T {
    fn relex(&self, text: Unlexed) {
        relex(self, text);
    }
}

impl QuickLexer {
    #[inline]
    pub(crate) fn of(fast: &Option<Shared<dyn FastPath>>) -> Self {
        Self(fast.clone().map(|fast| match fast {
            Shared::Static(fast) => Shared::<dyn Relex>::Static(fast),
            Shared::Counted(fast) => Shared::<dyn Relex>::Counted(fast),
        }))
    }
}

fn relex(fast: &dyn FastPath, Unlexed { plan, source, end, cursor, modes, tokens }: Unlexed) {
    let mut machine = Machine::new(plan, source, &Options::new(), *cursor);
    // Past the end the text may be no tokens at all, as in a regular expression.
    machine.cut_at((end as usize).saturating_add(4 * LOOK_AHEAD));
    mem::swap(&mut machine.memory.modes, modes);
    let token = Token { kind: TokenKind::END, span: Span::default() };
    let mut batch = [Lexed { token, state: cursor.state }; BATCH];
    loop {
        let count = machine.lex(fast, true, &mut batch);
        let lexed = &batch[..batch[..count].partition_point(|it| it.token.span.end <= end)];
        tokens.extend(lexed.iter().map(|it| it.token));
        *cursor = lexed.last().map_or(*cursor, |last| last.after());
        if lexed.len() < BATCH {
            return mem::swap(&mut machine.memory.modes, modes);
        }
    }
}
