//! flex as the lexer of a yacc grammar.

use crate::{Files, file};

const LIST: &str = "%token WORD NUM JUNK\n%%\ns: %empty | s WORD | s NUM | s '+' | s '\\n';";

fn lexed(lexer: &str) -> Files<'_> {
    file("g.y", LIST).with("g.l", lexer)
}

/// The tokens of `text` that are not trivia, each as `KIND:text`.
#[track_caller]
fn tokens(lexer: &str, text: &str) -> String {
    let tree = lexed(lexer).parser().parse(text).unwrap_or_else(|error| panic!("{error}"));
    let each = tree
        .tokens()
        .filter(|token| !token.is_trivia)
        .map(|token| format!("{}:{}", token.kind, token.text));
    each.collect::<Vec<_>>().join(" ")
}

const WORDS: &str = r#"%option noyywrap
%{
#define TOKEN(kind) (yylval.kind = kind)
%}
DIGIT  [0-9]
SIGN   a|b
%%
    /* The longest match wins, and then the first rule. */
{DIGIT}+{SIGN}?  { yylval.n = atoi(yytext); /* } */ return NUM; }
"1st"   |
[a-z\200-\377]+  return TOKEN(WORD);
[-+]    return yytext[0];
[ \t]+
\n      { if (verbose) { lines++; } return '\n'; }
.       yyerror("stray character");
%%
int main() { return yyparse(); }
"#;

#[test]
fn a_keyword_in_any_case_is_named_by_its_text() {
    let yacc = "%token ASK ID\n%%\ns: ASK ID;";
    for rule in ["%option caseless\n%%\nask", "%%\n[Aa][Ss]k"] {
        let lexer = format!("{rule} return ASK;\n[a-z]+ return ID;\n[ ] ;");
        let error = file("g.y", yacc).with("g.l", &lexer).parser().parse("aks me").unwrap_err();
        assert_eq!(error.help(), Some("did you mean `ask`?"), "{rule}");
    }
}

#[test]
fn a_keyword_keeps_the_capitals_that_it_must_have() {
    let lexer = "%%\nAs[Kk] return ASK;\n[a-z]+ return ID;\n[ ] ;";
    let parser = file("g.y", "%token ASK ID\n%%\ns: ASK ID;").with("g.l", lexer).parser();
    assert_eq!(parser.parse("aks me").unwrap_err().help(), Some("did you mean `Ask`?"));
    parser.parse("Ask me").unwrap();
}

#[test]
fn definitions_and_actions() {
    assert_eq!(tokens(WORDS, "12b 1st+né\n"), "NUM:12b WORD:1st +:+ WORD:né \n:\n");
    lexed(WORDS).decides_as_written(&[""], &["-", "?"]);
    assert!(lexed(WORDS).parser().parse("?").unwrap_err().to_string().contains("stray character"));
    assert_eq!(lexed(WORDS).tree("1+"), r#"(s (s (s "") (NUM "1")))"#);
    let refusal = lexed(WORDS).load().unwrap().to_aether().unwrap_err().to_string();
    assert!(refusal.contains("--> g.l:"), "{refusal}");
}

#[test]
fn an_error_is_one_however_it_is_reported() {
    let functions = r#"static void bad(void); void bad(void) { count++; if (loud) beep(); yyerror("stray"); }
        void maybe(void) { if (!strict) return; yyerror("stray"); }  void again(void) { again(); }"#;
    let lexer = |action: &str| {
        format!("%%\na(?# a note )b return WORD;\n. {{ {action} }}\n%%\n{functions}")
    };
    for action in [
        r#"driver.error("stray");"#,
        r#"yyget_extra(yyscanner)->error("stray");"#,
        "std::exit(1);",
        "bad();",
        r#"if (a > b) yyerror("stray"); else if (c) { bad(); } else { n++; exit(1); }"#,
    ] {
        assert!(lexed(&lexer(action)).parser().parse("ab?").is_err(), "{action}");
    }
    for action in
        ["maybe();", "again();", "if (a) bad(); else n++;", "if (a) d.error(1);", "n = d.error();"]
    {
        assert_eq!(tokens(&lexer(action), "ab?"), "WORD:ab", "{action}");
    }
    lexed("%x A\n%{\n#define YY_USER_INIT BEGIN(A)\n%}\n%%\na return WORD;")
        .refused(&["steers the lexer"]);
}

#[test]
fn a_file_as_it_was_saved_or_pasted() {
    let with_margin = WORDS.lines().map(|line| format!("    {line}\n")).collect::<String>();
    for text in [WORDS.replace('\n', "\r\n"), format!("\u{feff}{}", WORDS.trim_end()), with_margin]
    {
        assert_eq!(tokens(&text, "1a b"), "NUM:1a WORD:b");
    }
    lexed("%%\na\u{a0}return WORD;").refused(&["no-break space"]);
    lexed("%%\n“#”.*  ;").refused(&["curly quotes"]);
    assert_eq!(tokens("%%\n“[^”]*”  return WORD;\n“|”  return NUM;", "“a””"), "WORD:“a” NUM:”");
}

#[test]
fn an_indented_line_is_code_only_before_the_first_rule() {
    let lexer = "%%\n  int a;\n1  return NUM;\n  /* b\n  */\n  \"#\".*  ;\n\t[a-z]+  return WORD;";
    assert_eq!(tokens(lexer, "1int#1"), "NUM:1 WORD:int");
}

#[test]
fn comments_and_values_change_no_rule() {
    for first in ["a  return NUM; // \\", "a  | return WORD;", "a  | {"] {
        assert_eq!(tokens(&format!("%%\n{first}\n1  return NUM;"), "a1"), "NUM:a NUM:1");
    }
    let found = |option| tokens(&format!("%option {option}\n%%\na  return WORD;"), "aA");
    assert_eq!(found("outfile=\"a caseless nodefault b\""), "WORD:a");
    assert_eq!(found("outfile=\"a\" nonocaseless"), "WORD:a WORD:A");
    lexed("%%\n/* a */\na  ;").refused(&["indent the comment"]);
}

#[test]
fn a_backslash_continues_a_line_of_code_however_that_ends() {
    for end in ["\n", "\r\n", " \t\n", " \r\n"] {
        let lexer = format!("%{{\n#define GIVE(x) \\{end} return x\n%}}\n%%\n1  GIVE(NUM);");
        assert_eq!(tokens(&lexer, "1"), "NUM:1");
        let rules = format!("%%\ns: 'a' {{ puts(\"a\\{end}b\"); }};");
        file("g.y", &rules).decides_as_written(&["a"], &["aa"]);
    }
}

#[test]
fn a_quoted_terminal_comes_only_from_the_lexer() {
    assert_eq!(tokens("%%\n[+]  return WORD;\nplus  return '+';", "+plus"), "WORD:+ +:plus");
    assert_eq!(tokens("%%\n\"+\"  return WORD;", "+"), "WORD:+");
}

#[test]
fn what_no_rule_matches_is_passed_over_unless_the_file_says_otherwise() {
    assert_eq!(tokens("%%\nab  return WORD;", "aab?"), "WORD:ab");
    lexed("%option nodefault\n%%\nab  return WORD;").decides_as_written(&["ab"], &["aab"]);
    lexed("%%\nab  return WORD;\n;  return 0;").decides_as_written(&["ab;"], &[";ab"]);
}

#[test]
fn case_and_anchors() {
    let lexer = "%option caseless\n%%\n^k  return NUM;\nk$  ;\n[k]|(?-i:x)  return WORD;\n\\n ;";
    assert_eq!(tokens(lexer, "KkxXk\nk\u{212a}"), "NUM:K WORD:k WORD:x NUM:k");
    assert_eq!(
        tokens("%%\n[a-z]+  return WORD;\n[a-z]+/\"(\"  return NUM;", "f(x"),
        "NUM:f WORD:x"
    );
}

/// Each answer is that of flex 2.6.4.
#[test]
fn classes_where_case_is_ignored() {
    for (class, members) in [
        ("[a-c]", "Aac"),
        ("[@-C]", "@A"),
        ("[X-b]", "Z_a"),
        ("[x-~]", "z"),
        ("[^@-C]", "1Z_acz"),
        ("[[:lower:]]", "AZacz"),
        ("[1[:^lower:]]", "1"),
        ("[^[:upper:]]", "1@_"),
        ("[[:DIGIT:]]", "1"),
    ] {
        let found = tokens(&format!("%option caseless\n%%\n{class}  return WORD;"), "1@AZ_acz");
        assert_eq!(found.replace("WORD:", "").replace(' ', ""), members, "{class}");
    }
}

#[test]
fn what_follows_the_conditions_may_be_on_their_line_or_a_later_one() {
    for rules in [
        "<A>\n{\n  a  return NUM;\n}",
        "<A>\r\n\r\n  {\r\na  return NUM;\r\n}",
        "<A>{a  return NUM;\n}",
        "<A>{\"a\"  return NUM;\n}",
        "<A>\na  return NUM;",
        "<A>{LETTER}  return NUM;",
    ] {
        let lexer = format!("%x A\nLETTER a\n%%\n{rules}\na  BEGIN A; return WORD;");
        assert_eq!(tokens(&lexer, "aa"), "WORD:a NUM:a", "{rules}");
    }
}

#[test]
fn an_action_that_falls_through_is_refused() {
    let lexer = |action| format!("%{{\n#define YY_BREAK\n%}}\n%%\na  {action}\nb  return WORD;");
    lexed(&lexer("count++;")).refused(&["g.l:5:1", "`break;`"]);
    assert_eq!(tokens(&lexer("count++; break;"), "ab"), "WORD:b");
}

#[test]
fn start_conditions() {
    let lexer = r#"%s LOUD
%x NOTE
%%
<INITIAL,NOTE>"(*"  yy_push_state(NOTE);
<NOTE>{
  "*)"     yy_pop_state();
  .|\n
  <<EOF>>  { yyerror("open note"); yyterminate(); }
}
!          BEGIN LOUD;
<LOUD>a    { BEGIN(INITIAL); return NUM; }
[ab]       return WORD;
"#;
    assert_eq!(tokens(lexer, "a(* a (* *) a *)!baa"), "WORD:a WORD:b NUM:a WORD:a");
    for open in ["(* a", "(*", "(* (* *)"] {
        assert!(lexed(lexer).parser().parse(open).unwrap_err().to_string().contains("open note"));
    }
    lexed(lexer).decides_as_written(&["(* (* *)*)"], &[]);
}

#[test]
fn tokens_at_the_end_of_the_input() {
    let grammar = "%define api.token.prefix {T_}\n%token X END\n%%\ns: X END;";
    let lexer = "%%\nx  return yy::parser::make_X(place);\n<<EOF>>  return T_END;";
    file("g.y", grammar).with("g.l", lexer).decides_as_written(&["x"], &["", "xx"]);
    let open = "%x IN\n%%\n'  BEGIN IN;\n<IN>[a-z]+ ;\n<IN><<EOF>>  return WORD;";
    assert_eq!(tokens(open, "'ab"), "WORD:ab");
}

#[test]
fn faults_point_into_the_file() {
    lexed("%%\n{D}  ;").refused(&["g.l:2:1", "`{D}` is not defined"]);
    lexed("D a\n%%\n{D  ;").refused(&["g.l:3:1", "`{`"]);
    lexed("%%\n<X>a  ;").refused(&["g.l:2:2", "`%x`"]);
    lexed("%%\na  { return WORD;").refused(&["g.l:2:4", "not closed"]);
    lexed("%%\n[\\xC2-\\xDF]  ;").refused(&["g.l:2:1", "UTF-8"]);
    lexed("%x X\n%%\n  BEGIN(X);\na  ;").refused(&["g.l:3:3", "from outside the rules"]);
    file("g.l", WORDS).refused(&["--with"]);
}

#[test]
fn an_action_goes_on_after_it_reports_an_error() {
    let moves = |action: &str| {
        let lexer = format!("%x S\n%%\n!  BEGIN(S);\n<S>a  {{ {action} }}\n");
        let grammar = lexed(&lexer).load().unwrap();
        let error = grammar.ir().tokens.iter().find(|it| it.error.as_deref() == Some("open"));
        let each = error.unwrap().moves.iter().map(|step| match step {
            ichor::ir::ModeMove::Push(mode) => &*mode.text,
            ichor::ir::ModeMove::Pop => "pop",
        });
        each.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(moves(r#"yyerror("open"); BEGIN(INITIAL);"#), "pop INITIAL");
    assert_eq!(moves(r#"BEGIN(INITIAL); yyerror("open");"#), "pop INITIAL");
    assert_eq!(moves(r#"yyerror("open"); unput('x'); BEGIN 0; return WORD;"#), "pop INITIAL");
    assert_eq!(moves(r#"yyerror("open"); yy_pop_state();"#), "pop");
    assert_eq!(moves(r#"yyerror("open"); return WORD; BEGIN(INITIAL);"#), "");
}

#[test]
fn an_error_without_a_plain_message_is_worded_as_usual() {
    let lexer = "%%\n[a-z]+ return WORD;\n. { fprintf(stderr, \"bad %s\", yytext); exit(1); }";
    let error = lexed(lexer).parser().parse("a@").unwrap_err();
    assert_eq!(error.kind(), ichor_runtime::ErrorKind::Lexical);
    assert!(error.message().ends_with("found `@`"), "{error}");
}

#[test]
fn over_bytes_each_escape_is_one_byte() {
    let lexer = "%option nodefault\n%%\n\"\\xC2\\xA0\"|\\351|é return WORD;\n[\\xD0-\\xDF][\\x80-\\xBF] return NUM;\n";
    let grammar = ichor::Grammar::loader().bytes().with_text("g.l", lexer).load_text("g.y", LIST);
    let parser = grammar.unwrap().compile().unwrap();
    assert!(parser.recognize_bytes(b"\xC2\xA0\xE9\xC3\xA9\xD0\x80").is_ok());
    assert!(parser.recognize_bytes(b"\xA0").is_err());
}

#[test]
fn a_returned_token_that_the_grammar_lacks_is_named() {
    for (value, is_named) in [("ID", true), ("kind", false), ("WORD", false)] {
        let loader =
            ichor::Grammar::loader().with_text("g.l", &format!("%%\n[a-z]+ return {value};"));
        let said = loader.load_text("g.y", LIST).unwrap().check().unwrap().to_string();
        assert_eq!(
            said.contains(&format!("the grammar has no token `{value}`")),
            is_named,
            "{said}"
        );
    }
}
