//! What the tools for grammar authors are made of. It needs the feature `workbench`.

mod coverage;
mod diagram;
mod document;
mod format;
mod highlight;
mod language;
mod sample;
mod tokens;
mod trace;

pub use coverage::{Alternative, Coverage};
pub use diagram::{diagram_page, diagram_svg};
pub use document::{Completion, Document, Entry, Role};
pub use format::format;
pub use highlight::Highlight;
pub use language::{Language, Reading};
pub use sample::Sampler;
pub use tokens::{TokenListing, token_without_lexer, tokens};
pub use trace::Tracer;
