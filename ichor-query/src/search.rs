//! Walks the part of a tree that overlaps a range, and starts the patterns that fit each place.

use crate::error::{Cause, SearchError};
use crate::matcher::Matcher;
use crate::pattern::Compiled;
use crate::siblings::Sibling;
use crate::{Match, Query};
use ichor_runtime::internal::tree::{
    Relexer, boundary_before, first_ending_after, lexeme, plan_of, schema_of,
};
use ichor_runtime::{Element, Node, Span, Tree};
use std::ops::Range;

pub(crate) fn search<'t, 's>(
    Query { compiled: query, parser }: &'t Query,
    top: Node<'t, 's>,
    range: Range<usize>,
    found: &mut dyn FnMut(&Match<'t, 's>),
) -> Result<(), SearchError> {
    if schema_of(top).fingerprint != query.fingerprint {
        return Err(SearchError::new(top, Cause::OtherGrammar));
    }
    let end = range.end.max(range.start.saturating_add(1));
    // An empty node belongs to the byte after it, but one at the text's end has none.
    let range = range.start..end + usize::from(end == top.tree().bytes().len());

    // The nodes just after a comment have it among their children, so they are visited too.
    let outermost = query.patterns.iter().filter_map(|pattern| pattern.siblings.as_ref());
    let mut programs =
        outermost.chain(query.tests.iter().filter_map(|test| test.children.as_ref()));

    let end = match programs.any(|program| program.sees_leading_trivia) {
        true => past_trivia(top.tree(), range.end),
        false => range.end,
    };
    let matcher = Matcher::new(query, top.tree().root(), range.clone(), range.start..end, found);
    let range = range.start..end;

    let has_callbacks = !plan_of(parser).vocabulary.callbacks.is_empty();
    let mut walk = Walk { query, matcher, relexer: None, has_callbacks, offset: 0, end: range.end };
    walk.offset = walk.matcher.tokens.extent(top).start;
    let mut path = None;
    if range.start > walk.offset as usize {
        walk.offset = walk.offset.max(boundary_before(top.tree(), range.start));
        path = Some(path_to(top, range.start));
    }
    if query.token_starts.is_empty() {
        walk.offset = u32::MAX;
    } else {
        walk.relexer = Relexer::new(parser, top.tree(), walk.offset);
    }
    let (mut open, mut next) = (Vec::new(), Some(top));
    loop {
        if let Some(node) = next.filter(|&it| (it.span().start as usize) < range.end || it == top) {
            walk.enter(node, open.last().copied())?;
            next = match path.as_mut().map(Vec::pop) {
                Some(child) => child,
                None => node.children().next(),
            };
            if next.is_none() && node != top && walk.offset >= node.span().end {
                (path, next) = (None, node.next_sibling());
            } else {
                open.push(node);
            }
        } else if let Some(node) = open.pop() {
            path = None;
            if next.is_some() || open.is_empty() {
                // What follows a child that is past the range is past it too.
                let end = walk.matcher.tokens.extent(node).end;
                return walk.tokens_up_to(next.map_or(end, |child| child.span().start), node);
            }
            walk.tokens_up_to(node.span().end, node)?;
            next = node.next_sibling();
        }
    }
}

/// `end` or, if trivia stand just before it, an offset past the start of the token after them.
fn past_trivia(tree: &Tree, end: usize) -> usize {
    let next = tree.tokens_in(end - 1..usize::MAX).find(|token| !token.is_trivia);
    next.map_or(usize::MAX, |token| end.max(token.span.start as usize + 1))
}

/// The nodes below `top` through which a walk comes to what ends after `offset`, the last first.
fn path_to<'t, 's>(top: Node<'t, 's>, offset: usize) -> Vec<Node<'t, 's>> {
    // An empty node at the offset counts as being after it.
    let first = first_ending_after(top.tree(), offset - 1);
    let mut path: Vec<_> = std::iter::successors(first, |node| node.parent()).collect();
    path.truncate(path.iter().position(|&node| node == top).unwrap_or(0));
    path
}

struct Walk<'t, 's, 'f> {
    query: &'t Compiled,
    matcher: Matcher<'t, 's, 'f>,
    relexer: Option<Relexer<'t>>,
    /// Where the next token starts. Past the end, if no pattern starts at one.
    offset: u32,
    /// Whether a token can have children.
    has_callbacks: bool,
    /// The end of the range.
    end: usize,
}

impl<'t, 's> Walk<'t, 's, '_> {
    #[inline]
    fn enter(
        &mut self,
        node: Node<'t, 's>,
        parent: Option<Node<'t, 's>>,
    ) -> Result<(), SearchError> {
        self.tokens_up_to(node.span().start, parent.unwrap_or(node))?;
        if self.offset < node.span().end
            && node.children().next().is_none_or(|_| self.has_callbacks)
            && node.is_token()
        {
            self.offset = node.span().end;
        }
        match &self.query.node_starts[self.query.slot(node.kind())][..] {
            [] => Ok(()),
            starts => self.matcher.start(starts, &Sibling::of(node, self.query), node),
        }
    }

    /// Tries the patterns that start at a token, on those of `parent` that come before `end`.
    #[inline]
    fn tokens_up_to(&mut self, end: u32, parent: Node<'t, 's>) -> Result<(), SearchError> {
        if end <= self.offset { Ok(()) } else { self.gap(end, parent) }
    }

    fn gap(&mut self, end: u32, parent: Node<'t, 's>) -> Result<(), SearchError> {
        let mut gap = Span::new(std::mem::replace(&mut self.offset, end), end);
        while let Some(relexer) = &mut self.relexer
            && (gap.start as usize) < self.end.min(end as usize)
        {
            let mut token = relexer.token(gap.start);
            token.span.end = token.span.end.min(end);
            gap.start = token.span.end;
            if let Some(slot) = self.query.token_slots[token.kind.index()] {
                let token = Sibling { element: Element::Token(lexeme(parent.tree(), token)), slot };
                self.matcher.start(&self.query.token_starts[slot], &token, parent)?;
            }
        }
        while (gap.start as usize) < self.end
            && let Some(token) = self.matcher.tokens.next(&mut gap, parent)
        {
            if let Some(starts) =
                self.query.token_starts.get(token.slot).filter(|it| !it.is_empty())
            {
                self.matcher.start(starts, &token, parent)?;
            }
        }
        Ok(())
    }
}
