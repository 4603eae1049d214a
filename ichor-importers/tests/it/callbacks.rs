//! The places where a grammar's own code decides, and the callbacks that stand in for it.

use ichor_runtime::{Callbacks, Refined};

use crate::{Files, file};

/// What `check` says of a grammar.
fn report(files: &Files) -> String {
    files.load().unwrap().check().unwrap().reports().map(|it| it.to_string()).collect()
}

const TAGS: &str = r#"
    element = "<" open:name ">" element* "</" close:name &{ return open === close; } ">"
    name = word:$[a-z]+ !{ return word === "if"; } &{ return input[offset()] !== "-"; } "-"*
    unreached = &{ return false; }
"#;

#[test]
fn a_predicate_sees_the_labels_of_its_sequence() {
    let callbacks = Callbacks::new()
        .predicate("tags", "element", |input| input.label("open") == input.label("close"))
        .predicate("tags", "name", |input| input.label("word") == Some("if"))
        .predicate("tags", "name#2", |input| !input.source()[input.offset()..].starts_with('-'));
    let parser = file("tags.peggy", TAGS).parser();
    let mut setup = parser.setup().callbacks(&callbacks);
    let tree = r#"(element open:(name word:(_ "a")) close:(name word:(_ "a")))"#;
    assert_eq!(setup.parse("<a></a>").unwrap().to_string(), tree);
    assert!(setup.parse("<a><iff></iff></a>").is_ok());
    for text in ["<a><b></a></b>", "<if></if>", "<a-></a->"] {
        assert!(setup.parse(text).is_err(), "{text}");
    }
    assert!(setup.parse("<a></").unwrap_err().to_string().contains("[a-z]"));
    let deep = format!("{}{}", "<a>".repeat(300), "</a>".repeat(300));
    assert!(setup.parse(&deep).is_ok());
}

#[test]
fn a_predicate_sees_the_labels_of_the_sequences_around_it() {
    let text = "s = first:[a-z] (next:[a-z] !{ a } / 'x' other:[0-9] &{ b })* '.'";
    let callbacks = Callbacks::new()
        .predicate("g", "s", |input| input.label("first") == input.label("next"))
        .predicate("g", "s#2", |input| {
            input.label("next").is_none() && input.label("other") == Some("1")
        });
    let parser = file("g.peggy", text).parser();
    let verdicts = ["abc.", "aba.", "xx1.", "xx2."]
        .map(|it| parser.setup().callbacks(&callbacks).parse(it).is_ok());
    assert_eq!(verdicts, [true, false, true, false]);
}

#[test]
fn a_predicate_sees_the_text_of_a_repair() {
    let text = r#"list = byte ("," byte)*  byte = d:$[0-9]+ &{ return +d < 256; }"#;
    let callbacks = Callbacks::new()
        .predicate("g", "byte", |input| input.label("d").unwrap().parse::<u64>().unwrap() < 256);
    let parser = file("g.peggy", text).parser();
    for text in ["1,x,2,3", "1,,2,3", "1,2x,2,3", "1,300,2,3"] {
        let recovered = parser.setup().callbacks(&callbacks).parse_recovering(text);
        let last = recovered.tree.root().children().last().unwrap();
        assert_eq!((recovered.errors.len(), last.text()), (1, "3"), "{text}: {}", recovered.tree);
    }
}

#[test]
fn check_lists_every_place_and_a_parse_names_a_missing_one() {
    let tags = file("tags.peggy", TAGS);
    let report = report(&tags);
    for phrase in ["3 places", r#".predicate("tags", "element", …)"#, r#""name#2""#] {
        assert!(report.contains(phrase), "{report}");
    }
    let error = tags.parser().parse("<a></a>").unwrap_err().to_string();
    assert!(error.contains("`tags.element` is missing"), "{error}");
}

#[test]
fn leex_code_that_picks_the_token() {
    let lexer = "Definitions.\nRules.\n\
        [a-z]+ : case f(TokenChars) of 1 -> skip_token; 2 -> g(), {token, {word, 1}} end.\n\
        [0-9]+x : {token, {int, TokenLine}, \"x\"}.\n\\s : skip_token.";
    let grammar = file("g.yrl", "Terminals int word end. s -> int word end.").with("l.xrl", lexer);
    assert!(report(&grammar).contains("2 places"));
    let callbacks = Callbacks::new()
        .refine("l", "[a-z]+", |input| match input.text() {
            "end" => Refined::Into("end"),
            "um" => Refined::Into("(skip_token)"),
            _ => Refined::Into("word"),
        })
        .refine("l", "[0-9]+x", |input| Refined::Resized("int", input.text().len() - 1));
    let tree = grammar.parser().setup().callbacks(&callbacks).parse("12xy um end").unwrap();
    assert_eq!(tree.to_string(), r#"(s (int "12") (word "xy") (end "end"))"#);
}

const YACC: &str = "%token NAME TYPE\n%%\ns: TYPE NAME ';';";

#[test]
fn flex_code_that_picks_the_token_reads_on_or_changes_the_condition() {
    let lexer = r#"%x AFTER
%%
"/*"        comment();
[a-z]+      { if (is_type(yytext)) { BEGIN AFTER; return TYPE; } return NAME; }
<AFTER>[A-Z] { BEGIN 0; return NAME; }
;           return ';';
%%
comment() { while (input() != '/'); }"#;
    let callbacks = Callbacks::new()
        .refine("g", r#""/*""#, |input| {
            let rest = &input.source()[input.span().range().start..];
            Refined::Resized("(skip)", rest.find("*/").map_or(0, |end| end + 2))
        })
        .refine("g", "[a-z]+", |_| Refined::Into("TYPE, begin AFTER"));
    let parser = file("g.y", YACC).with("g.l", lexer).parser();
    let mut setup = parser.setup().callbacks(&callbacks);
    assert_eq!(
        setup.parse("/* a; */int X;").unwrap().to_string(),
        r#"(s (TYPE "int") (NAME "X"))"#
    );
    assert!(setup.parse("/* a").unwrap_err().to_string().contains("the length 0"));
}

#[test]
fn flex_code_that_may_decide_is_never_dropped() {
    for rule in [
        "a  return kind;",
        "a  return lookup(yytext);",
        "a  return n ? NAME : TYPE;",
        "a  { if (n) return NAME; }",
        "a  { yyless(0); return NAME; }",
        "a  RETURN_FROM_A_HEADER(NAME);",
        "a  {\n#if X\n return NAME;\n#else\n return TYPE;\n#endif\n}",
        "a+  return yytext[0] + 1;",
        "[0-9]+/\"..\"  return NAME;\n[0-9]+\\.  return TYPE;",
    ] {
        let lexer = format!("%%\n{rule}");
        assert!(report(&file("g.y", YACC).with("g.l", &lexer)).contains("one place"), "{rule}");
    }
}
