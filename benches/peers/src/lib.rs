//! The parsers that Ichor is measured against, each written as its own docs advise for speed.
//! Nothing here depends on Ichor, so a change to Ichor does not rebuild them.

#[cfg(feature = "small")]
pub mod calculator;
#[cfg(feature = "formats")]
pub mod formats;
#[cfg(feature = "javascript")]
pub mod javascript;
#[cfg(feature = "json")]
pub mod json;
#[cfg(feature = "lua")]
pub mod lua;
#[cfg(feature = "python")]
pub mod python;
#[cfg(feature = "query")]
pub mod query;
#[cfg(feature = "small")]
pub mod uri;

#[cfg(feature = "lua")]
pub use full_moon;
#[cfg(feature = "tree-sitter")]
pub use tree_sitter;

#[cfg(any(
    feature = "javascript",
    feature = "json",
    feature = "lua",
    feature = "python",
    feature = "query"
))]
fn tree_sitter_parser(language: tree_sitter::Language) -> tree_sitter::Parser {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&language).expect("the grammar fits this tree-sitter");
    parser
}

/// How many tokens logos finds, or `None` at an error.
#[cfg(any(feature = "json", feature = "lua"))]
fn count_tokens<'s, T: logos::Logos<'s, Source = str, Extras = ()>>(
    text: &'s str,
) -> Option<usize> {
    T::lexer(text).try_fold(0, |count, token| std::hint::black_box(token).ok().map(|_| count + 1))
}
