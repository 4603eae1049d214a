//! A parser with the caller's choices, and the order in which the fast path and the engines run.

use crate::error::Reporter;
use crate::failure::Failure;
use crate::fast::TreeBuilder;
use crate::lexer::TokenStream;
use crate::plan::{RuleId, TokenKind};
use crate::tree::builder::Record;
use crate::{Lexeme, Options, Parser, SyntaxError, Tree, engine};
use alloc::string::String;
use alloc::vec::Vec;
use core::{fmt, mem};

/// The longest source, in bytes. Offsets have 32 bits, and the last value is kept as a sentinel.
const MAX_LENGTH: usize = u32::MAX as usize - 1;

/// A parser with a start rule, limits, callbacks and spare memory, from [`Parser::setup`].
///
/// It serves for any number of parses.
#[derive(Clone)]
pub struct Setup<'a> {
    pub(crate) parser: &'a Parser,
    pub(crate) rule: RuleId,
    pub(crate) options: Options,
    memory: Vec<Record>,
}

impl<'a> Setup<'a> {
    #[inline]
    pub(crate) fn new(parser: &'a Parser) -> Self {
        Self { parser, rule: parser.plan.root, options: Options::new(), memory: Vec::new() }
    }

    /// Starts from the rule of this name, in place of the grammar's root.
    ///
    /// # Errors
    /// If the grammar has no such rule, or it is hidden.
    pub fn root(mut self, name: &str) -> Result<Self, UnknownRule> {
        let rules = &self.parser.plan.schema.rules;
        let index = rules.iter().position(|rule| rule.name == name && !rule.hidden);
        self.rule = RuleId::new(index.ok_or_else(|| UnknownRule(name.into()))?);
        Ok(self)
    }

    /// Sets the limits.
    #[must_use]
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Takes back a tree that is no longer needed. The next parse builds in its memory.
    #[inline]
    pub fn recycle(&mut self, tree: Tree<'_>) {
        self.memory = tree.records;
    }

    /// As [`Parser::parse`].
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn parse<'s>(&mut self, source: &'s str) -> Result<Tree<'s>, SyntaxError> {
        self.admit(source)?;
        let mut tree = TreeBuilder::new(source.len(), mem::take(&mut self.memory));
        match &self.parser.fast {
            Some(fast) if fast.parse(source, self.rule, &self.options, &mut tree) => {
                Ok(Tree::new(self.parser.plan.clone(), source, tree))
            }
            _ => self.parse_carefully(source, tree.records),
        }
    }

    /// As [`Parser::recognize`].
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn recognize(&self, source: &str) -> Result<(), SyntaxError> {
        self.admit(source)?;
        match &self.parser.fast {
            Some(fast) if fast.recognize(source, self.rule, &self.options) => Ok(()),
            _ => self.parse_carefully(source, Vec::new()).map(drop),
        }
    }

    /// As [`Parser::tokenize`].
    ///
    /// # Errors
    /// The first text that no token matches, or the first `@error` token.
    pub fn tokenize<'s>(&self, source: &'s str) -> Result<Vec<Lexeme<'s>>, SyntaxError>
    where
        'a: 's,
    {
        self.admit(source)?;
        let plan = &*self.parser.plan;
        if plan.vocabulary.scannerless {
            return Ok(Vec::new());
        }
        let mut stream = TokenStream::new(plan, source, &self.options);
        stream.keep_trivia();
        let tokens = stream.all();
        let rejected = tokens.iter().find(|token| {
            token.kind == TokenKind::UNMATCHED || plan.vocabulary.kind(token.kind).error.is_some()
        });
        let rejected = rejected.map(|&found| Failure::Unexpected { found, expected: Vec::new() });
        match stream.fault().or(rejected) {
            Some(failure) => Err(self.reporter(source).report(failure)),
            None => Ok(tokens.into_iter().map(|token| Lexeme::new(plan, source, token)).collect()),
        }
    }

    #[inline]
    fn admit(&self, source: &str) -> Result<(), SyntaxError> {
        if source.len() > MAX_LENGTH {
            return Err(self.reporter("").report(Failure::TooLong));
        }
        Ok(())
    }

    #[cold]
    fn parse_carefully<'s>(
        &self,
        source: &'s str,
        memory: Vec<Record>,
    ) -> Result<Tree<'s>, SyntaxError> {
        let plan = &self.parser.plan;
        let mut stream = TokenStream::new(plan, source, &self.options);
        let mut tree = TreeBuilder::new(source.len(), memory);
        match engine::parse(&mut stream, self.rule, &self.options, &mut tree) {
            Ok(()) => Ok(Tree::new(plan.clone(), source, tree)),
            Err(failure) => Err(self.reporter(source).report(failure)),
        }
    }

    pub(crate) fn reporter<'r>(&'r self, source: &'r str) -> Reporter<'r> {
        Reporter { plan: &self.parser.plan, source, options: &self.options }
    }
}

/// The name given to [`Setup::root`] is not that of a rule that makes a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownRule(String);

impl fmt::Display for UnknownRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the grammar has no rule `{}` to start from", self.0.escape_debug())
    }
}

impl core::error::Error for UnknownRule {}
