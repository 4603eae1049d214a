//! The compiler, through its public interface.

mod build_script;
mod conflicts;
mod diagnostics;
mod glr;
mod lr;
mod pratt_levels;
