//! Lists the pages under `docs/`, so that none can be left out of the tests.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../docs");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let mut pages =
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.sort();
    let (mut modules, mut table) = (String::new(), String::new());
    for path in pages {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
        modules +=
            &format!("#[cfg(doctest)]\n#[doc = include_str!({path:?})]\nmod page_{name} {{}}\n");
        table += &format!("({name:?}, include_str!({path:?})), ");
    }
    modules += &tutorial_program(&fs::read_to_string(folder.join("tutorial.md"))?);
    let source = format!("{modules}#[cfg(test)]\nconst PAGES: &[(&str, &str)] = &[{table}];\n");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("pages.rs"), source)
}

/// The tutorial's grammar and its `main.rs`, which are separate blocks, as one doctest.
fn tutorial_program(page: &str) -> String {
    let block = |fence| {
        page.split_once(fence)
            .and_then(|(_, rest)| rest.split("```").next())
            .expect("the tutorial has this block")
    };
    let (grammar, program) = (block("```aether"), block("```rust,ignore"));
    let test = format!("```\nichor_macros::grammar!(mod calc = {grammar:?});{program}```");
    format!("#[cfg(doctest)]\n#[doc = {test:?}]\nmod tutorial_program {{}}\n")
}
