//! The compiler, through its public interface.

mod build_script;
mod diagnostics;
mod pratt_levels;
mod glr;
