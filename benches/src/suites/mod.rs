//! The suites. Each is a file with a `run` function, and a row here.

mod ambiguous;
mod build_time;
#[cfg(all(feature = "json", feature = "lua"))]
mod context;
#[cfg(feature = "json")]
mod deserialize;
#[cfg(all(feature = "json", feature = "lua"))]
mod documents;
mod editor;
#[cfg(all(feature = "json", feature = "lua"))]
mod errors;
#[cfg(feature = "formats")]
mod formats;
#[cfg(feature = "imported")]
mod imported;
#[cfg(feature = "json")]
mod interfaces;
#[cfg(feature = "javascript")]
mod javascript;
#[cfg(feature = "json")]
mod json;
mod loading;
#[cfg(feature = "lua")]
mod lua;
#[cfg(any(feature = "javascript", feature = "python"))]
mod mistakes;
mod prolog;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "query")]
mod query;
#[cfg(feature = "lua")]
mod recovery;
#[cfg(all(feature = "json", feature = "lua"))]
mod scale;
#[cfg(feature = "small")]
mod small;
#[cfg(all(feature = "formats", has_corpus))]
mod standards;
#[cfg(feature = "json")]
mod stream;

type Suite = fn(&mut harness::Bench) -> anyhow::Result<()>;

pub const ALL: &[(&str, Suite)] = &[
    #[cfg(feature = "json")]
    ("json", json::run),
    #[cfg(feature = "json")]
    ("json-lex", json::lex),
    #[cfg(feature = "json")]
    ("json-walk", json::walk),
    #[cfg(feature = "json")]
    ("json-deserialize", deserialize::run),
    #[cfg(feature = "json")]
    ("interfaces", interfaces::run),
    #[cfg(feature = "json")]
    ("stream", stream::run),
    #[cfg(feature = "lua")]
    ("lua", lua::run),
    #[cfg(feature = "lua")]
    ("lua-lex", lua::lex),
    #[cfg(feature = "lua")]
    ("recovery", recovery::run),
    #[cfg(feature = "python")]
    ("python", python::run),
    #[cfg(feature = "python")]
    ("python-recovery", python::recovery::run),
    #[cfg(feature = "javascript")]
    ("javascript", javascript::run),
    #[cfg(feature = "javascript")]
    ("javascript-recovery", javascript::recovery),
    #[cfg(feature = "small")]
    ("small", small::run),
    #[cfg(feature = "formats")]
    ("http", formats::http),
    #[cfg(feature = "formats")]
    ("xml", formats::xml),
    #[cfg(feature = "formats")]
    ("csv", formats::csv),
    #[cfg(all(feature = "formats", has_corpus))]
    ("uri", standards::uri),
    #[cfg(all(feature = "formats", has_corpus))]
    ("toml", standards::toml),
    ("prolog", prolog::run),
    #[cfg(all(feature = "json", feature = "lua"))]
    ("scale", scale::run),
    #[cfg(all(feature = "json", feature = "lua"))]
    ("errors", errors::run),
    #[cfg(all(feature = "json", feature = "lua"))]
    ("context", context::run),
    #[cfg(all(feature = "json", feature = "lua"))]
    ("documents", documents::run),
    #[cfg(feature = "imported")]
    ("pest", imported::pest),
    #[cfg(all(feature = "imported", has_corpus))]
    ("abnf", imported::abnf::run),
    #[cfg(feature = "imported")]
    ("yacc", imported::yacc),
    #[cfg(feature = "query")]
    ("json-query", query::json),
    #[cfg(feature = "query")]
    ("lua-query", query::lua),
    #[cfg(feature = "query")]
    ("python-query", query::python),
    ("ambiguous", ambiguous::run),
    ("loading", loading::run),
    ("editor", editor::run),
    ("build-time", build_time::run),
];

pub fn names() -> String {
    ALL.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}
