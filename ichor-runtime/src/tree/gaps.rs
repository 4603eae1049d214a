//! The tokens between the records of a tree.
//!
//! A node starts and ends where a token does. So where the text alone decides the tokens, a gap is
//! lexed by itself. With modes, callbacks or repairs, the tree keeps its tokens once it has found them.

use super::Tree;
use crate::lexer::Scanner;
use crate::plan::{KindId, Token};
use crate::{Lexeme, Span};

/// Finds the tokens of one tree, fastest in source order.
pub struct Gaps<'t> {
    tree: &'t Tree<'t>,
    source: Source<'t>,
}

#[allow(clippy::large_enum_variant, reason = "a box would cost each look-up an allocation")]
enum Source<'t> {
    Scanner(Scanner<'t>),
    /// Some of the tokens after the last that was asked for.
    Known(&'t [Token]),
    /// Without a lexer, a gap is one stretch.
    Characters,
}

impl<'t> Gaps<'t> {
    /// For the gaps of `tree`.
    pub fn new(tree: &'t Tree<'t>) -> Self {
        let source = if tree.plan.vocabulary.scannerless {
            Source::Characters
        } else if tree.token_origin.is_none()
            && tree.decoded().is_none()
            && tree.plan.automata.modes.len() == 1
        {
            Source::Scanner(Scanner::new(&tree.plan, tree.source, u32::MAX))
        } else {
            Source::Known(&[])
        };
        Self { tree, source }
    }

    /// The token that starts at `offset`, cut at `limit`, and its kind of leaf. A stretch that is
    /// no token of the lexer's has the kind of an error, and an empty name.
    #[inline]
    pub fn next(&mut self, offset: u32, limit: u32) -> (KindId, Lexeme<'t>) {
        let (plan, tree) = (&*self.tree.plan, self.tree);
        let stretch = |end: u32, is_trivia| {
            let span = Span::new(offset, end.min(limit));
            (KindId::ERROR, tree.piece("", span, is_trivia))
        };
        let token = match &mut self.source {
            Source::Characters => return stretch(limit, false),
            Source::Scanner(scanner) => {
                let token = scanner.token(plan.vocabulary.start_mode, offset);
                scanner.complete(token, Default::default(), &mut Default::default()).0
            }
            Source::Known(tokens) => {
                if tokens
                    .first()
                    .is_none_or(|next| next.span.start != offset || next.span.is_empty())
                {
                    *tokens = tree.tokens_from(offset);
                }
                match tokens.first() {
                    Some(&token) if token.span.start <= offset => {
                        *tokens = &tokens[1..];
                        token
                    }
                    // What the caller's own lexer has skipped.
                    next => {
                        return stretch(
                            next.map_or(limit, |it| it.span.start.max(offset + 1)),
                            true,
                        );
                    }
                }
            }
        };
        let span = Span::new(offset, token.span.end.min(limit));
        (plan.vocabulary.kind(token.kind).leaf, tree.lexeme(Token { span, ..token }))
    }

    /// The one of `Tree::tokens` that starts at `offset`, whether or not it is captured.
    pub(super) fn lexeme_from(&mut self, offset: u32) -> Lexeme<'t> {
        let tree = self.tree;
        let mut limit = tree.bytes.len() as u32;
        // Only the tree knows where the parser has taken a contextual token.
        let asks_tree = match self.source {
            Source::Characters => true,
            Source::Scanner(_) => !tree.plan.automata.contextual.is_empty(),
            Source::Known(..) => false,
        };
        if asks_tree && let [_, Some(next)] = tree.split_at(offset as usize) {
            let span = next.span();
            if span.start == offset && next.is_token() && !next.has_children() {
                return tree.piece(next.name(), span, false);
            }
            limit = if span.start > offset { span.start } else { span.end };
        }
        self.next(offset, limit).1
    }
}
