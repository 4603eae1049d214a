use crate::file;

#[test]
fn the_result_is_readable_and_keeps_the_comments() {
    let text = "; Versions.\n\n; The whole.\nFullVersion = 1*2part [\"-\" %s\"Rc\"] ; Rare.\n\
        \x20   ; Really.\n; One number.\npart = 1*DIGIT / %x00-08\n";
    let expected = r#"; Versions.

@grammar "version"
@root full_version
@engine glr
@scannerless

; The whole.
; Rare.
; Really.
full_version := part{1,2} ("-" "Rc")?

; One number.
part := _digit+ | [\x00-\x08]
_digit := [0-9]
"#;
    assert_eq!(file("version.abnf", text).aether(), expected);
}

#[test]
fn an_exception_becomes_loops_over_classes() {
    let text = "Body ::= Char* - (Char* '?>' Char*)\nChar ::= #x9 | [#x20-#x7E]";
    let expected = r#"body := ([\t ->@-~] | "?" "?"* [\t -=@-~])* ("?" "?"*)?"#;
    let grammar = ichor::Grammar::loader().keep(["Body"]).load_text("g.w3c.ebnf", text).unwrap();
    assert_eq!(grammar.to_aether().unwrap().lines().nth(5), Some(expected));
}

#[test]
fn names_that_meet_stay_apart() {
    file("g.w3c.ebnf", "A ::= a É _\na ::= 'x'\nÉ ::= 'y'\n_ ::= 'z'").decides(&["xyz"], &["x"]);
}

#[test]
fn aether_is_printed_as_itself() {
    let text = r#"@grammar "all"
@root expr
@skip SPACE

expr := NUMBER -> number
      | 'let' ~name:WORD @indent(expr) !"x"i
      | IF QUOTE CHARS? END @eof
      > @right expr "^" expr

NUMBER := /[0-9]+(\.[0-9]{1,3})?/
WORD := [\p{L}]+
QUOTE := "\"" @push(text)

@keywords WORD {
  "if" -> IF,
}

@mode text {
  CHARS := [^"]+
  END := "\"" @pop
}
"#;
    assert_eq!(file("g.aether", text).aether(), text);
}

#[test]
fn what_aether_cannot_say_is_refused() {
    let refusal = |files: crate::Files| files.load().unwrap().to_aether().unwrap_err().to_string();
    assert!(refusal(file("g.y", "%token A\n%%\ns : A ;")).contains("--with"));
    assert!(refusal(file("g.y", "%%\ns : { f(); } 'a' 'b' | 'a' 'c' ;")).contains("conflict"));
    let lexer =
        "Definitions.\nRules.\nx : {token, {a, 1}}.\ny : {token, {b, 1}}.\n. : {token, {a, 1}}.";
    let grammar = file("g.yrl", "Terminals a b. s -> a b.").with("l.xrl", lexer);
    assert!(refusal(grammar).contains("next to each other"));
}

#[test]
fn an_exception_keeps_the_nodes_inside_it() {
    let converted = file("g.w3c.ebnf", "doc ::= name - 'if'\nname ::= l+\nl ::= [a-z]").aether();
    let parser = file("g.aether", &converted).parser();
    for text in ["abc", "iq", "ifs"] {
        let tree = parser.parse(text).unwrap();
        assert_eq!(
            tree.root().descendants().filter(|it| it.name().starts_with('l')).count(),
            text.len(),
            "{tree}"
        );
    }
}

#[test]
fn tokens_that_leex_names_by_their_text_keep_it_for_messages() {
    let lexer = "Definitions.\nRules.\n[a-z] : {token, {a, 1}}.\n\
                 [,;] : {token, {list_to_atom(TokenChars), 1}}.";
    let original = file("g.yrl", "Terminals a ',' ';'. s -> a ',' a ';'.").with("l.xrl", lexer);
    let converted = original.aether();
    for grammar in [original, file("g.aether", &converted)] {
        assert_eq!(grammar.parser().parse("xy;").unwrap_err().help(), Some("insert `,`"));
    }
}
