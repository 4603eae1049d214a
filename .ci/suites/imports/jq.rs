//! `generated FILE…` prints, for each jq program, its rules in the order of their reductions.
//! A program that does not parse gets an empty line.
#![allow(dead_code)]

mod jq;

use ichor_runtime::{Callbacks, Node, Refined};

fn main() {
    // What `enter` and `try_exit` do in jq's `lexer.l`. A closer's meaning depends on its opener.
    let callbacks = Callbacks::new()
        .refine("lexer", r#""["|"{"|"(""#, |input| match input.text() {
            "(" => Refined::Into("(, push IN_PAREN"),
            "[" => Refined::Into("[, push IN_BRACKET"),
            _ => Refined::Into("{, push IN_BRACE"),
        })
        .refine("lexer", r#"<IN_QQSTRING>"\\(""#, |_| {
            Refined::Into("QQSTRING_INTERP_START, push IN_QQINTERP")
        })
        .refine("lexer", r#""]"|"}"|")""#, |input| {
            let mut depth = 0;
            let opener = input.before().find(|token| {
                match token.kind {
                    "(" | "[" | "{" | "QQSTRING_INTERP_START" => depth -= 1,
                    ")" | "]" | "}" | "QQSTRING_INTERP_END" => depth += 1,
                    _ => {}
                }
                depth < 0
            });
            Refined::Into(match (opener.map(|token| token.text), input.text()) {
                (Some("("), ")") => "), pop",
                (Some("["), "]") => "], pop",
                (Some("{"), "}") => "}, pop",
                (Some("\\("), ")") => "QQSTRING_INTERP_END, pop",
                _ => "INVALID_CHARACTER",
            })
        });
    for path in std::env::args().skip(1) {
        let (text, mut names) = (std::fs::read_to_string(path).unwrap(), Vec::new());
        if let Ok(tree) = jq::PARSER.setup().callbacks(&callbacks).parse(&text) {
            reductions(tree.root(), &mut names);
        }
        println!("{}", names.join(" "));
    }
}

fn reductions(node: Node, names: &mut Vec<String>) {
    node.children().for_each(|child| reductions(child, names));
    if node.name().contains(char::is_lowercase) {
        names.push(node.name().to_owned());
    }
}
