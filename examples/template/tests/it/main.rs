//! One set of callbacks and actions, on both backends.

use example_template::template::{self, TypedActions};
use example_template::{Template, Value};

/// The value, or the error and the text that it points at.
fn run(source: &str) -> String {
    let vm = ichor::Grammar::load("src/template.aether").unwrap().compile().unwrap();
    let mut actions = Template([("n".into(), Value::Number(12.0))].into());
    let [generated, vm] =
        [&template::PARSER, &vm].map(|parser| match parser.run(source, &mut actions.typed()) {
            Ok(value) => value.to_string(),
            Err(error) => format!("{}: {}", &source[error.span().range()], error.message()),
        });
    assert_eq!(generated, vm);
    generated
}

#[test]
fn interpolations_nest() {
    assert_eq!(run(r#"" a ${ "b ${n + 1}" } $5 } \${n} \"\n""#), " a b 13 $5 } ${n} \"\n");
}

#[test]
fn a_heredoc_ends_at_its_own_marker() {
    let source = "<<DONE\n    \"one\" ${n}\n      END\n    DONE";
    assert_eq!(run(source), "\"one\" ${n}\n  END\n");
    assert_eq!(run(&source.replace('\n', "\r\n")), run(source));
    assert_eq!(run("<<A\nroom 7\nA\n~ /\\d/"), "7");
}

#[test]
fn a_slash_divides_only_after_an_operand() {
    assert_eq!(run("n / 2 / 3"), "2");
    assert_eq!(run("(n)/2/3"), "2");
    assert_eq!(run(r#""a n / 2 b" ~ /n \/ 2/"#), "n / 2");
    assert_eq!(run(r#""${n / 5 ~ /\.\d{1}"?/}""#), ".4");
}

#[test]
fn errors_point_at_their_cause() {
    assert_eq!(run(r#""a ${m}""#), "m: `m` is not defined");
    assert_eq!(run(r#"1 / "2""#), "\"2\": expected a number");
    assert_eq!(run("1 + <<END\nno end"), "<<END: no line ends this heredoc with `END`");
    assert!(run("n ~ /(a/").starts_with("(a: cannot read"));
}
