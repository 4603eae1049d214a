//! Runs the fast path on a part of an input.

use super::Input;
use crate::fast::{Entry, FallBack, FastPath, List, Machine, Report};
use crate::lexer::Cursor;
use crate::plan::{RuleId, Tag};
use crate::tree::builder::TreeBuilder;
use core::mem;

impl Input<'_> {
    /// Matches turns of `list` from `start` to the first boundary from `until` on, or as far as
    /// they go, and gives their end.
    ///
    /// Their records are added to `tree` after one leaf. That stands for the list's earlier turns,
    /// and shows which of the new ones wrap them.
    pub(crate) fn run_turns(
        &mut self,
        list: List,
        (start, until): (Cursor, Cursor),
        tree: Option<&mut TreeBuilder>,
        prepare: impl FnOnce(&mut Machine),
    ) -> Option<(Cursor, Report)> {
        let (builds, mut unused) = (tree.is_some(), TreeBuilder::default());
        let tree = tree.unwrap_or(&mut unused);
        let first = (tree.mark(), if builds { 0 } else { start.offset });
        if builds {
            tree.leaf(Tag::PLACEHOLDER, 0, 0);
        }
        self.with_machine(start, |machine, fast| {
            prepare(machine);
            mem::swap(&mut machine.tree, tree);
            machine.expect_items(list, until, first);
            _ = machine.run(fast, Entry::List(list), builds);
            let (end, report) = (machine.end_of_items().unwrap_or(start), machine.report());
            mem::swap(&mut machine.tree, tree);
            (end, if builds { report } else { report.without_records() })
        })
    }

    /// Whether turns of `list` lead from `start` to just `end`, whatever follows the source.
    pub(crate) fn ends_turn(&mut self, list: List, start: Cursor, end: Cursor) -> bool {
        let length = self.source.len();
        let run = self.run_turns(list, (start, end), None, |machine| machine.cut_at(length));
        run.is_some_and(|(reached, _)| reached == end)
    }

    /// Runs `job` with a machine at `start` in the source, if there is a fast path.
    pub(crate) fn with_machine<T>(
        &mut self,
        start: Cursor,
        job: impl FnOnce(&mut Machine, &dyn FastPath) -> T,
    ) -> Option<T> {
        let fast = self.fast?;
        let run = |input: &mut Self| {
            let mut machine = Machine::new(input.plan, input.source, &input.options, start);
            mem::swap(&mut machine.memory, &mut input.memory.lexer);
            (machine.root, machine.given) = (input.root, input.given);
            machine.spacing = input.spacing();
            if input.short_cuts.walked.is_some() {
                // The other half is left for the edits of a document that no engine sees.
                machine.max_depth /= 2;
            }
            if input.has_callbacks() {
                machine.host = Some(input);
            }
            let result = job(&mut machine, fast);
            let mut memory = { machine }.memory;
            mem::swap(&mut memory, &mut input.memory.lexer);
            result
        };
        Some(if self.has_callbacks() { self.without_edits(run) } else { run(self) })
    }

    /// Matches `rule` at `start` as far as it goes, on the fast path. Gives how far it examined too.
    pub(crate) fn fast_prefix(
        &mut self,
        rule: RuleId,
        start: Cursor,
        tree: &mut TreeBuilder,
        prepare: impl FnOnce(&mut Machine),
    ) -> (Result<Cursor, FallBack>, u32) {
        let run = self.with_machine(start, |machine, fast| {
            (machine.root, machine.spacing) = (rule, u32::MAX);
            prepare(machine);
            let end = machine.run(fast, Entry::Prefix(rule), true);
            if end.is_ok() {
                *tree = mem::take(&mut machine.tree);
            }
            (end, machine.report().examined)
        });
        run.unwrap_or((Err(FallBack::Unsupported), 0))
    }
}
