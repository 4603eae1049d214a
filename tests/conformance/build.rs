//! Generates the parser of each case that has inputs, on each of its engines.

#[allow(dead_code)]
#[path = "src/cases.rs"]
mod cases;

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

/// Typed views are generated for one grammar in this many, to keep the build short.
const VIEWS_EVERY: usize = 8;

fn main() {
    println!("cargo::rerun-if-changed=cases");
    let (mut modules, mut source, mut table) = (HashMap::new(), String::new(), String::new());
    for (index, case) in cases::all().iter().enumerate() {
        table += "&[";
        for (engine, loader) in case.loaders().into_iter().enumerate() {
            let with_views = engine == 0 && index.is_multiple_of(VIEWS_EVERY);
            let loader = if with_views { loader } else { loader.without_views() };
            let rust = loader.load_text("case.aether", &case.grammar).and_then(|it| it.to_rust());
            // A grammar that is wrongly refused is for the tests to report.
            let Some(rust) = rust.ok().filter(|_| !case.inputs.is_empty()) else {
                table += "None, ";
                continue;
            };
            let next = modules.len();
            let module = modules.entry(rust).or_insert_with_key(|rust| {
                writeln!(source, "// {}\nmod parser_{next} {{\n{rust}}}", case.name).unwrap();
                next
            });
            write!(table, "Some(&parser_{module}::PARSER), ").unwrap();
        }
        table += "],\n";
    }
    writeln!(source, "static GENERATED: &[&[Option<&Parser>]] = &[\n{table}];").unwrap();
    std::fs::write(Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("parsers.rs"), source)
        .unwrap();
}
