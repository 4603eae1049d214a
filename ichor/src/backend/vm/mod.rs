//! The VM: the fast path as bytecode, for grammars that are loaded at run time.

mod assemble;
mod code;
mod fuse;
mod jumps;
mod lexer;
mod lr;
mod run;

pub(crate) use lr::LrVm;

use crate::fast::{FastPlan, Input};
use code::Code;
use ichor_runtime::internal::fast::{Entry, FallBack, FastPath, Lexed, List, Machine, Outcome};
use ichor_runtime::internal::plan::{Plan, TokenKind};
use run::Thread;
use std::sync::Arc;

/// A fast plan, assembled.
pub(crate) struct Vm {
    plan: Arc<Plan>,
    code: Code,
    reads_bytes: bool,
    takes_prefix: bool,
}

impl Vm {
    pub fn new(plan: Arc<Plan>, fast: &FastPlan) -> Self {
        let code = assemble::assemble(fast, &plan);
        Self {
            plan,
            code,
            takes_prefix: fast.entries.takes_prefix,
            reads_bytes: matches!(fast.input, Input::Bytes { .. }),
        }
    }

    fn start<const BYTES: bool, const BUILD: bool>(
        &self,
        m: &mut Machine,
        entry: Entry,
    ) -> Outcome {
        let address = match entry {
            Entry::Prefix(_) if !self.takes_prefix => None,
            Entry::Whole(rule) | Entry::Prefix(rule) => self.code.rules.get(&rule),
            Entry::List(List::Repetition(list, _)) => self.code.turns.get(list.index()),
            Entry::List(List::Symbol { .. }) => None,
        };
        let Some(&address) = address.filter(|_| !(BYTES && m.has_given_tokens())) else {
            return Err(m.give_up(FallBack::Unsupported, 0));
        };
        let mut thread = Thread::new(self, m);
        let at = match self.code.trivia {
            Some(trivia) => thread.run::<true, false>(m, trivia, m.token_end())?,
            None if BYTES => m.token_end(),
            None => thread.next_token::<false>(m),
        };
        if let Entry::List(_) = entry {
            return m.repeat(at, |m, at| thread.run::<BYTES, BUILD>(m, address, at));
        }
        let end = thread.run::<BYTES, BUILD>(m, address, at)?;
        let is_at_the_end =
            if BYTES { m.byte(end).is_none() } else { m.kind() == TokenKind::END.0 };
        if is_at_the_end || matches!(entry, Entry::Prefix(_)) { Ok(end) } else { Err(end) }
    }
}

impl FastPath for Vm {
    fn run(&self, m: &mut Machine, entry: Entry, builds: bool) -> Outcome {
        match (self.reads_bytes, builds) {
            (true, true) => self.start::<true, true>(m, entry),
            (true, false) => self.start::<true, false>(m, entry),
            (false, true) => self.start::<false, true>(m, entry),
            (false, false) => self.start::<false, false>(m, entry),
        }
    }

    fn lex(&self, m: &mut Machine, keeps_trivia: bool, batch: &mut [Lexed]) -> usize {
        let mut thread = Thread::new(self, m);
        let is_error = |kind| self.plan.vocabulary.kind(TokenKind(kind)).error.is_some();
        let quick = |mode| self.quick_tokens(mode).filter(|_| !keeps_trivia);
        m.fill(batch, is_error, quick, |m| {
            if keeps_trivia { thread.next_token::<true>(m) } else { thread.next_token::<false>(m) }
        })
    }
}
