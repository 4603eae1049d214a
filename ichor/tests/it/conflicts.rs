//! How conflicts are explained.

use ichor::{Code, Diagnostic, Error};

/// Each conflict of a grammar, with the text of its places.
fn conflicts(rules: &str) -> Vec<(Diagnostic, Vec<String>)> {
    let Err(Error::Grammar(problems)) = crate::lr::grammar(rules).compile() else {
        panic!("the grammar was taken");
    };
    let with_places = |problem: &Diagnostic| {
        let spans = [problem.span].into_iter().chain(problem.related.iter().map(|place| place.0));
        (problem.clone(), spans.map(|span| problems.sources().text(span).to_owned()).collect())
    };
    problems.iter().filter(|problem| problem.code == Code::Conflict).map(with_places).collect()
}

/// Asserts that a grammar has one conflict, with these places, readings and words in its remedy.
#[track_caller]
fn assert_conflict(rules: &str, places: [&str; 2], readings: [&str; 2], remedy: &str) {
    let [(conflict, found)] = &conflicts(rules)[..] else { panic!("{:#?}", conflicts(rules)) };
    assert_eq!(found, &places);
    assert_eq!(Vec::from_iter(conflict.notes[0].lines().skip(1)), readings);
    assert!(conflict.help.contains(remedy), "{}", conflict.help);
}

#[test]
fn operators_without_levels_are_one_cause() {
    let readings = ["«s: «s: - n» + n»", "«s: - «s: n + n»»"];
    let rules = r#"s := s "+" s | s "*" s | "-" s | "n""#;
    assert_conflict(rules, [r#""-" s"#, r#""+""#], readings, "precedence levels");
}

#[test]
fn a_dangling_else_gets_one_input_and_a_look_ahead() {
    let readings = ["«s: if «s: if x» else x»", "«s: if «s: if x else x»»"];
    let rules = r#"s := "if" s | "if" s "else" s | "x""#;
    assert_conflict(rules, [r#""if" s"#, r#""else""#], readings, r#"`!"else"`"#);
}

#[test]
fn the_look_ahead_for_an_optional_part_goes_inside_it_and_loses_no_input() {
    for (rules, optional, input) in [
        (r#"s := "if" s PART | "x""#, r#""else" s"#, "if if x else x else x"),
        (r#"s := "if" s tail | "x"  tail := PART"#, r#""else" s"#, "if if x else x else x"),
        (r#"s := "if" s PART (";" | !";") | "x""#, r#""else" s"#, "if if x else x else x ;"),
        (r#"s := "a" | s "join" s PART"#, r#""on" "x""#, "a join a on x join a join a on x on x"),
    ] {
        let found = conflicts(&rules.replace("PART", &format!("({optional})?")));
        let advised = found[0].0.help.split('`').nth(3).unwrap();
        let mended = rules.replace("PART", &advised.replacen('x', optional, 1));
        crate::lr::grammar(&mended).compile().unwrap().parse(input).unwrap();
    }
}

#[test]
fn each_of_several_optional_parts_gets_its_own_look_ahead() {
    let help = &conflicts(r#"s := "try" s ("catch" s)? ("finally" s)? | "x""#)[0].0.help;
    assert!(help.contains(r#"that begins with this token as `(x | !"catch")`"#), "{help}");
}

#[test]
fn a_repetition_of_what_may_be_empty_is_named_as_the_cause() {
    for rules in [r#"s := item*  item := "x"?"#, r#"s := "(" ("x"?)+ ")""#] {
        let help = &conflicts(rules)[0].0.help;
        assert!(
            help.starts_with("a repetition in `s` repeats something that may be empty"),
            "{help}"
        );
    }
}

#[test]
fn an_example_is_a_whole_input() {
    let rules = r#"s := "(" "(" t ")" ")"  t := a | b  a := "x"  b := "x" | "y""#;
    let readings = ["( ( «t: «a: x»» ) )", "( ( «t: «b: x»» ) )"];
    assert_conflict(rules, [r#""x""#, r#""x""#], readings, "overlap");
}

#[test]
fn too_little_look_ahead_gets_two_inputs_and_glr() {
    let rules = r#"s := a "," "1" | b "," "2"  a := "x"  b := "x""#;
    assert_conflict(rules, [r#""x""#, r#""x""#], ["«a: x» • , 1", "«b: x» • , 2"], "`@engine glr`");
}

#[test]
fn an_operator_that_may_also_begin_what_follows_is_one_cause() {
    let rules = r#"s := line*  line := e  e := "n" | "(" e ")" > e "(" ")" > e "+" e"#;
    let [(conflict, places)] = &conflicts(rules)[..] else { panic!("{:#?}", conflicts(rules)) };
    assert_eq!(
        conflict.message,
        "before `\"(\"`, the parser cannot tell whether `e` ends or goes on"
    );
    assert_eq!(places, &[r#""(""#; 2]);
}

#[test]
fn without_a_lexer_the_input_is_characters() {
    let readings = ["«s: «w: a»«w: a»»", "«s: «w: aa»»"];
    assert_conflict(
        "@scannerless s := w*  w := [a-z]+",
        ["[a-z]+", "[a-z]"],
        readings,
        "look-ahead",
    );
}

#[test]
fn a_merged_state_is_not_blamed() {
    let rules = r#"s := "(" x ")" | "(" y "]" | "[" y ")" | "[" x "]" | "if" s ("else" s)?
        x := "o"  y := "o""#;
    let [(conflict, _)] = &conflicts(rules)[..] else { panic!("{:#?}", conflicts(rules)) };
    assert!(conflict.message.contains("else"), "{}", conflict.message);
}

#[test]
fn each_cause_has_a_report() {
    let rules = r#"s := "if" s ("else" s)? | e  e := e "+" e | "n""#;
    assert_eq!(conflicts(rules).len(), 2);
}

#[test]
fn an_ambiguity_too_far_for_the_search_is_found_in_the_plain_examples() {
    let words = (0..40).map(|n| format!(" | \"w{n}\" \"!\"")).collect::<String>();
    let rules = format!(
        r#"s := a "," v v v v v v | b "," v v v v v v  a := "x"  b := "x"  v := "(" v ")" {words}"#
    );
    let found = conflicts(&rules);
    assert!(
        found.iter().all(|(conflict, _)| conflict.notes[0].contains("ambiguous")),
        "{found:#?}"
    );
}

#[test]
fn an_example_shows_the_words_of_soft_keywords() {
    let found = conflicts("W := [a-z]+  s := 'if' s 'fi' | !('if' | 'fi') W+");
    assert!(found[0].0.notes[0].contains("if «s: W» • fi"), "{found:#?}");
}

#[test]
fn repetitions_that_differ_in_a_label_are_told_to_agree() {
    let found = conflicts(r#"s := target:DIGIT+ ":" | DIGIT+ "=""#);
    assert!(found[0].0.help.contains("labels included"), "{found:#?}");
}
