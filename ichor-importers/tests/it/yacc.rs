//! yacc, yecc and leex.

use crate::{Files, file};

const CALCULATOR: &str = r#"%{ /* "%}" */ int brace = '}'; %}
%union { int value; }
%define api.pure full
%token <value> NUM "number"
%nonassoc '<'
%left '-'
%right "**"
%precedence NEG
%%
e : "number"              { $$ = '{'; /* } */ }
  | e '<' e | e '-' e
  | e[base] "**" e
  | '-' e %prec NEG
%%
int main() { ' "#;

const NUMBERS: &str = "NUM := [0-9]+";

fn yacc(text: &str) -> Files<'_> {
    file("g.y", text)
}

#[test]
fn precedence_settles_conflicts() {
    let calculator = yacc(CALCULATOR).with("t.aether", NUMBERS);
    let tree = |text| calculator.tree(text).replace("(e (NUM \"", "").replace("\"))", "");
    assert_eq!(tree("1 - 2 - 3"), "(e (e 1 2) 3)");
    assert_eq!(tree("-1 ** 2 ** 3"), "(e base:(e 1) (e base:2 3))");
    calculator.decides_as_written(&["1 < 2 - 3"], &["1 < 2 < 3"]);
}

#[test]
fn peg_refuses_a_precedence_that_it_would_ignore() {
    let on_peg =
        |name, text| ichor::Grammar::loader().engine(ichor::Engine::Peg).load_text(name, text);
    let yecc =
        "Nonterminals e.\nTerminals n '+'.\nRootsymbol e.\nRight 100 '+'.\ne -> e '+' e.\ne -> n.";
    for (name, text) in [("g.y", "%right '+'\n%%\ne : e '+' e | 'n' ;"), ("g.yrl", yecc)] {
        let refusal = on_peg(name, text).unwrap_err().to_string();
        assert!(refusal.contains("`peg` cannot follow this precedence"), "{refusal}");
    }
    let plain = on_peg("g.y", "%%\ne : e '+' 'n' | 'n' ;").unwrap().compile().unwrap();
    assert!(plain.parse("n+n").is_ok());
}

#[test]
fn the_callers_lexer_may_make_the_tokens() {
    let parser = yacc(CALCULATOR).parser();
    assert!(parser.parse_tokens("a-b", [("NUM", 0..1), ("-", 1..2), ("NUM", 2..3)]).is_ok());
    assert!(parser.parse_tokens("ab", [("NUM", 0..1), ("NUM", 1..2)]).is_err());
}

#[test]
fn declarations_may_ask_for_more_than_lalr() {
    let rules = "%%\ns : 'a' e 'c' | 'a' f 'd' | 'b' f 'c' | 'b' e 'd' ; e : 'x' ; f : 'x' ;";
    yacc(rules).decides_as_written(&["axc", "bxd"], &["axd", "bxc"]);
    for declaration in ["%define lr.type ielr", "%glr-parser"] {
        yacc(&format!("{declaration}\n{rules}")).decides(&["axc", "bxd", "axd", "bxc"], &["ax"]);
    }
}

#[test]
fn other_conflicts_go_to_the_shift_and_the_earlier_rule() {
    let dangling = "%%\ns : 'i' s | 'i' s 'e' s | 'x' ;";
    assert_eq!(yacc(dangling).tree("iixex"), r#"(s (s (s "x") (s "x")))"#);
    yacc(&format!("%expect 1\n{dangling}")).parser();
    yacc(&format!("%expect 0\n{dangling}")).refused(&["conflict"]);
    assert_eq!(yacc("%%\ns : a | b ; a : 'y' ; b : 'x' ; a : 'x' ;").tree("x"), r#"(s (b "x"))"#);
}

#[test]
fn a_mid_rule_action_is_an_empty_rule() {
    yacc("%%\ns : { f(); } 'a' 'b' | 'a' 'c' ;").decides_as_written(&["ac"], &["ab"]);
    yacc("%%\ns : 'a' { f(); } 'b' { g(); } | 'a' 'c' | %empty").decides(&["ab", "ac", ""], &["a"]);
}

#[test]
fn faults_point_into_the_file() {
    yacc("%%\ns : t ;").refused(&["g.y:2:5", "%token"]);
    yacc("%tokn A\n%%\ns : A ;").refused(&["g.y:1:1", "%tokn"]);
    yacc("%%\ns : %?{ ok } 'a' ;").refused(&["g.y:2:5"]);
}

const LIST: &str = "Nonterminals list items item.\nTerminals '[' ']' ',' int word.\nRootsymbol list.\n\
    items -> item : ['$1'].\nitems -> item ',' items : [$., 1.5, \". \" | '$3'].\n\
    list -> '[' ']'.\nlist -> '[' items ']' : '$2'. % a note\n\
    item -> int. item -> word. item -> list.\nErlang code.\nf() -> ok.";

const LEXER: &str = r#"Definitions.
D = [0-9]
AB = a|b
Rules.
{D}+      : {token, {int, TokenLine, list_to_integer(TokenChars)}}.
0x{D}+    : N = hex(TokenChars), {token, {int, TokenLine, N}}.
if        : {token, {'if', TokenLine}}.
i[a-z]|{AB}+ : {token, {word, TokenLine}}.
\[        : {token, {'[', TokenLine}}.
\]        : {token, {']', TokenLine}}.
,         : {token, {',', TokenLine}}.
[\s\n]+|%.* : skip_token.
\?        : {error, "no questions"}.
Erlang code.
"#;

#[test]
fn leex_makes_the_tokens_of_yecc() {
    let lists = file("g.yrl", LIST).with("l.xrl", LEXER);
    lists.decides(&["[1, [0x2, is], bb] % note", "[a]"], &["[if]", "[aa]", "[1 2]", "[0x]"]);
    assert!(lists.parser().parse("[?]").unwrap_err().to_string().contains("no questions"));
    let words = "INT := [0-9]+\nWORD := [a-z]+";
    file("g.yrl", LIST).with("t.aether", words).decides(&["[1, [if]]"], &["[1,]"]);
}

#[test]
fn the_end_symbol_may_come_from_the_lexer() {
    let lexer = "Definitions.\nRules.\nx : {token, {x, 1}}.\n\\. : {end_token, {dot, 1}}.";
    let grammar = file("g.yrl", "Terminals x. Endsymbol dot. s -> x.").with("l.xrl", lexer);
    grammar.decides(&["x.", "x"], &["x..", "."]);
}

#[test]
fn a_leex_rule_may_make_the_terminal_that_it_spells() {
    let lexer = "Definitions.\nRules.\n[][,;] : {token, {list_to_atom(TokenChars), TokenLine}}.\n\
        [a-z]+ : A = erlang:list_to_atom(TokenChars), {token, {A, TokenLine}}.";
    file("g.yrl", LIST).with("l.xrl", lexer).decides(&["[int,[word]]"], &["[int;int]", "[other]"]);
    file("l.xrl", LEXER).refused(&["--with"]);
}

#[test]
fn yecc_settles_between_reductions_only_by_precedence() {
    let text = "Terminals 'x'. s -> a. s -> b. a -> 'x'. b -> 'x'.";
    file("g.yrl", text).refused(&["1 reduce/reduce conflict"]);
    let text = format!("{text} Left 1 b.");
    assert_eq!(file("g.yrl", &text).with("t.aether", "").tree("x"), r#"(s (b "x"))"#);
}

#[test]
fn yecc_gives_precedence_to_rules_too() {
    let text = "Nonterminals e add mul. Terminals n '+' '*'. Rootsymbol e. Expect 0.\n\
        Left 100 add. Left 200 mul.\ne -> e add e. e -> e mul e. e -> n. add -> '+'. mul -> '*'.";
    let tree = file("g.yrl", text).with("t.aether", "N := [0-9]").tree("1+2*3+4");
    assert_eq!(
        tree.replace("(e (N \"", "").replace("\"))", ""),
        r#"(e (e 1 (add "+") (e 2 (mul "*") 3)) (add "+") 4)"#
    );
}

#[test]
fn ielr_keeps_the_sentences_that_merging_and_precedence_would_lose() {
    let rules = "%left 'a'\n%%\ns: 'a' x 'a' | 'b' x 'b'; x: 'a' | 'a' 'a';";
    yacc(rules).decides_as_written(&["aaa", "bab"], &["baab"]);
    for kind in ["ielr", "\"ielr\"", "{ielr}", "canonical-lr"] {
        let text = format!("%define lr.type {kind}\n{rules}");
        yacc(&text).decides_as_written(&["aaa", "baab"], &["aaaa"]);
    }
    yacc(&format!("%define lr.type nonsense\n{rules}")).refused(&["g.y:1:17", "`ielr`"]);
}

#[test]
fn bisons_spellings() {
    yacc("%start b a\n%start c\n%%\na: 'a'; b: 'b'; c: 'c';").decides(&["b"], &["a", "c"]);
    yacc(r"%% s: '\x0041' '\102' .t; .t: '\?';").decides(&["AB?"], &[]);
    yacc("#line 3 \"a.y\"\n%%\n#line 9\ns: 'a' | YYerror | YYUNDEF;").parser();
    yacc("%%\ns: '-' s %prec U | U;").with("t.aether", "U := \"u\"").decides(&["-u"], &["-"]);
    yacc("%expect-rr 0\n%%\ns: s s | 'a';").decides_as_written(&["aa"], &[""]);
    file("g.yy", "%%\ns: 'a';").decides(&["a"], &[]);
    yacc("%%\ns: 'ab';").refused(&["one character"]);
    yacc(r"%% s: '\x100';").refused(&["escape"]);
}

#[test]
fn a_character_and_a_string_are_two_tokens() {
    let parser = yacc("%expect 0\n%%\ns: a | b; a: '+'; b: \"+\";").parser();
    let tree = |kind| parser.parse_tokens("+", [(kind, 0..1)]).unwrap().to_string();
    assert!(tree("+").starts_with("(s (a ") && tree("string +").starts_with("(s (b "));
    yacc("%%\ns: 'a' \"\";").decides_as_written(&[], &["a"]);
}

#[test]
fn a_rule_that_derives_no_text_is_dropped_with_a_warning() {
    let grammar = yacc("%nterm u\n%expect 0\n%%\ns: 'a' | t | 'a' u; t: 'a' t;");
    grammar.decides(&["a"], &["aa"]);
    assert_eq!(grammar.load().unwrap().check().unwrap().reports().count(), 2);
    yacc("%%\ns: s 'a';").refused(&["never finish"]);
}

#[test]
fn only_plain_blanks_end_a_leex_expression() {
    let lexer = "Definitions.\nD = b\u{2003}\nRules.\n\u{3000} : skip_token.\n\u{a0} : .\n\
        a*\u{2003} : {token, {x, 1}}.\n{D}\x0c : {token, {x, 1}}.";
    let grammar = file("g.yrl", "Terminals x. s -> x.").with("l.xrl", lexer);
    grammar.decides_as_written(&["\u{3000}aa\u{2003}\u{a0}", "b\u{2003}\x0c"], &["aa", "b"]);
}

#[test]
fn text_is_refused_for_want_of_a_lexer() {
    let parser = file("g.y", "%token NAME\n%%\ns : NAME ';' ;").parser();
    assert!(parser.parse("a;").unwrap_err().message().contains("has no lexer"));
    assert!(parser.parse_tokens("a;", [("NAME", 0..1), (";", 1..2)]).is_ok());
}
