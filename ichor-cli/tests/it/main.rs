//! The `ichor` command, run as a user runs it.

mod ambiguities;
mod cases;
mod files;
mod fmt;
mod grammars;
mod hints;
mod lsp;
mod manual;
mod parse;
mod query;
mod sample;
mod sandbox;
