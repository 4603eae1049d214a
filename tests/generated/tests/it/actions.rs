//! Lazy evaluation with plain actions.

use crate::{SCRIPT_VM, parser, script};
use ichor_runtime::{ActionError, Actions, Defaults, Node, Outcome, RunError, Span};
use std::collections::HashMap;

#[derive(Default)]
struct Interpreter<'s> {
    variables: HashMap<&'s str, i64>,
    roots: u32,
}

impl<'s> Actions<'s> for Interpreter<'s> {
    type Value = i64;
    type Error = String;

    fn rule(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        match node.name() {
            "script" | "block" => Ok(node.eval_children(self)?.pop().unwrap_or(0)),
            "expr" => node.children().map(|atom| atom.eval(self)).sum(),
            "let" => {
                let value = node.require("expr")?.eval(self)?;
                self.variables.insert(node.require("NAME")?.text(), value);
                Ok(value)
            }
            "if" => {
                let branch =
                    if node.require("test")?.eval(self)? != 0 { "then" } else { "otherwise" };
                node.require(branch)?.eval(self)
            }
            "move" => Err(ActionError::from("no way".to_owned()).at(Span::new(0, 1))),
            _ => node.eval_default(self),
        }
    }

    fn token(&mut self, node: Node<'_, 's>) -> Outcome<'s, Self> {
        match node.name() {
            "NAME" => Ok(*self.variables.get(node.text()).ok_or("unbound".to_owned())?),
            _ => node.parse_text(),
        }
    }

    fn finalize(&mut self, value: i64) -> Outcome<'s, Self> {
        self.roots += 1;
        Ok(value * 10)
    }
}

fn run(source: &str) -> Result<i64, RunError<String>> {
    let outcome = generated::script::run(source, &mut Interpreter::default());
    assert_eq!(SCRIPT_VM.run(source, &mut Interpreter::default()), outcome);
    outcome
}

/// The message of a failed run, and the text that it points at.
fn failure(source: &str) -> (String, &str) {
    let error = run(source).unwrap_err();
    (error.message(), &source[error.span().range()])
}

#[test]
fn a_branch_that_is_not_taken_is_not_evaluated() {
    assert_eq!(run("let x = 2; if x { wait 3; } else { let y = unbound; }"), Ok(30));
    let mut interpreter = Interpreter::default();
    script("let x = 1 + (2);").eval(&mut interpreter).unwrap();
    assert_eq!((interpreter.variables["x"], interpreter.roots), (3, 1));
}

#[test]
fn an_error_takes_the_innermost_span_unless_it_names_its_own() {
    assert_eq!(failure("let x = 1 + (y);"), ("unbound".into(), "y"));
    assert_eq!(failure("move 1;"), ("no way".into(), "m"));
    assert_eq!(failure("if 0 {}"), ("`if` has no capture `otherwise`".into(), "if 0 {}"));
    assert!(
        failure("wait 99999999999999999999;").0.starts_with("cannot read `99999999999999999999`: ")
    );
    let boxed: Box<dyn std::error::Error + Send + Sync> = run("turn x;").unwrap_err().into();
    assert_eq!(boxed.to_string(), "unbound\n --> 1:6\n  |\n1 | turn x;\n  |      ^");
}

#[test]
fn a_missing_handler_is_named() {
    assert!(failure("stop;").0.starts_with("`stop` has no handler, and no `text_value`"));
    assert!(failure("set { a: 1 }").0.starts_with("`set` has no handler, and no `generic_value`"));
}

#[test]
fn defaults_follow_the_shape_of_the_rule() {
    for (definitions, source, value) in [
        (r#"root := "a" "b""#, "a b", r#""a b""#),
        (r#"root := "a" DIGIT?"#, "a", r#""a""#),
        (r#"root := "a" DIGIT?"#, "a1", r#""1""#),
        (r#"root := "a" DIGIT*"#, "a", "(root)"),
        (r#"root := "a" DIGIT*"#, "a1", r#"(root DIGIT:"1")"#),
        ("root := ALPHA DIGIT*", "a", r#""a""#),
        (r#"root := op:"-" DIGIT"#, "-1", r#"(root op:"-" DIGIT:"1")"#),
        ("root := n:(DIGIT+)", "12", r#""12""#),
        (r#"root := n:(k:ALPHA "=" DIGIT)"#, "a=1", r#"(_ k:"a" DIGIT:"1")"#),
    ] {
        let found = parser(definitions).run(source, &mut Defaults).unwrap();
        assert_eq!(found.to_string(), value, "{definitions}");
    }
}

#[test]
fn endless_recursion_is_an_error() {
    struct Endless;

    impl Actions<'_> for Endless {
        type Value = ();
        type Error = String;
        const MAX_STACK: usize = 16 << 20;

        fn rule(&mut self, node: Node) -> Result<(), ActionError<String>> {
            node.eval(self)
        }
    }

    let error = script("stop;").eval(&mut Endless).unwrap_err();
    assert!(error.message().contains("recurses too deeply") && error.handler_error().is_none());
}
