//! The compiler, through its public interface.

mod build_script;
mod bytes;
mod callbacks;
mod causes;
mod conflicts;
mod context;
mod diagnostics;
mod errors;
mod expansion;
mod generated_files;
mod glr;
mod keep;
mod lr;
mod navigation;
mod peg;
mod pratt_levels;
mod recovery;
mod support;
mod warnings;
