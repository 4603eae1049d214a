//! What recovery can supply.

use super::{Resumable, is_misspelling};
use crate::input::failure::Failure;
use crate::lexer::TokenStream;
use crate::plan::{Engine, Need, Plan, TokenKind};
use alloc::vec::Vec;

/// Without a lexer, what is tried where a class or a token's body was expected: the likeliest first.
const CHARACTERS: &str = "a0\"', \n)]}>;:=.-+*/A1<([{|&!?#$%@^_~`\\";

/// A token or, without a lexer, some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece<'a> {
    pub kind: TokenKind,
    /// Its text, if it can have only one.
    pub text: Option<&'a str>,
    pub need: Need,
}

impl<'a> Piece<'a> {
    pub fn token(plan: &'a Plan, kind: TokenKind) -> Self {
        let text = plan.schema.kind(plan.vocabulary.kind(kind).leaf).fixed_text.as_deref();
        Self { kind, text, need: plan.needs[kind.index()] }
    }

    /// The tokens of which `text` may be a misspelling.
    pub fn keywords_like(plan: &'a Plan, text: &'a str) -> impl Iterator<Item = Self> {
        let kinds = (0..plan.vocabulary.kinds.len()).map(TokenKind::new);
        let pieces = kinds.map(|kind| Self::token(plan, kind));
        pieces.filter(move |piece| piece.text.is_some_and(|word| is_misspelling(text, word)))
    }

    fn text(text: &'a str) -> Self {
        let need = match text {
            ")" | "]" | "}" => Need::Always,
            "\"" | "'" | ":" | ";" | "=" | ">" => Need::AsName,
            _ if text.starts_with(char::is_alphanumeric) || text == "," => Need::Sometimes,
            _ => Need::Never,
        };
        Self { kind: TokenKind::UNMATCHED, text: Some(text), need }
    }

    pub fn is_punctuation(self) -> bool {
        self.text.is_some_and(|text| !text.starts_with(char::is_alphanumeric))
    }
}

/// What might stand where `engine` is stuck in `stream`.
pub(super) fn viable<'a>(
    plan: &'a Plan,
    engine: &mut dyn Resumable,
    stream: &mut TokenStream,
) -> Vec<Piece<'a>> {
    let characters = (0..CHARACTERS.len()).map(|index| &CHARACTERS[index..=index]);
    let mut texts = Vec::new();
    match &plan.engine {
        _ if !plan.vocabulary.scannerless => {
            return engine
                .viable(stream)
                .into_iter()
                .map(|kind| Piece::token(plan, kind))
                .collect();
        }
        Engine::Lr(tables) => {
            let letters = "bcdefghijklmnopqrstuvwxyzBCDEFGHIJKLMNOPQRSTUVWXYZ23456789\t\r";
            let all = characters.chain((0..letters.len()).map(|index| &letters[index..=index]));
            let is_of = |text: &str, kind| text.chars().all(|first| tables.classify(first) == kind);
            let kinds = engine.viable(stream);
            texts.extend(
                kinds.into_iter().filter_map(|kind| all.clone().find(|text| is_of(text, kind))),
            );
        }
        Engine::Peg(_) => {
            if let Failure::Unexpected { expected, .. } | Failure::Misplaced { expected, .. } =
                engine.failure(stream)
            {
                let fixed =
                    expected.iter().map(|&leaf| plan.schema.kind(leaf).fixed_text.as_deref());
                texts.extend(fixed.clone().flatten());
                texts.extend(characters.take(if fixed.count() > texts.len() { 7 } else { 0 }));
                texts.sort_unstable();
                texts.dedup();
            }
        }
    }
    texts.into_iter().map(Piece::text).collect()
}
