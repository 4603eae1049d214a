//! The limits of a parse.

/// The limits of a parse.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How deep the input may nest.
    pub max_depth: u32,
}

impl Options {
    /// The defaults.
    pub const fn new() -> Self {
        Self { max_depth: 1_000_000 }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
