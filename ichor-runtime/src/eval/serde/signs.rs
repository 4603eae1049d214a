//! Refuses a number whose `-` is not captured, and would be lost.

use super::memo::Memo;
use super::{DeserializeError, Result};
use crate::Node;
use crate::text::bytes::text_at_end;

/// Fails if a `-` stands in `outer` before the number `inner`, with at most parentheses between.
pub(super) fn refuse_lost_sign(outer: Node, inner: Node) -> Result<()> {
    match before_minus(outer, inner) {
        Some(_) => Err(lost(outer)),
        None => Ok(()),
    }
}

/// Fails if the `-` before `number` is one that its rule leaves optional, as in `NAME "=" "-"? INT`.
#[inline(always)]
pub(super) fn refuse_optional_sign(memo: &Memo, number: Node) -> Result<()> {
    if memo.has_optional_signs { look_for_optional_sign(number) } else { Ok(()) }
}

#[cold]
fn look_for_optional_sign(number: Node) -> Result<()> {
    let start = number.span().start;
    // Most numbers need no parent, which takes a pass over the tree to find.
    if !number.tree().bytes()[..start as usize].trim_ascii_end().ends_with(b"-") {
        return Ok(());
    }
    let mut layers = core::iter::once(number).chain(number.ancestors()).zip(number.ancestors());
    let Some((child, outer)) = layers.find(|(_, outer)| outer.span().start < start) else {
        return Ok(());
    };
    // Directly after a word or a number it is a hyphen.
    let is_sign = before_minus(outer, number).is_some_and(|before| {
        let minus = outer.span().start + before.len() as u32;
        child.previous_sibling().is_none_or(|it| it.span().end <= minus)
            && !text_at_end(before).ends_with(char::is_alphanumeric)
    });
    match is_sign && outer.schema().signed.binary_search(&outer.kind()).is_ok() {
        true => Err(lost(outer)),
        false => Ok(()),
    }
}

/// The bytes of `outer` up to the `-` before `inner`, if there is one.
fn before_minus<'s>(outer: Node<'_, 's>, inner: Node) -> Option<&'s [u8]> {
    let before = outer.bytes().get(..(inner.span().start - outer.span().start) as usize)?;
    let text = text_at_end(before);
    let rest =
        text.trim_end_matches(|it: char| it.is_whitespace() || it == '(').strip_suffix('-')?;
    Some(&before[..before.len() - text.len() + rest.len()])
}

fn lost(outer: Node) -> DeserializeError {
    let message = "this `-` is not captured and would be lost: give it a label, or label it together with the number";
    DeserializeError::at(outer, message.into())
}
