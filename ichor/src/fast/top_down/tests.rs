//! Holds the top-down plan to the plain engine, on seeded random grammars and on shapes that
//! standards use.

use crate::fast::{Backend, FastPlan};
use crate::tables::Optimise;
use crate::testing::{compile, outcome, seeds};
use ichor_runtime::internal::{attempt, fall_back};

/// Checks the outcome of each input. Gives how many were valid, and how many of those the top-down
/// plan took by itself.
fn compare(rules: &str, inputs: &[String]) -> Option<(usize, usize)> {
    let grammar = format!("@grammar \"g\" @root r0 @engine glr @scannerless\n{rules}");
    let compiled = compile(&grammar, Optimise::Yes).ok()?;
    FastPlan::new(&compiled, Backend::Vm)?;
    let (quick, plain) = (compiled.parser(), compile(&grammar, Optimise::No).unwrap().parser());
    let (mut valid, mut taken) = (0, 0);
    for input in inputs {
        let is_taken = fall_back(&mut quick.setup(), input).is_none();
        let is_valid = attempt(&mut quick.setup(), input).0.is_some();
        if is_taken {
            assert_eq!(outcome(&quick, input), outcome(&plain, input), "{input:?} in\n{rules}");
        }
        (valid, taken) = (valid + usize::from(is_valid), taken + usize::from(is_taken));
    }
    Some((valid, taken))
}

/// An expression over few letters, so that most texts have several readings.
fn expression(random: &mut fastrand::Rng, depth: u8, rules: &[&str]) -> String {
    let inner = |random: &mut fastrand::Rng| expression(random, depth - 1, rules);
    match random.u8(..if depth == 0 { 4 } else { 14 }) {
        0..3 => random.choice(["\"a\"", "\"b\"", "\"é\"", "[ab]", "\"ab\""]).unwrap().into(),
        3 => random.choice(rules).map_or("\"a\"".into(), |rule| rule.to_string()),
        4..7 => format!("{} {}", inner(random), inner(random)),
        7 | 8 => format!("({} | {})", inner(random), inner(random)),
        9 => {
            let shorter = inner(random);
            format!("({shorter} {} | {shorter} | {})", inner(random), inner(random))
        }
        10 => format!("n:({})", inner(random)),
        _ => {
            format!("({}){}", inner(random), random.choice(["*", "+", "?", "?", "{0,2}"]).unwrap())
        }
    }
}

#[test]
fn whatever_it_accepts_has_the_picked_tree() {
    let mut inputs = vec![String::new()];
    for shorter in 0..40 {
        inputs.extend(['a', 'b', 'é'].map(|letter| format!("{}{letter}", inputs[shorter])));
    }
    let (mut valid, mut taken) = (0, 0);
    for seed in seeds(60) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let recursion = random.choice(["\"b\"", "(\"b\" r0)", "(\"é\" r0 \"é\")"]).unwrap();
        let rules = [
            ("r0", &["r1", "_r2", "r3"][..]),
            ("r1", &["_r2", "r3", recursion]),
            ("_r2", &["r3"]),
            ("r3", &[]),
        ];
        let rules = rules.map(|(name, callees)| {
            let alternatives = (0..random.usize(1..3)).map(|_| expression(random, 2, callees));
            format!("{name} := {}\n", Vec::from_iter(alternatives).join(" | "))
        });
        let mut long = || {
            (0..random.usize(5..9)).map(|_| random.choice(['a', 'a', 'b', 'é']).unwrap()).collect()
        };
        let inputs = [inputs.clone(), Vec::from_iter((0..60).map(|_| long()))].concat();
        let (more_valid, more_taken) = compare(&rules.concat(), &inputs).unwrap_or_default();
        (valid, taken) = (valid + more_valid, taken + more_taken);
    }
    assert!(valid > 250 && taken * 10 > valid * 8, "{taken} of {valid} valid inputs were taken");
}

#[track_caller]
fn takes_all(rules: &str, inputs: &[&str]) {
    let inputs = Vec::from_iter(inputs.iter().map(|input| input.to_string()));
    assert_eq!(compare(rules, &inputs), Some((inputs.len(), inputs.len())));
}

#[test]
fn blanks_that_two_neighbours_could_take_go_to_the_first() {
    let rules = r#"r0 := ws list ws
        list := open (item (comma item)*)? close   item := list | [0-9]+
        open := ws "[" ws   close := ws "]" ws   comma := ws "," ws   ws := " "*"#;
    takes_all(rules, &["[]", "  [  ]  ", " [ 1 , [ [ ] ]  ,  [ 2 ] ] "]);
}

#[test]
fn an_earlier_alternative_wins_only_where_it_covers_as_much() {
    let rules = r#"r0 := host ("/" name)?   host := address | name
        address := octet "." octet   octet := [0-9] | [1-9] [0-9]   name := [a-z0-9.]*"#;
    takes_all(rules, &["1.2", "12.34/x", "1.2.3", "1.234", "1.2a/", "01.2", "a.b", ""]);
}

#[test]
fn a_repetition_gives_back_what_follows_it_needs() {
    let rules = r#"r0 := "'''" text* (quotes text+)* quotes? "'''" ";"
        text := [a-z]   quotes := "'"{1,2}"#;
    takes_all(rules, &["'''''';", "'''a''';", "'''a'''';", "'''a''''';", "'''a''b'c''';"]);
    takes_all(
        r#"r0 := (group ":"){0,3} group "::" "x"* "x"*  group := [0-9]+"#,
        &["1::", "1:2:3::"],
    );
}

#[test]
fn alternatives_may_begin_with_the_same_recursive_rule() {
    let rules = r#"r0 := [0-9]+ | list   list := "[" items? ws "]"
        items := ws r0 ws "," items | ws r0 ws ","?   ws := " "*"#;
    takes_all(rules, &["[]", "[ 1 ]", "[1, ]", "[[1,2] , [ [3 ,] ] ]"]);
}

#[test]
fn each_character_of_a_run_gets_its_nodes() {
    let rules = r#"r0 := segment ("/" segment)* "/"? tail:other*
        segment := character*   character := plain:letter | escape | ":"   letter := [a-y]
        escape := "%" letter   other := [yz]"#;
    takes_all(rules, &["", "ab:c%de/f//", "ayyz", &"abc/%x".repeat(40)]);
}
