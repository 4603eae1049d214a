//! Generates the grammars under `src/`, and one more on every engine.

use ichor::{Engine, Grammar};
use std::path::PathBuf;

fn main() -> Result<(), ichor::Error> {
    ichor::build();
    println!("cargo::rerun-if-changed=grammars");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    for engine in Engine::ALL {
        let grammar = Grammar::loader().engine(engine).load("grammars/deep.aether")?;
        grammar.write_rust(folder.join(format!("deep_{}.rs", engine.name())))?;
    }
    Ok(())
}
