//! The columns of tokens, for layout.

use crate::lexer::TokenStream;

/// Counts columns from the offset that was last asked for, so a long line is not read again.
#[derive(Clone, Copy, Default)]
pub(super) struct Columns {
    offset: usize,
    /// The characters between the start of the line and `offset`.
    before: usize,
}

impl Columns {
    /// The column of `offset`, from 1.
    pub fn at(&mut self, stream: &TokenStream, offset: usize) -> u32 {
        let mark = stream.plan.vocabulary.has_trivia && stream.source.starts_with('\u{FEFF}');
        let first = if mark { '\u{FEFF}'.len_utf8() } else { 0 };
        let (known, offset) = (self.offset.max(first), offset.max(first));
        let between = &stream.source[known.min(offset)..known.max(offset)];
        self.before = if self.offset == 0 || between.contains('\n') {
            stream.source[first..offset].chars().rev().take_while(|&c| c != '\n').count()
        } else if offset < known {
            self.before - between.chars().count()
        } else {
            self.before + between.chars().count()
        };
        self.offset = offset;
        self.before as u32 + 1
    }
}
