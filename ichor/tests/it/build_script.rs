//! `ichor::build()`, run as Cargo runs a build script: in a process of its own.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const IS_SCRIPT: &str = "ICHOR_TEST_IS_SCRIPT";
const DIGITS: &str = "@grammar \"digits\" @root a\na := DIGIT+\n";

/// Whether the script succeeded in `package`, and all that it printed.
fn run_script(package: &Path) -> (bool, String) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "build_script::follows_the_grammars_under_src", "--nocapture"]);
    command.current_dir(package).env(IS_SCRIPT, "1").env("OUT_DIR", package.join("out"));
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn follows_the_grammars_under_src() {
    if env::var_os(IS_SCRIPT).is_some() {
        return ichor::build();
    }
    let package = tempfile::tempdir().unwrap();
    let (source, out) = (package.path().join("src"), package.path().join("out/ichor"));
    let write = |name: &str, text: &str| fs::write(source.join(name), text).unwrap();
    let module = |name: &str| fs::read_to_string(out.join(name)).ok();
    let run = |succeeds: bool, part: &str| {
        let (success, printed) = run_script(package.path());
        assert!(success == succeeds && printed.contains(part), "{printed}");
    };
    fs::create_dir_all(source.join("inner")).unwrap();
    write("my-digits.aether", &format!("{DIGITS}idle := DIGIT"));
    write(".#my-digits.aether", "what an editor leaves");
    run(true, "cargo::rerun-if-changed=src\n");
    let first = module("my_digits.rs").unwrap();

    // With no change nothing is generated, but the warnings are given again.
    fs::write(out.join("my_digits.rs"), "kept").unwrap();
    run(true, "cargo::warning=warning[");
    assert_eq!(module("my_digits.rs").unwrap(), "kept");

    write("my-digits.aether", DIGITS);
    write("inner/bits.abnf", "bits = 1*BIT\n");
    run(true, "");
    assert!(module("my_digits.rs").is_some_and(|it| it != first && it != "kept"));
    assert!(module("bits.rs").is_some());

    write("bits.aether", DIGITS);
    run(false, "would both make the module `bits`");
    fs::remove_file(source.join("inner/bits.abnf")).unwrap();
    write("bits.aether", &DIGITS.replace("DIGIT", "DIGTI"));
    run(false, "bits.aether:2:6");
    fs::remove_file(source.join("bits.aether")).unwrap();
    run(true, "");
    assert!(module("my_digits.rs").is_some() && module("bits.rs").is_none());

    // A part gets no parser, and a change to it counts even outside `src/`.
    write("inner/part.aether", "@import \"../../far.aether\" more := FAR");
    write("../far.aether", "FAR := \"near\"");
    write("dialect.aether", "@import \"my-digits.aether\" @import \"inner/part.aether\" a |= more");
    run(true, "cargo::rerun-if-changed=far.aether\n");
    assert!(module("my_digits.rs").is_some());
    assert!(
        module("part.rs")
            .is_some_and(|it| it.starts_with("compile_error!") && it.contains("no root"))
    );

    // An imported grammar gives its name only to its importer.
    write("inner/my-digits.aether", DIGITS);
    run(false, "would both make the module `my_digits`");
    write("inner/my-digits.aether", "@import \"../my-digits.aether\" a |= \"newer\"");
    run(true, "");
    assert!(module("my_digits.rs").unwrap().contains("newer"));
    write("../far.aether", "FAR := \"away\"");
    run(true, "");
    assert!(module("dialect.rs").unwrap().contains("away"));
    write("../far.aether", "@import \"src/dialect.aether\"");
    run(false, "makes a cycle");
}
