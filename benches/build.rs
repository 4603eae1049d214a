//! Generates the parsers that the suites race, for `generated!`.

use ichor::Engine::{self, Glr, Lr, Peg};
use std::{env, path::Path};

const JSON: &str = "../examples/json/src/json.aether";
const LUA: &str = "../examples/lua/src/lua.aether";

/// The feature that needs it, the module's name, its grammar and its engine.
const PARSERS: &[(&str, &str, &str, Engine)] = &[
    ("json", "json_peg", JSON, Peg),
    ("json", "json_lr", JSON, Lr),
    ("json", "json_glr", JSON, Glr),
    ("lua", "lua_peg", LUA, Peg),
    ("lua", "lua_lr", LUA, Lr),
    ("small", "uri", "grammars/uri.aether", Peg),
    ("small", "calculator", "../examples/calculator/src/calculator.aether", Peg),
];

fn main() {
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let folder = env::var("OUT_DIR").expect("Cargo runs this script");
    for &(feature, module, path, engine) in PARSERS {
        if features.split(',').any(|enabled| enabled == feature) {
            println!("cargo::rerun-if-changed={path}");
            let grammar = ichor::Grammar::loader().engine(engine).load(path);
            let source = grammar.and_then(|grammar| grammar.to_rust());
            let source = source.unwrap_or_else(|error| panic!("{module}: {error}"));
            let file = Path::new(&folder).join(module).with_extension("rs");
            std::fs::write(file, format!("pub mod {module} {{\n{source}}}\n")).expect("OUT_DIR");
        }
    }
}
