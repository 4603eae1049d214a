//! `ichor fmt`, and the form in which rewritten files are saved.

use crate::sandbox::Sandbox;

const UNTIDY: &str = "@grammar \"g\" @root sum\nsum:=N(\"+\" N)*   ; é\nN:=DIGIT +";
const TIDY: &str = "@grammar \"g\"\n@root sum\n\nsum := N (\"+\" N)* ; é\nN   := DIGIT+\n";

#[test]
fn check_finds_what_fmt_then_mends() {
    let sandbox = Sandbox::new().with("g.aether", UNTIDY);
    sandbox.run("fmt --check g.aether").exits(1).says("g.aether:1: not formatted");
    assert_eq!(sandbox.read("g.aether"), UNTIDY);

    sandbox.run("fmt g.aether").exits(0);
    assert_eq!(sandbox.read("g.aether"), TIDY);
    sandbox.run("fmt --check g.aether").exits(0);
}

#[test]
fn standard_input_keeps_its_line_ends_and_loses_its_mark() {
    let input = format!("\u{feff}{}", UNTIDY.replace('\n', "\r\n"));
    assert_eq!(Sandbox::new().feed("fmt", &input).exits(0).out, TIDY.replace('\n', "\r\n"));
}

#[test]
fn a_rewritten_file_keeps_its_encoding_its_mark_and_its_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let updated = "=== 😀\n1\n---\n(sum (term (NUMBER \"1\")))\n";
    for (command, name, old, new, line_ends) in [
        ("fmt g.aether", "g.aether", UNTIDY, TIDY, &["\n", "\r\n", "\r"][..]),
        ("test sum.aether --update", "sum.cases", "=== 😀\n1\n", updated, &["\n", "\r\n"]),
    ] {
        for (encode, end) in encodings.iter().flat_map(|it| line_ends.iter().map(move |e| (it, e)))
        {
            let sandbox = Sandbox::new().with(name, encode(&old.replace('\n', end)));
            sandbox.run(command).exits(0);
            let saved = std::fs::read(sandbox.0.path().join(name)).unwrap();
            assert_eq!(saved, encode(&new.replace('\n', end)), "{command}");
        }
    }
}

#[test]
fn what_cannot_be_read_is_left_alone_and_the_rest_is_done() {
    let files = [
        ("bad.aether", "a:=( b", "a:=( b"),
        ("x.abnf", "a:=b", "a:=b"),
        ("g.aether", UNTIDY, TIDY),
    ];
    let sandbox = files.iter().fold(Sandbox::new(), |it, (name, old, _)| it.with(name, old));
    (sandbox.run("fmt bad.aether x.abnf absent.aether g.aether").exits(2))
        .says("bad.aether:1:7")
        .says("lays out only Aether")
        .says("cannot read absent.aether");
    for (name, _, new) in files {
        assert_eq!(sandbox.read(name), new);
    }
}
