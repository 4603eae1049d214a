//! A parser with the caller's choices, and the order in which the fast path and the engines run.

use crate::error::Reporter;
use crate::fast::TreeBuilder;
use crate::input::callbacks::Supplied;
use crate::input::failure::Failure;
use crate::lexer::{TokenStream, given};
use crate::plan::RuleId;
use crate::tree::builder::Record;
use crate::{Callbacks, Forms, Lexeme, Options, Parser, Recovered, SyntaxError, Tokens, Tree};
use crate::{engines, recovery};
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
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
    callbacks: Option<&'a Callbacks<'a>>,
    memory: Vec<Record>,
}

impl<'a> Setup<'a> {
    #[inline]
    pub(crate) fn new(parser: &'a Parser) -> Self {
        let (rule, options) = (parser.plan.root, Options::new());
        Self { parser, rule, options, callbacks: None, memory: Vec::new() }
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

    /// Supplies the code for the grammar's `@native` and `@refine`.
    #[must_use]
    pub fn callbacks(mut self, callbacks: &'a Callbacks<'a>) -> Self {
        self.callbacks = Some(callbacks);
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
        self.parse_fast(source).map_or_else(|| self.parse_carefully(source, None), Ok)
    }

    /// As [`Parser::recognize`].
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn recognize(&self, source: &str) -> Result<(), SyntaxError> {
        match &self.parser.fast {
            Some(fast)
                if source.len() <= MAX_LENGTH
                    && fast.recognize(source, self.rule, &self.options) =>
            {
                Ok(())
            }
            _ => self.without_memory().parse_carefully(source, None).map(drop),
        }
    }

    /// The tree, if there is one, and the steps that `glr` spent. No error is put into words.
    #[doc(hidden)]
    pub fn attempt<'s>(&mut self, source: &'s str) -> (Option<Tree<'s>>, u64) {
        if let Some(tree) = self.parse_fast(source) {
            return (Some(tree), 0);
        }
        let Ok(mut stream) = self.stream(source, None) else { return (None, 0) };
        (self.match_all(&mut stream, source).ok(), stream.work)
    }

    /// As [`Parser::parse_recovering`].
    pub fn parse_recovering<'s>(&mut self, source: &'s str) -> Recovered<'s> {
        if let Some(tree) = self.parse_fast(source) {
            return Recovered::sound(tree);
        }
        let plan = &self.parser.plan;
        let mut stream = match self.stream(source, None) {
            Ok(stream) => stream,
            Err(error) if source.len() > MAX_LENGTH => {
                return Recovered::ruined(plan, "", [error].into());
            }
            Err(error) => return Recovered::ruined(plan, source, [error].into()),
        };
        match self.match_all(&mut stream, source) {
            Ok(tree) => Recovered::sound(tree),
            Err(failure) => recovery::recover(plan, source, stream, self.rule, failure),
        }
    }

    /// As [`Parser::parse_tokens`].
    ///
    /// # Errors
    /// The first syntax error, or a token that is unknown or out of place.
    pub fn parse_tokens<'s, K: AsRef<str>>(
        &mut self,
        source: &'s str,
        tokens: impl IntoIterator<Item = (K, Range<usize>)>,
    ) -> Result<Tree<'s>, SyntaxError> {
        let mut stream = self.stream(source, None)?;
        let (tokens, trivia) = given::check(&stream, tokens)
            .map_err(|failure| Reporter::new(&stream).report(&mut stream, failure, None))?;
        self.match_or_report(stream.with_tokens(tokens, trivia), source)
    }

    /// Takes `source` as the start rule repeated, and gives one tree at a time.
    pub fn forms<'s>(&self, source: &'s str) -> Forms<'a, 's> {
        Forms::new(self.without_memory(), source)
    }

    /// As [`Parser::tokenize`].
    ///
    /// # Errors
    /// The first text that no token matches, or the first `@error` token.
    pub fn tokenize<'s>(&self, source: &'s str) -> Result<Vec<Lexeme<'s>>, SyntaxError>
    where
        'a: 's,
    {
        Tokens::new(self.without_memory(), source, true).collect()
    }

    /// As [`Parser::tokens`].
    pub fn tokens<'s>(&self, source: &'s str) -> Tokens<'s>
    where
        'a: 's,
    {
        Tokens::new(self.without_memory(), source, false)
    }

    fn without_memory(&self) -> Self {
        Self { options: self.options.clone(), memory: Vec::new(), ..*self }
    }

    /// The tokens of `source`, unless it is too long or a callback is missing.
    pub(crate) fn stream<'r>(
        &self,
        source: &'r str,
        current: Option<&'r Callbacks<'r>>,
    ) -> Result<TokenStream<'r>, SyntaxError>
    where
        'a: 'r,
    {
        let (plan, callbacks) =
            (&*self.parser.plan, Supplied { current, standing: self.callbacks });
        let (source, admitted) = match source.len() {
            ..=MAX_LENGTH => (source, callbacks.check(plan)),
            _ => ("", Err(Failure::TooLong)),
        };
        let mut stream = TokenStream::new(plan, source, &self.options).with_callbacks(callbacks);
        admitted.map_err(|failure| Reporter::new(&stream).report(&mut stream, failure, None))?;
        Ok(stream)
    }

    #[inline]
    pub(crate) fn parse_fast<'s>(&mut self, source: &'s str) -> Option<Tree<'s>> {
        let fast = self.parser.fast.as_ref().filter(|_| source.len() <= MAX_LENGTH)?;
        let mut tree = TreeBuilder::new(source.len(), mem::take(&mut self.memory));
        if fast.parse(source, self.rule, &self.options, &mut tree) {
            return Some(Tree::new(self.parser.plan.clone(), source, tree));
        }
        self.memory = tree.records;
        None
    }

    /// `callbacks` come before the setup's.
    #[cold]
    pub(crate) fn parse_carefully<'s>(
        &mut self,
        source: &'s str,
        callbacks: Option<&Callbacks>,
    ) -> Result<Tree<'s>, SyntaxError> {
        let stream = self.stream(source, callbacks)?;
        self.match_or_report(stream, source)
    }

    fn match_or_report<'s>(
        &mut self,
        mut stream: TokenStream,
        source: &'s str,
    ) -> Result<Tree<'s>, SyntaxError> {
        let outcome = self.match_all(&mut stream, source);
        outcome.map_err(|failure| recovery::first_error(stream, self.rule, failure))
    }

    fn match_all<'s>(
        &mut self,
        stream: &mut TokenStream,
        source: &'s str,
    ) -> Result<Tree<'s>, Failure> {
        let mut tree = TreeBuilder::new(source.len(), mem::take(&mut self.memory));
        engines::parse(stream, self.rule, &mut tree)?;
        let mut tree = Tree::new(stream.findings.plan(&self.parser.plan), source, tree);
        let lexes_alike = !stream.has_callbacks() && stream.buffer.originals.is_none();
        tree.tokens = (!lexes_alike && !stream.is_scannerless()).then(|| stream.all());
        Ok(tree)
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
