//! Without a lexer, finds the strings that productions spell out, so that errors can name them.

use super::grammar::{Grammar, Part, PartKind};
use ichor_runtime::internal::plan::StringRest;

/// Only this much of a string is kept, at each of its characters.
const LONGEST: usize = 24;

impl Grammar {
    /// The rest of the string that has a character at `parts[index]`, as found at `place`.
    ///
    /// A lone character is left to the expected class, unless it closes the production.
    pub fn string_rest(&self, parts: &[Part], index: usize, place: u32) -> Option<StringRest> {
        // The characters of one string share its span.
        let is_own = |part: &&Part| part.span == parts[index].span;
        let own = parts[index..].iter().take_while(is_own).take(LONGEST);
        let text: String = own.map_while(|part| self.character(part.kind)).collect();
        let length = text.chars().count();
        let closes = !parts[index + length..].iter().any(|part| part.kind.is_symbol())
            && parts.iter().find(|part| part.kind.is_symbol()).is_some_and(|it| !is_own(&it));
        (length > usize::from(!closes)).then(|| StringRest { place, text: text.into(), closes })
    }

    /// The one character that `part` takes, or the first case of its one letter.
    fn character(&self, part: PartKind) -> Option<char> {
        let PartKind::Terminal { set, .. } = part else { return None };
        let classes = self.set(set).ones().filter_map(|terminal| self.alphabet.get(terminal));
        let mut members = classes.flat_map(|it| it.ranges()).flat_map(|&(low, high)| low..=high);
        let first = members.next()?;
        let mut lowest = first;
        for other in members {
            other.to_lowercase().eq(first.to_lowercase()).then_some(())?;
            lowest = lowest.min(other);
        }
        Some(lowest)
    }
}
