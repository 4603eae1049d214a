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

    /// These options with another [`max_depth`](Self::max_depth).
    #[must_use]
    pub const fn with_max_depth(mut self, max_depth: u32) -> Self {
        self.max_depth = max_depth;
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
