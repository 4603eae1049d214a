//! Which problems a grammar is told of, where, and with what remedy.

use ichor::{Code, Diagnostic, Error, Grammar};

const HEAD: &str = "@grammar \"g\" @root s\n";

fn problems(text: &str) -> Vec<Diagnostic> {
    match Grammar::from_text(text).and_then(|grammar| grammar.check().cloned()) {
        Ok(found) | Err(Error::Grammar(found)) => found.iter().cloned().collect(),
        Err(other) => panic!("{other}"),
    }
}

/// Each problem of the definitions as its code and the text under it.
fn marked(definitions: &str) -> Vec<String> {
    let text = format!("{HEAD}{definitions}");
    problems(&text)
        .iter()
        .map(|it| format!("{} {}", it.code.name(), &text[it.span.range()]))
        .collect()
}

#[test]
fn each_fault_is_marked_where_it_stands() {
    let cases: &[(&str, &[&str])] = &[
        (r#"s := "\q""#, &[r"syntax \q"]),
        (r#"s := "\xé""#, &[r"syntax \x"]),
        (r#"s := "\u{110000}""#, &[r"syntax \u{110000}"]),
        ("s := \"a\nt := \"b\"", &["syntax \"a"]),
        (r#"s := "a"{3,2}"#, &["syntax {3,2}"]),
        ("s := T  T := [z-a]", &["syntax z-a"]),
        (r"s := T  T := [a-\d]", &[r"syntax a-\d"]),
        ("s := T  T := [[:upper:]]", &["syntax [:upper:]"]),
        (r"s := T  T := /a\b/", &[r"syntax \b"]),
        ("s := T  T := /(?i)a/", &["syntax (?"]),
        ("s := T  T := /(?<=a)b/", &["syntax (?<="]),
        ("s := T  T := /a{,3}/", &["syntax {,3}"]),
        ("s := T  T := /a)/", &["syntax )"]),
        ("s := T  T := /a{99999999999999999999}/", &["limit {99999999999999999999}"]),
        (r#"s := "a" @push(m)"#, &["syntax @push"]),
        (r#"s := T  T := "a" -> b"#, &["syntax ->"]),
        (r#"@skip SPACE @noskip s := "a""#, &["misplaced @noskip"]),
        (r#"s := "a"  @mode main { }"#, &["redefined main"]),
        (r#"s := A  W := [a-z] @keywords W { "a" -> A, "a" -> B }"#, &["redefined B"]),
        (r#"s := T  T := "a" @native("M", "f")"#, &[r#"misplaced @native("M", "f")"#]),
        (r#"s := T  T := "<" IF  W := . @keywords W { "i" -> IF }"#, &["misplaced IF"]),
        (r#"s := @native("M", "f") @hint(leading: (s))"#, &["misplaced s"]),
        (r#"s := @native("M", "f", s)"#, &[r#"left-recursion @native("M", "f", s)"#]),
        (r#"s := T  T := n:("a" $n)"#, &["back-reference n", "back-reference $n"]),
        (r#"s := "a" | t  t := u "x" | "(" t ")"  u := "u" u"#, &["no-way-out u"]),
        (r#"s := T  T := "(" T ")""#, &["no-way-out T"]),
        (r#"s := a:_h b:_h  _h := "x" ("y"?)*"#, &[r#"empty-loop ("y"?)*"#]),
        (r#"s := "a"? | "b""#, &[r#"pre-empted "b""#]),
        (r#"s := W | 'if' W  W := [a-z]+"#, &["pre-empted 'if' W"]),
        (r#"s := T  T := [a-z]+ | "if""#, &[r#"pre-empted "if""#]),
        (r#"s := T  T := LT | LE  LT := "<"  LE := "<=""#, &["pre-empted LE"]),
        (r#"s := T  T := ALNUM* DIGIT"#, &["never-matches DIGIT"]),
        (r#"s := N DIGIT  N := DIGIT+"#, &["never-wins DIGIT"]),
        (r#"s := N DIGIT  N := DIGIT+ "." DIGIT+ | DIGIT+"#, &["never-wins DIGIT"]),
        (r#"s := N W HEX  N := "0x" | DIGIT  W := ALPHA (!"." ALPHA)*"#, &["never-wins HEX"]),
        (
            r#"s := @indent(t+)  t := u | "b"  u := "c"? "a" @samecol "d""#,
            &["first-turn-only @indent(t+)"],
        ),
        (r#"s := a:DIGIT | b:DIGIT"#, &["duplicate b:DIGIT"]),
        (r#"s := F ("," F)*  F := [a-z]*"#, &["never-matches [a-z]*"]),
    ];
    for (definitions, expected) in cases {
        assert_eq!(marked(definitions), *expected, "{definitions}");
    }
}

#[test]
fn sound_grammars_get_no_warning() {
    for definitions in [
        r#"s := "a" "b" | "a""#,
        r#"s := "a"? "b" | "a" "c""#,
        r#"s := "a"+ "b" | "a" "a" "c""#,
        r#"s := T  T := [a-z]+ "!" | "if""#,
        r#"s := T  T := [0-9]* [0-9a] | "x"{2} | "x""#,
        r#"s := T  T := /(a*)*b{/ /a*a/"#,
        r#"s := "+"  PLUS := "+""#,
        r#"s := N DIGIT  N := DIGIT+ "." DIGIT+ | DIGIT+ !"x""#,
        r#"s := N DIGIT  N := &"1" | DIGIT"#,
        r#"s := N DIGIT P  N := DIGIT "." | DIGIT  P := "(" @push(m)  @mode m (DIGIT) { }"#,
        r#"s := T  T := /\d/  DIGIT := [01]"#,
        r#"@skip SPACE, NOTE  s := "a" (SPACE | NOTE)* "b"  NOTE := "%""#,
        r#"s := @samecol(DIGIT+)"#,
        r#"s := F? ("," f:F? ~"!")* (F | DIGIT)*  F := [a-z]*"#,
        r#"s := t "," (F | ())  t := F | ()  F := [a-z]*"#,
        r#"s := @indent(t+)  t := u "b"  u := "c"? @samecol "a""#,
        r#"s := T  T := /%[\s\S]*/ | /a[.]*\.+.?/"#,
        r#"s := T  T := "a" / / "b" / +/ "c" (/ x /) "(" .. ")" ["'] [^"|,]"#,
        r#"s := AEIOU  AEIOU := [AEIOU] / x /"#,
    ] {
        assert_eq!(marked(definitions), [""; 0], "{definitions}");
    }
}

#[test]
fn a_habit_from_another_notation_is_told_what_to_write() {
    for (definitions, code, help) in [
        (r#"s := T  T := "a" / "b" / "c""#, Code::OtherNotation, "`|`"),
        (r#"s := T  T := "a"/"b"/"c""#, Code::OtherNotation, "`|`"),
        (r#"s := T  T := "a".."z""#, Code::OtherNotation, "`[a-z]`"),
        (r#"s := T  T := ("0" ... "9")+"#, Code::OtherNotation, "`[0-9]`"),
        (r#"s := T  T := DIGIT+ ["." DIGIT+]"#, Code::OtherNotation, "`(…)?`"),
        (r#"s := T  T := ["-"] DIGIT"#, Code::OtherNotation, "`(…)?`"),
        (r#"s := T  T := "a" [DIGIT]"#, Code::OtherNotation, "`(…)?`"),
        (r#"s := T  T := [a|b|c]"#, Code::OtherNotation, "nothing between"),
        (r#"s := "a" / "b" / "c""#, Code::NeedsToken, "`|`"),
        (r#"s := DIGIT ["," DIGIT]"#, Code::NeedsToken, "`(…)?`"),
        ("// note\ns := DIGIT", Code::Syntax, "starts with `;`"),
        ("/* note */ s := DIGIT", Code::Syntax, "starts with `;`"),
        ("/* a\n note */\ns := DIGIT", Code::Syntax, "starts with `;`"),
        (r#"s := S  S := "\"" .*? "\"""#, Code::Syntax, r#"`(!"\"" .)*`"#),
        (r#"s := S  S := "\d+""#, Code::Syntax, r"`/\d+/`"),
        (r#"s := S  S := "/*" .*? "*/""#, Code::Syntax, r#"`(!"*/" .)*`"#),
        (r"s := S  S := /%.*/", Code::OtherNotation, r"`[^\n]`"),
        (r#"s := S  S := "%" .+ | "a""#, Code::OtherNotation, r"`[^\n]`"),
        (r#"s := id [id]  id := DIGIT"#, Code::NeedsToken, "`(…)?`"),
        (r"s := S  S := \d+", Code::Syntax, r"`/\d+/`"),
        ("s := INDENT DIGIT+", Code::Undefined, "`@indent(@samecol(item)+)`"),
        ("s := DIGIT+ EOF", Code::Undefined, "`@eof`"),
        ("s := DIGIT+ EOI", Code::Undefined, "`@eof`"),
        ("s := T  T := ANY", Code::Undefined, "`.`"),
        ("s := ASCII_DIGIT", Code::Undefined, "`DIGIT`"),
        ("s := T  T := /select/i", Code::Undefined, r#"`"text"i`"#),
        (r#"s := T  T := "%" ~[\r\n]*"#, Code::Misplaced, "`[^…]`"),
        (r#"s := DIGIT ~ "+""#, Code::OtherNotation, "needs no `~`"),
        ("s := left=DIGIT", Code::Syntax, "`label:item`"),
        ("s := T  T := [0-9]++", Code::Syntax, "possessive"),
        ("s := DIGIT  BLANK := [ ]+ -> skip", Code::Syntax, "`@skip"),
        (r"@skip W, SPACE  s := DIGIT  W := /\s+/", Code::NeverWins, "skipped too"),
        ("s := FIELD+  FIELD := [^,]+", Code::NeverWins, "`@noskip`"),
    ] {
        let found = problems(&format!("{HEAD}{definitions}"));
        let is_told = matches!(&found[..], [it] if it.code == code && it.help.contains(help));
        assert!(is_told, "{definitions}: {found:?}");
    }
}

#[test]
fn all_syntax_errors_come_at_once() {
    let definitions = "s := (a | \nA := [a\n@mode m {\n B := \"\"{2} C := /^/ D := \"d\" }\nb := \"b\" )\nc := \"c\"";
    assert_eq!(
        marked(definitions),
        ["syntax ", "syntax [a", "syntax \"\"", "syntax ^", "syntax )"]
    );
}

#[test]
fn each_fix_mends_its_problem() {
    for (text, cause) in [
        (format!("{HEAD}s := nubmer  number := DIGIT"), "did you mean `number`?"),
        (format!("{HEAD}s := digit"), "did you mean `DIGIT`?"),
        (format!("{HEAD}s := “a”"), "curly quote"),
        (format!("{HEAD}s\u{a0}:= \"a\""), "no-break space"),
        (format!("{HEAD}s :=\u{200b} \"a\""), "zero-width"),
        (format!("{HEAD}s := myRule  myRule := DIGIT"), "not a valid name"),
        (format!("{HEAD}@nokip s := \"a\""), "did you mean `@noskip`?"),
        (format!("{HEAD}s := 'a'"), "no token can have"),
        (format!("{HEAD}s := @samecol DIGIT+"), "first turn"),
        (format!("{HEAD}s := T  T := /%.*/"), "line breaks"),
        (format!("{HEAD}s := T  T := [:alpha:]"), "[[:alpha:]]"),
        ("s := DIGIT".to_owned(), "has no `@grammar`"),
    ] {
        let first = &problems(&text)[0];
        assert!(format!("{} {}", first.message, first.help).contains(cause), "{first:?}");
        let mut text = text;
        for _ in 0..3 {
            if let Some(fix) = problems(&text).into_iter().find_map(|problem| problem.fix) {
                text.replace_range(fix.span.range(), &fix.replacement);
            }
        }
        assert_eq!(problems(&text), [], "{text}");
    }
}

#[test]
fn comments_directly_above_a_definition_document_it() {
    let text = "; Head.\n@grammar \"g\" @root s\n; Apart.\n\n;; One,\n;   two.\ns := t ; Beside.\nt := \"t\"";
    for text in [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\n\t")] {
        let grammar = Grammar::from_text(&text).unwrap();
        let docs: Vec<_> = grammar.ir().rules.iter().map(|rule| rule.docs.as_str()).collect();
        assert_eq!((grammar.ir().docs.as_str(), docs), ("Head.", vec!["One,\n  two.", ""]));
    }
}

fn codes(definitions: &str) -> Vec<Code> {
    problems(&format!("{HEAD}{definitions}")).iter().map(|problem| problem.code).collect()
}

/// `link` for each number below `length`, with `#` for that number and `%` for the next.
fn chain(length: usize, link: &str) -> String {
    let link =
        |n: usize| link.replace('#', &n.to_string()).replace('%', &(n + 1).to_string()) + "\n";
    (0..length).map(link).collect()
}

#[test]
fn absurd_sizes_are_refused() {
    let nested =
        |open: &str, close: &str| format!("{}\"a\"{}", open.repeat(50_000), close.repeat(50_000));
    for definitions in [
        format!("s := {}", nested("(", ")")),
        format!("s := {}", nested("@indent ", "")),
        format!("s := T  T := /{}/", nested("(", ")")),
        r#"s := (("a"{1000}){1000}){1000}"#.to_owned(),
        r#"s := (("a"{0,1000}){0,1000}){0,1000}"#.to_owned(),
        r#"s := a{1000}  a := b{1000}  b := "b"{1000}"#.to_owned(),
        format!("s := r0 {} r99 := ()", chain(99, "r# := r% r%")),
        format!("s := r0 {} r99 := ()", chain(99, "r# := r%? r%?")),
        format!("s := T0 {} T99 := \"a\"?", chain(99, "T# := T% T%")),
        format!("s := r0 {} r66000 := ()", chain(66_000, "r# := r%")),
    ] {
        assert_eq!(codes(&definitions), [Code::Limit], "{definitions:.60}");
    }
}

#[test]
fn long_chains_and_the_deepest_nesting_need_no_deep_stack() {
    let deepest = format!("s := {}\"a\"{}", "~n:!(\"b\" | \"c\" ".repeat(200), "){1}".repeat(200));
    assert_eq!(codes(&deepest), []);
    let cycle = format!("s := r0 {} r20000 := s | \"a\"", chain(20_000, "r# := r%"));
    assert_eq!(codes(&cycle), [Code::LeftRecursion]);
}

#[test]
fn strings_do_not_count_against_the_limit_on_states() {
    let check = |definitions: &str| {
        let mut limits = ichor::Limits::default();
        limits.automaton_states = 500;
        let grammar =
            Grammar::loader().limits(limits).load_text("g", &format!("{HEAD}{definitions}"));
        grammar.unwrap().check().is_ok()
    };
    assert!(check(&format!("N := ALNUM+  s := N {}", chain(100, "| \"k#keyword\"i"))));
    assert!(check(&format!(
        "N := ALNUM+  s := K  @keywords N {{ {} }}",
        chain(100, "\"k#word\" -> K,")
    )));
    assert!(!check("N := /[ab]*a[ab]{10}/  s := N \"keyword\""));
}
