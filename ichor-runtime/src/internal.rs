//! All that generated code, the compiler and its tools name beyond the public API.
//!
//! Nothing here is stable. A release that changes it raises the number in
//! [`require_parser_format!`](crate::require_parser_format).

/// The tables of a compiled grammar.
pub mod plan {
    pub use crate::plan::*;
}

/// The plain lexer.
pub mod lexer {
    pub use crate::lexer::*;
}

/// What a fast path is written with.
pub mod fast {
    pub use crate::fast::*;
}

/// The `peg` engine.
pub mod peg {
    pub use crate::engines::peg::*;
}

/// The tables of `lr` and `glr`, and their drivers.
pub mod lr {
    pub use crate::engines::lr::*;
}

/// What `glr` needs besides the tables.
pub mod glr {
    pub use crate::engines::glr::*;
}

/// What typed views are written with.
pub mod error {
    pub use crate::error::{Cause, cause};
}

pub mod view {
    pub use crate::eval::view::*;
}

/// Room on the stack.
#[cfg(feature = "std")]
pub mod stack {
    pub use crate::system::stack::with_bytes;
}
