//! Text as an editor holds it: any UTF-16 code units, halves of characters included.

use serde::de::{Deserialize, Deserializer, Error, Visitor};
use std::fmt;

/// A JSON string that may hold lone surrogates, which a `String` refuses.
#[derive(Default)]
pub struct Utf16Text {
    /// The text with U+FFFD for each lone surrogate, which is as many code units long.
    pub lossy: String,
    /// Each with its place, in code units.
    pub lone_surrogates: Vec<(usize, u16)>,
}

impl Utf16Text {
    pub fn from_units(units: Vec<u16>) -> Self {
        let (mut text, mut place) = (Self::default(), 0);
        for decoded in char::decode_utf16(units) {
            let character = decoded.unwrap_or_else(|lone| {
                text.lone_surrogates.push((place, lone.unpaired_surrogate()));
                char::REPLACEMENT_CHARACTER
            });
            text.lossy.push(character);
            place += character.len_utf16();
        }
        text
    }

    pub fn units(&self) -> Vec<u16> {
        let mut units: Vec<u16> = self.lossy.encode_utf16().collect();
        self.lone_surrogates.iter().for_each(|&(place, unit)| units[place] = unit);
        units
    }

    /// Reads UTF-8 in which surrogates are encoded like characters. `None` for other bytes.
    fn from_wtf8(mut bytes: &[u8]) -> Option<Self> {
        if let Ok(text) = str::from_utf8(bytes) {
            return Some(Self { lossy: text.into(), lone_surrogates: Vec::new() });
        }
        let mut units = Vec::new();
        while let Some(chunk) = bytes.utf8_chunks().next() {
            units.extend(chunk.valid().encode_utf16());
            bytes = match &bytes[chunk.valid().len()..] {
                [] => break,
                [0xed, high @ 0xa0..=0xbf, low @ 0x80..=0xbf, rest @ ..] => {
                    units.push(0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f));
                    rest
                }
                _ => return None,
            };
        }
        Some(Self::from_units(units))
    }
}

impl<'de> Deserialize<'de> for Utf16Text {
    /// Asked for the bytes of a string, `serde_json` gives them in WTF-8.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Wtf8)
    }
}

struct Wtf8;

impl Visitor<'_> for Wtf8 {
    type Value = Utf16Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Utf16Text, E> {
        Utf16Text::from_wtf8(bytes).ok_or_else(|| E::custom("the text is not UTF-8"))
    }
}
