//! Queries, through their public interface.

mod errors;
mod matches;
mod reference;

use ichor_query::Query;
use ichor_runtime::{Parser, Tree};

const SCRIPT: &str = r##"@skip SPACE, COMMENT
    COMMENT := "#" [^\n]*   NAME := [a-zA-Z]+   NUMBER := DIGIT+
    file      := block
    block     := statement*
    statement := "def" NAME "{" block "}"            -> def
               | 'let' NAME ("=" value:expr)? ";"    -> let
               | expr ";"                            -> show
    expr      := f:NAME "(" _arguments? ")"          -> call
               | NAME                                -> name
               | NUMBER                              -> number
               | "nil"                               -> nil
               > left:expr op:("+" | "-") right:expr -> binary
    _arguments := expr ("," expr)*"##;

fn parser(root: &str, definitions: &str) -> Parser {
    let text = format!("@grammar \"g\" @root {root}\n{definitions}");
    ichor::Grammar::from_text(&text).unwrap().compile().unwrap()
}

fn script() -> &'static Parser {
    static PARSER: std::sync::LazyLock<Parser> =
        std::sync::LazyLock::new(|| parser("file", SCRIPT));
    &PARSER
}

/// The matches as `name=text`, with a blank between captures and ` | ` between matches.
fn shown(parser: &Parser, query: &str, tree: &Tree) -> String {
    let query = Query::new(parser, query).unwrap();
    let matches = query.matches(tree.root()).unwrap();
    let show = |found: &ichor_query::Match| {
        Vec::from_iter(found.captures.iter().map(|it| format!("{}={}", it.name, it.element.text())))
            .join(" ")
    };
    Vec::from_iter(matches.iter().map(show)).join(" | ")
}
