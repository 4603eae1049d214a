//! Trees to and from serde.

use crate::{parser, script};
use ichor_runtime::Spanned;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use std::collections::BTreeMap;

#[derive(Debug, Deserialize, PartialEq)]
enum Statement<'s> {
    Let { mutable: bool, name: &'s str, expr: Vec<Atom> },
    If { test: Vec<Atom>, then: Vec<Self>, otherwise: Option<Vec<Self>> },
    Wait(u8),
    Move(i8),
    Turn(Spanned<Direction>),
    Set(BTreeMap<&'s str, f32>),
    Stop,
}

#[derive(Debug, Deserialize, PartialEq)]
enum Atom {
    Number(u32),
    Name(String),
    Expr(Vec<Atom>),
    #[serde(rename = "atom")]
    Negated(Box<Atom>),
}

#[derive(Debug, Deserialize, PartialEq)]
enum Direction {
    Left,
    Right,
}

fn statements(source: &str) -> Vec<Statement<'_>> {
    script(source).deserialize().unwrap()
}

/// The message of a failure, and the text that it points at.
fn failure(source: &str) -> (String, &str) {
    let error = script(source).deserialize::<Vec<Statement>>().unwrap_err();
    (error.message(), &source[error.span().range()])
}

fn read<T: DeserializeOwned>(definitions: &str, source: &str) -> Result<T, String> {
    parser(definitions).parse(source).unwrap().deserialize().map_err(|error| error.message())
}

#[test]
fn a_script_becomes_the_users_own_types() {
    let expr =
        vec![Atom::Number(1), Atom::Negated(Atom::Expr(vec![Atom::Name("y".into())]).into())];
    assert_eq!(
        statements("let mut x = 1 + -(y);"),
        [Statement::Let { mutable: true, name: "x", expr }]
    );
    assert!(matches!(statements("let x = 1;")[..], [Statement::Let { mutable: false, .. }]));
    let (test, then) = (vec![Atom::Number(1)], vec![Statement::Wait(10), Statement::Stop]);
    assert_eq!(
        statements("if 1 { wait 10; stop; }"),
        [Statement::If { test, then, otherwise: None }]
    );
    let settings = [Statement::Set([("a", 1.0), ("b", 2.0)].into()), Statement::Set([].into())];
    assert_eq!(statements("set { a: 1, b: 2 } set {}"), settings);
    let [Statement::Turn(turn)] = &statements("turn left;")[..] else { panic!() };
    assert_eq!((&turn.value, turn.span.range()), (&Direction::Left, 5..9));
}

#[test]
fn errors_point_at_the_source() {
    assert_eq!(
        failure("stop; turn up;"),
        ("unknown variant `up`, expected `Left` or `Right`".into(), "up")
    );
    assert_eq!(failure("wait 300;").1, "300");
    assert_eq!(statements("move 5;"), [Statement::Move(5)]);
    assert!(failure("move -5;").0.contains("would be lost"));
}

#[test]
fn a_field_must_name_a_capture() {
    #[derive(Debug, Deserialize, PartialEq)]
    struct Pair {
        key: char,
        vlaue: Option<u8>,
    }

    let message = "the field `vlaue` names no capture of `pair`, which has `key`, `value`";
    assert_eq!(
        read::<Pair>("root := pair  pair := key:ALPHA value:DIGIT?", "a"),
        Err(message.into())
    );
    let in_another_alternative = "root := key:ALPHA vlaue:DIGIT -> long | key:ALPHA -> short";
    assert_eq!(read(in_another_alternative, "a"), Ok(Pair { key: 'a', vlaue: None }));
}

#[test]
fn an_absent_capture_takes_its_default() {
    #[derive(Debug, Deserialize, PartialEq)]
    struct Item {
        #[serde(default)]
        count: u8,
        is_on: bool,
    }
    #[derive(Debug, Deserialize, PartialEq)]
    struct Strict {
        count: u8,
    }

    let grammar = r#"root := item*  item := "x" count:DIGIT? is-on:("true" | "false")?"#;
    let items = [(0, false), (2, true), (0, false)].map(|(count, is_on)| Item { count, is_on });
    assert_eq!(read(grammar, "x x2 true x false"), Ok(Vec::from(items)));
    assert_eq!(read::<Vec<Strict>>(grammar, "x"), Err("missing field `count`".into()));
}

#[test]
fn tuples_and_lists_take_captures_in_order() {
    assert_eq!(read("root := DIGIT DIGIT", "1 2"), Ok((1, 2)));
    assert_eq!(read("root := ALPHA DIGIT*", "a 1 2"), Ok(('a', vec![1, 2])));
    assert_eq!(read("root := ALPHA DIGIT*", "a 1 2"), Ok(('a', 1, 2)));
    assert_eq!(read("root := ALPHA DIGIT?", "a"), Ok(('a', None::<u8>)));
    let list = r#"root := "[" items? "]"  items := DIGIT+"#;
    assert_eq!((read(list, "[1 2]"), read(list, "[]")), (Ok(vec![1, 2]), Ok(Vec::<u8>::new())));
    assert_eq!(read::<(u8, u8)>(list, "[1 2 3]").ok(), None);
    assert_eq!(read(r#"root := "-"? DIGIT"#, "-1"), Ok(-1));
}

#[test]
fn a_self_describing_type_sees_names_lists_and_texts() {
    let value = script("let x = 1 + y;").deserialize::<serde_json::Value>().unwrap();
    assert_eq!(value, json!([{ "NAME": "x", "expr": ["1", "y"] }]));
}

#[test]
fn a_tree_serializes() {
    let tree = parser(r#"root := op:"-" DIGIT"#).parse("-1").unwrap();
    let children = json!([
        { "kind": "\"-\"", "start": 0, "end": 1, "label": "op", "text": "-" },
        { "kind": "DIGIT", "start": 1, "end": 2, "text": "1" },
    ]);
    assert_eq!(json!(tree), json!({ "kind": "root", "start": 0, "end": 2, "children": children }));
}
