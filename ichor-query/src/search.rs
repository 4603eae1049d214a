//! Walks the part of a tree that overlaps a range, and starts the patterns that fit each place.

use crate::Match;
use crate::error::{Cause, SearchError};
use crate::matcher::Matcher;
use crate::pattern::Compiled;
use crate::siblings::Sibling;
use ichor_runtime::internal::tree::{boundary_before, first_ending_after, schema_of};
use ichor_runtime::{Node, Span};
use std::ops::Range;

pub(crate) fn search<'t, 's>(
    query: &'t Compiled,
    top: Node<'t, 's>,
    range: Range<usize>,
    found: &mut dyn FnMut(&Match<'t, 's>),
) -> Result<(), SearchError> {
    if schema_of(top).fingerprint != query.fingerprint {
        return Err(SearchError::new(top, Cause::OtherGrammar));
    }
    let range = range.start..range.end.max(range.start.saturating_add(1));
    let matcher = Matcher::new(query, top.tree().root(), range.clone(), found);
    let mut walk = Walk { query, matcher, offset: 0, end: range.end };
    walk.offset = walk.matcher.tokens.extent(top).start;
    let mut path = None;
    if range.start > walk.offset as usize {
        walk.offset = walk.offset.max(boundary_before(top.tree(), range.start));
        path = Some(path_to(top, range.start));
    }
    let (mut open, mut next) = (Vec::new(), Some(top));
    loop {
        if let Some(node) =
            next.filter(|&node| node == top || (node.span().start as usize) < range.end)
        {
            walk.enter(node, open.last().copied())?;
            open.push(node);
            next = match path.as_mut().map(Vec::pop) {
                Some(child) => child,
                None => node.children().next(),
            };
        } else if let Some(node) = open.pop() {
            path = None;
            // What follows a child that is past the range is past it too.
            let end = next.map_or(walk.matcher.tokens.extent(node).end, |child| child.span().start);
            walk.tokens_up_to(end, node)?;
            if next.is_some() || node == top {
                return Ok(());
            }
            next = node.next_sibling();
        }
    }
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
    /// Where the next token starts.
    offset: u32,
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
        if !self.query.token_starts.is_empty() && node.is_token() {
            self.offset = self.offset.max(node.span().end);
        }
        match &self.query.node_starts[self.query.slot(node.kind())][..] {
            [] => Ok(()),
            starts => self.matcher.start(starts, &Sibling::of(node, self.query), node),
        }
    }

    /// Tries the patterns that start at a token, on those of `parent` that come before `end`.
    #[inline]
    fn tokens_up_to(&mut self, end: u32, parent: Node<'t, 's>) -> Result<(), SearchError> {
        if self.query.token_starts.is_empty() || end <= self.offset {
            return Ok(());
        }
        let mut gap = Span::new(std::mem::replace(&mut self.offset, end), end);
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
