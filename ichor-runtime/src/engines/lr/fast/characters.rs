//! What the fast path reads where there is no lexer.

use crate::Span;
use crate::engines::lr::Tables;
use crate::fast::TokenSource;
use crate::plan::{Token, TokenKind};

/// The terminals of a grammar without a lexer.
pub struct Characters<'a> {
    tables: &'a Tables,
    source: &'a str,
    at: usize,
}

impl<'a> Characters<'a> {
    /// The characters of `source`, as `tables` classify them.
    #[inline]
    pub fn new(tables: &'a Tables, source: &'a str) -> Self {
        Self { tables, source, at: 0 }
    }
}

impl TokenSource for Characters<'_> {
    #[inline(always)]
    fn next_token(&mut self) -> Token {
        let start = self.at;
        let ascii = self
            .source
            .as_bytes()
            .get(start)
            .and_then(|&byte| self.tables.ascii.get(usize::from(byte)));
        let (kind, width) = match ascii {
            Some(&kind) => (kind, 1),
            None => (self.source[start..].chars().next())
                .map_or((TokenKind::END, 0), |next| (self.tables.classify(next), next.len_utf8())),
        };
        self.at += width;
        Token { kind, span: Span::new(start as u32, self.at as u32) }
    }
}
