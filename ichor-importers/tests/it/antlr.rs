//! ANTLR 4.

use crate::{Files, file};
use ichor::Grammar;
use ichor_runtime::internal::{attempt, fall_back, held_by, with_segment_bytes};
use ichor_runtime::{Options, Parser};
use std::ops::Range;

fn grammar(text: &str) -> Files<'_> {
    file("G.g4", text)
}

/// The tokens of `text`, as `KIND:text` with spaces between them. The plain lexer must agree.
#[track_caller]
fn tokens(rules: &str, text: &str) -> String {
    let parser = "parser grammar P; options { tokenVocab = L; } s : .* EOF ;";
    let lexer = format!("lexer grammar L; {rules}");
    let [usual, plain] = [Grammar::loader(), Grammar::loader().unoptimised()].map(|loader| {
        let grammar = loader.with_text("L.g4", &lexer).load_text("P.g4", parser).unwrap();
        let parser = grammar.compile().unwrap();
        let tokens = parser.tokens(text).map(|token| match token {
            Ok(token) => format!("{}:{}", token.kind, token.text),
            Err(_) => "error".to_owned(),
        });
        tokens.collect::<Vec<_>>().join(" ")
    });
    assert_eq!(usual, plain);
    usual
}

#[test]
fn a_token_takes_the_longest_text_through_its_fragments() {
    let rules = "N : D+ ('.' D+)? | D+ 'e' D+ ; fragment D : [0-9] ; W : ('a' | 'ab')+ 'c' ;";
    assert_eq!(tokens(rules, "1e5ababc1.5"), "N:1e5 W:ababc N:1.5");
}

#[test]
fn a_channel_beside_more_is_never_lost() {
    let lexer = |end: &str| {
        format!(
            "A : 'a' ; OPEN : '<' -> more, channel(HIDDEN), pushMode(IN) ;
            mode IN ; NOTE : '>' -> popMode{end} ; PART : . -> more ;"
        )
    };
    assert_eq!(tokens(&lexer(", channel(HIDDEN)"), "a<aa>a"), "A:a A:a");
    let parser = "parser grammar P; options { tokenVocab = L; } s : A* ;";
    let loader = Grammar::loader().with_text("L.g4", &format!("lexer grammar L; {}", lexer("")));
    let report = loader.load_text("P.g4", parser).unwrap_err().to_string();
    assert!(report.contains("cannot hide a token that `NOTE` ends"), "{report}");
}

#[test]
fn ties_go_by_order_with_implicit_strings_first() {
    let rules = "grammar G; s : 'if' ID | 'do' ; ID : [a-z]+ ; DO : 'do' ; WS : ' ' -> skip ;";
    grammar(rules).decides_as_written(&["if x", "if do"], &["if if", "do"]);
    let unnamed = "grammar G; s : ID ; RESERVED : 'goto' ; ID : [a-z]+ ;";
    grammar(unnamed).decides_as_written(&["go", "gotos"], &["goto"]);
}

#[test]
fn a_non_greedy_loop_stops_at_the_first_end() {
    assert_eq!(tokens("C : '/*' .*? '*/' ; X : . ;", "/*a*/b*/"), "C:/*a*/ X:b X:* X:/");
    assert_eq!(tokens(r#"S : '"' ('\\"' | .)*? '"' ;"#, r#""a\"b""c""#), r#"S:"a\"b" S:"c""#);
}

#[test]
fn a_token_may_name_itself() {
    let rules = "C : '/*' (C | .)*? '*/' ; X : . ;";
    assert_eq!(tokens(rules, "/*a/*é*/c*/d"), "C:/*a/*é*/c*/ X:d");
    assert_eq!(tokens(rules, "/*a/*b*/c"), "C:/*a/*b*/ X:c");
    let deep = "(".repeat(20_000) + &")".repeat(20_000);
    assert_eq!(tokens("P : '(' P? ')' ;", &deep), format!("P:{deep}"));
    assert_eq!(tokens(rules, &"/* ".repeat(3000)), "error");
}

#[test]
fn a_token_that_ends_with_itself_is_a_loop() {
    let rules = "L : [a-z] (S* [a-z])* ; fragment S : [a-z-] S? ; D : '.' ;";
    let long = "a-".repeat(5000) + "z";
    assert_eq!(tokens(rules, &format!("{long}.b")), format!("L:{long} D:. L:b"));
}

#[test]
fn a_token_may_ask_for_the_end() {
    let rules = r"W : [a-z]+ ; LAST : [a-z]+ EOF ; C : '#' ~[\n]* ('\n' | EOF) ;";
    assert_eq!(tokens(rules, "a#b\nc"), "W:a C:#b\n LAST:c");
    assert_eq!(tokens(rules, "a#bbbb"), "W:a C:#bbbb");
}

#[test]
fn the_end_alone_may_finish_what_more_has_begun() {
    let rules =
        r"H : '#' -> more, pushMode(M) ; mode M; E : ('\n' | EOF) -> popMode ; X : . -> more ;";
    assert_eq!(tokens(rules, "#a\n#b"), "E:#a\n E:#b");
    assert_eq!(tokens(rules, "#"), "E:#");
}

#[test]
fn a_token_of_the_type_eof_ends_the_input() {
    let parser = grammar("grammar G; s : A+ EOF ; A : 'a' ; Z : '!' -> type(EOF) ;").parser();
    let verdicts = ["a", "aa!", "a!a?!\n", "!a", "a?!"].map(|input| parser.parse(input).is_ok());
    assert_eq!(verdicts, [true, true, true, false, false]);
}

#[test]
fn a_keyword_in_the_place_of_a_name_is_called_reserved() {
    let text = "grammar G; s : 'let' ID EOF ; ID : [a-z]+ ; WS : ' ' -> skip ;";
    let error = grammar(text).parser().parse("let let").unwrap_err();
    assert_eq!(error.note(), Some("`let` is a reserved word, so it is not read as `ID`"));
}

#[test]
fn case_is_ignored_in_strings_and_sets_unless_a_rule_says_otherwise() {
    let rules = r"options { caseInsensitive = true; }
        IF : 'if' ; N options { caseInsensitive = false; } : 'N' ; W : [a-z]+ ;
        WIDE : [\u0080-\uFFFF] ; WS : ~[a-z\u0080-\uFFFF] -> skip ;";
    assert_eq!(tokens(rules, "iF N n Ké"), "IF:iF N:N W:n W:K WIDE:é");
    let quoted = "options { caseInsensitive = 'true'; } A : 'a' ; OTHER : . ;";
    assert_eq!(tokens(quoted, "aA"), "A:a OTHER:A");
}

#[test]
fn commands_move_between_modes_and_rename() {
    let rules = "OPEN : '<' -> pushMode(TAG) ; TEXT : ~'<'+ ;
        mode TAG; CLOSE : '>' -> popMode ; NAME : [a-z]+ ; EQ : '=' -> mode(VALUE) ;
        WS : ' ' -> channel(HIDDEN) ; AGAIN : '[' -> type(OPEN) ;
        mode VALUE; V : [a-z]+ -> type(TEXT), mode(TAG) ;";
    assert_eq!(
        tokens(rules, "a<b [c=d>e f"),
        "TEXT:a OPEN:< NAME:b OPEN:[ NAME:c EQ:= TEXT:d CLOSE:> TEXT:e f"
    );
}

#[test]
fn more_joins_a_match_to_the_next() {
    let rules = "Q : '<' -> more, pushMode(IN) ; W : [a-z]+ ; WS : ' ' -> skip ;
        mode IN; S : '>' -> popMode ; GONE : '!' -> skip, popMode ; ANY : . -> more ;";
    assert_eq!(tokens(rules, "a <b c> <d! e"), "W:a S:<b c> W:e");
    let nested = "A : '(' -> more, pushMode(IN) ; W : [a-z] ; mode IN;
        B : '(' -> more, pushMode(IN) ; C : ')' -> more, popMode ; D : . -> more ;";
    assert_eq!(tokens(nested, "((a)b)cd"), "W:((a)b)c W:d");
}

#[test]
fn a_rule_never_sees_trivia_or_a_fragment() {
    let rules =
        "grammar G; s : A (WS | ' ' | F | A) ; A : 'a' ; WS : ' ' -> skip ; fragment F : 'f' ;";
    grammar(rules).decides_as_written(&["a a", "aa"], &["a ", "af"]);
}

#[test]
fn precedence_is_the_order_of_the_alternatives() {
    let rules = grammar(
        "grammar G;
        e : e '!' # Bang | <assoc=right> l=e '^' r=e # Power | '-' e # Minus
          | e op=('*' | '/') e # Times | e '+' e # Plus | 'not' e # Not | N # Number ;
        N : [0-9] ;",
    );
    let shape =
        |text| rules.tree(text).replace("(Number (N ", "").replace("\"))", "").replace('"', "");
    assert_eq!(shape("1+2+3"), "(Plus (Plus 1 2) 3)");
    assert_eq!(shape("1^2^3"), "(Power l:1 r:(Power l:2 r:3))");
    assert_eq!(shape("-1^2!+3"), "(Plus (Minus (Power l:1 r:(Bang 2))) 3)");
    assert_eq!(shape("1+not2+3"), "(Plus 1 (Not (Plus 2 3)))");
    assert!(rules.tree("1+2/3").contains("op:"));
}

#[test]
fn of_several_trees_the_earliest_decisions_win() {
    let tree = |rules: &str, text| grammar(&format!("grammar G; {rules}")).tree(text);
    let pairs = "s : x* EOF ; x : 'a' | 'b' | 'a' 'b' ;";
    assert_eq!(tree(pairs, "ab"), r#"(s (x "a") (x "b"))"#);
    assert_eq!(tree("s : x* EOF ; x : 'a' 'b' | 'a' | 'b' ;", "abab"), r#"(s (x "ab") (x "ab"))"#);
    assert_eq!(tree("s : x y ; x : 'a'+ ; y : 'a'+ ;", "aaa"), r#"(s (x "aa") (y "a"))"#);
    assert_eq!(tree("s : x y ; x : 'a'+? ; y : 'a'+ ;", "aaa"), r#"(s (x "a") (y "aa"))"#);
    assert_eq!(tree("s : x?? y? ; x : 'a' ; y : 'a' ;", "a"), r#"(s (y "a"))"#);
    assert_eq!(tree("s : 'i' s ('e' s)? | 'x' ;", "iixex"), r#"(s (s (s "x") (s "x")))"#);
    assert_eq!(tree("s : x? 'b' ; x : 'a'* ;", "b"), r#"(s (x ""))"#);
}

#[test]
fn a_list_of_lists_has_one_turn_unless_the_inner_is_not_greedy() {
    let tree = |rules: &str| grammar(&format!("grammar G; {rules} y : 'a' ;")).tree("aa");
    assert_eq!(tree("s : x* EOF ; x : y+ ;"), r#"(s (x (y "a") (y "a")))"#);
    assert_eq!(tree("s : x+? EOF ; x : z ; z : y+ ;"), r#"(s (x (z (y "a") (y "a"))))"#);
    assert_eq!(tree("s : x+ EOF ; x : y+? ;"), r#"(s (x (y "a")) (x (y "a")))"#);

    let nested = grammar("grammar G; s : x+ EOF ; x : y+ ; y : 'a' | '{' x* '}' ;").parser();
    let text = "a{a".repeat(20) + &"a}a".repeat(20);
    assert_eq!(ichor::runtime::internal::fall_back(&mut nested.setup(), &text), None);
}

#[test]
fn a_long_ambiguous_list_is_picked_in_linear_work() {
    let parser = grammar("grammar G; s : x* EOF ; x : 'a' | 'b' | 'a' 'b' | 'b' 'a' ;").parser();
    let text = "ab".repeat(20_000);
    assert_eq!(parser.parse(&text).unwrap().root().children().count(), text.len());
}

#[test]
fn a_list_whose_items_can_end_anywhere_stays_on_the_fast_path() {
    for rules in [
        "s : x* EOF ; x : y+ ';'? ;",
        "s : x+ EOF ; x : y+ | y+ ';' ;",
        "s : (x | ';')* EOF ; x : y y* ('b' y*)? ;",
    ] {
        let parser = grammar(&format!("grammar G; {rules} y : 'a' ;")).parser();
        let text = "a".repeat(20_000);
        assert_eq!(fall_back(&mut parser.setup(), &text), None, "{rules}");
        assert_eq!(parser.parse(&text).unwrap().root().children().count(), 1, "{rules}");
    }
}

#[test]
fn a_non_greedy_loop_in_a_list_stays_on_the_fast_path() {
    for (rules, item) in [
        ("s : t* EOF ; t : '(' .*? ')' ;", "(a)"),
        ("s : (N | x)+ EOF ; x : ',' | t ; t : '(' .*? ')' ;", "a(a,a),"),
        ("s : .*? (t .*?)* EOF ; t : '(' ')' ;", "a()a"),
    ] {
        let [usual, _] = twins(rules);
        let text = item.repeat(5_000);
        assert_eq!(fall_back(&mut usual.setup(), &text), None, "{rules}");
        let tree = usual.parse(&text).unwrap();
        assert_eq!(tree.root().descendants().filter(|it| it.name() == "t").count(), 5_000);
    }
}

#[test]
fn a_long_right_recursion_ends_within_one_forecast() {
    let parser =
        grammar("grammar G; s : x 'b' 'c' | x y 'd' ; x : 'a' x | 'a' 'b' 'e' | 'a' ; y : 'b' ;")
            .parser();
    assert_eq!(fall_back(&mut parser.setup(), &("a".repeat(2_000) + "bd")), None);
}

#[test]
fn sets_of_tokens_leave_out_the_end_and_trivia() {
    let rules = "grammar G; s : '(' ~(')' | B)* ')' . ; A : 'a' ; B : 'b' ; WS : ' ' -> skip ;";
    grammar(rules).decides_as_written(&["(a (a)b", "())"], &["(b)a", "(a) ", "(a)"]);
}

#[test]
fn the_root_is_the_unused_rule_that_holds_eof() {
    let rules = "grammar G; item : 'a' ; file : item item EOF ;";
    grammar(rules).decides_as_written(&["aa"], &["a"]);
    grammar(rules).root("item").decides_as_written(&["a"], &["aa"]);
}

#[test]
fn the_importing_grammar_overrides() {
    let base = "grammar Base; s : x EOF ; x : 'old' ; W : [a-z]+ ; N : [0-9] ;";
    let files = grammar("grammar G; import Base; x : N | W ; N : [0-9]+ ;").with("Base.g4", base);
    assert_eq!(files.tree("old"), r#"(s (x (W "old")))"#);
    assert_eq!(files.tree("12"), r#"(s (x (N "12")))"#);
}

#[test]
fn code_is_dropped_with_one_note() {
    let rules = r#"grammar G;
        options { language = Java; } tokens { X, Y } @parser::members { char c = '}'; // }
        }
        s[int[] n] returns [String v] throws a.B locals [int i] @init { i = "}"; }
          : xs+=t[1] { f("{"); } xs+=t<x=1>* ; catch [E e] { } finally { }
        t : A ; A : 'a' { g(); } ;"#;
    assert_eq!(grammar(rules).tree("aa"), r#"(s xs:(t (A "a")) xs:(t (A "a")))"#);
    let loaded = grammar(rules).load().unwrap();
    let notes: Vec<_> = loaded.check().unwrap().iter().map(|note| note.message.clone()).collect();
    assert_eq!(notes, ["the grammar's code is not run"]);
}

#[test]
fn what_cannot_be_run_is_refused_at_its_place() {
    grammar("grammar G;\ns : {ok()}? A ;\nA : 'a' {p}? ;").refused(&["predicate", ":2:5", ":3:9"]);
    grammar("lexer grammar G; A : 'a' ;").refused(&["a lexer grammar has tokens, but no rules"]);
    grammar("parser grammar G; s : A ;").refused(&["names no lexer"]);
    grammar("grammar G; s : 'a'\nt : 'b' ;").refused(&["the rule before `t` does not end"]);
    grammar("grammar G; s : t ;").refused(&["`t` is not defined"]);
    grammar("grammar G; s : A ; A : 'a' -> pushMode(M) ;").refused(&["`M` is not defined"]);
    grammar("grammar G; s : A ; A : ~'ab' ;").refused(&["`~` cannot leave this out"]);
    grammar("grammar G; s : A ; A : A 'a' | 'a' ;").refused(&["left-recursive"]);
    let split = grammar("parser grammar G; options { tokenVocab = L; } s : 'b' ;");
    split.with("L.g4", "lexer grammar L; A : 'a' ;").refused(&["no token of the lexer grammar"]);
}

#[test]
fn a_broken_input_is_recovered() {
    let rules =
        "grammar G; s : d* EOF ; d : N '=' e ';' | N ';' ; e : e '+' e | N | N N ; N : [a-z] ;";
    let recovered = grammar(rules).parser().parse_recovering("a=b+;c=d;");
    assert_eq!(recovered.errors.len(), 1);
    assert_eq!(recovered.tree.root().children().count(), 2);
}

/// Choosing each closing word by its kind alone would lead in a circle.
#[test]
fn an_input_that_is_cut_off_is_ended_by_the_shortest_way() {
    for conflict in ["", "| N N"] {
        let rules = format!(
            "grammar G; s : b+ EOF ; N : [a-z] ; W : ' ' -> skip ;
            b : 'do' (N | b | 'at' N | 'at' N 'in' | 'of' 'at' b {conflict})* 'of' 'it' N N ;"
        );
        let recovered = grammar(&rules).parser().parse_recovering("do a do b do at");
        let missing = recovered.tree.root().descendants().filter(|node| node.name() == "missing");
        assert_eq!((recovered.errors.len(), missing.count()), (1, 13), "{}", recovered.tree);
    }
}

#[test]
fn the_fast_path_goes_through_conflicts_and_ambiguity() {
    let rules = "grammar G; s : d* EOF ; d : t N ';' | e ';' ; t : N ('.' N)* ;
        e : l=a ('+' a)* ; a : N | n | a '.' N | '(' t ')' a | '(' e ')' ; n : N ; N : [a-z] ;";
    let parser = grammar(rules).parser();
    let text = "a.b.cd;a.b.c;(a.b)c+(a.b);".repeat(100);
    assert_eq!(fall_back(&mut parser.setup(), &text), None);
}

#[test]
fn the_graph_runs_only_near_an_error() {
    let rules = "grammar G; s : d* EOF ; d : t N ';' | e ';' ; t : N ('.' N)* ; e : N | e '.' N ; N : [a-z] ;";
    let parser = grammar(rules).parser();
    let work = |turns: usize| {
        let text = "a.b.cd;a.b.c;".repeat(turns) + "a.;";
        let (tree, work) = attempt(&mut parser.setup(), &text);
        assert!(tree.is_none());
        work
    };
    assert!(work(20_000) < 2 * work(1_000), "{} and {}", work(20_000), work(1_000));
}

/// The usual parser of some rules, and its plain twin.
pub fn twins(rules: &str) -> [Parser; 2] {
    let text = format!("grammar G; {rules} N : [a-z]+ ; W : [ \\n] -> skip ;");
    [Grammar::loader(), Grammar::loader().unoptimised()]
        .map(|loader| loader.load_text("G.g4", &text).unwrap().compile().unwrap())
}

#[test]
fn a_dangling_turn_goes_to_the_innermost_without_a_second_reading() {
    for (rules, input, is_settled) in [
        ("s : x EOF ; x : '?' x (':' x)? | N ;", "? ? ? a : b : c", true),
        ("s : x EOF ; x : '?' x gaps | N ; gaps : ','* ;", "? ? a , ,", true),
        ("s : x EOF ; x : x more | N ; more : ':' x ;", "a : b : c", true),
        ("s : x (':' N)? EOF ; x : '?' x (':' x)? | N ;", "? ? a : b", false),
        ("s : x EOF ; x : '?' x (':' x)?? | N ;", "? ? a : b", false),
        ("s : gaps ','+ EOF ; gaps : ','* ;", ", , ,", false),
    ] {
        let [usual, plain] = twins(rules);
        assert_eq!(
            usual.parse(input).unwrap().to_string(),
            plain.parse(input).unwrap().to_string()
        );
        let is_ambiguous = |parser: &Parser| parser.forest(input).unwrap().is_ambiguous();
        assert_eq!((is_ambiguous(&usual), is_ambiguous(&plain)), (!is_settled, true), "{rules}");
    }
}

/// Each turn ends in a conflict, which one token settles or several do.
#[test]
fn a_stream_goes_through_conflicts_in_little_memory() {
    for (rules, item) in [
        ("s : (';' item)* EOF ; item : a | b ; a : N+ ; b : N+ '!'? ;", "; one two\n"),
        ("s : item* EOF ; item : a N ';' | b N '!' ; a : N+ ; b : N+ ;", "one two three ;\n"),
        ("s : item* EOF ; item : '<' N+ end? ; end : '<' N '>' ;", "< one two\n"),
    ] {
        let [usual, _] = twins(rules);
        let input = item.repeat(600);
        let tree = usual.parse(&input).unwrap();
        let mut wanted = tree.root().children().map(|item| (item.span().range(), item.to_string()));
        let setup = usual.setup().options(with_segment_bytes(Options::new(), 100));
        let mut stream = setup.stream("item").unwrap();
        for chunk in input.as_bytes().chunks(333).map(Some).chain([None]) {
            match chunk {
                Some(chunk) => stream.feed(chunk),
                None => stream.finish(),
            }
            while let Some(item) = stream.next_item() {
                let item = item.unwrap();
                let Range { start, end } = item.range_of(item.node());
                assert_eq!(
                    Some((start as usize..end as usize, item.node().to_string())),
                    wanted.next()
                );
            }
            assert!(held_by(&stream) < 2500, "{} bytes are held under {rules}", held_by(&stream));
        }
        assert_eq!(wanted.next(), None);
    }
}

#[test]
fn an_item_waits_while_two_readings_differ_on_it() {
    let [usual, _] = twins("s : (item* '!' N* | other* '?') EOF ; item : N ; other : N ;");
    let given = |input: &str| {
        let mut stream = usual.stream("item").unwrap();
        stream.feed(input.as_bytes());
        std::iter::from_fn(|| stream.next_item().map(|item| assert!(item.is_ok()))).count()
    };
    assert_eq!(["a b c d", "a b c ! d"].map(given), [0, 3]);
}

#[test]
fn a_token_has_a_fixed_text_if_all_that_make_it_agree() {
    let lexer = r#"lexer grammar L; OPEN : '{' -> pushMode(I) ; CLOSE : '}' ; N : [a-z]+ ;
        QUOTE : '"' -> more, pushMode(S) ; mode I; INNER : CLOSE -> type(CLOSE), popMode ;
        mode S; TEXT : '"' -> popMode ; PART : . -> more ;"#;
    let parser = "parser grammar P; options { tokenVocab = L; } s : N (OPEN CLOSE | TEXT) EOF ;";
    let loader = Grammar::loader().with_text("L.g4", lexer);
    let parser = loader.load_text("P.g4", parser).unwrap().compile().unwrap();
    let message = |input| parser.parse(input).unwrap_err().message().to_owned();
    assert_eq!(message("a{"), "expected `}`, found end of input");
    assert_eq!(message("a"), "expected text or `{`, found end of input");
}

#[test]
fn a_message_parts_the_words_of_a_name_and_keeps_to_common_rules() {
    let [usual, _] = twins(
        "s : '=' (e | '{') | '@' tagValue | '#' parseHTMLTag | e e e e ; tagValue : e | '{' ;
        e : N | '(' | '-' ; parseHTMLTag : '<' | '>' | '/' ;",
    );
    let message = |input| usual.parse(input).unwrap_err().message().to_owned();
    assert_eq!(message("="), "expected e or `{`, found end of input");
    assert_eq!(message("#"), "expected a parse HTML tag, found end of input");
}

#[test]
fn a_string_stands_for_no_token_that_has_options() {
    let text = "grammar G; s : 'a' EOF ; A options { caseInsensitive=true; } : 'a' ;";
    let parser = grammar(text).parser();
    assert!(parser.recognize("a").is_ok() && parser.recognize("A").is_err());
}

#[test]
fn a_string_stands_only_for_a_token_of_a_shape_that_antlr_knows() {
    let with = |token| format!("grammar G; s : (x | y) EOF ; x : A ; y : 'a' ; A : {token} ;");
    for token in ["'a' {}", "'a' -> channel(00)", "'a' -> pushMode(DEFAULT_MODE), popMode"] {
        assert_eq!(grammar(&with(token)).tree("a"), r#"(s (x (A "a")))"#, "{token}");
    }
    let two_arguments = "'a' -> channel(HIDDEN), mode(DEFAULT_MODE)";
    for token in ["'a' {} {}", "{} 'a'", "'a'<x=y>", "'a' {}<>", "'a' {} -> skip", two_arguments] {
        assert_eq!(grammar(&with(token)).tree("a"), r#"(s (y "a"))"#, "{token}");
    }
}

#[test]
fn options_keep_a_call_from_being_the_right_operand() {
    let tree = |sum| grammar(&format!("grammar G; e : {sum} | 'a' ;")).tree("a+a+a");
    let (left, right) = (tree("e '+' e"), tree("<assoc=right> e '+' e"));
    assert_ne!(left, right);
    assert_eq!(tree("e '+' e<x=y>"), right);
    assert_eq!(tree("<assoc=right, assoc=left> e '+' e"), left);
}

#[test]
fn a_string_in_an_action_may_span_lines() {
    for code in ["\"\"\"\n{\n\"\"\"", "'''\n}\n'''", "\"a\\\r\n}\"", "&'a x\n"] {
        let text = format!("grammar G; s : 'a' {{ {code} }} 'b' ;");
        assert_eq!(grammar(&text).tree("ab"), r#"(s "ab")"#);
    }
}

#[test]
fn a_name_holds_combining_marks() {
    let text = r"grammar G; s : क्रम a‿b ; क्रम : 'a' ; a‿b : '\u{0000062}' ;";
    assert_eq!(grammar(text).tree("ab"), r#"(s (क्रम "a") (a‿b "b"))"#);
}

#[test]
fn a_number_for_a_name_is_refused() {
    grammar("grammar G; s : A ; A : 'a' ; C : 'c' -> type(1) ;").refused(&["by its number"]);
    grammar("grammar G; e : e '+' e<p=1> | 'a' ;").refused(&["ANTLR's own use"]);
}

#[test]
fn a_token_that_a_rule_needs_and_that_never_wins_gets_a_warning() {
    let warnings = |rules: &str| {
        let text = format!("grammar G; s : (KW | ID)* EOF ; {rules}");
        let loaded = grammar(&text).load().unwrap();
        let found = loaded.check().unwrap();
        let helps = found.iter().filter(|it| it.code == ichor::ir::Code::NeverWins);
        Vec::from_iter(helps.map(|it| it.help.clone()))
    };
    let help = "define `KW` above `ID`, or use `ID` for both";
    assert_eq!(warnings("ID : [a-z]+ ; KW : 'let' ;"), [help]);
    assert_eq!(warnings("ID : [a-z]+ ; KW : L 'et' ; fragment L : 'l' ;"), [help]);
    for sound in [
        "KW : 'let' ; ID : [a-z]+ ; LETTER : [a-z] ;",
        "ID : [a-z]+ ; KW : 'let' | 'LET' ;",
        "ID : [a-z]+ ; KW : 'let' ; OTHER : 'LET' -> type(KW) ;",
        "ID : [a-z]+ ; KW : 'let' | '(' KW ')' ;",
    ] {
        assert_eq!(warnings(sound), [""; 0], "{sound}");
    }
}

#[test]
fn a_keyword_that_is_spelt_by_fragments_is_named_by_its_text() {
    let text = "grammar G; s : SET ID ; SET : S E T ; ID : [a-z]+ ; WS : ' ' -> skip ;
        fragment S : [sS] ; fragment E : ('e' | 'E') ; fragment T : 'T' | 't' ;";
    let error = grammar(text).parser().parse("ste x").unwrap_err();
    assert_eq!(
        (error.message(), error.help()),
        ("expected `SET`, found `ste`", Some("did you mean `SET`?"))
    );
}
