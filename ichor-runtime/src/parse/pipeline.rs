//! The order of a parse: the fast path first, then the engine where that has stopped, and recovery.

use super::Recovered;
use super::setup::{MAX_LENGTH, Setup};
use crate::error::unclosed;
use crate::fast::{Entry, FallBack, LexerMemory, Machine, Report};
use crate::input::Input;
use crate::input::failure::Failure;
use crate::input::patch::Patch;
use crate::lexer::Cursor;
use crate::plan::Token;
use crate::recovery::{self, Recovery};
use crate::tree::Records;
use crate::tree::builder::TreeBuilder;
use crate::{Callbacks, SyntaxError, Tree};
use alloc::boxed::Box;
use core::mem;

/// What a parse has besides its source.
#[derive(Default)]
pub(crate) struct Request<'r> {
    /// These come before the setup's.
    pub callbacks: Option<&'r Callbacks<'r>>,
    /// The caller's own tokens.
    pub given: Option<&'r [Token]>,
    /// What [`Setup::plain_pass`] has left.
    pub stopped: Option<Box<Stopped>>,
}

/// A first pass that has not matched.
pub(crate) struct Stopped {
    reason: FallBack,
    report: Report,
    memory: LexerMemory,
    tree: TreeBuilder,
}

impl<'a> Setup<'a> {
    /// Runs the fast path over all of `source`, if that needs nothing but a machine.
    #[inline(always)]
    pub(super) fn plain_pass<'r>(
        &mut self,
        source: &str,
        builds: bool,
    ) -> Result<TreeBuilder, Request<'r>> {
        let plan = &*self.parser.plan;
        let is_plain = source.len() <= MAX_LENGTH && plan.vocabulary.callbacks.is_empty();
        let fast = self.parser.fast.as_deref().filter(|_| is_plain).ok_or_else(Request::default)?;
        let mut machine = Machine::new(plan, source, &self.options, Cursor::default());
        machine.root = self.rule;
        if builds {
            machine.tree = self.new_tree(source);
        }
        match machine.run(fast, Entry::Whole(self.rule), builds) {
            // Moved whole, the builder would wait for the narrow write of its last count.
            Ok(_) => Ok(TreeBuilder::holding(mem::take(&mut machine.tree.records))),
            Err(reason) => Err(Self::stopped(&mut machine, reason)),
        }
    }

    #[cold]
    fn stopped<'r>(machine: &mut Machine, reason: FallBack) -> Request<'r> {
        let (report, memory) = (machine.report(), mem::take(&mut machine.memory));
        let tree = mem::take(&mut machine.tree);
        Request {
            stopped: Some(Box::new(Stopped { reason, report, memory, tree })),
            ..Request::default()
        }
    }

    #[inline]
    pub(crate) fn new_tree(&mut self, source: &str) -> TreeBuilder {
        TreeBuilder::new(source.len(), mem::take(&mut self.memory))
    }

    /// The input of a parse after its first pass, and the tree of that or why there is none.
    pub(super) fn first_pass<'r>(
        &mut self,
        source: &'r str,
        request: Request<'r>,
        builds: bool,
    ) -> Result<(Input<'r>, Result<TreeBuilder, FallBack>), SyntaxError>
    where
        'a: 'r,
    {
        let mut input = self.input_with_tokens(source, request.callbacks, request.given)?;
        let Some(stopped) = request.stopped else {
            let outcome = self.run_whole(&mut input, builds);
            return Ok((input, outcome));
        };
        input.memory.lexer = stopped.memory;
        input.short_cuts.learn_from_failure(stopped.report, stopped.tree, builds);
        Ok((input, Err(stopped.reason)))
    }

    /// Runs the fast path over all of `input`, which keeps the segments.
    pub(crate) fn run_whole(
        &mut self,
        input: &mut Input,
        builds: bool,
    ) -> Result<TreeBuilder, FallBack> {
        let mut tree = if builds { self.new_tree(input.source) } else { TreeBuilder::default() };
        let run = input.with_machine(Cursor::default(), |machine, fast| {
            mem::swap(&mut machine.tree, &mut tree);
            let outcome = (machine.run(fast, Entry::Whole(self.rule), builds), machine.report());
            mem::swap(&mut machine.tree, &mut tree);
            outcome
        });
        let (outcome, report) = run.unwrap_or((Err(FallBack::Unsupported), Report::default()));
        if let Err(reason) = outcome {
            input.short_cuts.learn_from_failure(report, tree, builds);
            return Err(reason);
        }
        input.short_cuts.learn(report);
        Ok(tree)
    }

    /// Takes back the memory of what the runs over `input` have built.
    fn drop_built(&mut self, input: &mut Input) {
        if let Some(built) = input.short_cuts.built.take() {
            self.memory = built.records;
            input.short_cuts.known.iter_mut().for_each(|segment| segment.records = None);
        }
    }

    /// The tree of `source`, or its first error.
    #[cold]
    pub(crate) fn parse_fully<'s>(
        &mut self,
        source: &'s str,
        request: Request,
    ) -> Result<Tree<'s>, SyntaxError> {
        let (mut input, outcome) = self.first_pass(source, request, true)?;
        let tree = outcome.or_else(|_| self.parse_by_engine(&mut input));
        let tree = tree.map_err(|failure| self.first_error(&mut input, source, failure));
        self.drop_built(&mut input);
        Ok(self.finish(&input, source, tree?))
    }

    /// The error for `failure`, as recovery would give it.
    fn first_error(&mut self, input: &mut Input, source: &str, failure: Failure) -> SyntaxError {
        self.drop_built(input);
        let error = recovery::first_error(input, failure.clone());
        if !unclosed::needs_tree(&error) {
            return error;
        }
        input.options.max_errors = 1;
        self.recover(input, source, failure).errors.into_iter().next().unwrap_or(error)
    }

    /// The first error of `source`, if it has one.
    #[cold]
    pub(super) fn recognize_fully(
        &mut self,
        source: &str,
        request: Request,
    ) -> Result<(), SyntaxError> {
        let (mut input, outcome) = self.first_pass(source, request, false)?;
        let tree = outcome.or_else(|_| recovery::skeleton(&mut input));
        tree.map(drop).map_err(|failure| self.first_error(&mut input, source, failure))
    }

    /// A tree of `source`, and all its errors.
    #[cold]
    pub(crate) fn recover_fully<'s>(&mut self, source: &'s str, request: Request) -> Recovered<'s> {
        let (mut input, outcome) = match self.first_pass(source, request, true) {
            Ok(pass) => pass,
            Err(error) => {
                return Recovered::without_structure(&self.parser.plan, source, [error].into());
            }
        };
        match outcome.or_else(|_| self.parse_by_engine(&mut input)) {
            Ok(tree) => Recovered::valid(self.finish(&input, source, tree)),
            Err(failure) => self.recover(&mut input, source, failure),
        }
    }

    /// Goes on after the first `failure`.
    fn recover<'s>(
        &mut self,
        input: &mut Input,
        source: &'s str,
        failure: Failure,
    ) -> Recovered<'s> {
        let Recovery { skeleton, errors, is_truncated } = recovery::recover(input, failure);
        let mut recovered = match skeleton.and_then(|skeleton| self.assemble(input, skeleton).ok())
        {
            Some(tree) => {
                Recovered { errors, ..Recovered::valid(self.finish(input, source, tree)) }
            }
            None => Recovered::without_structure(&self.parser.plan, source, errors),
        };
        (recovered.tree.recovered, recovered.is_truncated) = (true, is_truncated);
        recovered.finish_errors();
        recovered
    }

    pub(crate) fn parse_by_engine(&mut self, input: &mut Input) -> Result<TreeBuilder, Failure> {
        let skeleton = recovery::skeleton(input)?;
        self.assemble(input, skeleton)
    }

    fn assemble(
        &mut self,
        input: &mut Input,
        skeleton: TreeBuilder,
    ) -> Result<TreeBuilder, Failure> {
        if input.needs_no_assembly() {
            return Ok(skeleton);
        }
        self.fill_in(input, &skeleton).map(Ok).unwrap_or_else(|| {
            // Building takes more stack than recognizing, and there may be just too little.
            input.drop_fast_path();
            self.parse_by_engine(input)
        })
    }

    /// The tree of `skeleton`, with the records that the runs have built where those are still of use.
    pub(crate) fn fill_in(
        &mut self,
        input: &mut Input,
        skeleton: &TreeBuilder,
    ) -> Option<TreeBuilder> {
        let (patch, old) = self.patch(input, skeleton)?;
        Some(patch.apply(old).into())
    }

    /// The patch for [`Self::fill_in`], and the records that it is for.
    pub(crate) fn patch(
        &mut self,
        input: &mut Input,
        skeleton: &TreeBuilder,
    ) -> Option<(Patch, Records)> {
        // Where most is built anew, that is better done in place than beside the old records.
        let keeps = input.short_cuts.built_bytes() > input.source.len() / 2;
        let (old, tree) = match input.short_cuts.built.take_if(|_| keeps) {
            Some(built) => (built.into(), TreeBuilder::default()),
            None => {
                self.drop_built(input);
                (Records::default(), self.new_tree(input.source))
            }
        };
        Some((Patch::new(input, (skeleton, tree), &old, |_| 0)?, old))
    }

    pub(crate) fn finish<'s>(
        &self,
        input: &Input,
        source: &'s str,
        mut records: TreeBuilder,
    ) -> Tree<'s> {
        let findings = &input.memory.findings;
        findings.graft(input.plan, &mut records);
        let mut tree = self.parser.tree(source, records);
        tree.plan = findings.plan(&self.parser.plan);
        tree.token_origin = input.token_origin(Cursor::default(), source.len() as u32);
        tree
    }
}
