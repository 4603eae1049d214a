//! An input that is its start rule repeated, one tree at a time.

use crate::engines::{self, lr, peg};
use crate::error::Reporter;
use crate::fast::TreeBuilder;
use crate::input::failure::Failure;
use crate::lexer::{Bookmark, Lexed, TokenStream, given};
use crate::plan::{Engine, Plan, TokenKind};
use crate::tree::SourceCache;
use crate::{Callbacks, Setup, Span, SyntaxError, Tree};
use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::mem;

/// The trees of a sequence, from [`Setup::forms`].
///
/// Under `peg` a form is not lexed until it is asked for, so what was done with one can change how
/// callbacks read the next. It ends after an error, unless [`Forms::skip_past`] is called.
pub struct Forms<'a, 's> {
    setup: Setup<'a>,
    source: &'s str,
    lexed: Lexed,
    cursor: Cursor,
    reporter: Option<Reporter>,
    cache: Arc<SourceCache>,
}

#[derive(Default)]
struct Cursor {
    /// Where the next form starts.
    bookmark: Bookmark,
    state: State,
    /// Under `peg`, what the forms so far have tried.
    furthest: peg::Furthest,
    /// Under `lr` and `glr`, the ends of the forms to come, and the failure after them.
    ends: VecDeque<u32>,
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
        let (lexed, cursor, reporter, cache) = Default::default();
        Self { setup, source, lexed, cursor, reporter, cache }
    }

    /// The next form, read with these callbacks before those of the setup.
    pub fn next_with(&mut self, callbacks: &Callbacks) -> Option<Result<Tree<'s>, SyntaxError>> {
        if matches!(self.cursor.state, State::Failed(_)) {
            return None;
        }
        let mut stream = match self.setup.stream(self.source, Some(callbacks)) {
            Ok(stream) => stream,
            Err(error) => {
                self.cursor.state = State::Failed(None);
                return Some(Err(error));
            }
        };
        stream.trade(&mut self.lexed);
        stream.keep_trivia();
        let form = match self.cursor.read(&mut stream, &self.setup) {
            Ok(None) => None,
            Ok(Some((builder, span))) => {
                let plan = stream.findings.plan(&self.setup.parser.plan);
                let mut tree = Tree::new(plan, self.source, builder);
                tree.tokens = Some(stream.between(span.start, span.end));
                tree.share_cache(&self.cache);
                Some(Ok(tree))
            }
            Err(mut failure) => {
                let is_the_inputs = !matches!(failure, Failure::Usage(..));
                let offset = failure.span().filter(|_| is_the_inputs).map(|span| span.start);
                self.cursor.state = State::Failed(offset);
                let reporter = self.reporter.get_or_insert_with(|| Reporter::new(&stream));
                Some(Err(reporter.report(&mut stream, failure, None)))
            }
        };
        stream.trade(&mut self.lexed);
        form
    }

    /// After an error in the input, goes on behind the next token of this kind, at the error or later.
    ///
    /// A kind is the name of a token or the text of a string. Without a lexer, it is any text.
    pub fn skip_past(&mut self, kind: &str) {
        if let State::Failed(Some(offset)) = self.cursor.state {
            self.cursor.state = State::Skipping(offset, kind.into());
        }
    }

    /// Whether the engine reads every form before it gives the first, as `lr` and `glr` do.
    pub(crate) fn reads_ahead(&self) -> bool {
        matches!(self.setup.parser.plan.engine, Engine::Lr(_))
    }
}

impl<'s> Iterator for Forms<'_, 's> {
    type Item = Result<Tree<'s>, SyntaxError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(&Callbacks::new())
    }
}

impl Cursor {
    /// The next form's tree, and its text with the trivia before it.
    fn read(
        &mut self,
        stream: &mut TokenStream,
        setup: &Setup,
    ) -> Result<Option<(TreeBuilder, Span)>, Failure> {
        if let State::Skipping(offset, kind) = mem::take(&mut self.state) {
            stream.findings.fault = None;
            let position = skip(stream, self.bookmark.position, offset, &kind)?;
            *self = Self { bookmark: self.bookmark, ..Self::default() };
            self.move_to(stream, position);
        }
        let (plan, start): (&Plan, _) = (stream.plan, self.bookmark.position);
        if stream.at(start).kind == TokenKind::END {
            return stream.fault().map_or(Ok(None), Err);
        }
        let mut tree = TreeBuilder::default();
        let end = match &plan.engine {
            Engine::Peg(program) => {
                match peg::parse_prefix(
                    program,
                    stream,
                    setup.rule,
                    start,
                    &mut self.furthest,
                    &mut tree,
                ) {
                    Ok(end) if end == start => Err(self.furthest.failure(program, stream)),
                    end => end,
                }
            }
            Engine::Lr(tables) => {
                if self.ends.is_empty() && self.failure.is_none() {
                    let mut matcher = lr::Matcher::new(tables, stream, setup.rule, start);
                    let (ends, failure) = matcher.cut(stream, start);
                    (self.ends, self.failure) = (ends.into(), failure);
                }
                match self.ends.pop_front() {
                    Some(end) => {
                        engines::parse_part(stream, setup.rule, start..end, &mut tree).map(|()| end)
                    }
                    None => Err(self.failure.take().expect("a cut that ends early has failed")),
                }
            }
        };
        let end = stream.fault().map_or(end, Err)?;
        stream.findings.graft(plan, &mut tree);
        self.move_to(stream, end);
        Ok(Some((tree, Span::new(stream.end_before(start), stream.end_before(end)))))
    }

    fn move_to(&mut self, stream: &mut TokenStream, position: u32) {
        // What was lexed ahead was lexed by callbacks that may since have changed their minds.
        if stream.has_callbacks() && matches!(stream.plan.engine, Engine::Peg(_)) {
            self.bookmark = stream.forget_from(position, self.bookmark);
        }
        self.bookmark.position = position;
    }
}

/// The position after the first token of `kind` from `position` and `offset` on, or else the end.
fn skip(
    stream: &mut TokenStream,
    mut position: u32,
    offset: u32,
    kind: &str,
) -> Result<u32, Failure> {
    if stream.is_scannerless() {
        let from = stream.character_at(offset);
        let found = stream.source[offset as usize..].find(kind);
        let end = found.map_or(stream.source.len(), |start| offset as usize + start + kind.len());
        return Ok(from.span.end.max(end as u32));
    }
    let vocabulary = &stream.plan.vocabulary;
    let unknown =
        || Failure::usage(Span::new(offset, offset), format!("the grammar has no token `{kind}`"));
    let leaf =
        vocabulary.kind(*given::kinds_by_name(stream.plan).get(kind).ok_or_else(unknown)?).leaf;
    loop {
        let token = stream.get(position);
        if token.kind == TokenKind::END {
            return Ok(position);
        }
        position += 1;
        if token.span.start >= offset && vocabulary.kind(token.kind).leaf == leaf {
            return Ok(position);
        }
    }
}
