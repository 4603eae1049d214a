//! `ichor sample`.

use crate::sandbox::Sandbox;

/// Samples a grammar, checks each sentence, and gives what was said on standard error.
fn sample(name: &str, text: &str) -> String {
    let run = Sandbox::new()
        .with(name, text)
        .run(&format!("sample {name} -n 30 --max-bytes 60 --format json --coverage"));
    let (run, parser) =
        (run.exits(0), ichor::Grammar::loader().load_text(name, text).unwrap().compile().unwrap());
    let sentences: Vec<String> =
        run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(sentences.len(), 30);
    assert!(
        sentences.iter().all(|it| it.len() <= 60 && parser.recognize(it).is_ok()),
        "{sentences:?}"
    );
    run.err
}

fn aether(definitions: &str) -> String {
    sample("a.aether", &format!("@grammar \"a\" @root a\n{definitions}"))
}

#[test]
fn the_seed_decides_the_sentences() {
    let sandbox = Sandbox::new();
    let sentences =
        |seed| sandbox.run(&format!("sample sum.aether -n 20 --seed {seed}")).exits(0).out;
    assert_eq!(sentences(1), sentences(1));
    assert_ne!(sentences(1), sentences(2));
    sandbox
        .run("sample sum.aether -n 20 --seed 1 -o out")
        .exits(0)
        .says("reached 5 of 5 alternatives");
    assert_eq!(Some(&*sandbox.read("out/sample-01.txt")), sentences(1).lines().next());
}

#[test]
fn every_alternative_that_can_be_reached_is() {
    for definitions in [
        r#"a := DIGIT | "(" a ")" > "-" a > @nonassoc a "<" a"#,
        r#"@engine lr  W := ALPHA+  @keywords W { "if" -> IF }  a := (IF W | 'do' "!" | _b)+  _b := "x" | "y""#,
        r#"@engine glr  a := a a | "x" | "y" ()"#,
        r#"@skip NL  NL := "\n" @push(body)  @mode body { K := "k" }  a := "x" (K | "y")"#,
        r#"Q := "\"" @push(text)  @mode text { C := [^"]+  E := "\"" @pop }  a := Q C? E | "x" ~"y" SPACE "z""#,
        r#"a := @indent(b (@samecol b)*)  b := ALPHA ":" a | DIGIT"#,
        r#"L := "[" n:"="* "[" (!("]" $n "]") .)* "]" $n "]"  a := L | !"y" ("x" | "y" "?" | "z") "y""#,
    ] {
        let said = aether(definitions);
        let unreachable = usize::from(definitions.contains("\"?\""));
        assert_eq!(said.matches("not reached").count(), unreachable, "{definitions}\n{said}");
    }
    assert_eq!(
        sample("a.abnf", "a = 1*(b / \"-\") b\nb = ALPHA / 2DIGIT\n")
            .matches("not reached")
            .count(),
        0
    );
}

#[test]
fn the_texts_of_the_stack_of_pest_are_repeated() {
    let rules =
        r#"l = { PUSH("a"+ | "b") ~ "-" ~ PEEK ~ PUSH_LITERAL("q") ~ PEEK[..-1] ~ POP ~ POP_ALL }"#;
    assert!(sample("l.pest", rules).contains("reached 3 of 3"));
}

#[test]
fn what_cannot_be_sampled_is_explained() {
    let sandbox = Sandbox::new()
        .with("long.aether", r#"@grammar "a" @root a  a := "x"{500}"#)
        .with("native.aether", r#"@grammar "a" @root a  a := @native("M", "f")"#);
    sandbox.run("sample long.aether --max-bytes 20").exits(2).says("--max-bytes");
    sandbox.run("sample long.aether -n 1 --max-bytes 1000").exits(0);
    sandbox.run("sample native.aether").exits(2).says("callback");
}

#[test]
fn samples_of_an_earlier_run_are_kept_and_counted() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.run("sample sum.aether -n 12 -o out").exits(0).err.contains("earlier"));
    sandbox.run("sample sum.aether -n 3 -o out").exits(0).says("also holds 12 earlier samples");
}
