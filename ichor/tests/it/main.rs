//! The compiler, through its public interface.

mod diagnostics;
mod pratt_levels;
