//! The compiler, through its public interface.

mod build_script;
mod diagnostics;
mod glr;
mod pratt_levels;
