//! Trees to and from serde.

use crate::{parser, script};
use ichor_runtime::{Spanned, Unescaped};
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
fn a_variant_whose_labelled_capture_is_absent_has_no_text() {
    #[derive(Debug, Deserialize, PartialEq)]
    enum Command<T> {
        Say(T),
        Size(T),
    }
    let rules = r#"N := [0-9]+  root := "say" what:N? ";" -> say | ("auto" | N) -> size"#;
    assert_eq!(read(rules, "say 1;"), Ok(Command::Say("1".to_owned())));
    assert_eq!(read(rules, "auto"), Ok(Command::Size("auto".to_owned())));
    assert_eq!(read(rules, "say;"), Ok(Command::Say(None::<String>)));
    assert!(read::<Command<Spanned<Option<String>>>>(rules, "say;").is_ok());
    let message = read::<Command<String>>(rules, "say;").unwrap_err();
    assert_eq!(message, "expected one `what` in this `say`, found 0");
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
fn every_kind_of_default_is_used() {
    fn yes() -> bool {
        true
    }
    fn some() -> Option<u8> {
        Some(7)
    }
    fn both() -> Vec<char> {
        vec!['a', 'b']
    }
    #[derive(Debug, Deserialize, PartialEq)]
    struct ByField {
        #[serde(default = "yes")]
        on: bool,
        #[serde(default = "some")]
        size: Option<u8>,
        #[serde(default = "both")]
        tags: Vec<char>,
    }
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(default)]
    struct ByContainer {
        on: bool,
        size: Option<u8>,
        tags: Vec<char>,
    }
    impl Default for ByContainer {
        fn default() -> Self {
            Self { on: yes(), size: some(), tags: both() }
        }
    }
    #[derive(Debug, Default, Deserialize, PartialEq)]
    struct Plain {
        on: bool,
        size: Option<u8>,
        tags: Vec<char>,
    }

    let grammar = r#"root := item*  item := "." on:"!"? size:DIGIT? tags:letter*  letter := ALPHA"#;
    let by_field = ByField { on: yes(), size: some(), tags: both() };
    assert_eq!(read(grammar, ". . ."), Ok((Plain::default(), by_field, ByContainer::default())));
    assert_eq!(
        read(grammar, ". 1 z"),
        Ok(vec![ByField { on: true, size: Some(1), tags: vec!['z'] }])
    );
}

#[test]
fn finding_that_a_field_has_no_default_repeats_little() {
    thread_local!(static READS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    fn counted<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
        READS.set(READS.get() + 1);
        u8::deserialize(from)
    }
    #[derive(Deserialize)]
    struct Item {
        #[serde(deserialize_with = "counted")]
        digit: u8,
        on: bool,
    }

    let items: Vec<Item> =
        read(r#"root := item*  item := DIGIT on:"!"?"#, &("1!".repeat(99) + "2")).unwrap();
    assert_eq!((items[99].digit, items[99].on, READS.get()), (2, false, 101));
}

#[test]
fn unknown_fields_are_denied_if_the_type_says_so() {
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Strict {
        alpha: char,
    }

    let grammar = "root := ALPHA size:DIGIT? rest:ALPHA*";
    assert_eq!(read(grammar, "a"), Ok(Strict { alpha: 'a' }));
    let error = parser(grammar).parse("a 1").unwrap().deserialize::<Strict>().unwrap_err();
    assert_eq!(error.message(), "unknown field `size`, expected `alpha`");
    assert_eq!(error.span().range(), 2..3);
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(untagged)]
enum Loose {
    Nothing,
    Flag(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

#[test]
fn only_what_can_spell_nothing_else_is_a_literal() {
    use Loose::{Flag, Float, Integer, Nothing, Text};

    let grammar = r#"N := /\d[\d_]*(\.\d+)?(e-?\d+)?|0x\h+/  WORD := [a-z]+
        root := value*  value := N | "-" N | WORD | "true" | "null""#;
    let values = [Integer(42), Integer(-5), Float(-0.5), Integer(255), Integer(1000), Float(1e3)];
    assert_eq!(read(grammar, "42 -5 -0.5 0xff 1_000 1e3"), Ok(values));
    assert_eq!(read(grammar, "true null nan"), Ok([Flag(true), Nothing, Text("nan".into())]));
    assert!(read::<Vec<Loose>>(grammar, "- 5").unwrap_err().contains("would be lost"));
    let units = r#"N := DIGIT+  W := [a-z]+  root := "-"? N W?"#;
    for input in ["-5", "-5 kg"] {
        assert!(read::<serde_json::Value>(units, input).unwrap_err().contains("would be lost"));
    }

    for (grammar, is_number) in [
        ("root := T  T := [0-9a-z]+", false),
        ("root := T  T := [0-9.]+", false),
        (r#"root := T  T := DIGIT+ ("." DIGIT+){0,2}"#, false),
        (r#"root := T  T := [+-]? D ("." D)?  D := DIGIT+"#, true),
        (r#"root := x:("42" | "43")"#, true),
        ("@scannerless  root := [0-9]+", true),
        ("@scannerless  root := _digit _digit*  _digit := [0-9]", true),
        ("@scannerless  root := [0-9a-f]+", false),
    ] {
        let value = if is_number { Integer(42) } else { Text("42".into()) };
        assert_eq!(read(grammar, "42"), Ok(value), "{grammar}");
    }
    let nested = r#"root := DIGIT | "-" root | "(" root ")""#;
    assert_eq!(read(nested, "(-5)"), Ok(Integer(-5)));
    assert!(read::<Loose>(nested, "--5").is_err() && read::<Loose>(nested, "-(5)").is_err());
}

#[test]
fn tagged_and_flattened_fields_find_their_captures() {
    #[derive(Debug, Deserialize, PartialEq)]
    struct Size {
        number: Option<u16>,
        is_on: Option<bool>,
    }
    #[derive(Debug, Deserialize, PartialEq)]
    struct Flat {
        kind: String,
        #[serde(flatten)]
        size: Size,
    }
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(tag = "kind", rename_all = "lowercase")]
    enum Tagged {
        Disc(Size),
    }

    let grammar = r#"NUMBER := DIGIT+  WORD := ALPHA+
        root := item  item := kind:WORD NUMBER? is-on:("true" | "false")?"#;
    for (text, number, is_on) in [("disc 300 false", Some(300), Some(false)), ("disc", None, None)]
    {
        assert_eq!(
            read(grammar, text),
            Ok(Flat { kind: "disc".into(), size: Size { number, is_on } })
        );
        assert_eq!(read(grammar, text), Ok(Tagged::Disc(Size { number, is_on })));
    }
}

#[test]
fn numbers_are_read_as_languages_write_them() {
    fn number<T: DeserializeOwned>(text: &str) -> Option<T> {
        read("T := .+  root := T", text).ok()
    }
    let integers = ["0xFF_ff", "-0x8000", "0b101", "0o17", "+1_000", "007"].map(number::<i32>);
    assert_eq!(integers, [0xffff, -0x8000, 5, 15, 1000, 7].map(Some));
    assert_eq!(["0x100", "-0x1", "0x", "0x+1", "_1", "1.0", "0b2"].map(number::<u8>), [None; 7]);
    let floats =
        ["1_0.5e1", "0x10", "-0x1.8p1", "0x.1P-4", "0x1p-1074", "0x1p9999"].map(number::<f64>);
    assert_eq!(floats, [105.0, 16.0, -3.0, 1.0 / 256.0, 5e-324, f64::INFINITY].map(Some));
    assert_eq!(number(&format!("0x1{}", "0".repeat(40))), Some(2_f64.powi(160)));
    assert_eq!(["0x.", "0x1p", "0xp1"].map(number::<f64>), [None; 3]);
    let negative = read::<u8>("T := .+  root := T", "-128").unwrap_err();
    assert!(negative.contains("`-128`: the target type is unsigned"), "{negative}");
}

#[test]
fn strings_are_unescaped_as_serde_json_does_it() {
    let parser = parser("T := .+  root := T");
    let unescaped =
        |text: &str| parser.parse(text).unwrap().deserialize::<Unescaped>().ok().map(|it| it.0);
    let pieces = [
        "a", "é", r"\n", r"\b", r"\f", r"\/", r"\\", r#"\""#, r"\u00e9", r"\ud83d", r"\ude00",
        r"\u12z", r"\q",
    ];
    for (first, second) in pieces.iter().flat_map(|first| pieces.map(|second| (first, second))) {
        let text = format!("\"{first}{second}!\"");
        assert_eq!(unescaped(&text), serde_json::from_str(&text).ok(), "{text}");
    }
    assert_eq!(unescaped("'''it's\\\r\n \\x41\\u{1F600}\\U000000e9\\0'''").unwrap(), "it's A😀é\0");
    assert_eq!(
        [r"\012", r"\u{}", r"\u{110000}", r"a\", r"\xé"].map(unescaped),
        [const { None }; 5]
    );

    #[derive(Deserialize)]
    struct Named<'s> {
        #[serde(borrow, deserialize_with = "Unescaped::field")]
        t: std::borrow::Cow<'s, str>,
    }
    let named: Named = parser.parse("'plain'").unwrap().deserialize().unwrap();
    assert!(matches!(named.t, std::borrow::Cow::Borrowed("plain")));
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
    assert_eq!(value, json!([{ "NAME": "x", "expr": [1, "y"] }]));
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

#[test]
fn the_minus_of_an_operator_or_a_number_tells_variants_apart() {
    #[derive(Debug, Deserialize, PartialEq)]
    enum Word {
        #[serde(rename = "=")]
        Set,
        #[serde(rename = "1")]
        One,
        DryRun,
    }
    let word = |text| read::<Word>("WORD := [^ ]+  root := WORD", text);
    assert_eq!((word("="), word("--dry-run")), (Ok(Word::Set), Ok(Word::DryRun)));
    assert!(word("-=").is_err() && word("-1").is_err());
}

#[test]
fn a_capture_that_is_part_of_a_word_does_not_stand_for_it() {
    #[derive(Debug, Deserialize, PartialEq)]
    enum Value {
        Real(f64),
        #[serde(rename = "2")]
        Two,
    }
    let real = r#"@scannerless  root := whole ("." [0-9]+)? -> real  whole := [0-9]+"#;
    assert_eq!((read(real, "1.5"), read(real, "1")), (Ok(json!(1.5)), Ok(json!(1))));
    assert_eq!(read(real, "1.5"), Ok(Value::Real(1.5)));
    assert_eq!(read(r#"@scannerless  root := "0." rest  rest := [0-9]+"#, "0.5"), Ok(json!(0.5)));
    let word = "@scannerless  root := [a-z1-9] digit?  digit := [0-9]";
    assert_eq!((read(word, "a1"), read(word, "42")), (Ok(json!("a1")), Ok(json!(42))));
    assert!(read::<Value>(word, "42").is_err());
    let padded = r#"@scannerless  root := [ ]* "(" digit ")"  digit := [0-9]"#;
    assert_eq!(read(padded, " (2)"), Ok(Value::Two));
}

#[test]
fn an_optional_sign_that_is_not_captured_is_an_error() {
    #[derive(Debug, Deserialize, PartialEq)]
    struct Pair {
        int: i32,
    }
    let pair = |rule: &str, text| {
        read::<Pair>(&format!("ID := [a-z]+  INT := [0-9]+  root := {rule}"), text).map(|it| it.int)
    };
    for rule in [
        r#"ID "=" "-"? INT"#,
        r#"ID "=" _sign? INT  _sign := "+" | "-""#,
        r#"ID "=" ("-" INT | INT)"#,
    ] {
        assert_eq!(pair(rule, "a=1"), Ok(1));
        assert!(pair(rule, "a= - 1").is_err_and(|error| error.contains("would be lost")));
    }
    assert_eq!(pair(r#"ID "=" minus:"-"? INT"#, "a=-1"), Ok(1));
    assert_eq!((pair(r#"ID "-" INT"#, "a - 1"), pair(r#"ID "-"? INT"#, "a-1")), (Ok(1), Ok(1)));
    let list = r#"INT := [0-9]+  root := ("-"? INT)*"#;
    assert!(read::<Vec<i32>>(list, "1 -2").is_err());
    assert!(read::<serde_json::Value>(list, "1 -2").is_err());
}

#[test]
fn optional_captures_side_by_side_are_no_choice() {
    let range = r#"N := [0-9]+  root := a:N? ":" b:N? | all:N"#;
    let values = [":2", "2:", "2"].map(|text| read(range, text));
    assert_eq!(values, [json!({"b": 2}), json!({"a": 2}), json!(2)].map(Ok));
    let pair = read::<(Option<i32>, Option<i32>)>(r#"N := [0-9]+  root := a:N? ":" b:N?"#, ":2");
    assert_eq!(pair, Ok((None, Some(2))));
}

#[test]
fn the_end_of_a_pest_input_is_no_item() {
    let grammar = r#"list = { SOI ~ (item ~ ","?)* ~ EOI }  item = @{ ASCII_DIGIT+ }"#;
    let parser = ichor::Grammar::loader().load_text("g.pest", grammar).unwrap().compile().unwrap();
    let items = |text| parser.parse(text).unwrap().deserialize::<Vec<i32>>().unwrap();
    assert_eq!((items("1,2"), items("")), (vec![1, 2], vec![]));
    assert_eq!(parser.parse("1,2").unwrap().deserialize(), Ok(json!([1, 2])));
    let grammar = r#"one = { SOI ~ item ~ EOI }  item = @{ ASCII_DIGIT+ }"#;
    let parser = ichor::Grammar::loader().load_text("g.pest", grammar).unwrap().compile().unwrap();
    assert_eq!(parser.parse("1").unwrap().deserialize(), Ok(json!(1)));
}

#[test]
fn a_hexadecimal_float_is_rounded_once_and_an_infinite_one_is_no_null() {
    let word = "WORD := [^ ]+  root := WORD";
    assert_eq!(read(word, "0x1.000001000000001p0"), Ok(1.000_000_1_f32));
    assert_eq!(read(word, "0x1.000001p0"), Ok(1_f32));
    assert_eq!(read(word, "0x1.7p-1074"), Ok(f64::from_bits(1)));
    assert_eq!(read(word, "0x1.8p-1074"), Ok(f64::from_bits(2)));
    assert_eq!(read(word, "0x1p-99999"), Ok(0_f64));
    assert!(read::<serde_json::Value>("N := /[0-9]+e[0-9]+/  root := N", "1e999").is_err());
}

#[test]
fn the_nodes_of_a_callback_are_captures_like_any_other() {
    #[derive(Debug, Deserialize, PartialEq)]
    struct Line {
        word: char,
        next: Option<char>,
    }
    let callbacks = ichor_runtime::Callbacks::new().rule("Line", "words", |input| {
        let first = input.parse("word")?;
        Some(
            [first]
                .into_iter()
                .chain(std::iter::from_fn(|| Some(input.parse("word")?.label("next"))))
                .collect(),
        )
    });
    let parser = parser(r#"root := @native("Line", "words", word)  word := ALPHA"#);
    let parse = |source| parser.setup().callbacks(&callbacks).parse(source).unwrap();
    assert_eq!(parse("a").deserialize(), Ok(Line { word: 'a', next: None }));
    assert_eq!(parse("a b").deserialize(), Ok(Line { word: 'a', next: Some('b') }));
    assert_eq!(parse("a b").deserialize(), Ok(json!({"word": "a", "next": "b"})));
    assert_eq!(parse("a b c").deserialize(), Ok(json!({"word": "a", "next": ["b", "c"]})));
}
