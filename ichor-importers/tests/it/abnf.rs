use crate::{Files, file};

fn abnf(text: &str) -> Files<'_> {
    file("g.abnf", text)
}

#[test]
fn alternatives_have_no_order_and_repetitions_give_back() {
    abnf(r#"a = ("x" / "xy") *"z" "z""#).decides(&["xz", "xyzz"], &["xy"]);
    abnf("a = \"\"\na =/ \"x\" a").decides(&["", "xx"], &["y"]);
}

#[test]
fn counts() {
    let grammar = abnf(r#"a = 2*3"x" *1"y" 2"z" 0<anything> 1*"w""#);
    grammar.decides(&["xxzzw", "xxxyzzww"], &["xzzw", "xxxxzzw", "xxyyzzw", "xxzw", "xxzz"]);
    abnf(r#"a = 3*2"x""#).refused(&["g.abnf:1:5", "upper bound"]);
}

#[test]
fn case_is_ignored_only_within_ascii() {
    abnf(r#"a = "Ask""#).decides(&["ask", "ASK"], &["as\u{212a}", "a\u{17f}k"]);
    abnf(r#"a = %s"Ab" %i"c" %x64"#).decides(&["AbCd"], &["abcd", "AbcD"]);
}

#[test]
fn values() {
    let grammar = abnf("a = %b1000001 %d66.67 %xD7FF-E000 / %xD800 / %x10FFFF-7FFFFFFF");
    grammar.decides(&["ABC\u{e000}", "\u{10ffff}"], &["ABCD", ""]);
    abnf("a = %x5A-41").refused(&["backwards"]);
    abnf("a = %d1F").refused(&["g.abnf:1:8", "base 10"]);
}

#[test]
fn core_rules_make_no_nodes_and_yield_to_the_file() {
    assert_eq!(abnf("a = Word DIGIT\nword = 1*alpha").tree("ab1"), r#"(a (word "ab"))"#);
    assert_eq!(abnf("a = 1*DIGIT\nDIGIT = %x30-31").tree("10"), r#"(a "10")"#);
    assert_eq!(abnf("a = CHAR CRLF\nchar = \"c\"\ncr = \"x\"").tree("c\r\n"), r#"(a (char "c"))"#);
}

#[test]
fn lists_are_read_as_a_recipient_must() {
    let accepted = ["foo,bar", "foo ,bar,", "foo , ,bar,charlie", ",a"];
    abnf("a = 1#(1*ALPHA)").decides(&accepted, &["", ",", ",   ,", "a b"]);
    abnf("a = #2DIGIT").decides(&["", ",", "1,,2"], &["1,2,3"]);
    abnf("a = 2#DIGIT").decides(&["1,2", "1, 2, 3"], &["1", "1,"]);
}

#[test]
fn a_file_as_it_was_pasted() {
    let pasted = "   a = b\r\n\r\nAuthor   Standards Track   [Page 7]\r\n\x0c\r\n\
        RFC 9999    A Title    May 2020\r\n\r\n       c ; more\r\n\tb\r\n = \"b\"\r\n\
        c\u{a0}=\u{a0}\"c\"";
    abnf(pasted).decides(&["bc"], &["b"]);
    file("g.txt", "; mine\n@style abnf\na = \"x\"").decides(&["X"], &[""]);
    abnf("a = “x”").refused(&["g.abnf:1:5", "curly quote"]);
    abnf("a = \"x\u{a0}y\"").refused(&["no-break space"]);
    abnf("a = \"x\" | \"y\"").refused(&["g.abnf:1:9", "`/`"]);
}

#[test]
fn only_what_the_root_reaches_must_be_defined() {
    let text = "a = \"x\"\nb = c <some words>\nd = d\ne = \"e\"\ne = \"f\"";
    abnf(text).decides(&["x"], &[]);
    abnf(text).root("B").refused(&["`c` is not defined", "some words", "--with"]);
    abnf(text).root("e").refused(&["g.abnf:5:1", "defined twice"]);
    abnf(text).root("f").refused(&["root `f`"]);
    abnf("a = \"x\"\nA = \"x\"").decides(&["x"], &[]);
}

#[test]
fn other_files_supply_names_and_prose() {
    let http = "Host = uri-host \":\" port comment\nuri-host = <host, see [URI], 3.2>\n\
        port = <port, see [URI]>\ncomment = \"!\"";
    let uri = "host = 1*ALPHA comment\nport = 1*DIGIT\ncomment = \"?\"";
    assert_eq!(
        abnf(http).with("uri.abnf", uri).tree("a?:80!"),
        r#"(Host (uri-host (host (comment "?"))) (port "80") (comment "!"))"#
    );
    abnf(http).with("uri.abnf", uri).decides(&["a?:80!"], &["a!:80!", "a?:80?"]);
    abnf("a = v\nv = <any text but \">\">").with("v.abnf", "v = \"v\"").decides(&["v"], &[""]);
    abnf("a = name-char").with("x.w3c.ebnf", "NameChar ::= [a-c]").decides(&["b"], &["d"]);
    abnf("a = b").with("b.abnf", "b = c").refused(&["b.abnf:1:5", "`c`"]);
    abnf("a = b").with("b.peg", "b <- 'b'").refused(&["b.peg", "cannot supply"]);
}

#[test]
fn an_extension_adds_to_a_rule_of_another_file() {
    let extension = "top = command\nverb =/ \"move\"";
    let base = "command = verb \";\"\nverb = \"copy\"";
    abnf(extension).with("base.abnf", base).decides(&["move;", "copy;"], &["move"]);
    abnf(extension).root("verb").refused(&["g.abnf:2:1", "--with"]);
}

#[test]
fn a_line_of_the_grammar_is_no_page_furniture() {
    abnf("m = \"GET\"\n / \"PUT\" ; defined on [Page 12]").decides(&["PUT"], &[]);
    abnf("m = a\n b ; see [Page 12]\na = \"a\"\nb = \"b\"").decides(&["ab"], &["a"]);
    abnf("m = \"a\"\nX  Y  [Page 3]\n\x0c\n / \"b\" ; since June 2014").decides(&["b"], &[]);
    abnf("m = \"a\"\n[Page 4]    Postel\n / \"b\"").decides(&["b"], &[]);
    file("g.w3c.ebnf", "m ::= 'x'\n | [Page 12]").decides(&["P", "2"], &["3"]);
    file("g.bnf", "<m> ::= \"x\"\n | \"y\" ; see [Page 12]").decides(&["y"], &[]);
}
