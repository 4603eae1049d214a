//! Compiles patterns for the runtime's pattern machine.

use super::Builder;
use super::regular::Regex;
use crate::front::model::{Pattern, PatternKind};
use ichor_ir::Diagnostic;
use ichor_runtime::internal::lexer::{Depends, PatternOp};
use ichor_runtime::internal::plan::PatternId;

impl Builder<'_> {
    /// Compiles the `wanted` patterns and all that they name, and gives each one's address.
    pub(super) fn compile_patterns(
        &mut self,
        mut wanted: Vec<PatternId>,
    ) -> Result<Vec<u32>, Box<Diagnostic>> {
        let lexicon = self.lexicon;
        let mut entries = vec![None; lexicon.patterns.len()];
        while let Some(id) = wanted.pop() {
            if entries[id.index()].is_none() {
                entries[id.index()] = Some(self.address());
                self.compile(lexicon.pattern(id), &mut wanted)?;
                self.code.push(PatternOp::Return);
            }
        }
        Ok(entries.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn address(&self) -> u32 {
        self.code.len() as u32
    }

    /// Leaves room for an instruction whose target is not known yet.
    fn hole(&mut self) -> usize {
        self.code.push(PatternOp::Fail);
        self.code.len() - 1
    }

    fn compile(
        &mut self,
        pattern: &Pattern,
        wanted: &mut Vec<PatternId>,
    ) -> Result<(), Box<Diagnostic>> {
        match &pattern.kind {
            PatternKind::Class(set) => {
                self.code.push(PatternOp::Class(set.ranges().to_vec().into()))
            }
            PatternKind::Sequence(items) => {
                let single = |item: &Pattern| match &item.kind {
                    PatternKind::Class(set) => set.as_single(),
                    _ => None,
                };
                for run in items.chunk_by(|a, b| single(a).is_some() && single(b).is_some()) {
                    match run.iter().map(single).collect::<Option<String>>() {
                        Some(text) => self.code.push(PatternOp::Text(text.into())),
                        None => self.compile(&run[0], wanted)?,
                    }
                }
            }
            PatternKind::Choice(items) => {
                let Some((last, earlier)) = items.split_last() else {
                    self.code.push(PatternOp::Fail);
                    return Ok(());
                };
                let mut commits = Vec::new();
                for item in earlier {
                    let attempt = self.hole();
                    self.compile(item, wanted)?;
                    commits.push(self.hole());
                    self.code[attempt] = PatternOp::Try(self.address());
                }
                self.compile(last, wanted)?;
                for commit in commits {
                    self.code[commit] = PatternOp::Commit(self.address());
                }
            }
            PatternKind::Repeat(body, count) => {
                let head = self.hole();
                self.compile(body, wanted)?;
                self.code.push(PatternOp::Again);
                let holds = |test: fn(&PatternKind) -> bool| {
                    body.descendants().any(|inner| test(&inner.kind))
                };
                let depends = if count.max.is_some()
                    || holds(|kind| matches!(kind, PatternKind::Remember(..)))
                {
                    Depends::More
                } else if holds(|kind| matches!(kind, PatternKind::Recall(_))) {
                    Depends::Slots
                } else {
                    Depends::Offset
                };
                let (min, max) = (count.min, count.max.unwrap_or(u32::MAX));
                self.code[head] = PatternOp::Repeat { min, max, exit: self.address(), depends };
            }
            PatternKind::And(body) => {
                let attempt = self.hole();
                self.compile(body, wanted)?;
                self.code.push(PatternOp::Rewind(self.address() + 2));
                self.code[attempt] = PatternOp::Try(self.address());
                self.code.push(PatternOp::Fail);
            }
            PatternKind::Not(body) => {
                let attempt = self.hole();
                self.compile(body, wanted)?;
                self.code.push(PatternOp::Refute);
                self.code[attempt] = PatternOp::Try(self.address());
            }
            PatternKind::Longest(body) => {
                let dfa = self.regex(Regex::written(body), pattern.span)?;
                self.code.push(PatternOp::Longest(dfa));
            }
            PatternKind::Reference(id) => {
                wanted.push(*id);
                self.code.push(PatternOp::Call(*id));
            }
            PatternKind::Remember(slot, body) => {
                self.code.push(PatternOp::Mark);
                self.compile(body, wanted)?;
                self.code.push(PatternOp::Remember(*slot));
            }
            PatternKind::Inherited(slot) => self.code.push(PatternOp::Inherited(*slot)),
            PatternKind::Recall(slot) => self.code.push(PatternOp::Recall(*slot)),
            PatternKind::Bof => self.code.push(PatternOp::Bof),
            PatternKind::LineStart => self.code.push(PatternOp::LineStart),
            PatternKind::Eof => self.code.push(PatternOp::Eof),
        }
        Ok(())
    }
}
