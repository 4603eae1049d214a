//! Rust spellings for the names of a grammar.

use proc_macro2::{Ident, Span};
use std::collections::{HashMap, HashSet};

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

/// How words are joined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Case {
    Type,
    Method,
}

impl Case {
    /// `name` in this case. A character outside ASCII is spelt by its number.
    pub fn spell(self, name: &str) -> String {
        let mut spaced = String::new();
        let mut previous = ' ';
        for character in name.chars() {
            if character.is_ascii_uppercase() && previous.is_ascii_lowercase() {
                spaced.push(' ');
            }
            match character {
                _ if character.is_ascii_alphanumeric() => {
                    spaced.push(character.to_ascii_lowercase())
                }
                _ if character.is_ascii() => spaced.push(' '),
                _ => spaced += &format!(" u{:x} ", character as u32),
            }
            previous = character;
        }
        let words = spaced.split_whitespace();
        let joined = match self {
            Self::Type => words.map(|word| word[..1].to_uppercase() + &word[1..]).collect(),
            Self::Method => words.collect::<Vec<_>>().join("_"),
        };
        match joined.chars().next() {
            None => self.spell("unnamed"),
            Some('0'..='9') => format!("_{joined}"),
            Some(_) => joined,
        }
    }

    /// A different identifier for each of `names`. A keyword or one of `reserved` gains a `_`, and
    /// each repeat a number from 2.
    pub fn distinct(
        self,
        names: impl IntoIterator<Item: AsRef<str>>,
        reserved: &[&str],
    ) -> Vec<Ident> {
        let barred: HashSet<&str> = KEYWORDS.split(' ').chain(reserved.iter().copied()).collect();
        let spellings: Vec<_> = names.into_iter().map(|name| self.spell(name.as_ref())).collect();
        let mut taken: HashSet<_> = spellings.iter().cloned().collect();
        let mut counts = HashMap::new();
        let separator = if self == Self::Method { "_" } else { "" };
        let mut identifier = |spelling: &String| loop {
            let count = counts.entry(spelling.clone()).or_insert(0);
            *count += 1;
            let numbered = format!("{spelling}{separator}{count}");
            match count {
                1 if barred.contains(&**spelling) => return format!("{spelling}_"),
                1 => return spelling.clone(),
                _ if taken.insert(numbered.clone()) => return numbered,
                _ => {}
            }
        };
        spellings
            .iter()
            .map(|spelling| Ident::new(&identifier(spelling), Span::call_site()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Case;

    fn spelt(case: Case, names: &[&str]) -> String {
        let identifiers = case.distinct(names, &["text"]);
        identifiers.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_name_gets_its_own_identifier() {
        let names = ["a-b", "a_b", "a_b_2", "type", "self", "text", "IPv6Address", "3d", "_", "é"];
        assert_eq!(
            spelt(Case::Method, &names),
            "a_b a_b_3 a_b_2 type_ self_ text_ ipv6address _3d unnamed ue9"
        );
        assert_eq!(
            spelt(Case::Type, &names),
            "AB AB3 AB2 Type Self_ Text Ipv6address _3d Unnamed Ue9"
        );
    }
}
