//! LALRPOP, with logos as its lexer.

use super::Json;
use logos::Logos;

lalrpop_util::lalrpop_mod!(grammar, "/json/json.rs");

#[derive(Logos, Clone, Debug)]
#[logos(skip r"[ \t\r\n]+")]
pub enum Token<'s> {
    #[regex(r#""([^"\\\x00-\x1f]|\\(["\\/bfnrt]|u[0-9a-fA-F]{4}))*""#)]
    String(&'s str),
    #[regex(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")]
    Number(&'s str),
    #[token("true")]
    True,
    #[token("false")]
    False,
    #[token("null")]
    Null,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
}

pub fn parse(text: &str) -> Option<Json<'_>> {
    let tokens = Token::lexer(text).spanned().map(|(token, at)| Ok((at.start, token?, at.end)));
    grammar::ValueParser::new().parse(tokens).ok()
}

/// Runs logos alone, and counts the tokens that are not trivia.
pub fn count_tokens(text: &str) -> Option<usize> {
    crate::count_tokens::<Token>(text)
}
