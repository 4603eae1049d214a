//! The list of the tokens that compete in the lexer, and the check that there is a lexer.

use crate::front::aether::Predefined;
use crate::front::model::{Model, Source};
use crate::{Error, Grammar};
use ichor_ir::TokenBody;

/// A token that competes in one mode of the lexer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TokenListing {
    /// The mode, or `@contextual` for a token that competes in none.
    pub mode: String,
    /// The name under which the parser gets it, or a string in its quotes.
    pub name: String,
    /// Its body as written, on one line.
    pub pattern: String,
    /// Whether it is a skip token.
    pub is_trivia: bool,
    /// Whether its match is a syntax error, as with `@error`.
    pub is_error: bool,
    /// Whether its match is only the start of the next token, as with ANTLR's `more`.
    pub is_continued: bool,
}

/// The tokens of each mode, in the order that settles a tie, and then the contextual ones. Without
/// a lexer there are none.
///
/// # Errors
/// As [`Grammar::check`].
pub fn tokens(grammar: &Grammar) -> Result<Vec<TokenListing>, Error> {
    grammar.with_compiled(|compiled| {
        let (model, mut listings) = (&compiled.model, Vec::new());
        for mode in &model.lexicon.modes {
            for competitor in &mode.competitors {
                let info = model.lexicon.vocabulary.kind(competitor.kind);
                let name = model.schema.kind(info.leaf).name.to_string();
                let pattern = written_pattern(grammar, model, competitor.source, &name);
                listings.push(TokenListing {
                    mode: mode.name.clone(),
                    name,
                    pattern,
                    is_trivia: info.trivia,
                    is_error: info.error.is_some(),
                    is_continued: info.continues,
                });
            }
        }
        for &(kind, id) in &model.lexicon.contextual {
            let name = model.schema.kind(model.lexicon.vocabulary.kind(kind).leaf).name.to_string();
            let pattern = written_pattern(grammar, model, Source::Pattern(id), &name);
            listings.push(TokenListing {
                mode: "@contextual".into(),
                name,
                pattern,
                is_trivia: false,
                is_error: false,
                is_continued: false,
            });
        }
        listings
    })
}

fn written_pattern(grammar: &Grammar, model: &Model, source: Source, kind_name: &str) -> String {
    let defined_as = match source {
        Source::Pattern(id) => model.lexicon.patterns[id.index()].name.as_deref(),
        Source::Native(_) => None,
    };
    let name = defined_as.unwrap_or(kind_name);
    match grammar.ir().tokens.iter().find(|token| token.name.text == name).map(|it| &it.body) {
        Some(TokenBody::Pattern(body)) => {
            grammar.sources().text(body.span).lines().map(str::trim).collect::<Vec<_>>().join(" ")
        }
        Some(TokenBody::External | TokenBody::Spelled(_)) => name.into(),
        None => Predefined::from_name(name).map_or(name, |token| token.body()).into(),
    }
}

/// A token that no text can be, if `grammar` is a yacc grammar that was given no lexer.
pub fn token_without_lexer(grammar: &Grammar) -> Option<&str> {
    crate::front::resolve::token_without_lexer(grammar.ir())
}
