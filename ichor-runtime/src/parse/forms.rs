//! An input that is its start rule repeated, one tree at a time.

use super::bytes::for_decoded_text;
use super::setup::MAX_LENGTH;
use crate::error::Reporter;
use crate::fast::{Entry, Machine};
use crate::input::failure::Failure;
use crate::input::{Cut, Input, Memory, Prefix, given};
use crate::lexer::replay::TokenOrigin;
use crate::lexer::{Cursor, ScannerMemo};
use crate::plan::{RuleId, TokenKind};
use crate::text::bytes::Decoded;
use crate::tree::SourceCache;
use crate::tree::builder::TreeBuilder;
use crate::{Callbacks, Parser, Setup, Span, SyntaxError, Tree};
use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

const MAX_EXPECTED_RECORDS: usize = 64;

/// The trees of a sequence, from [`Setup::forms`].
///
/// Under `peg` a form is not lexed until it is asked for, so what was done with one can change how
/// callbacks read the next. It ends after an error, unless [`Forms::skip_past`] is called.
pub struct Forms<'a, 's> {
    setup: Setup<'a>,
    source: &'s str,
    /// What is kept of each form's input, which borrows that form's callbacks.
    memory: (Memory, ScannerMemo),
    reader: Reader,
    reporter: Option<Reporter>,
    cache: Arc<SourceCache>,
    /// The room that the next tree starts with, from the size of the last.
    expected_records: usize,
}

#[derive(Default)]
struct Reader {
    /// Where the next form starts.
    cursor: Cursor,
    state: State,
    /// Under `peg`, the starts of the forms that have looked past their ends, and how far.
    earlier: Vec<(Cursor, u32)>,
    /// Under `lr` and `glr`, the ends of the forms to come, each with its tree if that is built.
    ahead: VecDeque<(Cursor, Option<TreeBuilder>)>,
    /// What comes after those.
    failure: Option<Failure>,
}

#[derive(Default)]
enum State {
    #[default]
    Going,
    /// With the offset of the error, if the input is at fault.
    Failed(Option<u32>),
    /// From this offset through the next token of this kind.
    Skipping(u32, String),
}

impl<'a, 's> Forms<'a, 's> {
    pub(crate) fn new(setup: Setup<'a>, source: &'s str) -> Self {
        let (memory, reader, reporter) = Default::default();
        let bytes = source.as_bytes();
        let cache =
            if setup.must_decode(bytes) { SourceCache::of_bytes(bytes) } else { Arc::default() };
        Self {
            setup: for_decoded_text(setup),
            source,
            memory,
            reader,
            reporter,
            cache,
            expected_records: 0,
        }
    }

    /// The next form, read with these callbacks before those of the setup.
    pub fn next_with(&mut self, callbacks: &Callbacks) -> Option<Result<Tree<'s>, SyntaxError>> {
        if matches!(self.reader.state, State::Failed(_)) {
            return None;
        }
        if let Some(tree) = self.next_plain() {
            return Some(Ok(tree));
        }
        let cache = Arc::clone(&self.cache);
        let text = cache.decoded.as_ref().map_or(self.source, Decoded::text);
        let mut input = match self.setup.input(text, Some(callbacks)) {
            Ok(input) => input,
            Err(error) => {
                self.reader.state = State::Failed(None);
                return Some(Err(error));
            }
        };
        self.swap_memory(&mut input);
        let form = match self.reader.read(&mut input) {
            Ok(None) => None,
            Ok(Some((start, records))) => {
                let plan = input.memory.findings.plan(&self.setup.parser.plan);
                let mut tree = Tree::new(plan, self.source, records);
                tree.token_origin = input.token_origin(start, self.reader.cursor.offset);
                Some(Ok(tree.in_bytes(self.source, self.source.as_bytes(), &cache)))
            }
            Err(mut failure) => {
                let is_the_inputs = !matches!(failure, Failure::Usage(..));
                let offset = failure.span().filter(|_| is_the_inputs).map(|span| span.start);
                self.reader.state = State::Failed(offset);
                let reporter = self.reporter.get_or_insert_with(|| Reporter::new(&input));
                reporter.start_at(self.reader.cursor);
                let error = reporter.report(&mut input, failure, None);
                Some(Err(cache.decoded.iter().fold(error, SyntaxError::in_bytes)))
            }
        };
        self.swap_memory(&mut input);
        form
    }

    /// The next form, if that takes no more than the fast path. Setting an [`Input`] up for each
    /// would cost more than a short form does.
    #[inline]
    fn next_plain(&mut self) -> Option<Tree<'s>> {
        let (Parser { plan, fast, .. }, start) = (self.setup.parser, self.reader.cursor);
        let is_plain = plan.vocabulary.callbacks.is_empty()
            && self.cache.decoded.is_none()
            && self.source.len() <= MAX_LENGTH
            && matches!(self.reader.state, State::Going);
        let fast = fast.as_deref().filter(|_| is_plain)?;
        let (end, records) = if self.reads_ahead() {
            let (end, records) = self.reader.ahead.pop_front_if(|form| form.1.is_some())?;
            (end, records?)
        } else {
            let mut machine = Machine::new(plan, self.source, &self.setup.options, start);
            (machine.root, machine.spacing) = (self.setup.rule, u32::MAX);
            machine.tree = TreeBuilder::new(0, Vec::with_capacity(self.expected_records));
            mem::swap(&mut machine.memory, &mut self.memory.0.lexer);
            let end = machine.run(fast, Entry::Prefix(self.setup.rule), true);
            mem::swap(&mut machine.memory, &mut self.memory.0.lexer);
            let end = end.ok().filter(|&end| end != start)?;
            self.reader.note_form(start, end, machine.report().examined);
            (end, machine.tree)
        };
        self.expected_records = records.records.len().min(MAX_EXPECTED_RECORDS);
        self.reader.cursor = end;
        let mut tree = self.setup.parser.tree(self.source, records);
        tree.token_origin = (!plan.vocabulary.scannerless).then(|| {
            let modes = &self.memory.0.lexer.modes;
            let restart = || (start.offset, Some(modes.export(start.state)), Vec::new());
            Arc::new(TokenOrigin::Lexed {
                span: Span::new(start.offset, end.offset),
                restarts: Vec::from_iter((start.state != Default::default()).then(restart)),
                decisions: Default::default(),
            })
        });
        tree.share_cache(&self.cache);
        Some(tree)
    }

    fn swap_memory(&mut self, input: &mut Input) {
        mem::swap(&mut self.memory.0, &mut input.memory);
        input.scanner.swap_memo(&mut self.memory.1);
    }

    /// After an error in the input, goes on behind the next token of this kind, at the error or later.
    ///
    /// A kind is the name of a token or the text of a string. Without a lexer, it is any text.
    pub fn skip_past(&mut self, kind: &str) {
        if let State::Failed(Some(offset)) = self.reader.state {
            self.reader.state = State::Skipping(offset, kind.into());
        }
    }

    /// Whether the engine reads every form before it gives the first, as `lr` and `glr` do.
    pub(crate) fn reads_ahead(&self) -> bool {
        self.setup.parser.engine.cutter().is_some()
    }
}

impl<'s> Iterator for Forms<'_, 's> {
    type Item = Result<Tree<'s>, SyntaxError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(&Callbacks::new())
    }
}

impl Reader {
    /// Where the next form starts, and its tree.
    fn read(&mut self, input: &mut Input) -> Result<Option<(Cursor, TreeBuilder)>, Failure> {
        if let State::Skipping(offset, kind) = mem::take(&mut self.state) {
            input.memory.findings.fault = None;
            let cursor = skip(input, self.cursor, offset, &kind)?;
            *self = Self::default();
            self.move_to(input, cursor);
        }
        let start = self.cursor;
        if self.ahead.is_empty() && input.next(start).token.kind == TokenKind::END {
            return input.fault().map_or(Ok(None), Err);
        }
        let mut tree = TreeBuilder::default();
        let end = match input.engine.cutter() {
            Some(cut) => self.read_ahead(input, cut, &mut tree),
            None => self.read_one(input, &mut tree),
        };
        let end = input.fault().map_or(end, Err)?;
        input.memory.findings.graft(input.plan, &mut tree);
        self.move_to(input, end);
        Ok(Some((start, tree)))
    }

    /// Matches the next form as far as it goes, and gives its end.
    fn read_one(&mut self, input: &mut Input, tree: &mut TreeBuilder) -> Result<Cursor, Failure> {
        let (rule, start, engine) = (input.root, self.cursor, input.engine);
        let (end, examined) = match input.fast_prefix(rule, start, tree, |_| {}) {
            (Ok(end), examined) if end != start => (end, examined),
            _ => {
                let prefix = Prefix { rule, start, may_be_empty: false, earlier: &[] };
                *tree = TreeBuilder::default();
                let end = engine.parse_prefix(input, prefix, tree).or_else(|_| {
                    let earlier = Vec::from_iter(self.earlier.iter().map(|form| form.0));
                    engine.parse_prefix(input, Prefix { earlier: &earlier, ..prefix }, tree)
                });
                (end?, u32::MAX)
            }
        };
        self.note_form(start, end, examined);
        Ok(end)
    }

    fn note_form(&mut self, start: Cursor, end: Cursor, examined: u32) {
        let passed = self.earlier.iter().take_while(|form| form.1 <= end.offset).count();
        self.earlier.drain(..passed);
        self.earlier.push((start, examined));
    }

    /// Gives the end of the next form, once all the rest is cut into forms.
    fn read_ahead(
        &mut self,
        input: &mut Input,
        cut: fn(&mut Input, RuleId, Cursor) -> Cut,
        tree: &mut TreeBuilder,
    ) -> Result<Cursor, Failure> {
        let (rule, start) = (input.root, self.cursor);
        if self.ahead.is_empty() && self.failure.is_none() && self.cut_greedily(input).is_none() {
            let Cut { ends, failure } = cut(input, rule, start);
            (self.ahead, self.failure) =
                (ends.into_iter().map(|end| (end, None)).collect(), failure);
        }
        match self.ahead.pop_front() {
            Some((end, Some(built))) => {
                *tree = built;
                Ok(end)
            }
            Some((end, None)) => input.parse_between(rule, start, end, tree).map(|()| end),
            None => Err(self.failure.take().expect("a cut that ends early has failed")),
        }
    }

    /// Lets the fast path take each form as far as it goes, if that leads to the end.
    fn cut_greedily(&mut self, input: &mut Input) -> Option<()> {
        let mut start = self.cursor;
        while input.next(start).token.kind != TokenKind::END {
            let mut tree = TreeBuilder::default();
            start = input
                .fast_prefix(input.root, start, &mut tree, |_| {})
                .0
                .ok()
                .filter(|&end| end != start)?;
            self.ahead.push_back((start, Some(tree)));
        }
        Some(())
    }

    fn move_to(&mut self, input: &mut Input, cursor: Cursor) {
        // What was lexed ahead was lexed by callbacks that may since have changed their minds.
        if input.has_callbacks() && input.engine.cutter().is_none() {
            input.forget_from(cursor.offset);
        }
        self.cursor = cursor;
    }
}

/// The cursor after the first token of `kind` from `cursor` and `offset` on, or else at the end.
fn skip(input: &mut Input, mut cursor: Cursor, offset: u32, kind: &str) -> Result<Cursor, Failure> {
    if input.is_scannerless() {
        let found = input.source[offset as usize..].find(kind);
        let end = found.map_or(input.source.len(), |start| offset as usize + start + kind.len());
        return Ok(Cursor::at(input.character_at(offset).span.end.max(end as u32)));
    }
    let vocabulary = &input.plan.vocabulary;
    let unknown =
        || Failure::usage(Span::new(offset, offset), format!("the grammar has no token `{kind}`"));
    let named = given::kinds_by_name(input.plan).into_iter().rfind(|it| it.0 == kind);
    let leaf = vocabulary.kind(named.ok_or_else(unknown)?.1).leaf;
    loop {
        let next = input.next(cursor);
        // The lexer guesses where unmatched text ends, which may be past the token that is wanted.
        cursor = match next.token.kind {
            TokenKind::END => return Ok(cursor),
            TokenKind::UNMATCHED => {
                next.after().moved_to(input.character_at(next.token.span.start).span.end)
            }
            _ => next.after(),
        };
        if next.token.span.start >= offset && vocabulary.kind(next.token.kind).leaf == leaf {
            return Ok(cursor);
        }
    }
}
