//! Generates the parsers that the suites race, for `generated!`.

use ichor::Engine::{self, Glr, Lr, Peg};
use ichor::{Grammar, Loader};
use std::path::{Path, PathBuf};
use std::{env, process::Command};

const JSON: &str = "../examples/json/src/json.aether";
const LUA: &str = "../examples/lua/src/lua.aether";

/// The rules that a program wants nodes of.
const URI_PARTS: &str = "scheme userinfo uri-host port path-abempty path-absolute path-rootless \
    path-empty query fragment";
const TOML_PARTS: &str = "keyval std-table array-table simple-key string boolean array inline-table \
    date-time float integer";

/// The feature that needs it, the module's name, its grammar and its engine.
const PARSERS: &[(&str, &str, &str, Engine)] = &[
    ("formats", "csv", "grammars/csv.aether", Peg),
    ("formats", "http", "grammars/http.aether", Peg),
    ("formats", "xml", "grammars/xml.aether", Peg),
    ("javascript", "javascript_peg", "../examples/javascript/src/javascript.aether", Peg),
    ("json", "json_peg", JSON, Peg),
    ("json", "json_lr", JSON, Lr),
    ("json", "json_glr", JSON, Glr),
    ("json", "json_refined_peg", "grammars/json-refined.aether", Peg),
    ("json", "json_refined_lr", "grammars/json-refined.aether", Lr),
    ("json", "log", "grammars/log.aether", Peg),
    ("json", "braces", "grammars/braces.aether", Peg),
    ("json", "indented", "grammars/indented.aether", Peg),
    ("lua", "lua_refined_peg", "grammars/lua-refined.aether", Peg),
    ("lua", "lua_refined_lr", "grammars/lua-refined.aether", Lr),
    ("lua", "lua_peg", LUA, Peg),
    ("lua", "lua_lr", LUA, Lr),
    ("python", "python_tuned", "../examples/python/src/python.aether", Peg),
    ("python", "python_plain", "grammars/python-plain.aether", Peg),
    ("query", "query_json", JSON, Peg),
    ("query", "query_lua", LUA, Peg),
    ("small", "uri", "grammars/uri.aether", Peg),
];

fn main() {
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let is_enabled = |feature| features.split(',').any(|enabled| enabled == feature);
    for &(feature, module, path, engine) in PARSERS {
        if is_enabled(feature) {
            generate(module, path.as_ref(), Grammar::loader().imports_anywhere().engine(engine));
        }
    }
    println!("cargo::rustc-check-cfg=cfg(has_corpus)");
    let abnf = Path::new("../../shared/corpus/grammars/abnf");
    if abnf.exists() {
        println!("cargo::rustc-cfg=has_corpus");
    }
    if is_enabled("formats") && abnf.exists() {
        let (uri, toml) = (abnf.join("rfc3986-uri.abnf"), abnf.join("toml-1.1.0.abnf"));
        for (module, path, parts) in [("abnf_uri", uri, URI_PARTS), ("abnf_toml", toml, TOML_PARTS)]
        {
            let loader = Grammar::loader().without_views();
            generate(module, &path, loader.clone());
            generate(&format!("{module}_kept"), &path, loader.keep(parts.split(' ')));
        }
    }
    if is_enabled("imported") {
        let pest = source_of("pest_grammars");
        println!("cargo::rustc-env=PEST_GRAMMARS={}", pest.display());
        generate("pest_json", &pest.join("src/grammars/json.pest"), Grammar::loader());
        generate("pest_toml", &pest.join("src/grammars/toml.pest"), Grammar::loader());
        if abnf.exists() {
            generate("abnf_json", &abnf.join("rfc8259-json.abnf"), Grammar::loader());
            generate("abnf_toml", &abnf.join("toml-1.1.0.abnf"), Grammar::loader());
        }
    }
}

fn generate(module: &str, path: &Path, loader: Loader) {
    println!("cargo::rerun-if-changed={}", path.display());
    let source = loader.load(path).and_then(|grammar| grammar.to_rust());
    let source = source.unwrap_or_else(|error| panic!("{module}: {error}"));
    let folder = env::var("OUT_DIR").expect("Cargo runs this script");
    let file = Path::new(&folder).join(module).with_extension("rs");
    std::fs::write(file, format!("pub mod {module} {{\n{source}}}\n")).expect("OUT_DIR");
}

/// The folder into which Cargo has unpacked a dependency.
fn source_of(package: &str) -> PathBuf {
    let metadata = Command::new(env!("CARGO")).args(["metadata", "--format-version=1"]).output();
    let metadata: serde_json::Value =
        serde_json::from_slice(&metadata.expect("Cargo").stdout).expect("Cargo's metadata");
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages.find(|it| it["name"] == package).map(|it| &it["manifest_path"]);
    Path::new(manifest.and_then(|path| path.as_str()).expect("a dependency")).with_file_name("")
}
