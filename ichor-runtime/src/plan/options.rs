//! The limits of a parse.

/// The limits of a parse.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How deep the input may nest.
    pub max_depth: u32,
    /// How much `glr` may spend between a split of its stack and the return to one stack. A step
    /// costs 1, and a record that it keeps 8.
    pub max_work: u64,
    /// How many errors recovery reports before it skips the rest of the input. At least one is.
    pub max_errors: u32,
    /// How long an item of a [`Stream`](crate::Stream) may be, in bytes.
    pub max_item_bytes: u32,
    /// How much of a long list goes into one segment. It changes no result, so tests vary it.
    pub(crate) segment_bytes: u32,
}

impl Options {
    /// The defaults.
    pub const fn new() -> Self {
        Self {
            max_depth: 1_000_000,
            max_work: 150_000_000,
            max_errors: 100,
            max_item_bytes: 1 << 24,
            segment_bytes: 4096,
        }
    }

    /// These options with another [`max_depth`](Self::max_depth).
    #[must_use]
    pub const fn with_max_depth(mut self, max_depth: u32) -> Self {
        self.max_depth = max_depth;
        self
    }

    /// These options with another [`max_work`](Self::max_work).
    #[must_use]
    pub const fn with_max_work(mut self, max_work: u64) -> Self {
        self.max_work = max_work;
        self
    }

    /// These options with another [`max_errors`](Self::max_errors).
    #[must_use]
    pub const fn with_max_errors(mut self, max_errors: u32) -> Self {
        self.max_errors = max_errors;
        self
    }

    /// These options with another [`max_item_bytes`](Self::max_item_bytes).
    #[must_use]
    pub const fn with_max_item_bytes(mut self, max_item_bytes: u32) -> Self {
        self.max_item_bytes = max_item_bytes;
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
