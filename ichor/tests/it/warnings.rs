//! The warnings about tokens and levels: each fires on its fault, and not on a sound neighbour.

use ichor::{Code, Diagnostic, Grammar};

fn warnings(definitions: &str) -> Vec<Diagnostic> {
    let grammar = Grammar::from_text(&format!("@grammar \"g\" @root s {definitions}")).unwrap();
    grammar.check().unwrap().iter().cloned().collect()
}

/// Each of `faulty` gets just one warning, of `code` and with that text in its help.
fn assert_warns(code: Code, faulty: &[(&str, &str)], sound: &[&str]) {
    for (definitions, help) in faulty {
        let found = warnings(definitions);
        let is_told = matches!(&found[..], [it] if it.code == code && it.help.contains(help));
        assert!(is_told, "{definitions}: {found:?}");
    }
    for definitions in sound {
        assert_eq!(warnings(definitions), [], "{definitions}");
    }
}

#[test]
fn a_skipped_token_that_takes_a_needed_line_break() {
    let lines =
        |trivia: &str| format!(r#"@skip B, T  B := " "  T := {trivia}  s := (DIGIT "\n")*"#);
    let faulty = [
        (lines(r##""#" [^\n]* "\n"?"##), "end it"),
        (lines(r##""--" (!"\n" .)* ("\n" | @eof)"##), "end it"),
        (lines(r##""/*" (!"*/" .)* "*/" | "//" [^\n]* "\n""##), "end it"),
        (lines(r"/;[^\n]*\n*/"), "end it"),
        (lines(r"[\t\n]+"), "leave line breaks out"),
        (r"@skip W  NL := [\r\n]+  W := /\s+/  s := DIGIT (NL DIGIT)*".into(), "leave line breaks"),
        (r##"@skip SPACE, T  T := "#" [^\n]*  s := (DIGIT "\r\n")*"##.into(), "end it"),
    ];
    let sound = [
        lines(r##""#" [^\n]*"##),
        lines(r#""/*" (!"*/" .)* "*/""#),
        lines(r#""\\" [ \t]* "\r"? "\n""#),
        lines(r#""..." [^\n]* "\n""#),
        lines(r#""\n" [ \t]+"#),
        lines(r##"@bof "#!" [^\n]* "\n""##),
        lines(r#""__END__" [\s\S]*"#),
        r#"s := (DIGIT "\n")*"#.into(),
        r##"@skip SPACE, T  T := "#" [^\n]* "\n"  s := (DIGIT | "\n")*"##.into(),
        r##"@skip SPACE, T  T := "#" [^\n]* "\n"  s := (DIGIT ("\n" | T))*"##.into(),
    ];
    let faulty = faulty.each_ref().map(|(grammar, help)| (grammar.as_str(), *help));
    assert_warns(Code::SkipsLineBreak, &faulty, &sound.each_ref().map(String::as_str));
}

#[test]
fn a_token_that_ends_inside_a_name() {
    let faulty = [
        (r#"N := [a-z]+  s := N ("is" | "is not") N"#, r#"`"is" "not"`"#),
        (r#"@case_insensitive  N := ALPHA+  s := N "ORDER BY" N"#, r#"`"order" "by"`"#),
        (r#"OP := /not\s+in/  N := [a-z]+  s := N OP N"#, r#"`"not" "in"`"#),
        (r#"N := [a-z]+  s := N ("." N | ".size")"#, "look-ahead"),
    ];
    let sound = [
        r#"N := [a-z]+  s := N "is" "not"? N"#,
        r#"OP := "is not" !ALNUM  N := [a-z]+  s := N OP N"#,
        r##"N := [a-z]+  s := "#include" N"##,
        r#"N := [a-z]+  F := "." [a-z]+  s := N ("." DIGIT | F)"#,
        r#"s := "is not" DIGIT"#,
        r#"N := [a-z] [a-z-]*  s := "is-not" N "-""#,
    ];
    assert_warns(Code::SplitsName, &faulty, &sound);
}

#[test]
fn a_contextual_token_whose_start_is_skipped() {
    let grammar = |skipped: &str, rest: &str| {
        format!(r##"@skip T  T := {skipped}  C := "#" [0-9a-f]+ @contextual  {rest}"##)
    };
    let faulty = [
        (grammar(r##""#" [^\n]*"##, "s := C"), "keep `T`"),
        (grammar(r"/(\s|#[^\n]*)+/", r#"s := "colour" C"#), "keep `T`"),
    ];
    let sound = [
        grammar(r##""# " [^\n]*"##, "s := C"),
        grammar(r##""#" !HEX [^\n]*"##, "s := C"),
        grammar(r##""#""##, r##"s := C | "#f""##),
        grammar(
            r##""#" [^\n]*"##,
            r#"O := "<" @push(m)  @mode m (N) { }  N := [a-z]+  s := O N C"#,
        ),
    ];
    let faulty = Vec::from_iter(faulty.iter().map(|(text, help)| (text.as_str(), *help)));
    assert_warns(Code::NeverWins, &faulty, &Vec::from_iter(sound.iter().map(String::as_str)));
}

#[test]
fn a_token_that_never_wins() {
    let faulty = [
        (r#"N := [a-z]+  CALL := [a-z]+ &"("  s := CALL "(" N ")""#, "above `N`"),
        (r#"N := /\w+/  K := /[a-z]+(?=:)/  s := K ":" N"#, "above `N`"),
        (r#"N := [a-z]+  IF := "if" !ALNUM  s := IF N"#, "above `N`"),
        (r#"N := [0-9.]+  F := DIGIT+ "." DIGIT+ | DIGIT+  s := N F"#, "above `N`"),
        (r#"A := "a" &DIGIT  N := ALNUM+  s := A N"#, "longest match"),
        (r#"N := [a-z]+  I := [a-z]+  s := N I"#, "for both"),
        (r#"K := /do/  s := K "do""#, "only one of"),
    ];
    let sound = [
        r#"CALL := [a-z]+ &"("  N := [a-z]+  s := CALL "(" N ")""#,
        r#"N := [a-z]+  CALL := [a-z0-9]+ &"("  s := CALL "(" N ")""#,
        r#"N := [a-z]+  CALL := [a-zé]+ &"("  s := CALL "(" N ")""#,
        r#"N := [a-z]+ !"("  CALL := [a-z]+ &"("  s := CALL "(" N ")""#,
        r#"N := [a-z]+  C := [a-z]+ &"."  O := "<" @push(m)  @mode m (C) { }  s := N C O"#,
    ];
    assert_warns(Code::NeverWins, &faulty, &sound);
}

#[test]
fn a_regex_that_reaches_the_last_closer() {
    let comment = r#"`"/*" (!"*/" .)* "*/"`"#;
    let faulty = [
        (r"C := /\/\*[\s\S]*\*\//  s := C", comment),
        (r"C := /\/\*.*\*\//  s := C", comment),
        (r#"C := "/*" /(.|\n)*\*\//  s := C"#, comment),
        (r"@skip C  C := /(\s|\/\*[\s\S]*\*\/)+/  s := DIGIT", comment),
        (r"@scannerless  s := /\/\*[\s\S]*\*\//", comment),
        (r#"S := /"[^\n]+"/  s := S"#, r#"`"\"" (!"\"" [^\n])* "\""`"#),
        (r"C := /#.*\n/  s := C", r#"(!"\n" .)*"#),
    ];
    let sound = [
        r#"C := "/*" (!"*/" .)* "*/"  s := C"#,
        r"C := /\/\*([^*]|\*+[^*\/])*\*+\//  s := C",
        r#"S := /"(""|[^"])*"/  s := S"#,
        r"P := /\/[a-z\/]*\//  s := P",
        r"L := /[^\n]*:/  s := L",
        r"T := /#[^\n]*[^ \n]/  s := T",
        r"@scannerless @engine glr  s := /<[\s\S]*>/",
    ];
    assert_warns(Code::Greedy, &faulty, &sound);
}

#[test]
fn a_nonassoc_that_refuses_nothing() {
    let faulty = [
        (r#"s := ALPHA > @nonassoc "-" s -> minus"#, "remove it"),
        (r#"s := @nonassoc ALPHA | "(" s ")" > s "+" s"#, "remove it"),
    ];
    let sound = [
        r#"s := ALPHA > @nonassoc s "<" s"#,
        r#"s := ALPHA > @nonassoc s "!""#,
        r#"s := ALPHA > @nonassoc ".." s | s ".." s"#,
        r#"s := ALPHA > "-" !"-" s"#,
    ];
    assert_warns(Code::IdleNonassoc, &faulty, &sound);
}

#[test]
fn an_alternative_that_a_switch_leaves_alone_is_of_use() {
    let rules = r#"t<many> := "x" (many ns | n)  ns := n ("+" n)*  n := DIGIT"#;
    let (on, both) =
        (format!("s := t<()>  {rules}"), format!(r#"s := "a" t<()> | t<!()>  {rules}"#));
    assert_warns(Code::PreEmpted, &[(&on, "longer")], &[&both]);
}
