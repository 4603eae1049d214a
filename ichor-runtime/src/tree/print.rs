//! Trees as text: the S-expression, and an indented outline.

use super::{Node, Tree, Visit};
use crate::plan::KindClass;
use crate::text::visible::{QuotedBytes, write_name};
use core::fmt::{self, Debug, Display, Formatter, Write};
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

fn is_bare(node: Node) -> bool {
    node.info().class == KindClass::Anonymous && !node.has_children()
}

fn write_label(node: Node, f: &mut Formatter<'_>) -> fmt::Result {
    node.label().map_or(Ok(()), |label| write_name(label, f).and_then(|()| f.write_char(':')))
}

fn s_expression(top: Node, f: &mut Formatter<'_>) -> fmt::Result {
    for visit in top.walk() {
        match visit {
            Visit::Enter(node) => {
                if node != top {
                    f.write_char(' ')?;
                    write_label(node, f)?;
                }
                if !is_bare(node) {
                    f.write_char('(')?;
                    write_name(node.name(), f)?;
                    f.write_str(if node.has_children() { "" } else { " " })?;
                }
                if !node.has_children() {
                    Display::fmt(&QuotedBytes(node.bytes()), f)?;
                }
            }
            Visit::Leave(node) if !is_bare(node) => f.write_char(')')?,
            Visit::Leave(_) => {}
        }
    }
    Ok(())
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
    let mut walk = top.walk();
    while let Some(visit) = walk.next() {
        let Visit::Enter(node) = visit else { continue };
        match walk.depth() - 1 {
            0 => {}
            depth @ ..=DEEPEST_INDENT => write!(f, "\n{}", &INDENT[..2 * depth])?,
            depth => write!(f, "\n[{depth}] ")?,
        }
        write_label(node, f)?;
        match (is_bare(node), node.has_children()) {
            (true, _) => write!(f, "{}", QuotedBytes(node.bytes())),
            (false, true) => write_name(node.name(), f),
            (false, false) => write_name(node.name(), f)
                .and_then(|()| write!(f, " {}", QuotedBytes(node.bytes()))),
        }?;
        write!(f, " {:?}", range_of(node))?;
    }
    Ok(())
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
