//! Each export does one kind of work at some depth. It gives `true` if that succeeds, and `false` if
//! it meets a limit; anything else panics, which traps.

mod glr;
mod lr;
mod native;
mod peg;

use ichor_runtime::{Callbacks, Defaults, ErrorKind, Parser};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

const PARSERS: [&Parser; 3] = [&peg::PARSER, &lr::PARSER, &glr::PARSER];

fn nested(depth: usize) -> String {
    "(".repeat(depth) + "1" + &")".repeat(depth)
}

fn shapes(depth: usize) -> [String; 3] {
    [nested(depth), "-".repeat(depth) + "1", "1+".repeat(depth) + "1"]
}

#[unsafe(no_mangle)]
extern "C" fn parse(depth: usize) -> bool {
    for source in shapes(depth) {
        let [peg, lr, glr] = PARSERS.map(|parser| parser.parse(&source).unwrap());
        assert!(peg == lr && lr == glr && peg.to_string().len() > depth);
    }
    true
}

#[unsafe(no_mangle)]
extern "C" fn recover(depth: usize) -> bool {
    let source = nested(depth).replace('1', "1 2");
    PARSERS.iter().all(|parser| parser.parse_recovering(&source).errors.len() == 1)
}

#[unsafe(no_mangle)]
extern "C" fn evaluate(depth: usize) -> bool {
    let outcomes = shapes(depth).map(|source| match peg::run(&source, &mut Defaults) {
        Ok(value) => value == value && !value.to_string().is_empty(),
        Err(error) => refused(&error.to_string()),
    });
    outcomes == [true; 3]
}

#[unsafe(no_mangle)]
extern "C" fn serialize(depth: usize) -> bool {
    let text = serde_json::to_string(&peg::parse(&nested(depth)).unwrap());
    text.map_or_else(|error| refused(&error.to_string()), |text| text.len() > depth)
}

/// Follows the capture `e` as deep as it goes.
struct Nest;

impl<'de> Deserialize<'de> for Nest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Nest", &["e"], Self)
    }
}

impl<'de> Visitor<'de> for Nest {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a node")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        match map.next_key::<String>()?.as_deref() {
            Some("e") => map.next_value(),
            _ => Ok(self),
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn deserialize(depth: usize) -> bool {
    let value = peg::parse(&nested(depth)).unwrap().deserialize::<Nest>();
    value.map_or_else(|error| refused(&error.to_string()), |_| true)
}

#[unsafe(no_mangle)]
extern "C" fn call_back(depth: usize) -> bool {
    let callbacks = Callbacks::new().rule("Deep", "inner", |input| Some(vec![input.parse("e")?]));
    let source = nested(depth);
    let outcome = native::PARSER.setup().callbacks(&callbacks).parse(&source);
    outcome.map_err(|error| assert_eq!(error.kind(), ErrorKind::Limit)).is_ok()
}

/// Gives `false`, once it has checked that `message` is about depth.
fn refused(message: &str) -> bool {
    assert!(message.contains("deep"));
    false
}
