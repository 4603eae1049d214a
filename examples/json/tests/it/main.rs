//! The grammar and the walk, against `serde_json`.

use example_json::json::views::Value;
use example_json::{decode, json, lookup};

fn convert(value: Value) -> serde_json::Value {
    match value {
        Value::Object(object) => {
            object.member().map(|it| (decode(it.key()), convert(it.value()))).collect()
        }
        Value::Array(array) => array.value().map(convert).collect(),
        Value::String(string) => decode(string.string()).into(),
        Value::Number(number) => serde_json::Value::Number(number.text().parse().unwrap()),
        Value::Boolean(boolean) => (boolean.text() == "true").into(),
        Value::Null(_) => serde_json::Value::Null,
    }
}

const DOCUMENT: &str =
    r#"{"a": [1, -0.5e+3, true, false, null, {}], "\u00e9\n": "\ud83e\udd80\\/\"", "": []}"#;

#[test]
fn agrees_with_serde_json_after_any_one_deletion() {
    for cut in 0..=DOCUMENT.len() {
        let text = [&DOCUMENT[..cut], DOCUMENT.get(cut + 1..).unwrap_or("")].concat();
        let ours = json::parse(&text).map(|tree| convert(tree.view().unwrap()));
        match serde_json::from_str::<serde_json::Value>(&text) {
            Ok(theirs) => assert_eq!(ours, Ok(theirs), "{text}"),
            // The RFC's grammar takes a lone surrogate, which `serde_json` cannot decode.
            Err(_) => assert!(ours.is_err() || !text.contains(r"\ud83e\udd80"), "{text}"),
        }
    }
}

#[test]
fn looks_up_a_path() {
    let tree = json::parse(DOCUMENT).unwrap();
    let text = |path: &[&str]| lookup(tree.view().unwrap(), path).map(|value| value.text());
    assert_eq!(text(&["a", "1"]), Some("-0.5e+3"));
    assert_eq!((text(&["a", "9"]), text(&["a", "0", "x"]), text(&["b"])), (None, None, None));
}
