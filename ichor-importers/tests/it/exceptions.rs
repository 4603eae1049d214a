use std::collections::BTreeSet;

use crate::{Files, file};

fn w3c(text: &str) -> Files<'_> {
    file("g.w3c.ebnf", text)
}

#[test]
fn the_exceptions_of_xml() {
    let text = "PI ::= '<?' Target (' ' (Char* - (Char* '?>' Char*)))? '?>'\n\
        Target ::= Name - (('X' | 'x') ('M' | 'm') ('L' | 'l'))\n\
        Name ::= [a-zA-Z]+\nChar ::= [#x20-#x7E]";
    let accepted = ["<?xm?>", "<?xmls a?b>c???>", "<?a ?>"];
    w3c(text).decides(&accepted, &["<?xMl?>", "<?a b?>c?>", "<?a ??>?>"]);
    assert_eq!(w3c(text).tree("<?xm ??>"), r#"(PI (Target (Name "xm")) (Char "?"))"#);
}

#[test]
fn the_left_side_may_be_context_free() {
    let text = "a ::= p - ([()]* '((()))' [()]*)\np ::= ('(' p ')')*";
    w3c(text).decides(&["", "(()(()))", "(())"], &["((()))", "()(((())))", "("]);
    w3c("p ::= ('(' p* ')' | 'x') - '(x)'").refused(&["its own result"]);
}

#[test]
fn the_right_side_may_recur_at_either_end() {
    for digits in ["d ::= [0-9] | [0-9] d", "d ::= [0-9] | d [0-9]"] {
        w3c(&format!("a ::= [0-9a-z]+ - d\n{digits}")).decides(&["1a", "a"], &["1", "123"]);
    }
    let text = "a ::= 'x'\nb ::= [()]* - p\np ::= '(' p? ')'";
    w3c(text).decides(&["x"], &[]);
    w3c(text).root("b").refused(&["g.w3c.ebnf:2:", "not regular"]);
}

#[test]
fn a_name_less_many_keywords() {
    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<String> =
        (0..60).map(|_| (0..6).map(|_| random.lowercase()).collect()).collect();
    let text = format!("a ::= n - ('{}')\nn ::= [a-z] [a-z0-9]*", words.join("' | '"));
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    w3c(&text).decides(&[&words[0][..5], &format!("{}1", words[1])], &words);
}

/// A random expression over `a` and `b`: its text, and all that it matches up to four letters.
fn expression(random: &mut fastrand::Rng, depth: u32, rules: &mut String) -> (String, Language) {
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    if depth == 0 {
        let leaves =
            [("'a'", &["a"][..]), ("'b'", &["b"]), ("[ab]", &["a", "b"]), ("'ab'", &["ab"])];
        let (text, matched) = leaves[random.usize(..4)];
        return (text.to_owned(), words(matched));
    }
    let (left, one) = expression(random, depth - 1, rules);
    let smaller = random.u32(..depth);
    let (right, other) = expression(random, smaller, rules);
    let star = (0..4).fold(words(&[""]), |all, _| &all | &joined(&all, &one));
    match random.u8(..8) {
        0 | 1 => (format!("({left} {right})"), joined(&one, &other)),
        2 => (format!("({left} | {right})"), &one | &other),
        3 => (format!("({left} - {right})"), &one - &other),
        4 => (format!("({left})*"), star),
        5 => (format!("({left})+"), joined(&one, &star)),
        6 => (format!("({left})?"), &one | &words(&[""])),
        _ => {
            let name = format!("r{}", rules.len());
            *rules += &format!("\n{name} ::= {right} | {left} {name}");
            (name, joined(&star, &other))
        }
    }
}

type Language = BTreeSet<String>;

fn joined(one: &Language, other: &Language) -> Language {
    let words = one.iter().flat_map(|head| other.iter().map(move |tail| format!("{head}{tail}")));
    words.filter(|word| word.len() <= 4).collect()
}

#[test]
fn random_exceptions_match_the_difference_of_their_sides() {
    let letters = Language::from(["", "a", "b"].map(str::to_owned));
    let all = joined(&joined(&letters, &letters), &joined(&letters, &letters));
    for seed in 0..30 {
        let (mut random, mut rules) = (fastrand::Rng::with_seed(seed), String::new());
        let (left, kept) = expression(&mut random, 4, &mut rules);
        let (right, excluded) = expression(&mut random, 3, &mut rules);
        let (accepted, rejected): (Vec<&str>, Vec<&str>) = (all.iter().map(String::as_str))
            .partition(|&word| kept.contains(word) && !excluded.contains(word));
        w3c(&format!("a ::= {left} - {right}{rules}")).decides_as_written(&accepted, &rejected);
    }
}
