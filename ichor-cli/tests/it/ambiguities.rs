//! `ichor parse --ambiguities` and `--max-work`.

use crate::sandbox::Sandbox;

const GRAMMAR: &str = r#"@grammar "e" @root e @engine glr
e := e "-" e -> sub | e "*" e -> mul | DIGIT
"#;

#[test]
fn each_ambiguous_span_is_shown_with_its_readings() {
    let sandbox = Sandbox::new().with("e.aether", GRAMMAR);
    let run = sandbox.feed("parse e.aether --ambiguities --format sexp", "\n 1*2-3").exits(0);
    assert!(run.out.starts_with("(sub (mul"), "{}", run.out);
    run.says("`e` can read this in 2 ways")
        .says("<stdin>:2:2")
        .says(r#"e("1*2") "-" e("3") -> sub"#)
        .says(r#"e("1") "*" e("2-3") -> mul"#)
        .says("has 2 trees");
    sandbox.feed("parse e.aether --ambiguities", "1-2").exits(0).says("has one tree");
    let run = sandbox.feed("parse sum.aether --ambiguities", "1+2").exits(0);
    run.says("`peg` cannot tell").says("--engine glr");
}

#[test]
fn a_flood_of_ambiguities_is_cut_short() {
    let sandbox = Sandbox::new().with("e.aether", GRAMMAR);
    let source = ["1"; 30].join("-");
    (sandbox.feed("parse e.aether --ambiguities --quiet", &source).exits(0))
        .says("and 19 more")
        .says("306 more of its ambiguous spans");
    sandbox.feed("parse e.aether --max-work 100", &source).exits(1).says("`e` is too ambiguous");
}
