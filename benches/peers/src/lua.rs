//! Lua: two whole parsers, and the tokens of `lua.aether` in logos.

use logos::{Lexer, Logos};

pub fn full_moon(text: &str) -> Option<full_moon::ast::Ast> {
    full_moon::parse(text).ok()
}

pub fn tree_sitter() -> tree_sitter::Parser {
    crate::tree_sitter_parser(tree_sitter_lua::LANGUAGE.into())
}

/// Runs logos, and counts the tokens that are not trivia.
pub fn count_tokens(text: &str) -> Option<usize> {
    crate::count_tokens::<Token>(text)
}

#[rustfmt::skip]
#[derive(Logos)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
#[logos(skip("--", comment))]
#[logos(subpattern escape = r#"\\([abfnrtv\\"'0-9]|\r\n?|\n\r?|z[ \t\r\n\x0b\x0c]*|x[0-9a-fA-F]{2}|u\{[0-9a-fA-F]+\})"#)]
enum Token {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Name,
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    #[regex(r"0[xX]([0-9a-fA-F]+\.?[0-9a-fA-F]*|\.[0-9a-fA-F]+)([pP][+-]?[0-9]+)?")]
    Number,
    #[regex(r#""([^"\\\r\n]|(?&escape))*""#)]
    #[regex(r#"'([^'\\\r\n]|(?&escape))*'"#)]
    #[regex(r"\[=*\[", |lexer| close_long_bracket(lexer, lexer.slice().len() - 2))]
    String,
    #[token("#")] Hash,
    #[token("and")] And, #[token("break")] Break, #[token("do")] Do,
    #[token("else")] Else, #[token("elseif")] Elseif, #[token("end")] End,
    #[token("false")] False, #[token("for")] For, #[token("function")] Function,
    #[token("goto")] Goto, #[token("if")] If, #[token("in")] In,
    #[token("local")] Local, #[token("nil")] Nil, #[token("not")] Not,
    #[token("or")] Or, #[token("repeat")] Repeat, #[token("return")] Return,
    #[token("then")] Then, #[token("true")] True, #[token("until")] Until,
    #[token("while")] While, #[token("+")] Plus, #[token("-")] Minus,
    #[token("*")] Star, #[token("/")] Slash, #[token("//")] Slashes,
    #[token("%")] Percent, #[token("^")] Caret, #[token("&")] Ampersand,
    #[token("~")] Tilde, #[token("|")] Bar, #[token("<<")] ShiftLeft,
    #[token(">>")] ShiftRight, #[token("==")] Equal, #[token("~=")] NotEqual,
    #[token("<=")] AtMost, #[token(">=")] AtLeast, #[token("<")] Less,
    #[token(">")] Greater, #[token("=")] Assign, #[token("(")] OpenParen,
    #[token(")")] CloseParen, #[token("{")] OpenBrace, #[token("}")] CloseBrace,
    #[token("[")] OpenBracket, #[token("]")] CloseBracket, #[token("::")] Colons,
    #[token(";")] Semicolon, #[token(":")] Colon, #[token(",")] Comma,
    #[token(".")] Dot, #[token("..")] Concat, #[token("...")] Ellipsis,
}

fn comment(lexer: &mut Lexer<Token>) -> Result<(), ()> {
    let rest = lexer.remainder().as_bytes();
    let level = rest.iter().skip(1).take_while(|&&byte| byte == b'=').count();
    if rest.first() == Some(&b'[') && rest.get(level + 1) == Some(&b'[') {
        lexer.bump(level + 2);
        return close_long_bracket(lexer, level);
    }
    lexer.bump(memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len()));
    Ok(())
}

fn close_long_bracket(lexer: &mut Lexer<Token>, level: usize) -> Result<(), ()> {
    let rest = lexer.remainder().as_bytes();
    let closes = |&at: &usize| {
        rest.get(at + level + 1) == Some(&b']')
            && rest[at + 1..][..level].iter().all(|&b| b == b'=')
    };
    lexer.bump(memchr::memchr_iter(b']', rest).find(closes).ok_or(())? + level + 2);
    Ok(())
}
