//! The list of the tokens that compete in the lexer.

use super::Grammar;
use crate::Error;
use crate::model::{Model, Source};
use ichor_ir::TokenBody;

/// A token that competes in one mode of the lexer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TokenListing {
    /// The mode.
    pub mode: String,
    /// The token's name, or a string in its quotes.
    pub name: String,
    /// Its body as written, on one line.
    pub pattern: String,
    /// Whether it is a skip token.
    pub is_trivia: bool,
}

impl Grammar {
    /// The tokens of each mode, in the order that settles a tie. Without a lexer there are none.
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn tokens(&self) -> Result<Vec<TokenListing>, Error> {
        let model = &self.compiled()?.model;
        let mut listings = Vec::new();
        for mode in &model.lexicon.modes {
            for competitor in &mode.competitors {
                let info = model.lexicon.vocabulary.kind(competitor.kind);
                let name = model.schema.kind(info.leaf).name.to_string();
                let pattern = self.written_pattern(model, competitor.source, &name);
                listings.push(TokenListing {
                    mode: mode.name.clone(),
                    name,
                    pattern,
                    is_trivia: info.trivia,
                });
            }
        }
        Ok(listings)
    }

    fn written_pattern(&self, model: &Model, source: Source, kind_name: &str) -> String {
        let defined_as = match source {
            Source::Pattern(id) => model.lexicon.patterns[id.index()].name.as_deref(),
            Source::Native(_) => None,
        };
        let name = defined_as.unwrap_or(kind_name);
        let token = self.ir.tokens.iter().find(|token| token.name.text == name);
        match (token.map(|token| &token.body), name) {
            (Some(TokenBody::Pattern(body)), _) => {
                self.sources.text(body.span).lines().map(str::trim).collect::<Vec<_>>().join(" ")
            }
            (None, "DIGIT") => "[0-9]".into(),
            (None, "ALPHA") => "[a-zA-Z]".into(),
            (None, "ALNUM") => "DIGIT | ALPHA".into(),
            (None, "SPACE") => r"[ \t\r\n]".into(),
            (None, "HEX") => "[0-9a-fA-F]".into(),
            _ => name.into(),
        }
    }
}
