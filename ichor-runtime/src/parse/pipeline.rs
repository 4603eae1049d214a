//! The order of a parse: the fast path first, then the engine where that has stopped, and recovery.

use super::Recovered;
use super::setup::{MAX_LENGTH, Setup};
use crate::fast::{Entry, FallBack, LexerMemory, Machine, Report};
use crate::input::Input;
use crate::input::failure::Failure;
use crate::lexer::Cursor;
use crate::plan::Token;
use crate::recovery::{self, Recovery};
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
}

impl<'a> Setup<'a> {
    /// Runs the fast path over all of `source`, if that needs nothing but a machine.
    #[inline]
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
            Ok(_) => Ok(machine.tree),
            Err(reason) => Err(self.stopped(&mut machine, reason)),
        }
    }

    #[cold]
    fn stopped<'r>(&mut self, machine: &mut Machine, reason: FallBack) -> Request<'r> {
        let (report, memory) = (machine.report(), mem::take(&mut machine.memory));
        self.memory = mem::take(&mut machine.tree).records;
        Request {
            stopped: Some(Box::new(Stopped { reason, report, memory })),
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
        let mut input = self.input(source, request.callbacks)?;
        input.given = request.given;
        let Some(stopped) = request.stopped else {
            let outcome = self.run_whole(&mut input, builds);
            return Ok((input, outcome));
        };
        input.memory.lexer = stopped.memory;
        input.short_cuts.learn(stopped.report.without_records());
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
        input.short_cuts.learn(if outcome.is_ok() { report } else { report.without_records() });
        if outcome.is_err() {
            self.memory = mem::take(&mut tree.records);
        }
        outcome.map(|_| tree)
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
        let tree = tree.map_err(|failure| recovery::first_error(&mut input, failure))?;
        Ok(self.finish(&input, source, tree))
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
        tree.map(drop).map_err(|failure| recovery::first_error(&mut input, failure))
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
        let failure = match outcome.or_else(|_| self.parse_by_engine(&mut input)) {
            Ok(tree) => return Recovered::valid(self.finish(&input, source, tree)),
            Err(failure) => failure,
        };
        let Recovery { skeleton, errors, is_truncated } = recovery::recover(&mut input, failure);
        let mut recovered =
            match skeleton.and_then(|skeleton| self.assemble(&mut input, skeleton).ok()) {
                Some(tree) => {
                    Recovered { errors, ..Recovered::valid(self.finish(&input, source, tree)) }
                }
                None => Recovered::without_structure(&self.parser.plan, source, errors),
            };
        (recovered.tree.recovered, recovered.is_truncated) = (true, is_truncated);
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
        let mut tree = self.new_tree(input.source);
        let built = input.assemble(&skeleton, &mut tree, |input, segment, first, tree| {
            input.build_segment(segment, first, tree).map(drop)
        });
        if built.is_none() {
            // Building takes more stack than recognizing, and there may be just too little.
            input.drop_fast_path();
            return self.parse_by_engine(input);
        }
        Ok(tree)
    }

    pub(crate) fn finish<'s>(
        &self,
        input: &Input,
        source: &'s str,
        mut records: TreeBuilder,
    ) -> Tree<'s> {
        let findings = &input.memory.findings;
        findings.graft(input.plan, &mut records);
        let mut tree = Tree::new(findings.plan(&self.parser.plan), source, records);
        tree.token_origin = input.token_origin(Cursor::default(), source.len() as u32);
        tree
    }
}
