//! JSON. All the grammars check the whole of RFC 8259, and decode neither strings nor numbers.

pub mod chumsky;
pub mod lalrpop;
pub mod peg;
pub mod pest;
pub mod winnow;
pub mod winnow_tape;

/// A tree that borrows its text.
#[derive(Clone, Debug, PartialEq)]
pub enum Json<'s> {
    Null,
    Boolean(bool),
    Number(&'s [u8]),
    String(&'s [u8]),
    Array(Vec<Json<'s>>),
    Object(Vec<(&'s [u8], Json<'s>)>),
}

impl Json<'_> {
    /// How many values the tree holds.
    pub fn count(&self) -> usize {
        1 + match self {
            Self::Array(items) => items.iter().map(Self::count).sum(),
            Self::Object(members) => members.iter().map(|(_, value)| value.count()).sum(),
            _ => 0,
        }
    }
}

pub mod serde {
    pub use serde_json::Value;

    pub fn parse(text: &str) -> Option<Value> {
        serde_json::from_str(text).ok()
    }

    pub fn recognize(text: &str) -> bool {
        serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
    }
}

pub mod simd {
    use simd_json::{Node, Tape};

    /// Decodes strings in place, so it needs a copy of the text.
    pub fn parse(text: &mut [u8]) -> Option<Tape<'_>> {
        simd_json::to_tape(text).ok()
    }

    /// How many values the tape holds. Keys are on it too.
    pub fn count(tape: &Tape) -> usize {
        let keys = |node: &Node| if let Node::Object { len, .. } = node { *len } else { 0 };
        tape.0.len() - tape.0.iter().map(keys).sum::<usize>()
    }
}

pub mod tree_sitter {
    use tree_sitter::{Node, Parser};

    pub fn parser() -> Parser {
        crate::tree_sitter_parser(tree_sitter_json::LANGUAGE.into())
    }

    /// How many values stand at or under `node`.
    pub fn count(node: Node) -> usize {
        let inside = || node.named_children(&mut node.walk()).map(count).sum::<usize>();
        match node.kind() {
            "document" => inside(),
            "pair" => inside() - 1,
            "object" | "array" => inside() + 1,
            _ => 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammars_agree() {
        let valid = [r#" {"a\u00e9\n": [1, -0.5e+3, true, null, {}, [ ]] , "é": false} "#, "0"];
        let invalid = ["", "01", "1.", "[1,]", r#""\x""#, r#""\u12""#, "\"\t\"", "{1:2}", "[] []"];
        for text in valid.into_iter().chain(invalid) {
            let tree = winnow::parse(text);
            assert_eq!(tree.is_some(), valid.contains(&text), "{text}");
            assert_eq!(peg::parse(text), tree, "{text}");
            assert_eq!(chumsky::parser()(text), tree, "{text}");
            assert_eq!(lalrpop::parse(text), tree, "{text}");
            let on_tape = winnow_tape::parse(text).map(|tape| winnow_tape::count(&tape));
            assert_eq!(on_tape, tree.as_ref().map(Json::count), "{text}");
            assert_eq!(pest::parse(text).map(|p| pest::count(&p)), tree.map(|t| t.count()));
        }
    }
}
