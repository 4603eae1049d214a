//! An error says why text that looks right was refused, and gives no advice that is untrue.

use crate::support::{ENGINES, parser};
use ichor::runtime::SyntaxError;
use ichor::{Engine, Grammar};

/// The error under `peg`, whose note every engine gives.
fn error(definitions: &str, input: &str) -> SyntaxError {
    let [peg, lr, glr] = ENGINES.map(|it| parser(it, definitions).parse(input).unwrap_err());
    assert_eq!([lr.note(), glr.note()], [peg.note(); 2], "{definitions}");
    peg
}

fn assert_notes(definitions: &str, cases: &[(&str, Option<&str>)]) {
    for &(input, note) in cases {
        assert_eq!(error(definitions, input).note(), note, "{definitions} on {input:?}");
    }
}

#[test]
fn the_token_that_took_the_text_is_named() {
    let tie = Some("`b` is read as `KEY`, though `VALUE` matches it too");
    for value in ["[a-z0-9]+", "[a-z0-9]+ !\"!\""] {
        let pair = format!(r#"KEY := [a-z]+  VALUE := {value}  s := KEY "=" VALUE"#);
        assert_notes(&pair, &[("a=b", tie), ("a b", None), ("a==", None)]);
    }
    let sign = Some("`-1` is read as `N`, though `-` matches its start");
    assert_notes(r#"N := "-"? [0-9]+  s := ALPHA "-" N"#, &[("n-1", sign), ("n 1", None)]);
    let shift = Some("`>>` is read as one token, though `>` matches its start");
    assert_notes(r#"s := "<" t ">" | ">>"  t := "<" ALPHA ">""#, &[("<<a>>", shift)]);
    let mode = Some("`a` is read as `TEXT`, though `N` matches it too");
    assert_notes(
        r#"N := [a-z]+  O := "<" @push(m)  @mode m { TEXT := .+ }  s := O N | TEXT"#,
        &[("<a", mode)],
    );
    assert_notes(r#"N := [a-z]+  s := N "if" N"#, &[("a iffy b", None)]);
}

#[test]
fn a_reserved_word_is_named_where_it_was_meant_as_a_name() {
    let note = Some("`do` is a reserved word, so it is not read as `N`");
    assert_notes(r#"N := [a-z]+  s := N "=" N "do""#, &[("a = do do", note), ("a do", None)]);
    assert_notes(r#"N := [a-z]+  @keywords N { "do" -> DO }  s := N DO"#, &[("do do", note)]);
    assert_notes(r#"N := [a-z]+  s := "(" N* ")" "do""#, &[("( a do", None)]);
}

#[test]
fn a_chain_of_operators_is_named() {
    let note = Some("`<` does not chain with an operator of the same precedence");
    let statements = r#"s := (ALPHA "=" e ";")*  e := DIGIT"#;
    for levels in [r#"> @nonassoc e "<" e"#, r#"> e "*" e > @nonassoc e ("<" | ">") e > e "&" e"#] {
        let cases = [("a = 1 < 2 < 3;", note), ("a = 1 < < 3;", None), ("a = 1 < 2; b < 3;", None)];
        assert_notes(&format!("{statements} {levels}"), &cases);
    }

    let yacc = "%token N\n%nonassoc '<'\n%left '+'\n%%\ne : e '<' e | e '+' e | N ;";
    let loader = Grammar::loader().with_text("tokens.aether", "N := [0-9]");
    let parser = loader.load_text("e.y", yacc).unwrap().compile().unwrap();
    for (input, note) in [("1 < 2 < 3", note), ("1 < 2 + 3 < 4", note), ("1 < < 3", None)] {
        assert_eq!(parser.parse(input).unwrap_err().note(), note, "{input}");
    }
}

#[test]
fn a_blank_that_no_token_takes_is_named() {
    let last = Some("the input is complete without its last line break");
    for head in ["@noskip", "@scannerless"] {
        let cases = [("1\n", last), ("1\r\n", last), ("1\n\n", None), ("\n", None), ("1 2", None)];
        assert_notes(&format!("{head} s := DIGIT+"), &cases);
    }
    let carriage_return = Some("the grammar does not skip a carriage return (U+000D)");
    assert_notes(r#"@skip B  B := " "  s := (DIGIT | "\n")+"#, &[("1\r\n", carriage_return)]);
    let tab = Some("the grammar does not skip a tab");
    assert_notes(r#"@skip B  B := " "  s := DIGIT+"#, &[("1\t2", tab)]);
    assert_notes(r#"@skip B  B := " "  T := "\t" @error("no")  s := DIGIT+"#, &[("1\t2", None)]);
}

#[test]
fn text_that_another_token_would_take_is_not_advised() {
    for input in ["abstract x", "abstrcat x", "x", "1 x"] {
        let error = error("N := [a-z]+  KW := /abstract/  s := KW N | DIGIT DIGIT", input);
        assert!(!error.help().unwrap_or_default().contains("`abstract`"), "{error}");
    }
}

#[test]
fn without_a_lexer_an_error_names_the_string_that_would_close() {
    let cases = [
        (r#"s := "<a>" (s | [^<])* "</a>""#, "<a><a>x", "expected `</a>`, found end of input"),
        (r#"s := "<a>" (s | [^<])* "</a>""#, "<a>x<b", "expected `/a>` or `a>`, found `b`"),
        (r#"s := "<!--" .* "-->""#, "<!-- x", "expected `-->`, found end of input"),
        (r#"s := "'" [^'\n]* "'""#, "'x\n", "expected `'`, found a line break"),
        (r#"s := ("GET"i | "PUT"i) " ""#, "?", "expected `GET` or `PUT`, found `?`"),
        (r#"s := "a" ."#, "a", "expected any character, found end of input"),
    ];
    for (rules, input, message) in cases {
        let error = parser(Engine::Glr, &format!("@scannerless {rules}")).parse(input).unwrap_err();
        assert_eq!(error.message(), message);
    }
    let peg = |rules, input| parser(Engine::Peg, rules).parse(input).unwrap_err();
    assert!(peg(r#"@scannerless s := "a" ."#, "a").message().starts_with("expected any character"));
    let comment = peg(r#"@scannerless s := "/*" (!"*/" .)* "*/""#, "/* x");
    assert_eq!(comment.message(), "expected `*/`, found end of input");
}

#[test]
fn advice_on_order_has_been_tried() {
    let advice = |rules: &str, input: &str| {
        let grammar = Grammar::from_text(&format!("@grammar \"g\" @root s {rules}")).unwrap();
        let error = grammar.compile().unwrap().parse(input).unwrap_err();
        grammar.advice_on_order(&error, input).unwrap_or_default()
    };
    let graph = r#"s := "{" (node | edge)* "}"  node := DIGIT  edge := (node | "x") "-" node"#;
    assert!(advice(graph, "{ 1 - 2\n 3 }").contains("longer alternative first"));
    assert_eq!(advice(graph, "{ 1 - -\n 3 }"), "");
    assert_eq!(advice(graph, &format!("{{ {} 1 - 2 }}", "1\n".repeat(10_000))), "");
    assert_eq!(advice(r#"@noskip s := "a\n" | "a\n\t" "b""#, "a\n\tc"), "");
    assert_eq!(advice(r##"@skip SPACE, C  C := "#" [^\n]*  s := "a" "b""##, "a\n# c\n"), "");
    let greedy = advice(r#"A := "a"  r := A A | A  s := r A"#, "aa");
    assert!(greedy.contains("look-ahead") && !greedy.contains("longer"), "{greedy}");
}

#[test]
fn a_standard_that_is_run_on_peg_is_told_so() {
    let advice = |abnf: &str, input: &str| {
        let grammar = Grammar::loader().engine(Engine::Peg).load_text("g.abnf", abnf).unwrap();
        let error = grammar.compile().unwrap().parse(input).unwrap_err();
        grammar.advice_on_order(&error, input).unwrap_or_default()
    };
    let greedy = "s = *x \"a\"\nx = \"a\" / \"b\"";
    assert!(advice(greedy, "aaa").contains("leave the engine unchosen"));
    assert_eq!(advice(greedy, "aca"), "");
}

#[test]
fn a_grammar_that_takes_only_the_other_line_break_is_told_so() {
    let advice = |abnf: &str, input: &str| {
        let grammar = Grammar::loader().load_text("g.abnf", abnf).unwrap();
        let error = grammar.compile().unwrap().parse(input).unwrap_err();
        grammar.advice(&error, input).unwrap_or_default()
    };
    for input in ["a\r\n", "a\r\nb\r\n", "a\nb\r\n"] {
        assert!(advice("s = *(ALPHA *LF)", input).contains("ends in CRLF"), "{input:?}");
    }
    assert!(advice("s = ALPHA", "a\r\n").contains("printf"));
    assert_eq!(advice("s = ALPHA DIGIT LF", "a\r\n"), "");
    for input in ["a\n", "a\n\n", "a\r\nb\n\n"] {
        assert!(advice("s = *(ALPHA CRLF) CRLF", input).contains("ends in LF"), "{input:?}");
    }
    assert_eq!(advice("s = ALPHA CR DIGIT", "a\nb"), "");
}

#[test]
fn a_remembered_text_of_several_tokens_is_named() {
    let error =
        parser(Engine::Peg, r#"N := [a-z]+  s := t:(N "." N) $t"#).parse("a.b a.b").unwrap_err();
    assert!(error.note().is_some_and(|note| note.starts_with("`a.b` is read as several tokens")));
}

#[test]
fn the_blanks_that_pest_skips_are_listed_only_where_nothing_else_would_do() {
    let message = |rules: &str, input: &str| {
        let pest = format!(r#"{rules}  WHITESPACE = _{{ " " | "\t" }}"#);
        let grammar = Grammar::loader().load_text("g.pest", &pest).unwrap();
        grammar.compile().unwrap().parse(input).unwrap_err().message().to_owned()
    };
    let with_comments = r#"s = { "a" ~ ("=" | ":") }  COMMENT = _{ "//" | "/*" }"#;
    assert_eq!(message(with_comments, "a 1"), "expected `=` or `:`, found `1`");
    let required = r#"s = { "a" ~ t }  t = ${ "b" ~ WHITESPACE ~ "a" }"#;
    assert_eq!(message(required, "a ba"), "expected a space or a tab, found `a`");
}

#[test]
fn a_rule_that_may_be_empty_keeps_its_display_name() {
    let peggy = "s = 'a' _ 'b'\n_ \"whitespace\" = [ \\t]*";
    let grammar = Grammar::loader().load_text("g.peggy", peggy).unwrap();
    let error = grammar.compile().unwrap().parse("ac").unwrap_err();
    assert_eq!(error.message(), "expected whitespace or `b`, found `c`");
}
