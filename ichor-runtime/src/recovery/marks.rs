//! Parses the finished draft, and marks its edits in the tree.
//!
//! A supplied token has no text, so offsets cannot tell which node it is in. The draft is therefore
//! parsed with spans that are all apart, and the true ones are put back afterwards.

use super::draft::{Draft, Edit};
use crate::fast::{Tag, TreeBuilder};
use crate::input::failure::Failure;
use crate::lexer::{Buffer, TokenStream};
use crate::plan::{Engine, KindId, Plan, RuleId, Shared, Token};
use crate::{Span, Tree, Visit, engines};
use alloc::vec::Vec;

/// A node that stands for an edit.
struct Marker {
    kind: KindId,
    /// Where it is in the draft's tree. Empty for text that was only skipped.
    place: Span,
    span: Span,
}

pub(super) fn tree<'s>(
    mut draft: Draft,
    plan: &Shared<Plan>,
    source: &'s str,
    rule: RuleId,
) -> Result<Tree<'s>, Option<Failure>> {
    let scannerless = draft.stream.is_scannerless();
    draft.apply(&Edit::none(draft.anchor().0), u32::MAX);
    let mut spans = Vec::new();
    if !scannerless {
        draft.stream.get(u32::MAX);
        spans.extend(draft.stream.buffer.tokens.iter().map(|token| token.span));
    }
    let mut drafted = TreeBuilder::default();
    let (outcome, plan) = draft.read(|stream| {
        let outcome = match scannerless {
            true => engines::parse(stream, rule, &mut drafted),
            false => engines::parse_respanned(stream, rule, &mut drafted, number_tokens),
        };
        (outcome, stream.findings.plan(plan))
    });
    let offsets = Offsets { draft: &draft, spans };
    outcome.map_err(|failure| match failure {
        Failure::TooDeep(span) => Some(Failure::TooDeep(offsets.of_failure(span))),
        Failure::TooManyNodes => Some(failure),
        _ => draft.stream.fault(),
    })?;
    let mut marked = mark(&Tree::new(plan.clone(), source, drafted), &offsets);
    draft.stream.findings.graft(&plan, &mut marked);
    let mut tree = Tree::new(plan, source, marked);
    tree.recovered = true;
    tree.tokens = (!scannerless).then(|| all_tokens(draft.stream));
    Ok(tree)
}

/// The tokens that the tree was made of, which differ from a plain lexer's after a bad string.
fn all_tokens(stream: &mut TokenStream) -> Vec<Token> {
    if stream.buffer.trivia.is_none() {
        stream.buffer = Buffer::default();
        stream.keep_trivia();
        stream.restart_for_edits();
    }
    stream.all()
}

/// The span that stands for the token at `index`.
fn numbered(index: u32) -> Span {
    Span::new(2 * index + 1, 2 * index + 2)
}

fn number_tokens(stream: &mut TokenStream) {
    for (index, token) in stream.buffer.tokens.iter_mut().enumerate() {
        token.span = numbered(index as u32);
    }
}

/// From the spans of the draft's tree to those of the source.
struct Offsets<'o, 'a> {
    draft: &'o Draft<'o, 'a>,
    /// With a lexer, the true span of each drafted token.
    spans: Vec<Span>,
}

impl Offsets<'_, '_> {
    fn span(&self, span: Span) -> Span {
        let end = self.offset(span.end, false);
        Span::new(if span.is_empty() { end } else { self.offset(span.start, true).min(end) }, end)
    }

    /// `peg` fails while the spans are still true, and the tables after that.
    fn of_failure(&self, span: Span) -> Span {
        let is_true = matches!(self.draft.stream.plan.engine, Engine::Peg(_));
        if is_true && !self.draft.stream.is_scannerless() { span } else { self.span(span) }
    }

    fn offset(&self, offset: u32, is_start: bool) -> u32 {
        if !self.draft.stream.is_scannerless() {
            let token = offset.checked_sub(1).map(|inner| self.spans[inner as usize / 2]);
            return token.map_or(0, |span| if offset % 2 == 1 { span.start } else { span.end });
        }
        let edits = &self.draft.edits;
        let before = edits.partition_point(|edit| edit.1.start < offset + u32::from(is_start));
        match edits[..before].last() {
            // A replacement starts where the text that it stands for does.
            Some((edit, pieces)) if offset == pieces.start && edit.is_replacement() => edit.from,
            Some((edit, pieces)) => edit.to + offset.saturating_sub(pieces.end),
            None => offset,
        }
    }

    fn markers(&self) -> Vec<Marker> {
        let scannerless = self.draft.stream.is_scannerless();
        let mut markers = Vec::new();
        for (edit, pieces) in &self.draft.edits {
            let skipped = self.draft.span(edit.from, edit.to);
            let mut start = if scannerless { pieces.start } else { 2 * pieces.start };
            if edit.from < edit.to && !edit.is_replacement() {
                markers.push(Marker {
                    kind: KindId::ERROR,
                    place: Span::new(start, start),
                    span: skipped,
                });
            }
            for (piece, index) in edit.pieces.iter().zip(pieces.start..) {
                let place = match piece.text.filter(|_| scannerless) {
                    Some(text) => Span::new(start, start + text.len() as u32),
                    None => numbered(index),
                };
                start = place.end;
                markers.push(match edit.is_replacement() {
                    true => Marker { kind: KindId::ERROR, place, span: skipped },
                    false => Marker {
                        kind: KindId::MISSING,
                        place,
                        span: Span::new(skipped.end, skipped.end),
                    },
                });
            }
        }
        markers
    }
}

/// The tree with its true spans, and each marker in the innermost node around its place.
fn mark(drafted: &Tree, offsets: &Offsets) -> TreeBuilder {
    let markers = offsets.markers();
    let mut pending = markers.iter().peekable();
    let (mut tree, mut firsts) = (TreeBuilder::default(), Vec::new());
    for visit in drafted.root().walk() {
        let (Visit::Enter(node) | Visit::Leave(node)) = visit;
        let (place, is_root) = (node.span(), node == drafted.root());
        let is_due = |marker: &&Marker| match visit {
            Visit::Enter(_) => !is_root && marker.place.end <= place.start && marker.place != place,
            Visit::Leave(_) => is_root || marker.place.start < place.end,
        };
        while let Some(marker) = pending.next_if(is_due) {
            tree.leaf(Tag::plain(marker.kind), marker.span.start, marker.span.end);
        }
        if let Visit::Enter(_) = visit {
            firsts.push(tree.mark());
            continue;
        }
        let mut span = offsets.span(place);
        if let (true, Some(first), Some(last)) = (is_root, markers.first(), markers.last()) {
            let start = if place.is_empty() { first.span.start } else { span.start };
            span = Span::new(start.min(first.span.start), span.end.max(last.span.end));
        }
        tree.close(node.record().tag, firsts.pop().unwrap_or_default(), span.start, span.end);
    }
    tree
}
