//! The sorts of text that an editor colours.

/// A sort of text to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// A comment.
    Comment,
    /// A word of the language.
    Keyword,
    /// A quoted text.
    String,
    /// A number.
    Number,
    /// A regex or a class.
    Regex,
    /// A sign other than a bracket or a separator.
    Operator,
    /// A name in the user's language.
    Name,
    /// The name of a rule, in Aether.
    Rule,
    /// The name of a token, in Aether.
    Token,
    /// The name of a mode, in Aether.
    Mode,
    /// A label, in Aether.
    Label,
    /// The name of an alternative, in Aether.
    Alternative,
}
