//! The format of the files in `cases/`. The build script reads them too.

use ichor::{Engine, Grammar, Loader};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

/// One grammar, and what must hold of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub grammar: String,
    /// The texts that it may import, by path.
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// Every engine on which all of the case holds. Empty: the grammar's own.
    engines: Vec<String>,
    root: Option<String>,
    #[serde(default)]
    pub refused: bool,
    /// The line and column of a diagnostic.
    pub at: Option<[u32; 2]>,
    /// Lines that must each have a diagnostic.
    #[serde(default)]
    pub lines: Vec<u32>,
    pub warns: Option<bool>,
    #[serde(default)]
    pub inputs: Vec<Input>,
}

/// A text, which is accepted unless it has an `error`. Offsets are in bytes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    pub text: String,
    /// The S-expression.
    pub tree: Option<String>,
    /// That of the root.
    pub span: Option<[u32; 2]>,
    /// Those of all nodes, parents first.
    pub spans: Option<Vec<[u32; 2]>>,
    /// The start of the error.
    pub error: Option<u32>,
    /// How many errors a recovering parse reports.
    pub errors: Option<usize>,
    pub end: Option<u32>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub expected: Option<Vec<String>>,
    /// A part of the message.
    pub message: Option<String>,
}

impl Case {
    /// A loader for each engine.
    pub fn loaders(&self) -> Vec<Loader> {
        let loader = self.root.iter().fold(Grammar::loader(), Loader::root);
        let loader = self.files.iter().fold(loader, |it, (path, text)| it.import_text(path, text));
        let on = |name: &String| loader.clone().engine(Engine::from_name(name).expect("an engine"));
        if self.engines.is_empty() { vec![loader] } else { self.engines.iter().map(on).collect() }
    }
}

/// Every case, in a fixed order.
pub fn all() -> Vec<Case> {
    #[derive(Deserialize)]
    struct File {
        case: Vec<Case>,
    }

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases").read_dir().unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path| toml::from_str::<File>(&std::fs::read_to_string(path).unwrap()).unwrap().case;
    paths.iter().flat_map(read).collect()
}
