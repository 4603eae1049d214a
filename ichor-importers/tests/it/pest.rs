use crate::{Files, file};

fn pest(text: &str) -> Files<'_> {
    file("g.pest", text)
}

#[test]
fn blanks_go_between_items_and_turns() {
    let text = r##"WHITESPACE = _{ " " } COMMENT = { "#" ~ b }
        a = { SOI ~ b* ~ ^"ask" ~ "c"{2} ~ EOI }  b = { "b" }"##;
    pest(text).decides(&[" b b ASK c c ", "askcc"], &["a sk cc", "as\u{212a}cc", "# baskcc"]);
    assert_eq!(pest(text).tree("b #b askcc"), r##"(a (b "b") (COMMENT "#b") (EOI ""))"##);
}

#[test]
fn a_lone_turn_of_plus_takes_the_blanks_after_it() {
    let text = r#"a = { b ~ "." } b = { "x"+ } WHITESPACE = _{ " " }"#;
    assert_eq!(pest(text).tree("x ."), r#"(a (b "x "))"#);
    assert_eq!(pest(text).tree("x x ."), r#"(a (b "x x"))"#);
}

#[test]
fn atomicity_passes_down() {
    let text = r#"a = { atomic ~ compound ~ pair }
        atomic = @{ "@" ~ pair ~ free? }  compound = ${ "$" ~ pair }  free = !{ "!" ~ pair }
        pair = { x ~ x }  x = { "x" }  WHITESPACE = _{ " " }"#;
    pest(text).decides(&["@xx! x x $xx x x"], &["@x x$xxxx", "@xx$x xxx", "@xx !xx$xxxx"]);
    let pair = r#"(pair (x "x") (x "x"))"#;
    assert_eq!(
        pest(text).tree("@xx!x x$xxxx"),
        format!("(a (atomic (free {pair})) (compound {pair}) {pair})")
    );
}

#[test]
fn built_in_rules_and_tags() {
    let text = "a = { #first = word ~ NEWLINE ~ #rest = word* }\n\
        word = @{ UPPERCASE_LETTER ~ (GREEK | '0'..'9' | \"\\u{2e}\"){,2} }";
    assert_eq!(
        pest(text).tree("Éα\r\nA1.B"),
        r#"(a first:(word "Éα") rest:(word "A1.") rest:(word "B"))"#
    );
    pest(text).root("word").decides(&["A12"], &["A123"]);
    pest("a = { NL }").refused(&["`NL` is not defined"]);
}

#[test]
fn a_list_is_turned_as_pest_turns_it() {
    pest(r#"a = { b ~ ","? } b = { ("x" ~ ",")* ~ "x" }"#).decides(&["x,x", "x,x,"], &[","]);
}

#[test]
fn a_string_of_escapes_needs_no_stack() {
    let text = r#"a = { inner } inner = @{ "x"* ~ ("\\" ~ inner)? }"#;
    pest(text).decides_as_written(&[&"x\\".repeat(200_000)], &["y"]);
}

#[test]
fn the_stack_remembers_text_across_rules() {
    let text = r##"s = { raw ~ raw* } raw = ${ open ~ inner ~ "\"" ~ POP }
        open = _{ PUSH("#"*) ~ "\"" } inner = @{ (!("\"" ~ PEEK) ~ ANY)* }"##;
    assert_eq!(pest(text).tree(r##"#"a"b"#"""##), r#"(s (raw (inner "a\"b")) (raw (inner "")))"#);
    let error = pest(r#"s = { PUSH("a"+) ~ "-" ~ POP }"#).parser().parse("aa-ab").unwrap_err();
    assert_eq!(error.message(), "expected `aa`, found `a`");
    assert!(pest(text).load().unwrap().to_aether().is_err());
}

#[test]
fn a_repair_supplies_a_text_from_the_stack() {
    let text = r#"el = { "<" ~ PUSH(name) ~ ">" ~ (el | text)* ~ "</" ~ POP ~ ">" }
        name = @{ ASCII_ALPHA+ }  text = @{ (!"<" ~ ANY)+ }"#;
    let parser = pest(text).parser();
    for input in ["<a>x</b>", "<a>x", "<ul><li>x</la></ul>"] {
        let found = parser.parse_recovering(input);
        assert_eq!(found.errors.len(), 1, "{input}");
        let mut nodes = found.tree.root().descendants();
        assert!(nodes.any(|it| it.name() == "text" && it.text() == "x"), "{}", found.tree);
    }
}

#[test]
fn each_operation_on_the_stack() {
    let decides = |body: &str, accepted, rejected| {
        let text = format!(r#"s = {{ PUSH("a") ~ PUSH_LITERAL("é") ~ PUSH("c") ~ {body} }}"#);
        pest(&text).decides_as_written(accepted, rejected);
    };
    decides("PEEK ~ POP ~ POP ~ DROP ~ !DROP ~ !PEEK", &["acccé"], &["accc"]);
    decides("PEEK_ALL ~ POP_ALL ~ PEEK_ALL", &["accéacéa"], &["acaéc"]);
    decides("PEEK[..] ~ PEEK[1..-1] ~ PEEK[2..1] ~ PEEK[-1..]", &["acaécéc"], &["acaéc"]);
    decides(
        "PEEK* ~ DROP* ~ !DROP ~ PUSH(\"\") ~ PEEK* ~ (PUSH(\"\") ~ DROP)*",
        &["ac", "accc"],
        &["acé"],
    );
    decides("PEEK[4..] | PEEK[..-4]", &[], &["ac", ""]);
    decides(
        "(POP ~ \"x\" | &POP ~ PUSH(POP ~ POP)) ~ POP ~ POP",
        &["accxéa", "accécéa"],
        &["accéa"],
    );
}

#[test]
fn a_list_is_turned_only_as_pests_earlier_passes_leave_it() {
    let factored = r#"s = { ("a" ~ ",")* ~ "a" | ("a" ~ ",")* ~ "b" }"#;
    pest(factored).decides(&["a,b", "b"], &["a,"]);
    let concatenated = r#"s = { t ~ ANY* } t = @{ ("a" ~ ",")* ~ "a" }"#;
    assert_eq!(pest(concatenated).tree("a,a"), r#"(s (t "a,a"))"#);
    pest(concatenated).decides(&["a,a"], &["a,"]);
    for turned in [r#"("a"+ ~ ",")* ~ "a"+"#, r#""" ~ ((("a" ~ ","){0,}) ~ "a")"#] {
        pest(&format!("s = {{ t ~ ANY* }} t = {{ {turned} }}")).decides(&["a,"], &[","]);
    }
}
