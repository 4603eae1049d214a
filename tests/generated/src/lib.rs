//! Generated parsers for the tests in `tests/it`, under lints that they must not trip.
//!
//! No comment in a grammar may become a doctest of this crate.
#![forbid(unsafe_code, missing_docs)]
#![warn(clippy::pedantic, missing_debug_implementations, unreachable_pub, rust_2018_idioms)]

ichor_runtime::include_parser!(pub awkward_names);
ichor_runtime::include_parser!(pub ladder);
ichor_runtime::include_parser!(pub QueryParser);
ichor_runtime::include_parser!(pub script);
ichor_runtime::include_parser!(pub r#version);
ichor_runtime::include_parser!(pub words);

/// `grammars/deep.aether` on `peg`.
pub mod deep_peg {
    include!(concat!(env!("OUT_DIR"), "/deep_peg.rs"));
}

/// `grammars/deep.aether` on `lr`.
pub mod deep_lr {
    include!(concat!(env!("OUT_DIR"), "/deep_lr.rs"));
}

/// `grammars/deep.aether` on `glr`.
pub mod deep_glr {
    include!(concat!(env!("OUT_DIR"), "/deep_glr.rs"));
}
