//! Input that is bytes and not text.
//!
//! The lexer and the engines read only characters. For a grammar over bytes, each byte outside ASCII
//! is replaced by a *stand-in*, in the grammar and in the input alike. Stand-ins are characters for
//! private use in the last plane, so they have no case and no category. ASCII needs no copy.

use crate::Span;
use crate::system::vector::ascii_prefix;
use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

/// The stand-in of a byte is this much above it.
const BASE: u32 = 0x10_fe00;
/// How much longer than its byte a stand-in is.
const GROWTH: u32 = 3;
/// How many bytes of decoded text one [`Block`] covers.
const BLOCK: usize = 64;

/// The character that stands for `byte`: itself, if it is ASCII.
#[inline]
pub fn stand_in(byte: u8) -> char {
    let code = u32::from(byte) + if byte.is_ascii() { 0 } else { BASE };
    char::from_u32(code).unwrap_or_default()
}

/// The byte outside ASCII that `character` stands for, if it is a stand-in.
#[inline]
pub fn byte_of(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(BASE)?).ok().filter(|byte| !byte.is_ascii())
}

/// The bytes that `text` stands for. Characters that are no stand-ins give their UTF-8.
pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match byte_of(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// `bytes` as text, with `\xHH` for each byte that is no part of a character in UTF-8.
pub fn escaped(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\x{byte:02X}"));
        }
        text.into()
    })
}

/// The part of an input at `span`. `source` is all its `bytes`, or empty if those are not UTF-8.
#[inline]
pub(crate) fn text_at<'s>(source: &'s str, bytes: &'s [u8], span: Span) -> Option<&'s str> {
    #[cold]
    fn by_itself(bytes: &[u8], span: Span) -> Option<&str> {
        str::from_utf8(bytes.get(span.range())?).ok()
    }
    source.get(span.range()).or_else(|| by_itself(bytes, span))
}

/// What is given as the text of bytes that are not UTF-8.
pub(crate) const NOT_TEXT: &str = "\u{fffd}";

/// The text of some bytes, and the way between the offsets of the two.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decoded {
    text: String,
    blocks: Vec<Block>,
}

/// Where the stand-ins begin in a stretch of decoded text.
#[derive(Clone, Copy, Debug)]
struct Block {
    /// How many begin before it.
    before: u32,
    /// A bit for each offset in it.
    starts: u64,
}

impl Decoded {
    /// Replaces each byte outside ASCII by its stand-in.
    pub fn new(mut bytes: &[u8]) -> Self {
        let text = String::with_capacity(bytes.len() + bytes.len() / 8 + 16);
        let blocks = Vec::with_capacity(text.capacity() / BLOCK + 1);
        let (mut decoded, mut count) = (Self { text, blocks }, 0u32);
        loop {
            let ascii = ascii_prefix(bytes);
            decoded.text.push_str(ascii);
            bytes = &bytes[ascii.len()..];
            while let Some((&byte, rest)) = bytes.split_first().filter(|it| !it.0.is_ascii()) {
                let offset = decoded.text.len();
                decoded.cover(offset, count).starts |= 1 << (offset % BLOCK);
                decoded.text.push(stand_in(byte));
                (bytes, count) = (rest, count.wrapping_add(1));
            }
            if bytes.is_empty() {
                break;
            }
        }
        decoded.cover(decoded.text.len(), count);
        decoded
    }

    /// The block of `offset`. Any that must be added come after `count` stand-ins.
    #[inline]
    fn cover(&mut self, offset: usize, count: u32) -> &mut Block {
        self.blocks.resize(offset / BLOCK + 1, Block { before: count, starts: 0 });
        &mut self.blocks[offset / BLOCK]
    }

    /// The text.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The offset in the bytes of an offset in the text that is not inside a character.
    #[inline]
    pub fn original(&self, offset: u32) -> u32 {
        let Some(block) = self.blocks.get(offset as usize / BLOCK) else { return offset };
        let earlier = block.starts & ((1 << (offset as usize % BLOCK)) - 1);
        let more = if block.starts == 0 { 0 } else { earlier.count_ones() };
        offset.saturating_sub((block.before + more) * GROWTH)
    }

    /// [`Self::original`] of both ends.
    #[inline]
    pub fn original_span(&self, span: Span) -> Span {
        Span::new(self.original(span.start), self.original(span.end))
    }

    /// The offset in the text of an offset in the bytes, or else the text's length.
    pub fn offset_of(&self, original: u32) -> u32 {
        let boundary = |offset| self.text.ceil_char_boundary(offset) as u32;
        let (mut low, mut high) = (0, self.text.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.original(boundary(middle)) < original {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        boundary(low)
    }
}

/// What follows the last byte that is not UTF-8.
pub(crate) fn text_at_end(bytes: &[u8]) -> &str {
    bytes
        .utf8_chunks()
        .last()
        .filter(|chunk| chunk.invalid().is_empty())
        .map_or("", |chunk| chunk.valid())
}

/// What comes before the first byte that is not UTF-8.
pub(crate) fn text_at_start(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_and_bytes_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..300 {
            let rarity = random.u8(1..100);
            let byte = |_| if random.u8(..rarity) == 0 { random.u8(..) } else { random.u8(..0x80) };
            let bytes: Vec<u8> = (0..length).map(byte).collect();
            let decoded = Decoded::new(&bytes);
            assert_eq!(encode(decoded.text()), bytes);
            let starts = decoded.text().char_indices().map(|(offset, _)| offset);
            for (original, offset) in (0..).zip(starts.chain([decoded.text().len()])) {
                assert_eq!(decoded.original(offset as u32), original);
                assert_eq!(decoded.offset_of(original), offset as u32);
            }
        }
    }
}
