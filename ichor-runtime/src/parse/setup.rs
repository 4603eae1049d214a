//! A parser with the caller's choices.

use super::bytes::for_decoded_text;
use super::pipeline::Request;
use crate::engines::glr;
use crate::error::{Reporter, is_misspelling};
use crate::input::callbacks::Supplied;
use crate::input::failure::Failure;
use crate::input::{Input, given};
use crate::plan::{RuleId, Schema, Token};
use crate::text::bytes::Decoded;
use crate::tree::builder::Record;
use crate::{
    Callbacks, Forest, Forms, Lexeme, Options, Parser, Recovered, SyntaxError, Tokens, Tree,
};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

/// The longest source, in bytes. Offsets have 32 bits, and recovery needs room for what it supplies.
pub(crate) const MAX_LENGTH: usize = u32::MAX as usize - (1 << 26);

/// A parser with a start rule, limits, callbacks and spare memory, from [`Parser::setup`].
///
/// It serves for any number of parses.
#[derive(Clone)]
pub struct Setup<'a> {
    pub(crate) parser: &'a Parser,
    pub(crate) rule: RuleId,
    pub(crate) options: Options,
    callbacks: Option<&'a Callbacks<'a>>,
    pub(crate) memory: Vec<Record>,
    /// Under `@bytes`: whether sources have their stand-ins already.
    pub(crate) is_decoded: bool,
}

impl<'a> Setup<'a> {
    #[inline]
    pub(crate) fn new(parser: &'a Parser) -> Self {
        let (rule, options) = (parser.plan.root, Options::new());
        Self { parser, rule, options, callbacks: None, memory: Vec::new(), is_decoded: false }
    }

    /// Starts from the rule of this name, in place of the grammar's root.
    ///
    /// # Errors
    /// If the grammar has no such rule, or it is hidden.
    pub fn root(mut self, name: &str) -> Result<Self, UnknownRule> {
        let schema = &self.parser.plan.schema;
        let index = schema.rules.iter().position(|rule| rule.name == name && !rule.hidden);
        self.rule = RuleId::new(index.ok_or_else(|| UnknownRule::new(name, schema, []))?);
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
    #[inline(always)]
    pub fn recycle(&mut self, tree: Tree<'_>) {
        self.memory = tree.into_memory();
    }

    /// As [`Parser::parse`].
    ///
    /// # Errors
    /// The first syntax error.
    pub fn parse<'s>(&mut self, source: &'s str) -> Result<Tree<'s>, SyntaxError> {
        if self.must_decode(source.as_bytes()) {
            return self.parse_decoded(source.as_bytes());
        }
        match self.plain_pass(source, true) {
            Ok(records) => Ok(self.parser.tree(source, records)),
            Err(request) => self.parse_fully(source, request),
        }
    }

    /// As [`Parser::recognize`].
    ///
    /// # Errors
    /// The first syntax error.
    pub fn recognize(&self, source: &str) -> Result<(), SyntaxError> {
        if self.must_decode(source.as_bytes()) {
            return self.recognize_decoded(source.as_bytes());
        }
        let mut setup = self.without_memory();
        setup
            .plain_pass(source, false)
            .map(drop)
            .or_else(|request| setup.recognize_fully(source, request))
    }

    /// As [`Parser::parse_recovering`].
    pub fn parse_recovering<'s>(&mut self, source: &'s str) -> Recovered<'s> {
        if self.must_decode(source.as_bytes()) {
            return self.recover_decoded(source.as_bytes());
        }
        match self.plain_pass(source, true) {
            Ok(records) => Recovered::valid(self.parser.tree(source, records)),
            Err(request) => self.recover_fully(source, request),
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
        let tokens = self.checked(source, tokens)?;
        self.parse_fully(source, Request { given: Some(&tokens), ..Request::default() })
    }

    /// As [`Parser::parse_tokens_recovering`].
    pub fn parse_tokens_recovering<'s, K: AsRef<str>>(
        &mut self,
        source: &'s str,
        tokens: impl IntoIterator<Item = (K, Range<usize>)>,
    ) -> Recovered<'s> {
        match self.checked(source, tokens) {
            Ok(tokens) => {
                self.recover_fully(source, Request { given: Some(&tokens), ..Request::default() })
            }
            Err(error) => Recovered::without_structure(&self.parser.plan, source, [error].into()),
        }
    }

    fn checked<K: AsRef<str>>(
        &self,
        source: &str,
        tokens: impl IntoIterator<Item = (K, Range<usize>)>,
    ) -> Result<Vec<Token>, SyntaxError> {
        let mut input = self.input_with_tokens(source, None, Some(&[]))?;
        given::check(input.plan, source, tokens)
            .map_err(|it| Reporter::new(&input).report(&mut input, it, None))
    }

    /// As [`Parser::forest`].
    ///
    /// # Errors
    /// The first syntax error, or that the work limit is passed.
    pub fn forest<'s>(&mut self, source: &'s str) -> Result<Forest<'s>, SyntaxError> {
        let picked = self.parse(source)?;
        let decoded = picked.decoded().cloned();
        let setup = for_decoded_text(self.without_memory());
        let mut input = setup.input(decoded.as_ref().map_or(source, Decoded::text), None)?;
        let forest = glr::forest(&mut input, picked);
        let forest = forest.map_err(|it| Reporter::new(&input).report(&mut input, it, None));
        forest.map_err(|error| decoded.iter().fold(error, SyntaxError::in_bytes))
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
        Tokens::new(self, source, true).collect()
    }

    /// As [`Parser::tokens`].
    pub fn tokens<'s>(&self, source: &'s str) -> Tokens<'s>
    where
        'a: 's,
    {
        Tokens::new(self, source, false)
    }

    pub(crate) fn without_memory(&self) -> Self {
        Self { options: self.options.clone(), memory: Vec::new(), ..*self }
    }

    /// The input of a parse, unless `source` is too long or a callback is missing.
    pub(crate) fn input<'r>(
        &self,
        source: &'r str,
        current: Option<&'r Callbacks<'r>>,
    ) -> Result<Input<'r>, SyntaxError>
    where
        'a: 'r,
    {
        self.input_with_tokens(source, current, None)
    }

    /// [`Self::input`], perhaps with the tokens that the caller has `given`.
    pub(super) fn input_with_tokens<'r>(
        &self,
        source: &'r str,
        current: Option<&'r Callbacks<'r>>,
        given: Option<&'r [Token]>,
    ) -> Result<Input<'r>, SyntaxError>
    where
        'a: 'r,
    {
        let callbacks = Supplied { current, standing: self.callbacks };
        let (source, admitted) = match source.len() {
            _ if self.must_decode(source.as_bytes()) => {
                let message = "this way of parsing takes only ASCII for a grammar over bytes";
                ("", Err(Failure::usage(crate::Span::default(), message)))
            }
            ..=MAX_LENGTH => (source, callbacks.check(&self.parser.plan, given.is_none())),
            _ => ("", Err(Failure::TooLong)),
        };
        let mut input = Input::new(self.parser.grammar(), self.rule, source, &self.options);
        (input.callbacks, input.given) = (callbacks, given);
        admitted.map_err(|failure| Reporter::new(&input).report(&mut input, failure, None))?;
        Ok(input)
    }
}

/// The name given to [`Setup::root`] or [`Setup::stream`] is not that of a rule that makes a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownRule {
    name: String,
    /// A name that would do, and is one slip away.
    meant: Option<String>,
    /// Whether there are only expansions of a rule of that name.
    has_parameters: bool,
    is_hidden: bool,
}

impl UnknownRule {
    /// The visible rules of `schema` would do, and so would `others`.
    pub(crate) fn new<'n>(
        name: &str,
        schema: &'n Schema,
        others: impl IntoIterator<Item = &'n str>,
    ) -> Self {
        let rules = schema.rules.iter().filter(|rule| !rule.hidden).map(|rule| &*rule.name);
        let meant = rules.chain(others).find(|known| is_misspelling(name, known));
        let expands =
            |known: &str| known.strip_prefix(name).is_some_and(|rest| rest.starts_with('<'));
        let has_parameters = schema.rules.iter().any(|rule| expands(&rule.name));
        let is_hidden = schema.rules.iter().any(|rule| rule.hidden && rule.name == name);
        Self { name: name.into(), meant: meant.map(String::from), has_parameters, is_hidden }
    }
}

impl fmt::Display for UnknownRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_parameters {
            let name = self.name.escape_debug();
            return write!(f, "`{name}` has parameters: name a rule without any that calls it");
        }
        write!(f, "the grammar has no rule `{}` that makes a node", self.name.escape_debug())?;
        if self.is_hidden {
            return f.write_str(": that rule is hidden, by its grammar or by `--keep`");
        }
        self.meant.iter().try_for_each(|meant| write!(f, "; did you mean `{meant}`?"))
    }
}

impl core::error::Error for UnknownRule {}
