//! What the tools for grammar authors are made of. It needs the feature `workbench`.

mod document;
mod format;
mod highlight;
mod language;

pub use document::{Completion, Document, Entry, Role};
pub use format::format;
pub use highlight::Highlight;
pub use language::{Language, Reading};
