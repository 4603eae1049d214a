//! Grammars as they come from a web page.

use crate::file;

/// Each takes `a b`, and has that blank in a string or a class.
const GRAMMARS: [(&str, &str); 8] = [
    ("g.abnf", "s = t\nt = \"a b\"\n"),
    ("g.bnf", "<s> ::= <t>\n<t> ::= \"a b\"\n"),
    ("g.ebnf", "s = t;\nt = 'a b';\n"),
    ("g.w3c.ebnf", "s ::= t\nt ::= [a b]+\n"),
    ("g.peg", "s <- t\nt <- [a b]+\n"),
    ("g.pest", "s = { t }\nt = { \"a b\" }\n"),
    ("g.peggy", "s = t\nt = 'a b'\n"),
    ("g.y", "%%\ns : t;\nt : \"a b\";\n"),
];

fn pasted(text: &str) -> String {
    text.replace(' ', "\u{a0}").replace('\n', "\u{200b}\n\t")
}

#[test]
fn odd_blanks_between_items_change_nothing() {
    for (name, text) in GRAMMARS {
        let odd = pasted(text).replace("a\u{a0}b", "a b");
        assert_eq!(file(name, &odd).tree("a b"), file(name, text).tree("a b"), "{name}");
    }
    let rules = pasted("Nonterminals s.\nTerminals a.\nRootsymbol s.\ns -> a a.\n");
    let tokens = pasted("Definitions.\nA = [ab]\nRules.\n{A} : {token, {a, 1}}.\nErlang code.\n");
    file("g.yrl", &rules).with("t.xrl", &tokens).decides_as_written(&["ab"], &["a"]);
}

#[test]
fn utf16_without_its_mark_is_named() {
    for (name, text) in GRAMMARS {
        let wide: String = text.chars().flat_map(|it| [it, '\0']).collect();
        file(name, &wide).refused(&["UTF-16"]);
    }
}

#[test]
fn a_no_break_space_that_would_change_the_language_is_named() {
    for (name, text) in GRAMMARS {
        file(name, &pasted(text)).refused(&["no-break space"]);
    }
    file("g.peg", "s <- 'a\u{a0}b'").decides(&["a\u{a0}b"], &["a b"]);
}

#[test]
fn neither_a_pluck_nor_a_control_character_is_dropped_or_taken_silently() {
    let plucks = "start\n  = '{'\n    @style end\nend = '}'\nstyle = [a-z]+";
    crate::file("g.peggy", plucks).decides(&["{a}"], &["{"]);
    crate::file("g.bnf", "<s> ::= \"a\"\n\x1a").refused(&["U+001A"]);
}
