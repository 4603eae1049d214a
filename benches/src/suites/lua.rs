//! Real Lua, from the grammar of `examples/lua`.

use crate::support::{enter_reusing, lua_input, race_lexers, vm};
use anyhow::Result;
use harness::{Bench, Race};
use ichor::Engine;
use ichor_runtime::Tree;
use peers::lua;
use std::io::Write;
use std::process::Command;

generated!(lua_peg, lua_lr);

pub const GRAMMAR: &str = "examples/lua/src/lua.aether";
const LUAC: &str = "luac5.4";

fn count_statements(tree: &Tree) -> usize {
    tree.root().capture("block").map_or(0, |block| block.children().count())
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let input = lua_input(bench)?;
    let (peg_vm, lr_vm) = (vm(GRAMMAR, Engine::Peg)?, vm(GRAMMAR, Engine::Lr)?);
    let mut race = Race::new("Lua", &input);
    race.builds("ichor peg", |text| lua_peg::parse(text).ok(), count_statements);
    enter_reusing(&mut race, "ichor peg, memory reused", &lua_peg::PARSER, count_statements);
    race.accepts("ichor recognize", |text| lua_peg::recognize(text).is_ok());
    race.builds("ichor lr", |text| lua_lr::parse(text).ok(), count_statements);
    race.builds("ichor VM", |text| peg_vm.parse(text).ok(), count_statements);
    race.builds("ichor VM lr", |text| lr_vm.parse(text).ok(), count_statements);
    race.builds("full_moon", lua::full_moon, |ast| {
        ast.nodes().stmts().count() + usize::from(ast.nodes().last_stmt().is_some())
    });
    let mut sitter = lua::tree_sitter();
    race.builds(
        "tree-sitter",
        move |text| sitter.parse(text, None),
        |tree| {
            let root = tree.root_node();
            let is_statement =
                |kind| !matches!(kind, "comment" | "hash_bang_line" | "empty_statement");
            root.named_children(&mut root.walk()).filter(|node| is_statement(node.kind())).count()
        },
    );

    // One process for all the files, so that its start is lost in the total.
    let mut joined = tempfile::NamedTempFile::new()?;
    for text in &input.texts {
        let hide_shebang = if text.starts_with('#') { "--" } else { "" };
        writeln!(joined, "_ = function(...) {hide_shebang}{text}\nend")?;
    }
    if Command::new(LUAC).arg("-v").output().is_ok() {
        let first = input.texts[0].as_str();
        race.enter("luac -p", move |text, watch| {
            let mut luac = Command::new(LUAC);
            (!std::ptr::eq(text, first) || watch.command(luac.arg("-p").arg(joined.path())))
                .then_some(0)
        });
        race.note("luac reads the files joined into one, and also makes bytecode");
    } else {
        race.note("luac5.4 is not installed");
    }

    race.target("ichor peg", 10.0, &["full_moon"]);
    race.target("ichor peg", 20.0, &["tree-sitter"]);
    race.target("ichor peg", 3.0, &["luac -p"]);
    race.target("ichor VM", 3.0, &["full_moon"]);
    race.heap_target("ichor peg", 5.0);
    race.with_first_parse();
    race.chart(&["ichor peg", "ichor lr", "ichor VM", "full_moon", "tree-sitter", "luac -p"]);
    bench.run(race)
}

pub fn lex(bench: &mut Bench) -> Result<()> {
    let (input, vm) = (lua_input(bench)?, vm(GRAMMAR, Engine::Peg)?);
    race_lexers(bench, &input, [&lua_peg::PARSER, &vm], lua::count_tokens)
}
