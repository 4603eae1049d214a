//! What several suites need: their inputs, and Ichor's usual contestants.

use anyhow::{Context, Result, ensure};
use harness::{Bench, Input, Race};
use ichor::{Engine, Grammar};
use ichor_runtime::{Parser, Tree};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A path from the root of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// A grammar of the repository, on the VM.
pub fn vm(path: &str, engine: Engine) -> Result<Parser> {
    Ok(Grammar::loader().imports_anywhere().engine(engine).load(in_repository(path))?.compile()?)
}

/// Parsers, each with its name as a contestant.
pub type Parsers = Vec<(String, Parser)>;

/// The `generated` parsers, which are in the order of the engines, and one on the VM for each engine.
pub fn with_vms(grammar: &str, generated: &[&Parser]) -> Result<Parsers> {
    let mut parsers = Parsers::new();
    for (index, engine) in Engine::ALL.into_iter().enumerate() {
        let name = format!("{engine:?}").to_lowercase();
        parsers
            .extend(generated.get(index).map(|&parser| (format!("ichor {name}"), parser.clone())));
        parsers.push((format!("ichor VM {name}"), vm(grammar, engine)?));
    }
    Ok(parsers)
}

/// The files that were given, or else the three of nativejson-benchmark.
pub fn json_inputs(bench: &Bench) -> Result<Vec<Input>> {
    if !bench.settings.files.is_empty() {
        return bench.settings.files.iter().map(|path| Input::read(path)).collect();
    }
    let folder = in_repository("../shared/corpus/bench");
    let inputs = ["twitter.json", "citm_catalog.json", "canada.json"].into_iter();
    let inputs: Result<_> = inputs.map(|name| Input::read(&folder.join(name))).collect();
    inputs.context("name the JSON files to parse, such as those of nativejson-benchmark")
}

/// All the Lua in the files and folders that were given, or else in two of Debian's packages.
pub fn lua_input(bench: &Bench) -> Result<Input> {
    let mut roots = bench.settings.files.clone();
    if roots.is_empty() {
        roots.push(fetch_corpus(".ci/lua-corpus")?);
    }
    read_all(&roots, &["lua", "nse"])
}

/// The Python in the files and folders that were given, or else CPython's library and Django.
pub fn python_inputs(bench: &Bench) -> Result<Vec<Input>> {
    if !bench.settings.files.is_empty() {
        return Ok(vec![read_all(&bench.settings.files, &["py"])?]);
    }
    let corpus = fetch_corpus(".ci/python-corpus")?;
    let read = |(name, folder): (&str, &str)| {
        let input = read_all(&[corpus.join(folder)], &["py"])?;
        Ok(Input { name: format!("{name}, {}", input.name), ..input })
    };
    [("CPython's library", "cpython/lib/python3.13"), ("Django", "packages/django")]
        .into_iter()
        .map(read)
        .collect()
}

/// The files with one of these extensions, among `roots` and in the folders among them.
pub fn read_all(roots: &[PathBuf], extensions: &[&str]) -> Result<Input> {
    let mut texts = Vec::new();
    for entry in roots.iter().flat_map(|root| walkdir::WalkDir::new(root).sort_by_file_name()) {
        let entry = entry?;
        let is_wanted =
            entry.path().extension().is_some_and(|end| extensions.iter().any(|&it| end == it));
        if is_wanted && entry.file_type().is_file() {
            texts.extend(Input::read(entry.path())?.texts);
        }
    }
    ensure!(!texts.is_empty(), "there is no .{} file to parse", extensions.join(" or ."));
    Ok(Input { name: format!("{} files", texts.len()), texts })
}

/// One program of about so many bytes: the files of [`lua_input`], each as a block.
pub fn lua_program(bench: &Bench, bytes: usize) -> Result<Input> {
    let (files, mut program) = (lua_input(bench)?.texts, String::new());
    let fits = |text: &&String| !text.starts_with('#') && text.len() < bytes / 10;
    for text in files.iter().filter(fits).cycle() {
        if program.len() >= bytes {
            break;
        }
        program += &format!("do {text}\nend\n");
    }
    Ok(Input::new("Lua", program))
}

/// An error is a missing token, or an error node that is in no other.
#[cfg(feature = "tree-sitter")]
pub fn count_tree_sitter_errors(tree: &peers::tree_sitter::Tree) -> usize {
    let (mut errors, mut pending, mut cursor) = (0, vec![tree.root_node()], tree.walk());
    while let Some(node) = pending.pop() {
        if node.is_error() || node.is_missing() {
            errors += 1;
        } else if node.has_error() {
            let count = pending.len();
            pending.extend(node.children(&mut cursor).filter(|child| child.has_error()));
            // A missing token that the grammar hides is no child.
            errors += usize::from(count == pending.len());
        }
    }
    errors
}

/// Enters `parser`, building each tree in the memory of the one before.
pub fn enter_reusing<'a>(
    race: &mut Race<'a>,
    name: &str,
    parser: &'a Parser,
    tally: fn(&Tree) -> usize,
) {
    let mut setup = parser.setup();
    race.enter(name, move |text, watch| {
        let tree = watch.time(|| setup.parse(text)).ok()?;
        let tally = watch.tally(|| tally(&tree));
        setup.recycle(tree);
        Some(tally)
    });
}

/// Races the lexers of both backends against logos. The tally is the tokens that are not trivia.
pub fn race_lexers(
    bench: &mut Bench,
    input: &Input,
    [generated, vm]: [&Parser; 2],
    logos: fn(&str) -> Option<usize>,
) -> Result<()> {
    let mut race = Race::new("Lexing alone", input);
    for (name, parser) in [("ichor", generated), ("ichor VM", vm)] {
        let count = |text| {
            let mut tokens = parser.tokens(text);
            tokens.try_fold(0, |count, token| {
                black_box(token.ok()?.kind);
                Some(count + 1)
            })
        };
        race.builds(name, count, |&count| count);
    }
    race.builds("logos", logos, |&count| count);
    race.target("ichor", 1.0, &["logos"]);
    bench.run(race)
}

/// Runs a script of the repository that fetches a corpus, and gives the folder that it prints.
pub fn fetch_corpus(script: &str) -> Result<PathBuf> {
    let fetch = Command::new(in_repository(script)).stderr(Stdio::inherit()).output()?;
    ensure!(fetch.status.success(), "{script} has failed: name the files or folders to parse");
    Ok(String::from_utf8(fetch.stdout)?.trim_end().into())
}
