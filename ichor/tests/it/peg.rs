//! Input that would overflow a recursive parser, or hold up one that backtracks.
//!
//! Nothing here is timed: at these sizes, more than linear time would never end.

use crate::support::{JSON, peg};
use ichor::runtime::{ErrorKind, Options};

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.into(), close.repeat(depth)].concat()
}

#[test]
fn deep_nesting_and_long_lists_need_no_stack() {
    let source = nested("[", "", "]", 100_000);
    assert_eq!(peg(JSON).parse(&source).unwrap().root().descendants().count(), 100_000);

    let source = nested("x,", "x", "", 99_999);
    let list = peg(r#"s := "x" ("," s)?"#);
    assert_eq!(list.parse(&source).unwrap().root().descendants().count(), 100_000);
}

#[test]
fn a_sum_of_a_million_terms_is_not_nesting() {
    let (sum, source) = (peg(r#"s := s "+" "1" | "1""#), nested("1+", "1", "", 999_999));
    let mut setup = sum.setup().options(Options::new().with_max_depth(10));
    assert_eq!(setup.parse(&source).unwrap().root().descendants().count(), 1_000_000);
}

#[test]
fn ten_million_brackets_are_refused_at_the_limit() {
    let error = peg(JSON).parse(&"[".repeat(10_000_000)).unwrap_err();
    assert_eq!((error.kind(), error.span().start), (ErrorKind::Limit, 1_000_000));
    assert_eq!(error.message(), "nesting is deeper than 1000000 levels");
    assert!(error.to_string().len() < 500);
}

#[test]
fn text_that_is_tried_under_too_many_reference_columns_meets_a_limit() {
    let parser = peg(r#"s := atom+  atom := "a" | "(" @indent s ";" ")" | "(" s ")""#);
    let tree =
        parser.parse(&nested("(a ", "a", ")", 150)).map(|it| it.root().descendants().count());
    assert_eq!(tree.unwrap(), 151 + 301);
    let error = parser.parse(&nested("(a ", "a", ")", 3000)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert_eq!(error.message(), "too many reference columns have been tried");
}

#[test]
fn the_nesting_limit_is_an_option() {
    let json = peg(JSON);
    let mut setup = json.setup().options(Options::new().with_max_depth(3));
    assert!(setup.parse("[[[]], [1]]").is_ok());
    assert_eq!(setup.parse("[[[1]]]").unwrap_err().span().start, 3);
}

#[test]
fn shared_prefixes_take_linear_time() {
    let parser = peg(r#"s := t "+" s | t "-" s | t
        t := "(" s ")" | "n""#);
    let source = nested("(", "n", ")", 10_000);
    assert_eq!(parser.parse(&source).unwrap().root().descendants().count(), 20_002);
    let error = parser.parse(&nested("(", "", ")", 10_000)).unwrap_err();
    assert_eq!((error.span().start, error.expected().len()), (10_000, 2));
}

#[test]
fn repetitions_take_linear_time() {
    let source = "a".repeat(50_000);
    for rules in [
        "s := (A* B | A)*",
        "s := (A{2,} B | A)*",
        "s := (!(A+ B) A)*",
        "s := (l B | A)*\nl := l A | A",
        "@scannerless\ns := (A* B | A)*",
    ] {
        let parser = peg(&format!("{rules}\nA := \"a\"\nB := \"b\""));
        assert_eq!(parser.parse(&source).unwrap().root().children().count(), 50_000, "{rules}");
    }
}

#[test]
fn comments_that_never_close_take_linear_time() {
    let parser = peg(r#"@skip SPACE, COMMENT
        COMMENT := "/*" (!"*/" .)* "*/"
        s := ("/" | "*")*"#);
    let source = "/* ".repeat(350_000);
    assert_eq!(parser.parse(&source).unwrap().root().text(), source.trim_end());
}

#[test]
fn a_grammar_cannot_multiply_work_or_nodes_without_bound() {
    let doubling = |glue: &str, levels| -> String {
        (0..levels).map(|level| format!("r{level} := r{0} {glue} r{0}\n", level + 1)).collect()
    };
    let choices = peg(&format!("s := r0\n{}r40 := \"a\"", doubling("\"!\" |", 40)));
    assert_eq!(choices.parse("b").unwrap_err().expected(), ["\"a\""]);
    let empty_nodes =
        format!("@grammar \"g\" @root s s := (r0 \"a\")*\n{}r16 := ()", doubling("", 16));
    let refusal = ichor::Grammar::from_text(&empty_nodes).unwrap().compile().unwrap_err();
    assert!(refusal.to_string().contains("without taking anything"), "{refusal}");
}

/// The zeros are never written, so they take no memory.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[test]
fn input_past_4_gib_is_refused() {
    let source = String::from_utf8(vec![0; 1 << 32]).unwrap();
    assert_eq!(peg(JSON).parse(&source).unwrap_err().message(), "the input is 4 GiB or longer");
}

#[test]
fn a_setup_starts_from_any_visible_rule_and_reuses_memory() {
    let parser = peg("s := pair+\npair := _key \"=\" DIGIT\n_key := ALPHA");
    let mut setup = parser.setup().root("pair").unwrap();
    let first = setup.parse("a = 1").unwrap();
    setup.recycle(first);
    assert_eq!(setup.parse("b=2").unwrap().to_string(), r#"(pair (ALPHA "b") (DIGIT "2"))"#);
    assert!(parser.setup().root("_key").is_err() && parser.setup().root("value").is_err());
}
