//! The lossless view of a tree: every token, trivia included.
//!
//! A tree stores only what is captured. The rest is lexed again when somebody asks.

use super::{Node, Tree};
use crate::lexer::replay;
use crate::plan::{ContextualToken, Token};
use crate::text::bytes::Decoded;
use crate::{Lexeme, Span};
use alloc::boxed::Box;
use alloc::vec::Vec;

impl Tree<'_> {
    /// Every token, trivia included. Their texts add up to the source.
    ///
    /// Without a lexer, these are the captured tokens, and the stretches between them under an
    /// empty `kind`.
    #[inline]
    pub fn tokens(&self) -> impl Iterator<Item = Lexeme<'_>> {
        lexemes(self.root(), Span::new(0, self.bytes.len() as u32))
    }

    /// The `@contextual` tokens that the parse took, which lexing alone would not find.
    fn contextual_tokens(&self) -> Vec<Token> {
        let (plan, mut tokens) = (&self.plan, Vec::new());
        for &ContextualToken { kind, .. } in plan.automata.contextual.iter() {
            let leaf = plan.vocabulary.kind(kind).leaf;
            let records = self.records.iter().filter(|it| it.tag.kind == leaf && it.start < it.end);
            tokens.extend(
                records.map(|it| Token { kind, span: self.as_read(Span::new(it.start, it.end)).1 }),
            );
        }
        tokens.sort_by_key(|token| token.span.start);
        tokens
    }

    pub(super) fn all_tokens(&self) -> &[Token] {
        let lex = || {
            let text = self.decoded().map_or(self.source, Decoded::text);
            let mut tokens = replay::tokens(
                &self.plan,
                text,
                self.token_origin.as_deref(),
                self.contextual_tokens(),
            );
            if let Some(decoded) = self.decoded() {
                tokens.iter_mut().for_each(|token| token.span = decoded.original_span(token.span));
            }
            tokens
        };
        self.cache().tokens.get_or_init(|| Box::new(lex()))
    }
}

impl<'t> Node<'t, '_> {
    /// Every token inside the node, trivia included. Their texts add up to its text.
    #[inline]
    pub fn tokens(self) -> impl Iterator<Item = Lexeme<'t>> {
        lexemes(self, self.span())
    }
}

#[inline]
fn lexemes<'t>(node: Node<'t, 't>, span: Span) -> impl Iterator<Item = Lexeme<'t>> {
    let tree = node.tree;
    let scannerless = tree.plan.vocabulary.scannerless;
    let tokens = if scannerless { &[] } else { tree.all_tokens() };
    let mut tokens = &tokens[tokens.partition_point(|token| token.span.start < span.start)..];
    let nodes = scannerless.then(|| node.descendants()).into_iter().flatten();
    let mut leaves = nodes.filter(|node| node.is_token() && !node.has_children()).peekable();
    let mut reached = span.start;
    core::iter::from_fn(move || {
        loop {
            let token = tokens.first().filter(|token| token.span.end <= span.end);
            let next = token.map(|token| token.span).or_else(|| Some(leaves.peek()?.span()));
            let start = next.map_or(span.end, |next| next.start);
            let lexeme = if reached < start {
                // With tokens, a gap is what the caller's own lexer skipped.
                tree.piece("", Span::new(reached, start), !scannerless)
            } else if let Some(&token) = token {
                tokens = &tokens[1..];
                tree.lexeme(token)
            } else {
                leaves.next().map(|leaf| tree.piece(leaf.name(), leaf.span(), false))?
            };
            reached = lexeme.span.end;
            if !lexeme.span.is_empty() {
                return Some(lexeme);
            }
        }
    })
}
