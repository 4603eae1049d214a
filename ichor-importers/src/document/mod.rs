//! What a reader finds in one file, before any name is resolved.

pub mod lex_file;

use ichor_ir::{Engine, Expr, Name, Rule, SharedSort, Span, Style, Token, YaccSettings};

use crate::cursor::Cursor;
use crate::exprs;
use lex_file::LexFile;

/// One file, read.
pub struct Document {
    pub style: Style,
    /// The comment at its head.
    pub docs: String,
    pub definitions: Vec<Definition>,
    /// The root, where the file names one.
    pub root: Option<Name>,
    /// The rule for blanks that may come before the root.
    pub leading: Option<String>,
    /// yecc's `Endsymbol`.
    pub end_symbol: Option<Name>,
    pub engine: Option<Engine>,
    /// The first piece of a programming language that was passed over.
    pub first_code: Option<Span>,
    pub yacc: Option<YaccSettings>,
    /// The terminals that yacc or yecc declares.
    pub tokens: Vec<Token>,
    pub lexer_names: LexerNames,
    /// The rules of leex or flex.
    pub lexer: Option<LexFile>,
}

/// What a lexer in C calls the tokens of a yacc grammar.
#[derive(Default)]
pub struct LexerNames {
    /// `api.token.prefix`.
    pub prefix: String,
    /// The token with the number 0.
    pub end: Option<String>,
}

/// One definition of a rule. A rule may have several.
pub struct Definition {
    pub rule: Rule,
    /// Where its last item ends.
    pub end: usize,
    /// Whether it is ABNF's `=/`, which needs a rule to add to.
    pub extends: bool,
    pub atomicity: Option<Atomicity>,
}

/// How much a pest rule, and every rule that it calls, does unasked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Atomicity {
    /// `!`: blanks are skipped and rules make nodes.
    NonAtomic,
    /// `$`: rules make nodes.
    Compound,
    /// `@`: neither.
    Atomic,
}

impl Document {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            docs: String::new(),
            definitions: Vec::new(),
            root: None,
            leading: None,
            end_symbol: None,
            engine: crate::engine_of(style),
            first_code: None,
            yacc: None,
            tokens: Vec::new(),
            lexer_names: LexerNames::default(),
            lexer: None,
        }
    }

    /// What to call the text that may come where a definition could start.
    pub fn expected_next(&self) -> &'static str {
        if self.definitions.is_empty() { "a definition" } else { "an expression or a definition" }
    }

    /// Adds the definition that `cursor` has just passed.
    pub fn define(&mut self, name: Name, body: Expr, cursor: &Cursor) -> &mut Definition {
        let rule = Rule::new(name, exprs::alternatives_of(body));
        let end = cursor.since(0).range().end;
        self.definitions.push_mut(Definition { rule, end, extends: false, atomicity: None })
    }

    /// Gives each comment to the definition that it is about.
    ///
    /// That is the one that it stands in or trails, and else the next one. What a blank line
    /// parts from the first definition is about the whole file.
    pub fn attach_comments(&mut self, cursor: &Cursor) {
        let text = cursor.text;
        let breaks =
            |from: usize, to: usize| text[from..to.max(from)].matches('\n').take(2).count();
        let column = |at: usize| {
            text[..at].bytes().rev().take(200).position(|byte| byte == b'\n').unwrap_or(at)
        };
        let mut written: Vec<_> = self.definitions.iter_mut().collect();
        written.shared_sort_by_key(|definition| definition.rule.name.span.start);
        let start_of = |definition: &Definition| definition.rule.name.span.range().start;

        let first = written.first().map_or(text.len(), |definition| start_of(definition));
        let mut head = cursor.comments.partition_point(|comment| comment.range.start < first);
        let mut below = first;
        while head > 0 && breaks(cursor.comments[head - 1].range.end, below) < 2 {
            head -= 1;
            below = cursor.comments[head].range.start;
        }

        // Once a comment is about the next definition, so are all those after it.
        let (mut previous_end, mut previous_owner) = (0, 0);
        for (index, comment) in cursor.comments.iter().enumerate() {
            let start = comment.range.start;
            let mut next = written.partition_point(|definition| start_of(definition) < start);
            let is_last = next == written.len();
            if next > previous_owner {
                let above = &mut written[next - 1];
                let trails = match breaks(above.end, start) {
                    0 => true,
                    1 => column(start) > column(start_of(above)),
                    _ => false,
                };
                if trails || is_last {
                    above.end = above.end.max(comment.range.end);
                    next -= 1;
                }
            }
            let docs = match written.get_mut(next) {
                Some(definition) if index >= head => &mut definition.rule.docs,
                _ => &mut self.docs,
            };
            if !docs.is_empty() && text[previous_end..start].trim().is_empty() {
                docs.extend((breaks(previous_end, start) > 1).then_some('\n'));
            }
            append_comment(docs, &text[comment.inner.clone()]);
            (previous_end, previous_owner) = (comment.range.end, next);
        }
        for docs in written.into_iter().map(|it| &mut it.rule.docs).chain([&mut self.docs]) {
            *docs = docs.trim().to_owned();
        }
    }
}

/// Adds a comment's lines, without the decoration of `;;`, `///` or a column of stars.
fn append_comment(docs: &mut String, inner: &str) {
    let inner = inner.trim_start_matches([';', '/', '!', '#', '%', '*']).trim();
    for (index, line) in inner.split('\n').map(str::trim).enumerate() {
        let starless =
            line.strip_prefix("* ").or(line.strip_prefix('*').filter(|it| it.is_empty()));
        docs.push_str(starless.filter(|_| index > 0).unwrap_or(line));
        docs.push('\n');
    }
}
