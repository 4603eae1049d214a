//! `check`, `tokens`, `gen`, `diagram` and `completions`.

use crate::sandbox::{SUM, Sandbox};

#[test]
fn check_reports_every_grammar() {
    let sandbox = Sandbox::new().with("bad.aether", SUM.replace("term)*", "trem)*"));
    assert_eq!(sandbox.run("check sum.aether").exits(0).err, "");
    let run = sandbox.run("check absent.aether bad.aether sum.aether").exits(2);
    run.says("cannot read absent.aether")
        .says("error[undefined]")
        .says("--> bad.aether:3:30")
        .says("^^^^");
    sandbox.run("check sum.aether --root term --engine lr").exits(0);
    sandbox.run("check sum.aether --root absent").exits(2).says("no rule `absent`");
    sandbox
        .with("idle.aether", format!("{SUM}idle := NUMBER"))
        .run("check idle.aether")
        .exits(0)
        .says("warning[");
}

#[test]
fn check_takes_an_imported_file_as_part_of_its_importer() {
    let main = r#"@grammar "g" @root s @import "part.aether"  s := word"#;
    let sandbox = Sandbox::new().with("main.aether", main).with("part.aether", "word := ALPHA");
    assert_eq!(sandbox.run("check part.aether main.aether").exits(0).err, "");
    sandbox.run("check part.aether sum.aether").exits(2).says("has no `@root`");
    sandbox.write("part.aether", "word := ALHPA");
    sandbox.run("check part.aether main.aether").exits(2).says("did you mean `ALPHA`?");
}

#[test]
fn the_notation_comes_from_the_option_the_line_or_the_extension() {
    let sandbox =
        Sandbox::new().with("a.txt", "a = \"x\"\n").with("b.peg", "@style abnf\na = \"x\"\n");
    sandbox.run("check a.txt").exits(2).says("--style");
    sandbox.run("check a.txt --style abnf").exits(0);
    sandbox.run("check b.peg").exits(0);
    sandbox.run("check b.peg --style bnf").exits(2);
}

#[test]
fn tokens_of_a_grammar_and_of_a_file() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run("tokens sum.aether").exits(0).out;
    assert!(
        listed.ends_with("  5  NUMBER  DIGIT+\n  6  SPACE   [ \\t\\r\\n]  (skipped)\n"),
        "{listed}"
    );
    let lexed = sandbox.feed("tokens sum.aether -", "12\n+").exits(0).out;
    let words: Vec<_> = lexed.split_whitespace().collect();
    assert_eq!(
        words.join(" "),
        r#"1:1 0..2 NUMBER "12" 1:3 2..3 SPACE "\n" (skipped) 2:1 3..4 "+" "+""#
    );
    let stopped = sandbox.feed("tokens sum.aether -", "1? 2").exits(1).says("<stdin>:1:2");
    assert_eq!(Vec::from_iter(stopped.out.split_whitespace()), ["1:1", "0..1", "NUMBER", "\"1\""]);
}

#[test]
fn the_list_of_tokens_marks_those_that_the_parser_does_not_get() {
    let sandbox = Sandbox::new();
    let aether = r#"@grammar "g" @root r  r := N  N := [0-9]+  BAD := [0-9]+ "x" @error("no")"#;
    sandbox.write("g.aether", aether);
    let listed = sandbox.run("tokens g.aether").exits(0).out;
    assert!(listed.contains("[0-9]+\n") && listed.contains("\"x\"  (an error)\n"), "{listed}");
    sandbox.write("G.g4", "grammar G; r : N EOF ; SIGN : '-' -> more ; N : [0-9]+ ;");
    let listed = sandbox.run("tokens G.g4").exits(0).out;
    assert_eq!(listed, "  1  SIGN  '-'  (begins the next token)\n  2  N     [0-9]+\n");
}

#[test]
fn gen_writes_and_checks() {
    let sandbox = Sandbox::new();
    sandbox.run("gen sum.aether -o sum.rs --check").exits(1);
    sandbox.run("gen sum.aether -o sum.rs").exits(0);
    let rust = sandbox.read("sum.rs");
    assert_eq!(sandbox.run("gen sum.aether").out, rust);
    assert!(
        rust.contains("mod views")
            && !sandbox.run("gen sum.aether --no-views").out.contains("mod views")
    );
    sandbox.write("crlf.rs", rust.replace('\n', "\r\n"));
    sandbox.run("gen sum.aether -o crlf.rs --check").exits(0);
    sandbox.run("gen sum.aether -o sum.rs --check --engine lr").exits(1).says("sum.rs is not what");
    assert_eq!(sandbox.read("sum.rs"), rust);
}

#[test]
fn a_failed_command_leaves_files_as_they_were() {
    let sandbox = Sandbox::new().with("bad.aether", "@grammar").with("old", "old");
    sandbox.write("own", SUM);
    for command in ["gen", "diagram"] {
        sandbox.run(&format!("{command} bad.aether -o old")).exits(2);
        sandbox
            .run(&format!("{command} own --style aether -o ./own"))
            .exits(2)
            .says("the grammar itself");
    }
    assert_eq!((sandbox.read("old"), sandbox.read("own")), ("old".into(), SUM.into()));
    assert_eq!(sandbox.0.path().read_dir().unwrap().count(), 4);
}

#[test]
fn a_diagram_links_its_rules_and_keeps_text_as_text() {
    let grammar = "@grammar \"<i>\" @root a\n; <img src=x> & more\na := \"</script>\" b{2,3} B\nb := \"]]>\"\nB := [<&]";
    let sandbox = Sandbox::new().with("odd.aether", grammar);
    let page = sandbox.run("diagram odd.aether").exits(0).out;
    for part in [
        "&lt;/script&gt;",
        "&lt;img src=x&gt; &amp; more",
        "id=\"rule-b\"",
        "href=\"#token-B\"",
        "2 to 3 times",
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
    assert!(["<i>", "<img", "</script", "]]>"].iter().all(|markup| !page.contains(markup)));
    sandbox.run("diagram odd.aether --root b -o b.svg").exits(0);
    assert!(sandbox.read("b.svg").starts_with("<svg") && !sandbox.read("b.svg").contains("script"));
    let page =
        sandbox.with("a.abnf", "a = b / \"x\"\nb = \"y\"\n").run("diagram a.abnf").exits(0).out;
    assert!(page.contains("Used by <a href=\"#rule-a\">"));
}

#[test]
fn a_diagram_says_what_a_token_does() {
    let grammar = "grammar G; s : A EOF ; A : 'a' -> popMode ; C : '/*' .*? '*/' -> skip ;";
    let page = Sandbox::new().with("G.g4", grammar).run("diagram G.g4").exits(0).out;
    for part in ["as few as possible", "It is skipped.", "It leaves the current mode."] {
        assert_eq!(page.matches(part).count(), 1, "{part} in {page}");
    }
    let grammar = r#"@grammar "g" @root s  A := "a" @push(m)  s := A B?
        @mode m { B := "b" @pop  C := "c" @error("no <c>") }"#;
    let page = Sandbox::new().with("g.aether", grammar).run("diagram g.aether").exits(0).out;
    assert!(page.contains("It enters the mode <code>m</code>."), "{page}");
    assert!(page.contains("It is in the mode <code>m</code>. It is an error: no &lt;c&gt;"));
}

#[test]
fn help_and_completions() {
    let sandbox = Sandbox::new();
    for command in ["check", "parse", "tokens", "gen", "test", "sample", "diagram", "completions"] {
        assert!(sandbox.run(&format!("{command} --help")).exits(0).out.contains("Examples:"));
    }
    let script = sandbox.run("completions bash").exits(0).out;
    let offers = |option: &str| {
        let case = script.split_once(&format!(" {option})\n")).expect(option).1;
        case.split_once(";;").unwrap().0
    };
    assert!(offers("--engine").contains("peg lr glr"));
    assert!(offers("--with").contains("compgen -f"));
    assert!(!offers("--root").contains("compgen") && !offers("--max-work").contains("compgen"));
    sandbox.run("parse sum.aether --engine ll").exits(2);
}

#[test]
fn converting_keeps_the_comments_in_the_definitions_of_a_further_file() {
    let tokens =
        "; above\nA := \"a\" ; inside\n  | \"b\"\t; after\n; on B\nB := \"c\" C := \"d\" ; on C";
    for line_end in ["\n", "\r\n"] {
        let sandbox = Sandbox::new().with("g.y", "%token A B C\n%%\ns : A B C ;");
        sandbox.write("t.aether", tokens.replace('\n', line_end));
        let out = sandbox.run("convert g.y --with t.aether").exits(0).out;
        for kept in ["; above\n; inside\n; after\nA ", "\n\n; on B\nB ", "\n\n; on C\nC "] {
            assert!(out.contains(kept), "{out}");
        }
    }
}

#[test]
fn a_message_about_two_files_names_what_the_user_can_change() {
    let library = r#"@grammar "l" @root s  s := O E  O := "<" @push(q)  @mode q { E := ">" @pop }"#;
    let sandbox = Sandbox::new().with("l.aether", library).with("m.aether", "@import \"l.aether\"");
    sandbox.run("convert m.aether").exits(2).says("Aether already").says("m.aether:1:1");
    sandbox.write("m.aether", r#"@import "l.aether"  @mode q { F := "f" }"#);
    sandbox.run("check m.aether").exits(2).says("`@mode other (q)`");
}
