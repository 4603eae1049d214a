//! The lossless view of a tree: every token, trivia included.
//!
//! A tree stores only what is captured. The rest is lexed again when somebody asks.

use super::{Node, Tree};
use crate::lexer::replay::{self, TokenOrigin};
use crate::plan::{ContextualToken, Token, TokenKind};
use crate::system::sort::sort_by_number;
use crate::text::bytes::Decoded;
use crate::{Lexeme, Span};
use alloc::boxed::Box;
use alloc::vec::Vec;
use once_cell::race::OnceBox;

/// Some text whose tokens can be found without the rest.
pub(super) struct Stretch {
    start: u32,
    tokens: OnceBox<Vec<Token>>,
}

impl Tree<'_> {
    /// Every token, trivia included. Their texts add up to the source.
    ///
    /// Without a lexer, these are the captured tokens, and the stretches between them under an
    /// empty `kind`.
    #[inline]
    pub fn tokens(&self) -> impl Iterator<Item = Lexeme<'_>> {
        lexemes(self.root(), Span::new(0, self.bytes.len() as u32))
    }

    /// The `@contextual` tokens that the parse took in `span`, which lexing alone would not find.
    fn contextual_tokens(&self, span: Span) -> Vec<Token> {
        let (plan, mut tokens) = (&self.plan, Vec::new());
        let [first, end] =
            [span.start, span.end].map(|it| self.records.count_ending_by(it as usize));
        for &ContextualToken { kind, .. } in plan.automata.contextual.iter() {
            let leaf = plan.vocabulary.kind(kind).leaf;
            let leaves = (first..end).filter(|&index| self.records[index].tag.kind == leaf);
            let spans =
                leaves.map(|index| self.records.span(index as u32)).filter(|it| !it.is_empty());
            tokens.extend(spans.map(|span| Token { kind, span: self.as_read(span).1 }));
        }
        sort_by_number(&mut tokens, |token| token.span.start.into());
        tokens
    }

    /// The tokens that a built tree has been given as leaves.
    fn built_tokens(&self) -> Vec<Token> {
        let mut kinds = alloc::vec![None; self.plan.schema.kinds.len()];
        for (kind, info) in self.plan.vocabulary.kinds.iter().enumerate().rev() {
            kinds[info.leaf.index()] = Some(TokenKind::new(kind));
        }
        let mut reached = 0;
        let token = |node: Node| {
            let span = Some(node.span()).filter(|it| !it.is_empty() && it.start >= reached)?;
            let kind = kinds[node.kind().index()]?;
            reached = span.end;
            Some(Token { kind, span })
        };
        self.root().descendants().filter_map(token).collect()
    }

    /// Some of the tokens, from the first that ends after `offset`. There are none only at the end.
    pub(super) fn tokens_from(&self, offset: u32) -> &[Token] {
        let stretches = self.cache().stretches.get_or_init(|| {
            let landmarks = self.cache().landmarks.iter().filter(|it| it.is_in_first_mode);
            let starts = [0].into_iter().chain(landmarks.map(|it| it.offset));
            Box::new(starts.map(|start| Stretch { start, tokens: OnceBox::new() }).collect())
        });
        let index = stretches.partition_point(|stretch| stretch.start <= offset) - 1;
        let end = stretches.get(index + 1).map_or(u32::MAX, |next| next.start);
        let Stretch { start, tokens } = &stretches[index];
        let tokens = tokens.get_or_init(|| Box::new(self.lex(Span::new(*start, end))));
        &tokens[tokens.partition_point(|token| token.span.end <= offset)..]
    }

    fn lex(&self, span: Span) -> Vec<Token> {
        let text = self.decoded().map_or(self.source, Decoded::text);
        let origin = self.token_origin.as_deref();
        let contextual = match origin {
            Some(TokenOrigin::Built) => self.built_tokens(),
            _ => self.contextual_tokens(span),
        };
        let mut tokens = replay::tokens(&self.plan, (text, span), origin, contextual, &self.lexer);
        if let Some(decoded) = self.decoded() {
            tokens.iter_mut().for_each(|token| token.span = decoded.original_span(token.span));
        }
        tokens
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
    let mut tokens: &[Token] = &[];
    let nodes = scannerless.then(|| node.descendants()).into_iter().flatten();
    let mut leaves = nodes.filter(|node| node.is_token() && !node.has_children()).peekable();
    let mut reached = span.start;
    core::iter::from_fn(move || {
        loop {
            if tokens.is_empty() && !scannerless && reached < span.end {
                tokens = tree.tokens_from(reached);
                // A node that a callback has made may start inside a token.
                tokens = &tokens[tokens.partition_point(|token| token.span.start < reached)..];
            }
            let token = tokens.first().filter(|token| token.span.end <= span.end);
            let next = token.map(|token| token.span).or_else(|| Some(leaves.peek()?.span()));
            let start = next.map_or(span.end, |next| next.start);
            let lexeme =
                if reached < start && node.is_token() && Span::new(reached, start) == node.span() {
                    // The node is a token inside a `@native` token, so the lexer has not seen it.
                    tree.piece(node.name(), span, false)
                } else if reached < start {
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
