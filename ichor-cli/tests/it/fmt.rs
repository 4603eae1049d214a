//! `ichor fmt`, on files.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const UNTIDY: &str = "@grammar \"g\" @root sum\nsum:=N(\"+\" N)*   ; é\nN:=DIGIT +";
const TIDY: &str = "@grammar \"g\"\n@root sum\n\nsum := N (\"+\" N)* ; é\nN   := DIGIT+\n";

fn fmt(folder: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ichor"));
    if let Ok(input) = fs::File::open(folder.join("stdin")) {
        command.stdin(input);
    }
    command.arg("fmt").args(arguments).current_dir(folder).output().unwrap()
}

#[test]
fn check_finds_what_fmt_then_mends() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.aether");
    fs::write(&path, UNTIDY).unwrap();
    let checked = fmt(folder.path(), &["--check", "g.aether"]);
    assert_eq!(checked.status.code(), Some(1));
    assert!(checked.stderr.starts_with(b"g.aether:1: not formatted"));
    assert_eq!(fs::read_to_string(&path).unwrap(), UNTIDY);

    assert!(fmt(folder.path(), &["g.aether"]).status.success());
    assert_eq!(fs::read_to_string(&path).unwrap(), TIDY);
    assert!(fmt(folder.path(), &["--check", "g.aether"]).status.success());
}

#[test]
fn standard_input_keeps_its_line_ends_and_loses_its_mark() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("stdin"), format!("\u{feff}{}", UNTIDY.replace('\n', "\r\n")))
        .unwrap();
    assert_eq!(fmt(folder.path(), &[]).stdout, TIDY.replace('\n', "\r\n").as_bytes());
}

#[test]
fn what_cannot_be_read_is_left_alone_and_the_rest_is_done() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("bad.aether", "a:=( b", "a:=( b"),
        ("x.abnf", "a:=b", "a:=b"),
        ("g.aether", UNTIDY, TIDY),
    ];
    files.iter().for_each(|(name, old, _)| fs::write(folder.path().join(name), old).unwrap());
    let output = fmt(folder.path(), &["bad.aether", "x.abnf", "absent.aether", "g.aether"]);
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    for part in ["bad.aether:1:7", "lays out only Aether", "cannot read absent.aether"] {
        assert!(errors.contains(part), "{errors}");
    }
    for (name, _, new) in files {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), new);
    }
}
