//! Trees as text: the S-expression, and an indented outline.

use super::{Node, Tree, Visit};
use crate::plan::KindClass;
use crate::text::printer::Printer;
use core::fmt::{self, Debug, Display, Formatter};
use core::ops::Range;

/// Past this depth an outline gives the depth as a number, so that its size stays linear.
const DEEPEST_INDENT: usize = 64;

/// The S-expression or, with `{:#}`, an outline with one node and its span on each line.
impl Display for Node<'_, '_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            outline(*self, |node| node.span().start.into()..node.span().end.into(), f)
        } else {
            s_expression(*self, f)
        }
    }
}

#[inline]
fn is_bare(node: Node) -> bool {
    node.info().class == KindClass::Anonymous && !node.has_children()
}

#[inline]
fn print_label(node: Node, out: &mut Printer) {
    if let Some(label) = node.label() {
        out.name(label);
        out.text(":");
    }
}

/// Its name unless it is bare, and its text unless it has children.
#[inline]
fn print_head(node: Node, out: &mut Printer) {
    if !is_bare(node) {
        out.name(node.name());
        if node.has_children() {
            return;
        }
        out.text(" ");
    }
    match node.utf8() {
        Some(text) => out.quoted(text),
        None => out.quoted_bytes(node.bytes()),
    }
}

fn s_expression(top: Node, f: &mut Formatter<'_>) -> fmt::Result {
    let out = &mut Printer::new(f);
    for visit in top.walk() {
        match visit {
            Visit::Enter(node) => {
                if node.index != top.index {
                    out.text(" ");
                    print_label(node, out);
                }
                if !is_bare(node) {
                    out.text("(");
                }
                print_head(node, out);
                out.flush_if_full()?;
            }
            Visit::Leave(node) if !is_bare(node) => out.text(")"),
            Visit::Leave(_) => {}
        }
    }
    out.flush()
}

/// One node on each line, with the range that `range_of` gives.
pub(crate) fn outline(
    top: Node,
    range_of: impl Fn(Node) -> Range<u64>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    const INDENT: &str = match str::from_utf8(&[b' '; 2 * DEEPEST_INDENT]) {
        Ok(spaces) => spaces,
        Err(_) => unreachable!(),
    };
    let (mut walk, out) = (top.walk(), &mut Printer::new(f));
    while let Some(visit) = walk.next() {
        let Visit::Enter(node) = visit else { continue };
        match walk.depth() - 1 {
            0 => {}
            depth @ ..=DEEPEST_INDENT => {
                out.text("\n");
                out.text(&INDENT[..2 * depth]);
            }
            depth => {
                out.text("\n[");
                out.number(depth as u64);
                out.text("] ");
            }
        }
        print_label(node, out);
        print_head(node, out);
        let Range { start, end } = range_of(node);
        out.text(" ");
        out.number(start);
        out.text("..");
        out.number(end);
        out.flush_if_full()?;
    }
    out.flush()
}

impl Debug for Node<'_, '_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Display for Tree<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.root(), f)
    }
}

impl Debug for Tree<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
