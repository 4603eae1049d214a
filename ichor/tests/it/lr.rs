//! What `lr` takes, and what it refuses for its size.

use ichor::runtime::ErrorKind;
use ichor::{Code, Error, Grammar, Limits, Style};

pub fn grammar(rules: &str) -> Grammar {
    Grammar::from_text(&format!("@grammar \"test\" @root s @engine lr\n{rules}")).unwrap()
}

fn tree(rules: &str, input: &str) -> String {
    grammar(rules).compile().unwrap().parse(input).unwrap().to_string()
}

fn states(rules: &str) -> usize {
    grammar(rules).table_states().unwrap().unwrap()
}

#[test]
fn options_in_a_row_grow_the_tables_in_step() {
    let options = |count| (0..count).map(|n| format!(" k:(\"a{n}\" \"b\")?")).collect::<String>();
    assert!(states(&format!("s :={}", options(60))) < 60 * 20);
    let rules = format!("s :={} \"c\" \"1\" -> one | \"a0\" \"b\" \"c\" \"2\" -> two", options(30));
    assert_eq!(tree(&rules, "a0 b c 2"), r#"(two "a0 b c 2")"#);
    assert_eq!(tree(&rules, "a0 b a29 b c 1"), r#"(one k:(_ "a0 b") k:(_ "a29 b"))"#);
}

#[test]
fn a_large_count_is_written_out() {
    let parser = grammar(r#"s := ("a" | "b" "c"){2,500} "a" "z""#).compile().unwrap();
    let turns = |count| parser.recognize(&("bc".repeat(count) + "az")).is_ok();
    assert_eq!([1, 2, 500, 501].map(turns), [false, true, true, false]);
}

#[test]
fn repetitions_without_a_maximum_are_one_list_whatever_their_minimum() {
    let turns = [("", "DIGIT", "1"), ("", "k:(t t)", "xx"), ("@scannerless", "[0-9]", "1")];
    for ((head, turn, text), least) in turns.iter().flat_map(|it| [0, 1, 2, 3, 60].map(|n| (it, n)))
    {
        let choice =
            format!(r#"{turn}{{{least},}} "a" | {turn}+ "b" | {turn}{{2,}} "c" | {turn}* "d""#);
        let rules = format!(r#"{head} s := {choice}  t := "x""#);
        let parsers = [grammar(&rules).compile().unwrap(), crate::support::peg(&rules)];
        for (count, end) in
            [0, 1, 2, 3, 4, 59, 60, 61].iter().flat_map(|n| "abcd".chars().map(move |end| (n, end)))
        {
            let input = format!("{}{end}", text.repeat(*count));
            let [lr, peg] =
                parsers.each_ref().map(|it| it.parse(&input).ok().map(|it| it.to_string()));
            assert_eq!(lr, peg, "{input} in {rules}");
        }
    }

    let rules = r#"s := "x"{2,} "a" | "x"+ "b" | t  t := "if" t | "if" t "else" t | "y""#;
    let Err(Error::Grammar(problems)) = grammar(rules).compile() else { panic!("it was taken") };
    assert!(problems.iter().all(|it| it.message.contains("else")), "{problems}");
}

#[test]
fn look_ahead_before_a_rule_does_not_part_it_from_its_other_uses() {
    let rules = r#"s := !"b" t "," "1" -> one | t "," "2" -> two  t := "a" | "b""#;
    assert_eq!(tree(rules, "a,1"), r#"(one (t "a"))"#);
    assert_eq!(tree(rules, "b,2"), r#"(two (t "b"))"#);
    let error = grammar(rules).compile().unwrap().parse("b,1").unwrap_err();
    assert_eq!(error.expected(), [r#""2""#]);
}

#[test]
fn labels_on_a_hidden_rule_make_no_conflict() {
    let rules = r#"s := a:_x "," "1" | b:_x "," "2"  _x := "p" | "q" "r""#;
    assert_eq!(tree(rules, "qr,2"), r#"(s b:(_ "qr"))"#);
}

#[test]
fn groups_that_are_known_late_are_right_at_any_depth() {
    let parser = grammar(r#"s := k:("x"?) "(" s ")" "1" | "(" s ")" "2" | "y""#).compile().unwrap();
    let input = "(".repeat(20_000) + "y" + &")1".repeat(20_000);
    let tree = parser.parse(&input).unwrap();
    assert_eq!(tree.root().descendants().filter(|node| node.label() == Some("k")).count(), 20_000);
}

#[test]
fn without_a_lexer_characters_are_expected_as_a_class() {
    let parser =
        grammar("@scannerless s := \"x\" ([0-9a-f] | \"-\")? | \"y\" [^\"]").compile().unwrap();
    assert_eq!(parser.parse("x!").unwrap_err().expected(), [r"[\-0-9a-f]", "end of input"]);
    assert_eq!(parser.parse("y").unwrap_err().expected(), [r#"[^"]"#]);
}

#[test]
fn a_rule_with_a_conflict_of_its_own_is_no_start() {
    let rules = r#"s := t "!"  t := "a" !@eof | "a" @eof | "a" @eof | u  u := "b""#;
    let parser = grammar(rules).compile().unwrap();
    assert!(parser.setup().root("u").unwrap().parse("b").is_ok());
    let error = parser.setup().root("t").unwrap().parse("b").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
    assert!(error.message().contains("`t`"), "{error}");
}

#[test]
fn tables_that_would_explode_are_refused() {
    // Which of the last twenty characters were `a` takes a state for each subset.
    let text = "@grammar \"test\" @root s @engine lr\n\
        s := (\"a\" | \"b\") s | \"a\" (\"a\" | \"b\"){20}";
    let mut limits = Limits::default();
    limits.table_states = 2000;
    let grammar = Grammar::loader().limits(limits).load_text("test.aether", text).unwrap();
    let Err(Error::Grammar(problems)) = grammar.compile() else { panic!("it was taken") };
    assert_eq!(Vec::from_iter(problems.iter().map(|problem| problem.code)), [Code::Limit]);
}

#[test]
fn conflicts_that_yacc_settles_into_a_loop_do_not_hang() {
    let text = "%start s\n%%\nb: a;\ns: a;\na: b | 'x';\n";
    let loader = Grammar::loader().style(Style::Yacc);
    let parser = loader.load_text("loop.y", text).unwrap().compile().unwrap();
    assert_eq!(parser.parse("x").unwrap_err().kind(), ErrorKind::Limit);
}
