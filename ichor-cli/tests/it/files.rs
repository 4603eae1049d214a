//! What the commands may do to files.

use crate::sandbox::Sandbox;
use std::fs;

#[test]
fn output_replaces_only_what_ichor_wrote() {
    for (command, name) in [("gen", "a.rs"), ("convert", "a.aether"), ("diagram", "a.svg")] {
        let sandbox = Sandbox::new().with("g.abnf", "a = 1*DIGIT\n").with(name, "mine\n");
        let call = format!("{command} g.abnf -o {name}");
        sandbox.run(&call).exits(2).says("`--force` replaces it");
        assert_eq!(sandbox.read(name), "mine\n");
        sandbox.run(&format!("{call} --force")).exits(0);

        // As after a checkout on Windows.
        sandbox.write(name, sandbox.read(name).replace('\n', "\r\n"));
        sandbox.write("g.abnf", "a = \"changed\"\n");
        sandbox.run(&call).exits(0);
        let written = sandbox.read(name);
        assert!(written.contains("changed"));

        sandbox.write(name, format!("mine\n{written}"));
        sandbox.run(&call).exits(2);
        sandbox.write(name, "");
        sandbox.run(&call).exits(0);
    }
}

#[test]
fn samples_are_written_all_or_not_at_all() {
    let sandbox = Sandbox::new();
    let listing = || sandbox.0.path().join("out").read_dir().unwrap().count();
    sandbox.run("sample sum.aether -n 3 -o out").exits(0);
    sandbox.run("sample sum.aether -n 3 -o out --seed 1").exits(0);
    let first = sandbox.read("out/sample-1.txt");

    sandbox.write("out/sample-2.txt", "1 + 2");
    sandbox.run("sample sum.aether -n 5 -o out").exits(2).says("sample-2.txt was not written by");
    fs::create_dir(sandbox.0.path().join("out/sample-5.txt")).unwrap();
    sandbox.run("sample sum.aether -n 5 -o out --force").exits(2).says("it is a folder");
    assert_eq!((sandbox.read("out/sample-1.txt"), listing()), (first, 4));
    assert_eq!(sandbox.read("out/sample-2.txt"), "1 + 2");

    sandbox.run("sample sum.aether --max-bytes 0 -o new/inner").exits(2);
    assert!(!sandbox.0.path().join("new").exists());
}

#[test]
fn an_update_changes_all_its_files_or_none() {
    let sandbox = Sandbox::new().with("a.cases", "=== a\n1\n").with("b.cases", "=== b\n2\n");
    let path = sandbox.0.path().join("b.cases");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
    sandbox.run("test sum.aether a.cases b.cases --update").exits(2).says("read-only");
    assert_eq!(sandbox.read("a.cases"), "=== a\n1\n");
}

#[cfg(unix)]
#[test]
fn a_rewritten_file_keeps_its_links_and_its_owner() {
    use std::os::unix::fs::{MetadataExt, chown, symlink};

    let sandbox = Sandbox::new().with("a.aether", "s   := A").with("b.aether", "s   := B");
    let path = |name| sandbox.0.path().join(name);
    fs::hard_link(path("a.aether"), path("twin.aether")).unwrap();
    // Only the superuser can give a file away.
    let _ = chown(path("b.aether"), Some(1234), Some(1234));
    let owner = || path("b.aether").metadata().map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    sandbox.run("fmt a.aether b.aether").exits(0);
    assert_eq!((sandbox.read("twin.aether"), owner()), ("s := A\n".into(), before));

    symlink("real.rs", path("link.rs")).unwrap();
    sandbox.run("gen sum.aether -o link.rs").exits(0);
    assert!(path("link.rs").is_symlink() && sandbox.read("real.rs").contains("PARSER"));

    fs::hard_link(path("sum.aether"), path("alias.rs")).unwrap();
    sandbox.run("gen sum.aether -o alias.rs --force").exits(2).says("the grammar itself");
}

#[test]
fn names_and_texts_stay_text() {
    let sandbox = Sandbox::new()
        .with("g.bnf", "<s> ::= <a\x1b[2J\u{202e}> | <a\x1b[2J\u{202e}> \"x\"\n<a\x1b[2J\u{202e}> ::= \"\u{202e}\u{ffff}\"\n")
        .with("input", "\u{202e}\u{ffff}")
        .with("wrong", "\u{202e}\u{202e}")
        .with("g.cases", "=== a\n\u{202e}\u{ffff}\n");
    for call in [
        "parse g.bnf input",
        "parse g.bnf wrong",
        "parse g.bnf input --format sexp --trace --engine peg",
        "parse g.bnf input --format json --trace --ambiguities",
        "test g.bnf --coverage",
        "sample g.bnf --format json --coverage",
        "diagram g.bnf",
    ] {
        let run = sandbox.run(call);
        let shown = run.out + &run.err;
        assert!(run.status < 2 && !shown.contains(['\x1b', '\u{202e}']), "{call}: {shown:?}");
        assert!(!call.starts_with("diagram") || !shown.contains('\u{ffff}'));
    }
}
