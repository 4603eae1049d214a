//! JSON, as RFC 8259 defines it: a grammar, and a walk over its typed views.
//!
//! ```
//! use example_json::{json, lookup};
//!
//! let tree = json::parse(r#"{"crates": [{"name": "ichor"}]}"#)?;
//! let name = lookup(tree.view()?, &["crates", "0", "name"]);
//! assert_eq!(name.map(|value| value.text()), Some(r#""ichor""#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use json::views::{StringToken, Value};

ichor_runtime::include_parser!(pub json);

/// The value at the end of a path of keys and indices. Of equal keys, the last counts.
pub fn lookup<'t, 's>(root: Value<'t, 's>, path: &[&str]) -> Option<Value<'t, 's>> {
    path.iter().try_fold(root, |value, &step| match value {
        Value::Object(object) => {
            Some(object.member().filter(|member| decode(member.key()) == step).last()?.value())
        }
        Value::Array(array) => array.value().nth(step.parse().ok()?),
        Value::String(_) | Value::Number(_) | Value::Boolean(_) | Value::Null(_) => None,
    })
}

/// The text that a string stands for. A lone surrogate becomes U+FFFD.
pub fn decode(string: StringToken) -> String {
    let quoted = string.text();
    let (mut rest, mut units) = (&quoted[1..quoted.len() - 1], Vec::new());
    // The grammar has checked every escape.
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (unit, length) = match escape.as_bytes()[0] {
            b'u' => (u16::from_str_radix(&escape[1..5], 16).unwrap_or(0xfffd), 5),
            b'b' => (0x8, 1),
            b'f' => (0xc, 1),
            b'n' => (0xa, 1),
            b'r' => (0xd, 1),
            b't' => (0x9, 1),
            itself => (itself.into(), 1),
        };
        units.push(unit);
        rest = &escape[length..];
    }
    String::from_utf16_lossy(&units) + rest
}
