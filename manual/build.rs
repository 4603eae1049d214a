//! Makes a doctest of each page under `docs/`, so that none can be left out of the tests.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../docs");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut names = Vec::new();
    for name in ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"] {
        println!("cargo::rerun-if-changed=../{name}");
        names.push(name.to_owned());
    }
    for entry in root.join("docs").read_dir()? {
        names.push(format!("docs/{}", entry?.file_name().display()));
    }
    names.retain(|name| name.ends_with(".md"));
    names.sort();

    let (mut doctests, mut table) = (String::new(), String::new());
    for name in names {
        let page = fs::read_to_string(root.join(&name))?.replace("\r\n", "\n");
        let module = name.to_lowercase().replace(['/', '-', '.'], "_");
        let program = (name == "docs/tutorial.md").then(|| tutorial_program(&page));
        let text = with_results(&page) + &program.unwrap_or_default();
        doctests += &format!("#[cfg(doctest)]\n#[doc = {text:?}]\nmod {module} {{}}\n");
        table += &format!("({name:?}, {page:?}), ");
    }
    let source = format!("{doctests}#[cfg(test)]\nconst PAGES: &[(&str, &str)] = &[{table}];\n");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("pages.rs"), source)
}

/// Ends each plain `rust` block as rustdoc needs for `?`. Markdown would show that line to readers.
fn with_results(page: &str) -> String {
    const END: &str = "\nOk::<(), Box<dyn std::error::Error>>(())";
    let end = |part: &str| if part.starts_with("rust\n") { END } else { "" };
    let parts = page.split("\n```").map(|part| part.to_owned() + end(part));
    parts.collect::<Vec<_>>().join("\n```")
}

/// The tutorial's grammar and its `main.rs`, which are separate blocks, as one.
fn tutorial_program(page: &str) -> String {
    let block = |fence| {
        page.split_once(fence)
            .and_then(|(_, rest)| rest.split("```").next())
            .expect("the tutorial has this block")
    };
    let (grammar, program) = (block("```aether"), block("```rust,ignore"));
    format!("```\nichor_macros::grammar!(mod calc = {grammar:?});{program}```")
}
