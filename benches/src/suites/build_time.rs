//! What a parser costs to build: small crates in a scratch folder, in Cargo's debug profile.

use crate::support::in_repository;
use anyhow::{Result, ensure};
use harness::{Bench, Watch};
use ichor::Grammar;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

const JSON: &str = "examples/json/src/json.aether";
const LUA: &str = "examples/lua/src/lua.aether";
const JSON_TEXT: &str = r#"{"hello": [1, true]}"#;
const LUA_TEXT: &str = "local t = {1, x = 'y'} for k, v in pairs(t) do print(k .. -v) end -- done";

/// Seconds on the wall, and of all processors together.
type Times = [f64; 2];

pub fn run(bench: &mut Bench) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (folder, rounds) = (scratch.path(), if bench.settings.quick { 1 } else { 3 });

    let title = "Clean build of a JSON parser";
    let crates = [
        Crate::ichor_checked_in(folder.join("ichor-checked-in"))?,
        Crate::ichor(folder.join("ichor-build-script"), JSON, JSON_TEXT)?,
        Crate::pest(folder.join("pest"), "benches/peers/src/json/json.pest", JSON_TEXT)?,
        Crate::lalrpop(folder.join("lalrpop"))?,
    ];
    let [checked_in, script, pest, lalrpop] = race(title, &crates, rounds, |hello| {
        hello.cargo("clean")?;
        hello.cargo("build")
    })?;
    hold(bench, title, "checked in, of pest's time", checked_in / pest, 0.6);
    hold(bench, title, "with build.rs, of LALRPOP's time", script / lalrpop, 1.0);

    let title = "Rebuild after an edit to a Lua grammar";
    let crates = [
        Crate::ichor(folder.join("ichor-lua"), LUA, LUA_TEXT)?,
        Crate::pest(folder.join("pest-lua"), "benches/grammars/lua.pest", LUA_TEXT)?,
    ];
    crates.iter().try_for_each(|lua| lua.cargo("build").map(drop))?;
    let [ichor, pest] = race(title, &crates, rounds + 2, |lua| {
        // Each edit adds a keyword.
        let grammar = fs::read_to_string(&lua.grammar)?;
        let choice = format!("(\"break\" | \"leave{}\")", grammar.len());
        fs::write(&lua.grammar, grammar.replacen("\"break\"", &choice, 1))?;
        lua.cargo("build")
    })?;
    hold(bench, title, "of pest's time", ichor / pest, 1.0);

    println!("\nGenerating the Lua parser");
    let mut seconds = Vec::new();
    for _ in 0..5 {
        let start = Instant::now();
        Grammar::load(in_repository(LUA))?.to_rust()?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    hold(bench, "Generating the Lua parser", "seconds", median(seconds), 0.2);
    Ok(())
}

fn hold(bench: &mut Bench, title: &str, what: &str, figure: f64, most: f64) {
    bench.verdict(title, figure <= most, &format!("{what}: {figure:.2} (at most {most})"));
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Takes `step` on each crate in turn, checks that each then parses, and gives median wall times.
fn race<const N: usize>(
    title: &str,
    crates: &[Crate; N],
    rounds: usize,
    step: impl Fn(&Crate) -> Result<Times>,
) -> Result<[f64; N]> {
    println!("\n{title}\n  {:<28}{:>9}{:>14}", "", "seconds", "of processor");
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (each, samples) in crates.iter().zip(&mut samples) {
            samples.push(step(each)?);
            each.cargo("run")?;
        }
    }
    Ok(std::array::from_fn(|index| {
        let [wall, processor] =
            [0, 1].map(|i| median(samples[index].iter().map(|t| t[i]).collect()));
        let name = crates[index].folder.file_name().unwrap_or_default().to_string_lossy();
        println!("  {name:<28}{wall:>9.2}{processor:>14.2}");
        wall
    }))
}

/// A program that parses one text.
struct Crate {
    folder: PathBuf,
    grammar: PathBuf,
}

impl Crate {
    fn ichor(folder: PathBuf, grammar: &str, text: &str) -> Result<Self> {
        let needs = format!("{}[build-dependencies]\n{}", ours("ichor-runtime"), ours("ichor"));
        let main =
            format!("ichor_runtime::include_parser!(hello);\n{}", program("hello::parse(", text));
        Self::new(folder, &needs, grammar, &main, Some("ichor::build()"))
    }

    fn ichor_checked_in(folder: PathBuf) -> Result<Self> {
        let main = format!("mod hello;\n{}", program("hello::parse(", JSON_TEXT));
        let hello = Self::new(folder, &ours("ichor-runtime"), JSON, &main, None)?;
        Grammar::load(&hello.grammar)?.write_rust(hello.grammar.with_extension("rs"))?;
        Ok(hello)
    }

    fn pest(folder: PathBuf, grammar: &str, text: &str) -> Result<Self> {
        let main = format!(
            "use pest::Parser;\n#[derive(pest_derive::Parser)]\n#[grammar = \"hello.pest\"]\nstruct Hello;\n{}",
            program("Hello::parse(Rule::document, ", text)
        );
        Self::new(folder, "pest = '2'\npest_derive = '2'", grammar, &main, None)
    }

    fn lalrpop(folder: PathBuf) -> Result<Self> {
        let needs = "lalrpop-util = { version = '0.23', features = ['lexer', 'unicode'] }\n\
                     [build-dependencies]\nlalrpop = '0.23'";
        let main = format!(
            "lalrpop_util::lalrpop_mod!(hello);\n{}",
            program("hello::ValueParser::new().parse(", JSON_TEXT)
        );
        Self::new(
            folder,
            needs,
            "benches/grammars/hello.lalrpop",
            &main,
            Some("lalrpop::process_src().unwrap()"),
        )
    }

    fn new(
        folder: PathBuf,
        dependencies: &str,
        grammar: &str,
        main: &str,
        script: Option<&str>,
    ) -> Result<Self> {
        let original = in_repository(grammar);
        let grammar =
            folder.join("src/hello").with_extension(original.extension().unwrap_or_default());
        fs::create_dir_all(folder.join("src"))?;
        fs::copy(original, &grammar)?;
        fs::write(folder.join("src/main.rs"), main)?;
        // Cargo keeps no incremental cache for a dependency from git or a registry, as users have
        // Ichor and as the peers are here. For one from a path it would.
        let package = "[workspace]\n[profile.dev.package.'*']\nincremental = false\n\
                       [package]\nname = 'hello'\nedition = '2024'";
        fs::write(folder.join("Cargo.toml"), format!("{package}\n[dependencies]\n{dependencies}"))?;
        if let Some(script) = script {
            fs::write(folder.join("build.rs"), format!("fn main() {{ {script} }}"))?;
        }
        let hello = Self { folder, grammar };
        hello.cargo("fetch")?;
        Ok(hello)
    }

    fn cargo(&self, verb: &str) -> Result<Times> {
        let mut cargo = Command::new("cargo");
        cargo.args([verb, "--quiet"]).current_dir(&self.folder).env("CARGO_TARGET_DIR", "target");
        let (start, mut watch) = (Instant::now(), Watch::default());
        ensure!(watch.command(&mut cargo), "`cargo {verb}` failed in {}", self.folder.display());
        Ok([start.elapsed(), watch.elapsed()].map(|time| time.as_secs_f64()))
    }
}

fn ours(name: &str) -> String {
    format!("{name} = {{ path = {:?} }}\n", in_repository(name))
}

fn program(open_call: &str, text: &str) -> String {
    format!("fn main() {{ {open_call}{text:?}).unwrap(); }}")
}
