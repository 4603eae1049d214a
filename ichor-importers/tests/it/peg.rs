//! Ford's notation, and Peggy's.

use crate::{Files, file};

#[test]
fn ford() {
    let text = "# a^n b^n c^n\nS <- &(A 'c') 'a'+ B !.\nA ← 'a' A? \"b\"\nB <- 'b' B? 'c'";
    file("g.peg", text).decides(&["abc", "aabbcc"], &["aabbc", "abbcc"]);
    file("g.peg", "S <- ('a' / 'ab') 'c'* 'c'?").decides(&["acc"], &["abc"]);
    file("g.peg", r"S <- [^a-c\]] [\60-\071+-] '\t' / [^]").decides(&["d5\t", "^"], &["]-\t"]);
    file("g.peg", r"S <- '\q'").refused(&["g.peg:1:8", "escape"]);
}

fn peggy(text: &str) -> Files<'_> {
    file("g.peggy", text)
}

#[test]
fn peggy_labels_text_and_plucks() {
    let text = "{{ const x = {}; }}\npair = key:$letter+ _ '='i value:item { return {key}; };\n\
        item = open @letter ')'\nopen = '('\nletter \"a letter\" = [a-z]i\n_ = ' '*";
    assert_eq!(
        peggy(text).tree("aB=(c)"),
        r#"(pair key:(_ "aB") (_ "") value:(item (letter "c")))"#
    );
    peggy(text).decides(&["a =(C)"], &["a=(\u{212a})"]);
    let report = peggy(text).parser().parse("a=(").unwrap_err().to_string();
    assert!(report.contains("expected a letter,"), "{report}");
    assert_eq!(peggy(text).load().unwrap().check().unwrap().reports().count(), 1);
}

#[test]
fn peggy_names_hold_combining_marks() {
    let tree = peggy("s = क्रम ชื่อ\nक्रम = 'a'\nชื่อ = 'b'").tree("ab");
    assert!(tree.starts_with("(s (क्रम \"a\")"), "{tree}");
}

#[test]
fn peggy_lines_end_as_in_javascript() {
    for end in ["\n", "\r\n", "\u{2028}", "\u{2029}"] {
        for class in ["[a⏎-c]", "[a-⏎c]", "[⏎a-c⏎⏎]", "[⏎] / [a-c]"] {
            let text = format!("s = {}", class.replace('⏎', &format!("\\{end}")));
            peggy(&text).decides(&["a", "b", "c"], &["-", end]);
        }
        peggy(&format!("s = 'a\\{end}b' // c{end}'d'")).decides(&["abd"], &["ab"]);
    }
}

#[test]
fn peggy_counts() {
    peggy("a = 'x'|2| 'y'|..1| 'z'|1..|").decides(&["xxz", "xxyzz"], &["xz", "xxyyz", "xx"]);
    let list = peggy("a = b|2..3, ',' _| _ b|.., _|\nb = 'x'\n_ = ' '?");
    list.decides(&["x,x", "x, x,x x x"], &["x", "x,x,x,x", "x,x,"]);
    peggy("a = n:'x' 'y'|n|").refused(&["g.peggy:1:15", "JavaScript"]);
}

#[test]
fn peggy_matches_characters_where_javascript_matches_pairs() {
    peggy(r"a = [\u0080-\uFFFF]+").decides(&["é😀"], &["e"]);
    peggy(r"a = [\uD83D] [\uDE00-\uDE01] '\uD83D\uDE02'").decides(&["😁😂"], &["😂😂"]);
    peggy(r"a = [^\p{Cs}x] [\p{General_Category=Surrogate}y]").decides(&["😀y"], &["xy", "a😀"]);
    peggy(r"a = [\p{Lu}\u{1F600}]u").decides(&["É", "😀"], &["é"]);
    peggy(r"a = [\uDC00-\uDFFF]").refused(&["half a character"]);
}

#[test]
fn a_peggy_class_in_unicode_mode_ends_where_it_says() {
    peggy(r"s = [\0-\uFFFF]u").decides(&["\u{ffff}"], &["😀"]);
    peggy(r"s = [^\0-\uFFFF]u").decides(&["😀"], &["a"]);
    peggy(r"s = [a-\u{10000}]").decides(&["\u{10000}"], &["😀"]);
    peggy(r"s = [\uD83D\uDE00]u").decides(&["😀"], &["😁"]);
}

#[test]
fn an_operator_takes_only_its_own_half_of_a_pair() {
    peggy(r"s = [\uD800-\uDBFF] [\uDC00-\uDFFF]? / 'a'").decides(&["😀", "a"], &[""]);
    peggy(r"s = [\uD800-\uDBFF] [\uDC00-\uDFFF]+").decides(&["😀"], &["😀😀"]);
    for half in [r"[\uD83D] [\uDE00]?", r"![\uD83D] [\uDE00]", r"[\uD83D] [\uDE00]|2|"] {
        peggy(&format!("s = {half}")).refused(&["half a character"]);
    }
}

#[test]
fn peggy_ignores_case_as_javascript_does() {
    peggy("s = [å]i").decides(&["Å"], &["\u{212b}"]);
    peggy("s = [ß]i [k]iu").decides(&["ß\u{212a}"], &["ẞk"]);
    peggy("s = 'οδος'i / 'ΣΑΣ'i").decides(&["ΟΔΟΣ", "σας"], &["οδοσ", "σασ", "ςας"]);
}
