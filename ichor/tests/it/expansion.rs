//! What the conformance cases cannot say of parameters and imports: places, files and shapes.

use ichor::{Code, Diagnostics, Error, Grammar, Loader};
use std::fs;

fn problems(loaded: Result<Grammar, Error>) -> Diagnostics {
    match loaded.and_then(|grammar| grammar.check().cloned()) {
        Ok(problems) | Err(Error::Grammar(problems)) => problems,
        Err(other) => panic!("{other}"),
    }
}

/// The one problem of a grammar: its code, and the text at each of its places.
fn only_problem(definitions: &str) -> (Code, Vec<String>) {
    let found = problems(Grammar::from_text(&format!("@grammar \"g\" @root s {definitions}")));
    let [problem] = found.iter().as_slice() else { panic!("{found}") };
    let places = [problem.span].into_iter().chain(problem.related.iter().map(|it| it.0));
    (problem.code, places.map(|span| found.sources().text(span).to_owned()).collect())
}

#[test]
fn an_error_in_an_expansion_points_at_the_definition_and_the_faulty_use() {
    let (code, places) = only_problem(r#"s := many<"a"> many<"b"?>  many<x> := x*"#);
    assert_eq!(code, Code::EmptyLoop);
    assert!(places[0].starts_with('x') && places.last().unwrap() == r#"many<"b"?>"#, "{places:?}");

    let (_, places) = only_problem(r#"s := outer<"b"?>  outer<y> := many<y>  many<x> := x*"#);
    assert!(places.ends_with(&["many<y>".into(), r#"outer<"b"?>"#.into()]), "{places:?}");

    let found = only_problem("s := twice<[a-z]>  twice<x> := x x");
    assert_eq!(found, (Code::NeedsToken, vec!["[a-z]".into(), "twice".into()]));
}

#[test]
fn all_instances_share_one_view_with_the_widest_shapes() {
    let text = r#"@grammar "g" @root s  s := b<k:DIGIT> b<k:DIGIT*> b<ALPHA>  b<x> := "[" x "]""#;
    let rust = Grammar::from_text(text).unwrap().to_rust().unwrap();
    assert_eq!(rust.matches("pub struct B<").count(), 1, "{rust}");
    let parser = Grammar::from_text(text).unwrap().compile().unwrap();
    let tree = parser.parse("[1] [2 3] [a]").unwrap();
    assert!(tree.root().children().all(|node| Some(node.kind()) == parser.kind("b")));
}

#[test]
fn a_loader_reads_only_the_folder_that_it_is_given() {
    let top = tempfile::tempdir().unwrap();
    let inside = top.path().join("inside");
    fs::create_dir_all(inside.join("below")).unwrap();
    fs::write(top.path().join("outside.aether"), "hidden words").unwrap();
    fs::write(inside.join("words.aether"), "\u{feff}N := [a-z]+\r\n").unwrap();
    fs::write(inside.join("below/part.aether"), "@import \"../words.aether\"").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.aether", inside.join("link.aether")).unwrap();
    let load = |loader: &Loader, path: &str| {
        let text = format!("@grammar \"g\" @root s @import {path:?} s := N");
        problems(loader.load_text("user.aether", &text))
    };

    let loader = Grammar::loader().imports_from(&inside);
    assert!(load(&loader, "below/part.aether").is_empty());
    let outside = top.path().join("outside.aether").display().to_string();
    for path in ["../outside.aether", "../absent.aether", "link.aether", &outside] {
        let shown = load(&loader, path).to_string();
        assert!(shown.contains("holds no such file") && !shown.contains("hidden"), "{shown}");
    }
    assert!(load(&loader, "below").to_string().contains("not a file"));
    let words = inside.join("words.aether").display().to_string();
    assert!(load(&Grammar::loader(), &words).to_string().contains("imports_from"));
    assert!(load(&Grammar::loader().imports_anywhere(), &words).is_empty());
}

#[test]
fn an_import_that_cannot_be_read_is_the_only_error() {
    let (code, _) = only_problem(r#"@import "absent.aether"  s |= "x"  @override t := "y""#);
    assert_eq!(code, Code::Import);
}

#[test]
fn neither_an_argument_nor_a_switch_keeps_a_name_from_being_an_operand() {
    for product in [r#"s _op<"*", k:s>"#, r#"s "*" (k:s | !() "x")"#, r#"s "*" ((!() "x")? k:s)"#] {
        let rules =
            format!(r#"s := DIGIT -> _ > {product} -> times > s "+" s -> plus  _op<o, x> := o x"#);
        for engine in crate::support::ENGINES {
            let parser = crate::support::parser(engine, &rules);
            assert_eq!(parser.parse("1*2+3").unwrap().root().name(), "plus", "{product}");
        }
    }
}

#[test]
fn what_the_main_file_adds_to_an_unreached_rule_is_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (base, main) = (folder.path().join("base.aether"), folder.path().join("main.aether"));
    fs::write(base, r#"@grammar "base" @root s  s := "s"  other := "let""#).unwrap();
    fs::write(&main, r#"@import "base.aether"  other |= "var" nothing"#).unwrap();
    let loaded = Grammar::loader().imports_from(folder.path()).load(main);
    assert_eq!(Vec::from_iter(problems(loaded).iter().map(|it| it.code)), [Code::Undefined]);
}
