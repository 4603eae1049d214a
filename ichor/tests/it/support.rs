//! What the tests of parsing share.

use ichor::runtime::Parser;
use ichor::{Engine, Grammar};

pub const ENGINES: [Engine; 3] = [Engine::Peg, Engine::Lr, Engine::Glr];
pub const JSON: &str = include_str!("../../../examples/json/src/json.aether");

/// A parser on the VM. Unless `text` names its grammar, it gets a name and the root `s`.
pub fn parser(engine: Engine, text: &str) -> Parser {
    let head = if text.contains("@grammar") { "" } else { "@grammar \"test\"\n@root s\n" };
    let grammar =
        Grammar::loader().engine(engine).load_text("test.aether", &format!("{head}{text}"));
    grammar.and_then(|grammar| grammar.compile()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn peg(text: &str) -> Parser {
    parser(Engine::Peg, text)
}
