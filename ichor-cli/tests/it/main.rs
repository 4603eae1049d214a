//! The `ichor` command, run as a user runs it.

mod fmt;
mod lsp;
