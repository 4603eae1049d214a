//! What syntax errors say.

use crate::support::{ENGINES, JSON, parser, peg};
use ichor::runtime::{ErrorKind, Related, SyntaxError};

const LANGUAGE: &str = r#"
    NAME := [a-z]+
    NUMBER := [0-9]+
    s := stmt*
    stmt := NAME "=" expr ";" | "while" expr "{" stmt* "}" | "print" expr ";"
    expr := NAME | NUMBER | "(" expr ")" | "-" expr > expr ("*" | "/") expr > expr ("+" | "-") expr
"#;

/// The first error, which every engine must word alike.
fn errors<const N: usize>(grammar: &str, sources: [&str; N]) -> [SyntaxError; N] {
    let [peg, lr, _] = ENGINES.map(|engine| parser(engine, grammar));
    sources.map(|source| {
        let error = peg.parse(source).unwrap_err();
        assert_eq!(lr.parse(source).unwrap_err(), error);
        assert_eq!(peg.recognize(source).unwrap_err(), error);
        error
    })
}

#[test]
fn sets_of_tokens_are_named_after_rules() {
    let errors = errors(LANGUAGE, ["x = ;", "x = 1 2", "}"]);
    assert_eq!(
        errors.each_ref().map(SyntaxError::message),
        [
            "expected an expression, found `;`",
            "expected an operator or `;`, found `2`",
            "expected a statement or end of input, found `}`",
        ]
    );
    assert_eq!(errors[0].expected().len(), 4);
}

#[test]
fn an_unclosed_bracket_is_a_second_span() {
    let [open, closed] = errors(LANGUAGE, ["x = (1 + (2);", "x = (1 2);"]);
    assert_eq!(
        open.to_string(),
        "\
expected an operator or `)`, found `;`
 --> 1:13
  |
1 | x = (1 + (2);
  |     -       ^
  |     |
  |     this `(` is not closed
  |
  = help: insert `)`"
    );
    assert_eq!(format!("{open:#}"), "1:13: expected an operator or `)`, found `;`");
    assert_eq!(closed.related(), []);
}

#[test]
fn a_bracket_in_a_contextual_token_is_none() {
    let grammar = r#"N := [a-z]+  R := "/" [^/]+ "/" @contextual
        s := (e ";")*  e := N | R | "(" e ")" > e "/" e"#;
    let [hidden, closer] = errors(grammar, ["(/(b/ ;", "(/b)/ ;"]);
    for error in [hidden, closer] {
        assert_eq!(Vec::from_iter(error.related().iter().map(|it| it.span.start)), [0]);
    }
}

#[test]
fn the_likely_repair_is_suggested() {
    let json = errors(JSON, [r#"{"a" 1}"#, "[1,, 2]", "[1, 2}", "[ture]"]);
    let helps = json.each_ref().map(|error| error.help().unwrap());
    assert_eq!(helps, ["insert `:`", "remove `,`", "replace `}` with `]`", "did you mean `true`?"]);

    let [typo] = errors(LANGUAGE, ["whlie x { }"]);
    assert_eq!((typo.span().start, typo.help()), (6, Some("did you mean `while`?")));
    assert_eq!(typo.related()[0].span.range(), 0..5);
}

#[test]
fn a_bad_string_is_reported_at_its_opening_quote() {
    let [open, crlf, escape, tab] =
        errors(JSON, ["[\"abc]", "[\"a,\r\n\"b\"]", r#"["a\qb"]"#, "[\"a\tb\"]"]);
    for error in [open, crlf] {
        assert_eq!((error.message(), error.span().range()), ("unterminated string", 1..2));
        assert_eq!(error.kind(), ErrorKind::Lexical);
    }
    assert_eq!((escape.message(), escape.related()[0].span.start), ("malformed string", 3));
    assert_eq!(tab.related()[0].message, "a string cannot hold a tab");
}

#[test]
fn an_invisible_character_is_named() {
    let errors = errors(JSON, ["\u{a0}1", "\u{200b}1", "\x1b[2J", "“a”"]);
    assert_eq!(
        errors.each_ref().map(|error| &error.message()["expected a value, found ".len()..]),
        [
            "a no-break space (U+00A0)",
            "a zero-width space (U+200B)",
            "an escape character (U+001B)",
            "`“` (U+201C)",
        ]
    );
    assert!(!errors[2].to_string().contains('\x1b'));
}

#[test]
fn a_failed_test_of_layout_or_spacing_is_explained() {
    let parser = peg(r#"s := @samecol("a" ~"!")+"#);
    let shown = |source| parser.parse(source).unwrap_err().to_string();
    assert!(shown("a!\n a!").contains("an item here starts in column 1"));
    assert!(shown("a !").contains("`!` would fit here with no space before it"));
}

#[test]
fn the_indentation_shows_which_node_has_lost_its_end() {
    let labels = |error: SyntaxError| {
        let label = |it: &Related| format!("{}: {}", it.span.start, it.message);
        Vec::from_iter(error.related().iter().map(label)).join("; ")
    };
    let braces = "while a {\n  while b {\n    print 1;\n  print 2;\n}\nprint 3;\n";
    let [lost] = errors(LANGUAGE, [braces]);
    assert_eq!(parser(ENGINES[0], LANGUAGE).parse_recovering(braces).errors[0], lost);
    assert_eq!(
        labels(lost),
        "20: this `{` is not closed, going by the indentation; 37: `}` may be missing before this"
    );
    let bodies = r#"s := block  block := (f | n)*  n := DIGIT  f := "def" body  body := "(" ")" block "end""#;
    let [body] = errors(bodies, ["def()\n  1\n2\n3"]);
    assert!(labels(body).starts_with("0: this `def` is not closed, going by the indentation; 10:"));
    let named = r#"L := "{"  R := "}"  s := block*  block := L (block | DIGIT)* R"#;
    let [captured] = errors(named, ["{\n  {\n    1\n  2\n}\n"]);
    assert!(
        labels(captured).starts_with("4: this `{` is not closed, going by the indentation; 16:")
    );
    let [flat] = errors(LANGUAGE, ["while a {\nprint 1;\nprint 2;\n"]);
    assert_eq!(labels(flat), "8: this `{` is not closed");
    let [head] = errors(LANGUAGE, ["while\n  a\n+ b\n{\n  print 1;\n"]);
    assert_eq!(labels(head), "14: this `{` is not closed");
    let words =
        r#"s := stmt*  stmt := "if" DIGIT stmt* other? "end" | DIGIT  other := "else" stmt*"#;
    let sources = ["if 1\n  2\nelse\n  if 3\n    4\nend\n5", "1\nif 2\n  3", "if 1 if 2\n 3 end"];
    assert_eq!(
        errors(words, sources).map(labels),
        [
            "16: this `if` is not closed, going by the indentation; 27: `end` may be missing before this",
            "2: this `if` is not finished",
            "0: this `if` is not finished",
        ]
    );
}

#[test]
fn the_token_that_opened_a_mode_is_a_second_span() {
    let grammar = r#"N := [a-z]+  OPEN := "<<" @push(m)  @mode m { T := [^>]+  CLOSE := ">>" @pop }
        s := (N | OPEN T? CLOSE)*"#;
    let [open] = errors(grammar, ["<<a>> b <<c\nd"]);
    let related = Vec::from_iter(open.related().iter().map(|it| (it.span.start, &*it.message)));
    assert_eq!(related, [(8, "this `<<` is not closed")]);
}

#[test]
fn a_misplaced_line_is_moved_to_the_block_that_takes_it() {
    let parser = peg(r#"@skip BLANK, BREAK  BLANK := " "+  BREAK := "\n"
        s := @indent(@samecol(stmt)+)
        stmt := "if" e ":" s (@samecol("else") ":" s)? | e
        e := DIGIT > e !BREAK "+" e"#);
    for source in ["1\n  2", "if 1:\n  2\n else:\n  3"] {
        let error = parser.parse(source).unwrap_err();
        assert_eq!(error.note(), Some("an item here starts in column 1"), "{error}");
        assert!(error.help().is_some_and(|help| help.ends_with("in column 1")), "{error}");
    }
}

#[test]
fn indentation_is_blamed_only_where_it_can_be_the_cause() {
    let parser = peg(r#"s := @indent(@samecol(stmt)+)
        stmt := "if" e ":" s | "print" e
        e := DIGIT > e "-" e"#);
    let error = |source| parser.parse(source).unwrap_err();
    let dedented = error("if 1:\n    print 1\n  print 2");
    assert!(dedented.to_string().contains("an item here starts in column 5"));
    assert_eq!(dedented.message(), "wrong indentation before `print`");
    assert_eq!(dedented.help(), Some("start `print` in column 5"));
    assert!(!error("print 1 2").to_string().contains("indentation"));
    assert!(error("if 1:\n").to_string().contains("expected an indented item"));
}

#[test]
fn a_rule_that_is_only_an_alternative_does_not_name_what_another_expects() {
    let grammar = r#"s := edge | "." edge := _end "-" _end  _end := "a" | "b" | "c""#;
    let [error] = errors(grammar, ["a - ."]);
    assert_eq!(error.message(), "expected `a`, `b` or `c`, found `.`");
}

#[test]
fn an_error_is_small_and_can_be_boxed() {
    let boxed: Box<dyn std::error::Error + Send + Sync> = peg(JSON).parse("?").unwrap_err().into();
    assert!(boxed.to_string().starts_with("expected a value, found `?`"));
    assert_eq!(size_of::<Result<(), SyntaxError>>(), size_of::<usize>());
}

#[test]
fn abbreviated_names_read_as_english() {
    for (name, noun) in [
        ("NL", "a line break"),
        ("TXT", "text"),
        ("HTML_TAG", "an HTML tag"),
        ("DQ_STR", "a DQ string"),
        ("INT_LIT", "an integer literal"),
        ("X", "X"),
    ] {
        let [error] = errors(&format!(r#"{name} := [a-z]+  s := "=" {name}"#), ["="]);
        assert_eq!(error.message(), format!("expected {noun}, found end of input"));
    }
}

#[test]
fn a_string_is_said_to_lack_its_quote_only_on_its_line() {
    let parser = peg(r#"TEXT := "'" [^'\n]* "'"  s := TEXT"#);
    let error = parser.parse("'a\nb'").unwrap_err().to_string();
    assert!(error.contains("follows on this line"), "{error}");
}
