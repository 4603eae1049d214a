//! The entry points that take bytes. They decode those, parse the text, and move every offset back.

use crate::system::vector::ascii_prefix;
use crate::text::bytes::Decoded;
use crate::tree::SourceCache;
use crate::{Lexeme, Parser, Recovered, Setup, SyntaxError, Tokens, Tree};
use alloc::vec::Vec;

impl Parser {
    /// As [`Self::parse`]. Under `@bytes` the input may be any bytes, and else it must be UTF-8.
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn parse_bytes<'s>(&self, bytes: &'s [u8]) -> Result<Tree<'s>, SyntaxError> {
        self.setup().parse_bytes(bytes)
    }

    /// As [`Self::recognize`], for what [`Self::parse_bytes`] takes.
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn recognize_bytes(&self, bytes: &[u8]) -> Result<(), SyntaxError> {
        self.setup().recognize_bytes(bytes)
    }

    /// As [`Self::parse_recovering`], for what [`Self::parse_bytes`] takes.
    #[inline]
    pub fn parse_bytes_recovering<'s>(&self, bytes: &'s [u8]) -> Recovered<'s> {
        self.setup().parse_bytes_recovering(bytes)
    }

    /// As [`Self::tokenize`], for what [`Self::parse_bytes`] takes.
    ///
    /// # Errors
    /// The first bytes that no token matches, or the first `@error` token.
    pub fn tokenize_bytes<'s>(&'s self, bytes: &'s [u8]) -> Result<Vec<Lexeme<'s>>, SyntaxError> {
        all_tokens(self, bytes)?.collect()
    }
}

/// The tokens of [`Parser::tokenize_bytes`] one by one, so that those before an error can be shown.
pub fn all_tokens<'s>(parser: &'s Parser, bytes: &'s [u8]) -> Result<Tokens<'s>, SyntaxError> {
    let setup = parser.setup();
    Ok(match setup.as_text(bytes)? {
        Some(text) => Tokens::new(&setup, text, true),
        None => Tokens::of_bytes(&setup, bytes, true),
    })
}

impl Setup<'_> {
    /// As [`Parser::parse_bytes`].
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn parse_bytes<'s>(&mut self, bytes: &'s [u8]) -> Result<Tree<'s>, SyntaxError> {
        match self.as_text(bytes)? {
            Some(text) => self.decoded(|setup| setup.parse(text)),
            None => self.parse_decoded(bytes),
        }
    }

    /// As [`Parser::recognize_bytes`].
    ///
    /// # Errors
    /// The first syntax error.
    #[inline]
    pub fn recognize_bytes(&self, bytes: &[u8]) -> Result<(), SyntaxError> {
        match self.as_text(bytes)? {
            Some(text) => self.recognize(text),
            None => self.recognize_decoded(bytes),
        }
    }

    /// As [`Parser::parse_bytes_recovering`]. Input that had to be UTF-8 and is not has that one
    /// error, and an empty tree.
    pub fn parse_bytes_recovering<'s>(&mut self, bytes: &'s [u8]) -> Recovered<'s> {
        match self.as_text(bytes) {
            Ok(Some(text)) => self.parse_recovering(text),
            Ok(None) => self.recover_decoded(bytes),
            Err(error) => Recovered::without_structure(&self.parser.plan, "", [error].into()),
        }
    }

    /// Whether the engines cannot read `bytes` as they are.
    #[inline]
    pub(crate) fn must_decode(&self, bytes: &[u8]) -> bool {
        self.parser.plan.vocabulary.bytes && !self.is_decoded && !bytes.is_ascii()
    }

    /// `bytes` as text that the engines can read, unless they must be decoded first.
    #[inline]
    fn as_text<'s>(&self, bytes: &'s [u8]) -> Result<Option<&'s str>, SyntaxError> {
        match ascii_prefix(bytes) {
            ascii if ascii.len() == bytes.len() => Ok(Some(ascii)),
            _ if self.parser.plan.vocabulary.bytes && !self.is_decoded => Ok(None),
            _ => str::from_utf8(bytes).map(Some).map_err(|_| SyntaxError::not_utf8(bytes)),
        }
    }

    /// Runs `work` with this setup, on text that is decoded already.
    #[inline]
    fn decoded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = core::mem::replace(&mut self.is_decoded, true);
        let outcome = work(self);
        self.is_decoded = before;
        outcome
    }

    #[inline(never)]
    pub(super) fn parse_decoded<'s>(&mut self, bytes: &'s [u8]) -> Result<Tree<'s>, SyntaxError> {
        let cache = SourceCache::of_bytes(bytes);
        let decoded = cache.decoded.as_ref().expect("it is a cache of bytes");
        let tree = self.decoded(|setup| setup.parse(decoded.text()));
        let tree = tree.map_err(|error| error.in_bytes(decoded))?;
        Ok(tree.in_bytes(str::from_utf8(bytes).unwrap_or_default(), bytes, &cache))
    }

    #[inline(never)]
    pub(super) fn recognize_decoded(&self, bytes: &[u8]) -> Result<(), SyntaxError> {
        let (setup, decoded) = (for_decoded_text(self.without_memory()), Decoded::new(bytes));
        setup.recognize(decoded.text()).map_err(|error| error.in_bytes(&decoded))
    }

    #[inline(never)]
    pub(super) fn recover_decoded<'s>(&mut self, bytes: &'s [u8]) -> Recovered<'s> {
        let cache = SourceCache::of_bytes(bytes);
        let decoded = cache.decoded.as_ref().expect("it is a cache of bytes");
        let Recovered { tree, errors, is_truncated } =
            self.decoded(|setup| setup.parse_recovering(decoded.text()));
        let errors = errors.into_iter().map(|error| error.in_bytes(decoded)).collect();
        let tree = tree.in_bytes(str::from_utf8(bytes).unwrap_or_default(), bytes, &cache);
        Recovered { tree, errors, is_truncated }
    }
}

/// `setup`, for a text in which bytes have been replaced by their stand-ins already.
pub fn for_decoded_text(mut setup: Setup<'_>) -> Setup<'_> {
    setup.is_decoded = true;
    setup
}
