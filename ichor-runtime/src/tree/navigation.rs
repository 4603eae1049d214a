//! Finding one's way from an offset or a node: to the nodes, the tokens and the comments around it.

use super::gaps::Gaps;
use super::{Children, Node, Tree};
use crate::text::bytes::{text_at_end, text_at_start};
use crate::{Lexeme, Span};
use alloc::vec::Vec;
use core::iter::{self, FusedIterator, Peekable};
use core::ops::Range;

impl<'s> Tree<'s> {
    /// The innermost node that holds the byte at `offset`.
    pub fn node_at(&self, offset: usize) -> Option<Node<'_, 's>> {
        self.node_covering(offset..offset.checked_add(1)?)
    }

    /// The innermost node that holds all of `range`.
    ///
    /// An empty range is a cursor: it is in the node that holds the byte after it, or else in the
    /// one that holds the byte before it.
    pub fn node_covering(&self, range: Range<usize>) -> Option<Node<'_, 's>> {
        if range.is_empty() {
            return self.node_at(range.start).or_else(|| self.node_at(range.start.checked_sub(1)?));
        }
        let [_, reaching] = self.split_at(range.end - 1);
        iter::successors(reaching, |node| node.parent())
            .find(|node| node.span().start as usize <= range.start)
    }

    /// The token that holds the byte at `offset`, captured or not, trivia included.
    pub fn token_at(&self, offset: usize) -> Option<Lexeme<'_>> {
        self.tokens_in(offset..offset.checked_add(1)?).next()
    }

    /// Those of [`Self::tokens`] that overlap `range`. Without a lexer, a stretch is also cut at the
    /// ends of nodes.
    pub fn tokens_in(&self, range: Range<usize>) -> impl Iterator<Item = Lexeme<'_>> {
        let (mut gaps, mut offset) = (Gaps::new(self), self.token_start_before(range.start));
        let end = range.end.min(self.bytes().len());
        let tokens = iter::from_fn(move || {
            let token = (offset < end as u32).then(|| gaps.lexeme_from(offset))?;
            offset = token.span.end;
            Some(token)
        });
        tokens.filter(move |token| token.span.end as usize > range.start && !range.is_empty())
    }

    /// The innermost node around a token of this tree, other than the token's own node.
    ///
    /// The root counts as the parent of the trivia before and after it.
    pub fn parent_of(&self, token: Lexeme) -> Node<'_, 's> {
        let around = iter::successors(self.node_covering(token.span.range()), |it| it.parent());
        around.into_iter().find(|node| !node.is_token()).unwrap_or(self.root())
    }

    /// An offset up to `offset` at which a token starts, and from which there is little to lex.
    fn token_start_before(&self, offset: usize) -> u32 {
        /// The most bytes without a node that are lexed for one call. Past that the tree keeps its tokens.
        const LONGEST_GAP: usize = 1 << 10;
        let boundary = self.boundary_before(offset);
        let is_far = offset < self.bytes().len() && offset - boundary as usize > LONGEST_GAP;
        if !is_far || self.plan.vocabulary.scannerless {
            return boundary;
        }
        let start = self.tokens_from(offset as u32).first().map(|token| token.span.start);
        start
            .filter(|&start| start as usize <= offset)
            .map_or(boundary, |start| start.max(boundary))
    }

    /// The text around the byte at `offset` in which no node ends, unless a token's node holds that byte.
    pub(crate) fn gap_at(&self, offset: u32) -> Option<Span> {
        let [before, after] = self.split_at(offset as usize);
        let start = before.map_or(0, |node| node.span().end);
        match after.map(|node| (node.is_token(), node.span())) {
            None => Some(Span::new(start, self.bytes().len() as u32)),
            Some((_, next)) if offset < next.start => Some(Span::new(start, next.start)),
            Some((is_token, around)) => {
                (!is_token).then(|| Span::new(start.max(around.start), around.end))
            }
        }
    }

    /// The nearest offset up to `offset` at which the records show that a token starts.
    pub(crate) fn boundary_before(&self, offset: usize) -> u32 {
        let [before, after] = self.split_at(offset).map(|node| node.map(Node::span));
        let start = after.map(|span| span.start).filter(|&start| start as usize <= offset);
        let boundary = before.map(|span| span.end).max(start).unwrap_or(0);
        // A token that a callback has given children is one token all the same.
        if self.plan.vocabulary.callbacks.is_empty() {
            return boundary;
        }
        let around = iter::successors(self.node_at(boundary as usize), |node| node.parent());
        around.filter(|node| node.is_token()).last().map_or(boundary, |token| token.span().start)
    }
}

impl<'t, 's> Node<'t, 's> {
    /// Its parent, that node's parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + use<'t, 's> {
        iter::successors(self.parent(), |node| node.parent())
    }

    /// Its children, with the tokens and the trivia that stand between them. Their texts add up to
    /// its text, unless it is a token, which has only its children.
    pub fn elements(self) -> Elements<'t, 's> {
        let Span { start, end } = self.span();
        let (children, gaps) = (self.children().peekable(), Gaps::new(self.tree()));
        Elements { children, gaps, offset: if self.is_token() { u32::MAX } else { start }, end }
    }

    /// The trivia between the token before it and its start, in source order.
    pub fn leading_trivia(self) -> impl DoubleEndedIterator<Item = Lexeme<'t>> {
        let (tree, start) = (self.tree(), self.span().start as usize);
        let boundary = start.checked_sub(1).map_or(0, |last| tree.boundary_before(last)) as usize;
        let (mut backward, mut end) = (Vec::new(), start);
        while end > boundary && backward.last().is_none_or(|it: &Lexeme| it.is_trivia) {
            let (from, known) = (tree.token_start_before(end - 1) as usize, backward.len());
            backward.extend(tree.tokens_in(from..end));
            backward[known..].reverse();
            let code = backward[known..].iter().position(|token| !token.is_trivia);
            backward.truncate(code.map_or(usize::MAX, |code| known + code + 1));
            end = from;
        }
        backward.pop_if(|token| !token.is_trivia);
        backward.into_iter().rev()
    }

    /// The trivia between its end and the token after it.
    pub fn trailing_trivia(self) -> impl Iterator<Item = Lexeme<'t>> {
        self.tree().tokens_in(self.span().end as usize..usize::MAX).take_while(|it| it.is_trivia)
    }

    /// The comments that stand directly before it, in source order. A comment is any trivia that
    /// is not blank.
    ///
    /// Those above an empty line are left out, and so are those that end an earlier line of code.
    pub fn doc_comments(self) -> impl DoubleEndedIterator<Item = Lexeme<'t>> {
        let (source, trivia) = (self.tree().bytes(), Vec::from_iter(self.leading_trivia()));
        let start = self.span().start as usize;
        let code_end = trivia.first().map_or(start, |first| first.span.start as usize);
        let shares_line =
            |comment: &Lexeme| !source[code_end..text_of(comment).start].contains(&b'\n');
        let follows_code = code_end > 0
            && source[code_end..start].contains(&b'\n')
            && !source[..code_end].ends_with(b"\n");
        let mut next = start;
        let is_close = |comment: &Lexeme| {
            let text = text_of(comment);
            let gap = &source[text.end..core::mem::replace(&mut next, text.start)];
            gap.iter().filter(|&&byte| byte == b'\n').nth(1).is_none()
                && !(follows_code && shares_line(comment))
        };
        let comments = trivia.into_iter().rev().filter(|token| !text_of(token).is_empty());
        Vec::from_iter(comments.take_while(is_close)).into_iter().rev()
    }
}

/// Where a token stands, without any blanks at its ends.
fn text_of(token: &Lexeme) -> Range<usize> {
    let is_blank = |character: char| character.is_whitespace() || character == '\u{feff}';
    let Span { start, end } = token.span;
    let (first, last) = (text_at_start(token.bytes), text_at_end(token.bytes));
    let start = start as usize + first.len() - first.trim_start_matches(is_blank).len();
    start..start.max(end as usize - (last.len() - last.trim_end_matches(is_blank).len()))
}

/// One of a node's [elements](Node::elements).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element<'t, 's> {
    /// A capture: the node of a rule or group, or a captured token.
    Node(Node<'t, 's>),
    /// A token that is not captured, or trivia.
    Token(Lexeme<'t>),
}

impl<'t, 's> Element<'t, 's> {
    /// The name of the node, or the kind of the token.
    pub fn name(self) -> &'t str {
        match self {
            Self::Node(node) => node.name(),
            Self::Token(token) => token.kind,
        }
    }

    /// Its text.
    #[inline]
    pub fn text(self) -> &'t str {
        match self {
            Self::Node(node) => node.text(),
            Self::Token(token) => token.text,
        }
    }

    /// Its text as bytes, which under `@bytes` need not be UTF-8.
    #[inline]
    pub fn bytes(self) -> &'t [u8] {
        match self {
            Self::Node(node) => node.bytes(),
            Self::Token(token) => token.bytes,
        }
    }

    /// Where its text stands.
    #[inline]
    pub fn span(self) -> Span {
        match self {
            Self::Node(node) => node.span(),
            Self::Token(token) => token.span,
        }
    }

    /// The node, if it is one.
    #[inline]
    pub fn node(self) -> Option<Node<'t, 's>> {
        match self {
            Self::Node(node) => Some(node),
            Self::Token(_) => None,
        }
    }
}

/// The iterator of [`Node::elements`].
pub struct Elements<'t, 's> {
    children: Peekable<Children<'t, 's>>,
    gaps: Gaps<'t>,
    offset: u32,
    end: u32,
}

impl<'t, 's> Iterator for Elements<'t, 's> {
    type Item = Element<'t, 's>;

    fn next(&mut self) -> Option<Self::Item> {
        let limit = self.children.peek().map_or(self.end, |child| child.span().start);
        let element = match self.offset < limit {
            true => Element::Token(self.gaps.next(self.offset, limit).1),
            false => Element::Node(self.children.next()?),
        };
        self.offset = self.offset.max(element.span().end);
        Some(element)
    }
}

impl FusedIterator for Elements<'_, '_> {}
