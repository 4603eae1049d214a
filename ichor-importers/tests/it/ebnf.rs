use crate::{Files, file};

fn iso(text: &str) -> Files<'_> {
    file("g.ebnf", text)
}

fn w3c(text: &str) -> Files<'_> {
    file("g.w3c.ebnf", text)
}

#[test]
fn iso_has_two_spellings() {
    for text in [
        "a b = ['x'], {\"y\" | 'z'}, 2 * c; (* a (* nested *) note *) c = 'c';",
        "a b = (/'x'/), (:'y' / 'z':), 2*c. c = 'c' ! 'c'.",
    ] {
        iso(text).root("a b").decides(&["cc", "xyzycc"], &["xxcc", "c"]);
    }
}

#[test]
fn iso_names_and_exceptions() {
    iso("a = letter-vowel; letter = 'a' | 'b'; vowel = 'a';").decides(&["b"], &["a"]);
    iso("a = two-part - 'b'; two-part = 'a' | 'b';").decides(&["a"], &["b"]);
    iso("a = {'x'}-; a = 'y';").decides(&["xx", "y"], &[""]);
    iso("a = b c; b = 'b'; c = 'c';").refused(&["`b c`", "commas"]);
    iso("a = 'a'\nb = 'b';").refused(&["g.ebnf:2:1"]);
    iso("a = ? a tab ?;").refused(&["a tab", "--with"]);
    iso("a = ? tab ?;").with("t.abnf", "tab = HTAB").decides(&["\t"], &[" "]);
}

#[test]
fn the_wrong_ebnf_is_named() {
    iso("/* XML */\n[1] a ::= 'x'+").refused(&["W3C", "--style ebnf-w3c"]);
}

#[test]
fn w3c_numbers_notes_and_classes() {
    let text = "[1] a ::= b [01]\n[2a] b ::= #x41 [^a-z#x41-#x5A-] [ WFC: Unique ]\n\
        | '\\' [+-]? [VC: Other] /* note */\n  [12]\n[3] c ::= missing";
    w3c(text).decides(&["A_0", "\\11", "\\-20"], &["AB0", "A-0", "A_"]);
    w3c("a ::= b\n  [12]\nb ::= 'b'").decides(&["b2"], &["b"]);
    w3c("a\u{a0}::=\u{a0}'x\u{a0}'").refused(&["no-break space"]);
    w3c("a ::= 'x' #9 'y'").refused(&["g.w3c.ebnf:1:11", "#x9"]);
    w3c("a ::= 'x' /* open").refused(&["g.w3c.ebnf:1:11", "not closed"]);
}

#[test]
fn a_link_to_another_specification_is_no_class() {
    let text = "a ::= [http://www.w3.org/TR/REC-xml#NT-Name]XML '!'";
    w3c(text).refused(&["`Name`", "--with"]);
    w3c(text).with("xml.w3c.ebnf", "Name ::= [a-z]+").decides(&["ab!"], &["!"]);
}

#[test]
fn terminals_are_leaves_and_blanks_pass_between_them() {
    let text = "list ::= '(' (NAME | list)* ')'\n@pass [ #xA]+ | NOTE\n@terminals\n\
        NAME ::= LETTER ('.' LETTER)*\nLETTER ::= [a-z]\nNOTE ::= '#' LETTER* #xA";
    w3c(text).decides(&[" ( a.b #note\n () ) "], &["(a .b)"]);
    assert_eq!(w3c(text).tree(" (a.b (c))"), r#"(list (NAME "a.b") (list (NAME "c")))"#);
}

#[test]
fn aether_tokens_fill_the_gaps() {
    let grammar = iso("sum = integer-constant, {'+', integer-constant}; a-b = 'x';");
    grammar.with("t.aether", "INTEGER_CONSTANT := [0-9]+").decides(&["1+23"], &["1+"]);
}

#[test]
fn an_ellipsis_is_no_range_in_iso() {
    for body in ["'a' | ... | 'z'", "'0' … '9'", "{ 'a'..'z' }", "'a' - 'z'"] {
        iso(&format!("s = {body};")).refused(&["has no ranges"]);
    }
}

#[test]
fn a_comment_that_is_passed_over_runs_to_its_end() {
    for pass in ["'#' [^#xA]*", "NOTE"] {
        let text = format!(
            "s ::= NAME '=' NAME\n@pass [#x20#xA]+ | {pass}\nNAME ::= [a-z]+\nNOTE ::= '#' [^#xA]*"
        );
        w3c(&text).decides(&["a = # b\nc", "a = b #"], &["a = # b"]);
    }
}

#[test]
fn a_class_that_was_not_meant_is_refused() {
    w3c("s ::= [0–9]+").refused(&["no hyphen"]);
    w3c("s ::= 'if' [ 'else' ]").refused(&["holds a quoted string"]);
    w3c("s ::= [a–] ['\"]").decides(&["–'"], &["b'"]);
}
