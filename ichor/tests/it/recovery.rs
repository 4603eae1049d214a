//! `parse_recovering`, on every engine.

use crate::support::{ENGINES, JSON, parser, peg};
use ichor::Engine;
use ichor::runtime::{Defaults, ErrorKind, Options, Parser};

const SCANNERLESS: &str = r#"@scannerless
    s := "[" (item ("," item)*)? "]"
    item := s | n:([0-9]+)
"#;

/// The tree, and the offset of each error.
fn recover(parser: &Parser, source: &str) -> (String, Vec<u32>) {
    let recovered = parser.parse_recovering(source);
    assert_eq!(recovered.errors.first(), parser.parse(source).err().as_ref());
    assert_eq!(recovered.tree.tokens().map(|token| token.text).collect::<String>(), source);
    (recovered.tree.to_string(), recovered.errors.iter().map(|error| error.span().start).collect())
}

#[test]
fn each_mistake_is_one_error_and_one_mark() {
    for engine in ENGINES {
        let json = parser(engine, JSON);
        assert_eq!(recover(&json, r#"{"a": [1, 2,, 3], "b" 4}"#).1, [12, 22]);
        for (source, tree, offset) in [
            ("[null null]", r#"(array (null "null") (missing "") (null "null"))"#, 6),
            ("[null,, null]", r#"(array (null "null") (error ",") (null "null"))"#, 6),
            ("[[null", r#"(array (array (null "null") (missing "")) (missing ""))"#, 6),
            ("[null ?!? : :]", r#"(array (null "null") (error "?!? : :"))"#, 6),
            (
                r#"["a\q", null]"#,
                r#"(array (string (STRING (error "\"a\\q\""))) (null "null"))"#,
                1,
            ),
            ("null ] ]", r#"(null (error "] ]"))"#, 5),
        ] {
            assert_eq!(recover(&json, source), (tree.into(), vec![offset]), "{source}");
        }
    }
}

#[test]
fn a_bracket_is_kept_where_an_operand_would_do() {
    let parser = peg(r#"s := "{" (ALPHA (":" ALPHA)? s?)+ "}""#);
    assert_eq!(recover(&parser, "{ a { b: } c d e: : f }").1, [9, 18]);
}

#[test]
fn a_misspelt_keyword_is_mended_though_it_reads_as_a_call() {
    let rules = r#"ID := [a-z]+
        s := stmt*
        stmt := "while" "(" e ")" stmt | "{" stmt* "}" | e ";"
        e := ID ("=" e | "(" e ("," e)* ")" | "<" e)?"#;
    for engine in ENGINES {
        let parser = parser(engine, rules);
        for (source, help) in [
            ("whlie (a < b < c) { f(a); }", "did you mean `while`?"),
            ("a;\nwhil (a) f(a);", "did you mean `while`?"),
            ("whale(a)\nf(a);", "insert `;`"),
        ] {
            let errors = parser.parse_recovering(source).errors;
            assert_eq!(Vec::from_iter(errors.iter().map(|it| it.help())), [Some(help)], "{source}");
        }
    }
}

#[test]
fn recovery_needs_no_lexer() {
    for engine in ENGINES {
        let (tree, errors) = recover(&parser(engine, SCANNERLESS), "[1,,2,[3,4,5é],6,7,8");
        assert_eq!(errors, [3, 12, 21], "{engine:?} {tree}");
        assert!(tree.contains(r#"n:(_ "7")"#) && tree.ends_with(r#"(missing ""))"#), "{tree}");
    }
}

#[test]
fn recovery_works_with_conflicts_modes_and_layout() {
    let sums = parser(Engine::Glr, r#"s := s "+" s | DIGIT"#);
    assert_eq!(recover(&sums, &format!("{0}+{0}{0}1 2+3+4+5", "1+".repeat(8))).1, [16, 51]);

    let template = peg(r#"QUOTE := "'" @push(text)
        @mode text { TEXT := [^']+   END := "'" @pop }
        s := (QUOTE TEXT END ";")*"#);
    assert_eq!(recover(&template, "'a' 'b;'; 'c'; 'd").1, [4, 17]);

    let outline = peg(r#"s := @samecol(item)+
        item := ALPHA ":" (DIGIT | @indent(@samecol(item)+))"#);
    assert_eq!(recover(&outline, "a:\n  b 1\n  c: 2\nd: 3\ne: ?\n").1, [7, 24]);
}

#[test]
fn actions_refuse_a_broken_node_but_not_its_neighbours() {
    let recovered = peg(JSON).parse_recovering("[[1], [2 3], [4]]");
    let evaluates = recovered.tree.root().children().map(|child| child.eval(&mut Defaults).is_ok());
    assert_eq!(evaluates.collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn a_megabyte_of_garbage_ends_with_a_capped_list() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = [
        "[",
        "]",
        "{",
        "}",
        ",",
        ":",
        "1",
        "\"a\"",
        "\"",
        "\n",
        "null",
        "é?",
        "                    ",
    ];
    let garbage: String = (0..350_000).map(|_| pieces[rng.usize(..pieces.len())]).collect();
    let source = "[".repeat(30) + &garbage;
    for engine in [Engine::Peg, Engine::Lr] {
        let json = parser(engine, JSON);
        let recovered =
            json.setup().options(Options::new().with_max_errors(5)).parse_recovering(&source);
        assert_eq!((recovered.errors.len(), recovered.is_truncated), (5, true));
        assert_eq!(recovered.tree.root().text().len(), source.trim_end().len());
    }
}

#[test]
fn errors_far_apart_in_a_long_input_are_all_found() {
    let part = "[1, {\"a\": 2}],\n".repeat(700);
    let source = format!("[{part} 1 {part} ,{part} 1]");
    for engine in [Engine::Peg, Engine::Lr] {
        assert_eq!(recover(&parser(engine, JSON), &source).1.len(), 2);
    }
}

#[test]
fn all_that_is_open_is_closed_however_deep() {
    let missing = |parser: &Parser, source: &str| {
        let recovered = parser.parse_recovering(source);
        assert_eq!((recovered.errors.len(), recovered.tree.root().text()), (1, source));
        recovered.tree.root().descendants().filter(|node| node.is_missing()).count()
    };
    for engine in ENGINES {
        assert_eq!(missing(&parser(engine, JSON), &r#"[{"a":["#.repeat(300)), 900);
        assert_eq!(missing(&parser(engine, SCANNERLESS), &"[".repeat(900)), 900);
        let tails = parser(engine, r#"s := "(" s ")" "then" DIGIT | "x""#);
        assert_eq!(missing(&tails, &("(".repeat(300) + "x")), 900);
    }
}

#[test]
fn past_a_limit_the_root_is_the_error() {
    let json = peg(JSON);
    let recovered = json
        .setup()
        .options(Options::new().with_max_depth(3))
        .parse_recovering("[1 2, 3, 4, [[[5]]]]");
    let kinds: Vec<_> = recovered.errors.iter().map(|error| error.kind()).collect();
    assert_eq!(kinds, [ErrorKind::Unexpected, ErrorKind::Limit]);
    assert!(recovered.tree.root().is_error());
}

#[test]
fn a_misspelt_keyword_is_found_at_the_start_of_an_indented_item() {
    let parser = peg(r#"NAME := [a-z]+  s := block  block := @indent(@samecol(item)+)
        item := "while" NAME ":" block | "print" NAME | NAME "=" NAME"#);
    for (source, word) in
        [("whle x:\n  print x", "while"), ("while x:\n  a = b\n  prnt x", "print")]
    {
        let errors = parser.parse_recovering(source).errors;
        let report = errors[0].to_string();
        assert!(
            errors.len() == 1 && report.contains(&format!("did you mean `{word}`?")),
            "{report}"
        );
    }
}

#[test]
fn a_repair_supplies_a_remembered_text() {
    let rules = r#"s := "<" name:N ">" s* "</" $name ">""#;
    for grammar in [format!("N := [a-z]+ {rules}"), format!("@scannerless N := [a-z]+ {rules}")] {
        let parser = peg(&grammar);
        for (source, offset) in [("<a><b></c></a>", 8), ("<a><b></b>", 10)] {
            let (tree, offsets) = recover(&parser, source);
            assert!(tree.starts_with(r#"(s name:(N "a") (s name:(N "b")"#), "{tree}");
            assert_eq!(offsets, [offset], "{grammar} {source}");
        }
    }
}

#[test]
fn a_mode_keeps_its_text_when_its_closer_is_skipped() {
    let grammar = r#"@noskip  W := [a-z]+  OPEN := "<" tag:[A-Z] @push(body)
        @mode body (main) { BODY := ":" (!$tag [A-Za-z:])* $tag @pop }
        s := (W (OPEN BODY)? ";")*"#;
    let parser = peg(grammar);
    for source in ["a<E:E:xE;b;", "a<E:E:EoE;b;c;", "a<E<F:xE;b;"] {
        let tree = parser.parse_recovering(source).tree;
        for leaf in tree.root().descendants().filter(|it| it.is_token() && !it.text().is_empty()) {
            assert!(tree.tokens().any(|it| it.span == leaf.span()), "{leaf} in {source}");
        }
    }
}

#[test]
fn two_mistakes_in_a_block_leave_the_later_lines_whole() {
    let parser = peg(r#"N := [a-z]+  s := @indent(@samecol(item)+)  item := N ("=" N | ":" s)"#);
    let (tree, _) = recover(&parser, "a:\n  b::\n  c = d\n  e:\n    f\n    g = h\nlast = one\n");
    assert!(tree.ends_with(r#"(item (N "last") (N "one")))"#), "{tree}");
}

#[test]
fn a_stray_character_is_skipped_and_hides_no_later_mistake() {
    for engine in ENGINES {
        let parser = parser(engine, r#"N := [a-z]+  s := (N "=" "-"? N ";")*"#);
        let (tree, offsets) = recover(&parser, "a = ?b; c d; e = f;");
        assert!(tree.starts_with(r#"(s (N "a") (error "?") (N "b")"#), "{tree}");
        assert_eq!(offsets, [4, 10]);
    }
}

#[test]
fn a_block_that_the_input_ends_before_is_supplied() {
    let parser = peg(r#"N := [a-z]+  s := @indent(@samecol(item)+)  item := N ("=" N | ":" s)"#);
    let (tree, offsets) = recover(&parser, "a = b\nc:\n");
    assert!(tree.starts_with(r#"(s (item (N "a") (N "b")) (item (N "c") (s"#), "{tree}");
    assert_eq!(offsets, [8]);
}

#[test]
fn a_supplied_quote_hides_no_mistake() {
    let tokens = r#"N := [a-z]+  OPEN := "'" @push(text)  @mode text { TEXT := [^'\n]+  CLOSE := "'" @pop }"#;
    for engine in ENGINES {
        let parser =
            parser(engine, &format!(r#"{tokens} s := e ("+" e)*  e := N | OPEN TEXT CLOSE"#));
        assert_eq!(recover(&parser, "a + + b + c + + d\n").1, [4, 14]);
    }
}

#[test]
fn a_repair_does_not_swap_strings_and_code() {
    let tokens = r#"@skip B  B := " "+  W := [a-z]+  O := "'" @push(q)  @mode q { T := [^']+  C := "'" @pop }"#;
    for engine in ENGINES {
        let parser =
            parser(engine, &format!(r#"{tokens} s := (e ("|" e)* "\n")*  e := (W | O T? C)+"#));
        assert_eq!(
            recover(&parser, "a | | b\na 'b' c\nd | | e\na 'b' c\ne | | f\n").1,
            [4, 20, 36]
        );
        let rules = r#"L := "(" @push(main)  R := ")" @pop  s := L (e ("|" e)* "\n")* R  e := (W | O T? C)+"#;
        let parser = crate::support::parser(engine, &format!("{tokens} {rules}"));
        assert_eq!(recover(&parser, "(a 'b' c\nd | | e\na 'b' c\ne | | f\n)").1, [13, 29]);
    }
}

#[test]
fn without_a_lexer_no_repair_makes_a_string_of_the_rest() {
    let grammar =
        r#"@scannerless  s := "[" item ("," item)* "]"  item := [0-9]+ | "\"" [^"]* "\"""#;
    let filler = ",3".repeat(20_000);
    for engine in ENGINES {
        let parser = parser(engine, grammar);
        assert_eq!(recover(&parser, &format!("[1,x2{filler}]")).1, [3]);
        assert_eq!(
            recover(&parser, &format!("[\"\"x{},,4{filler}]", &filler[..1000])).1,
            [3, 1005]
        );
        assert_eq!(recover(&parser, &format!("[1,abc\"{filler}]")).1, [3]);
    }
}

#[test]
fn brackets_left_open_on_a_line_are_one_error() {
    let tokens = r#"@skip WS, SOFT  WS := " "+  N := [a-z]+  OPEN := "(" @push(inner)  CLOSE := ")" @pop
        NL := "\n"  @mode inner (main) { SOFT := [\n] }"#;
    for engine in ENGINES {
        let rules = r#"s := (e "=" e NL)*  e := N ("(" e ("," e)* ")")?"#;
        let parser = parser(engine, &format!("{tokens} {rules}"));
        let source = format!("a = f(g(x\n{}", "long = name(one, two, three)\n".repeat(20));
        assert_eq!(recover(&parser, &source).1, [10]);
    }
}

#[test]
fn a_closer_that_only_a_look_ahead_wants_is_supplied() {
    let parser = peg(r#"N := [a-z]+  s := (N "(" (N ("," | &")"))* ")" ";")*"#);
    assert_eq!(parser.parse("f(a; g(b);").unwrap_err().help(), Some("insert `)`"));
}

/// A language of lines, in which brackets join lines and blocks are indented.
const LINES: &str = r#"@skip WS, SOFT  WS := " "+  N := [a-z]+  NL := "\n"  @mode inner (main) { SOFT := [\n] }
    OPEN := "(" @push(inner)  CLOSE := ")" @pop
    s := @indent(@samecol(line)+)  line := "for" e "in" e ":" (NL s | e NL) | e ("=" e)? NL
    e := N | "(" e ("," e)* ")" | e "." N | e "(" e? ")" | e "+" e"#;

#[test]
fn a_bracket_that_is_never_closed_is_one_error() {
    let (parser, rest) = (peg(LINES), "for a in b:\n  c = d(e)\n  f(g)\n".repeat(40));
    for start in ["x = (y,\n  z +\n w\n", "for x in f(y  z = w\n", "x = f(g(y z w\n"] {
        assert_eq!(recover(&parser, &format!("{start}{rest}")).1.len(), 1, "{start}");
    }
}

#[test]
fn a_long_bracket_is_not_taken_for_one_that_is_never_closed() {
    let rest = "  one, two, three,\n".repeat(400);
    let source = format!("x = (a, , b,\n{rest}  c)\ny = z\n");
    assert_eq!(recover(&peg(LINES), &source).1, [8]);
}

#[test]
fn a_block_whose_first_line_is_off_is_one_error() {
    let first = format!("x = {}y\n", "y + ".repeat(30));
    for indentation in [" ", "     "] {
        let source = format!("for a in b:\n{indentation}{first}{}z\n", "  c = d\n".repeat(9));
        let errors = peg(LINES).parse_recovering(&source).errors;
        assert_eq!(
            Vec::from_iter(errors.iter().map(|it| it.message())),
            ["wrong indentation before `c`"]
        );
    }
}

#[test]
fn the_search_for_an_open_bracket_gets_past_an_earlier_repair() {
    // Lexed without the parser, the quote in the regex begins a string that holds the first repair.
    let parser = peg(r#"N := [a-z]+  STRING := "'" [^']* "'"  REGEX := "/" [^/]+ "/" @contextual
        s := e "=" e ";" s?  e := N | STRING | REGEX | "(" e ")""#);
    let filler = "g = h; ".repeat(8);
    let source = format!("a = /'/; {filler}b = = c; {filler}d = (e; f = 'x';");
    assert_eq!(recover(&parser, &source).1, [69, 136]);
}

#[test]
fn a_contextual_token_before_the_error_is_not_taken_for_stray_text() {
    for engine in ENGINES {
        let rules = r#"K := [a-z]+  V := [^\n]+ @contextual  s := pair*  pair := K "=" V"#;
        let (parser, source) = (parser(engine, rules), "f=10\ng 20\nh=3");
        let (tree, errors) = recover(&parser, source);
        assert!(tree.contains(r#"(V "10")) (pair (K "g") (missing "") (V "20"))"#), "{tree}");
        assert_eq!(errors, [7]);
        assert_eq!(parser.parse(source).unwrap_err().help(), Some("insert `=`"));
    }
    let template = peg(r#"N := [a-z]+  T := [^{]+ @contextual  s := (T | "{" N "}")*"#);
    assert_eq!(template.parse("hi {a # b} x").unwrap_err().help(), None);
}

#[test]
fn a_dead_end_keeps_the_tree_up_to_an_earlier_error() {
    // Nothing may follow the `>`, and the `<` is too far back for a repair.
    let parser = peg(r#"N := [a-z]+  s := item*  item := N ";" | "<" N* ">" &";" !";""#);
    let source = format!("a; b c; d; <{} >;", " x".repeat(60));
    let recovered = parser.parse_recovering(&source);
    assert_eq!(recovered.errors.len(), 2);
    assert_eq!(recovered.tree.root().children().next().map(|item| item.text()), Some("a;"));
    assert!(*parser.document(source.clone()).tree() == recovered.tree);
}

#[test]
fn stray_closers_cost_only_their_line() {
    let plain = r#"N := [a-z]+  s := "{" item* "}"  item := N "=" N ";""#;
    let modes = r#"N := [a-z]+  OPEN := "{" @push(main)  CLOSE := "}" @pop  STRAY := ")" @pop
        s := OPEN item* CLOSE  item := N "=" N ";" | "(" N N STRAY"#;
    for (grammar, strays) in [(plain, "} } = ;"), (modes, ") )")] {
        for engine in ENGINES {
            let source = format!("{{ a = b; {strays}\n{}}}", "c = d;\n".repeat(1000));
            let recovered = parser(engine, grammar).parse_recovering(&source);
            let items = recovered.tree.root().children().filter(|node| node.name() == "item");
            assert_eq!((items.count(), recovered.errors.len()), (1001, 1), "{grammar}");
        }
    }
}

#[test]
fn a_bracket_that_a_repair_has_supplied_is_not_pointed_at() {
    let source = format!("a b {}", "c; ".repeat(20));
    let grammar = r#"N := [a-z]+  s := N "{" N (N ";")* "}""#;
    let errors = peg(grammar).parse_recovering(&source).errors;
    assert_eq!(errors.len(), 2);
    assert!(!errors[1].to_string().contains("not closed"), "{}", errors[1]);
}

#[test]
fn a_line_that_is_cut_short_is_finished_and_not_joined_to_the_next() {
    let grammar =
        r#"@skip BLANK  BLANK := " "+  N := [0-9]+  s := (v "\n")*  v := N | "[" v ("," v)* "]""#;
    for engine in ENGINES {
        assert_eq!(recover(&parser(engine, grammar), "[1]\n[[2,\n[3]\n[4]\n[5]\n").1, [8]);
    }
}

#[test]
fn no_repair_opens_a_mode_that_a_remembered_text_has_to_end() {
    let grammar = r#"@skip BLANK  BLANK := " "+  N := [a-z]+  HERE := "<<" tag:[A-Z]+ @push(opened)
        @mode opened (main) { BODY := (!("\n" $tag "\n") "\n" [^\n]*)* "\n" $tag @pop }
        s := (item? "\n")*  item := N (N | HERE)* BODY? | "|" "|" "|" "|""#;
    let recovered = peg(grammar).parse_recovering("a b\n? ?\nc\nd\n\n");
    let items = recovered.tree.root().children().filter(|node| node.name() == "item");
    assert_eq!(Vec::from_iter(items.map(|item| item.text())), ["a b", "c", "d"]);
}

#[test]
fn a_stray_quote_does_not_turn_the_rest_inside_out() {
    let grammar = r#"N := [a-z]+  TEXT := "'" [^']* "'"  s := item*  item := "set" N "=" TEXT ";""#;
    for spoilt in ["set a = 'b' c';", "s'et a = 'b';", "set a = 'b'';", "set a = 'b';'"] {
        for engine in ENGINES {
            let source = format!("{spoilt}{}", " set d = 'e f';".repeat(50));
            let recovered = parser(engine, grammar).parse_recovering(&source);
            let sound =
                recovered.tree.root().children().filter(|item| item.text() == "set d = 'e f';");
            assert_eq!((sound.count(), recovered.errors.len()), (50, 1), "{spoilt}");
        }
    }
}

#[test]
fn an_input_that_stops_in_free_text_is_ended_under_glr() {
    let parser = crate::support::parser(
        ichor::Engine::Glr,
        r#"@scannerless  s := " "* "{" (" "* key ":" s)? " "* "}" " "*  key := "'" [^']* "'""#,
    );
    let recovered = parser.parse_recovering("{'a':{'b':{'c");
    let keys = recovered.tree.root().descendants().filter(|node| node.name() == "key");
    assert_eq!((keys.count(), recovered.errors.len()), (3, 1));
}

#[test]
fn no_quote_is_supplied_that_nothing_closes() {
    let rules = r#"@scannerless  s := (row "\r" "\n")*  row := field ("," field)*  field := "\"" [^"]* "\"" | [a-z]+"#;
    for engine in crate::support::ENGINES {
        let recovered = crate::support::parser(engine, rules)
            .parse_recovering("a,b\r\nc,d\ne,f\ng,h\r\ni,j\r\n");
        let last = recovered.tree.root().captures("row").last().unwrap();
        assert_eq!((last.text(), recovered.errors.len()), ("i,j", 1), "{}", recovered.tree);
    }
}

#[test]
fn the_likeliest_repair_is_found_among_many_that_fit() {
    let operators = String::from_iter(
        "+-*/%^&|<>=~@$!?:.".chars().map(|it| format!("\"{it}\" | \"{it}{it}\" | ")),
    );
    let grammar = format!(
        r##"@skip SPACE, COMMENT  COMMENT := "#" [^\n]*  N := [a-z]+  S := "\"" [^"]* "\""
        s := (e ";" | "while" e ";" | ";")*
        e := N | S | "(" e* ")" > e ({operators} ",") e"##
    );
    let comment = format!("a;\n{}whiel a;", "# a comment\n".repeat(200));
    for engine in ENGINES {
        let parser = parser(engine, &grammar);
        for (source, help) in [
            ("a\nb;", "insert `;`"),
            (&comment, "did you mean `while`?"),
            ("(\"one);\nb;\n\"two\";", "insert `\"`"),
        ] {
            let errors = parser.parse_recovering(source).errors;
            assert_eq!(Vec::from_iter(errors.iter().map(|it| it.help())), [Some(help)], "{source}");
        }
    }
}

#[test]
fn a_tag_that_is_never_closed_ends_with_its_parent() {
    let parser = peg(r#"N := [a-z]+  s := "<" name:N ("/>" | ">" (s | N | ">")* "</" $name ">")"#);
    let recovered = parser.parse_recovering("<r><a><b> x </a><c/><c/><c/></r>");
    let unclosed =
        recovered.tree.root().capture("s").and_then(|parent| parent.capture("s")).unwrap();
    assert!(unclosed.text().starts_with("<b> x"), "{}", recovered.tree);
    assert_eq!(Vec::from_iter(recovered.errors.iter().map(|it| it.help())), [None]);
}

/// The help of each error.
fn helps(parser: &Parser, source: &str) -> Vec<Option<String>> {
    parser.parse_recovering(source).errors.iter().map(|it| it.help().map(Into::into)).collect()
}

#[test]
fn a_lost_or_misspelt_closing_tag_is_one_error() {
    for rules in [
        r#"N := [a-z]+  s := "<" name:N ">" s* "</" $name ">""#,
        r#"N := [a-z]+  s := "<" name:N ">" (s | N | ">")* "</" $name ">""#,
        r#"@scannerless  N := [a-z]+  s := "<" name:N ">" s* "</" $name ">""#,
    ] {
        let parser = peg(rules);
        for source in ["<a><b></a>", "<a><b><c></a>", "<a><b><c></b><d></d><e></e></a>"] {
            assert_eq!(helps(&parser, source), [None], "{rules} {source}");
        }
        let help = helps(&parser, "<a><pre></zz><pre></pre></a>");
        assert_eq!(help, [Some("replace `zz` with `pre`".into())], "{rules}");
    }
}

#[test]
fn the_free_text_of_a_template_is_not_taken_for_a_string() {
    let grammar = r#"@skip BLANK  OPEN := "{{" @push(code)  TEXT := [^{]+
        @mode code { CLOSE := "}}" @pop  N := [a-z]+  S := "'" [^'\n]* "'"  BLANK := " "+ }
        s := (TEXT | _code)*  _code := OPEN (N | S) CLOSE"#;
    for engine in ENGINES {
        let (tree, offsets) = recover(&parser(engine, grammar), "x {{ 'abc }} y\n{{ a }}");
        let string = r#"(OPEN "{{") (S (error "'abc ")) (CLOSE "}}") (TEXT " y\n")"#;
        assert!(tree.contains(string) && offsets == [5], "{tree}");
    }
}

#[test]
fn advice_on_layout_says_what_to_change() {
    let parser = peg(r#"N := [a-z]+  s := @indent(@samecol(item)+)  item := N ("=" N | ":" s)"#);
    assert_eq!(helps(&parser, "a:\n\tb:\n\tc = d\n"), [Some("indent `c` further".into())]);
    assert_eq!(helps(&parser, "a:\n\tb = c\n\t\td = e\n"), [Some("indent `d` less".into())]);
    let report = parser.parse("a:\n  b = c d = e\n  f = g\n").unwrap_err().report().to_string();
    assert!(report.contains("it needs a line of its own"), "{report}");
}

#[test]
fn three_quotes_that_are_never_closed_are_one_string() {
    let rules = r#"N := [a-z]+  S := "'''" (!"'''" .)* "'''" | !"'''" "'" [^'\n]* "'"  s := (N "=" (N | S) ";"?)*"#;
    for engine in ENGINES {
        let recovered = parser(engine, rules).parse_recovering("a = '''one\nb = c");
        assert_eq!(
            Vec::from_iter(recovered.errors.iter().map(|it| it.message())),
            ["unterminated string"]
        );
        assert_eq!(recovered.tree.root().capture("S").map(|it| it.text()), Some("'''one"));
    }
}

#[test]
fn the_lines_of_a_string_or_comment_that_is_never_closed_are_one_error() {
    let rules = r#"@skip BLANKS, COMMENT
        N := [a-z]+  BLANKS := [ \r\n]+  COMMENT := "/*" (!"*/" .)* "*/"
        S := "r"? "'''" (!"'''" .)* "'''" | !"'''" "'" [^'\n]* "'" | "[[" (!"]]" .)* "]]"
        OPEN := "[[" @error("this string is not closed")
        s := item*  item := N "=" (N (("/" | "*") N)* | S) ";"? | "{" item* "}""#;
    let prose = "what it does\n\nand (how), if = is not\nset to one = or two";
    for (engine, line_break) in ENGINES.into_iter().zip(["\n", "\r\n"].into_iter().cycle()) {
        let parser = parser(engine, rules);
        for (code, opener) in [("b = ", "'''"), ("b = ", "r'''"), ("b = ", "[["), ("", "/*")] {
            let token = format!("{opener} {prose}").replace('\n', line_break);
            // The input goes on, or is cut short inside the token.
            for rest in [format!("{line_break}c = d; }} e = f;"), String::new()] {
                let source = format!("{{ a = a; {code}{token}{rest}");
                let (tree, errors) = recover(&parser, &source);
                assert_eq!(errors.len(), 1, "{source:?} {tree}");
                assert!(tree.contains(&format!("{token:?}")), "{source:?} {tree}");
                assert_eq!(tree.contains(r#"(N "c") (N "d")"#), !rest.is_empty(), "{tree}");
            }
        }
        // Where code follows the opener, a later mistake in it is still found.
        let source = format!("a = [[\n{}d = = e;", "b = c;\n".repeat(5));
        assert_eq!(recover(&parser, &source).1.len(), 2);
    }
}

/// A language in which a class's members are no statements, so that wrong nesting shows in each.
const CLASSES: &str = r#"@skip BLANKS
    N := [a-z]+  BLANKS := [ \t\r\n]+
    s := (class | statement)*  class := "class" N "{" method* "}"  method := N "(" ")" block
    block := "{" statement* "}"  statement := "if" N block | N "=" N ("+" N)* ";" | N "(" ")" ";""#;

/// A class in which `middle` stands between sound methods, in the two usual ways of saving it.
fn classes(middle: &str) -> [String; 2] {
    let methods = "  sound() {\n    a = b;\n  }\n".repeat(12);
    let source = format!("class c {{\n{methods}{middle}{methods}}}\nlast();\n");
    [source.replace("  ", "\t").replace('\n', "\r\n"), source]
}

#[test]
fn lost_lines_and_a_stray_closer_cause_no_cascade() {
    let sum = format!("a = {}b;", "b + ".repeat(20));
    let lost_heads = format!("      {sum}\n    }}\n    {sum}\n  }}\n");
    let lost_if = format!("  f() {{\n      a = b;\n      }}\n    }}\n    {sum}\n    {sum}\n  }}\n");
    let stray = format!("  f() {{\n    if a {{\n      }}\n      {sum}\n    }}\n  }}\n");
    for parser in ENGINES.map(|engine| parser(engine, CLASSES)) {
        for source in [&lost_heads, &lost_if, &stray].into_iter().flat_map(|it| classes(it)) {
            let (tree, errors) = recover(&parser, &source);
            assert_eq!(errors.len(), 1, "{errors:?} in {source}");
            assert_eq!(tree.matches(r#"(method (N "sound")"#).count(), 24, "{tree}");
        }
    }
}

#[test]
fn mistakes_in_neighbouring_lines_are_not_taken_for_a_cascade() {
    let middle = format!("  f() {{\n{}  }}\n", "    a = b + + c + d + e;\n".repeat(40));
    for parser in ENGINES.map(|engine| parser(engine, CLASSES)) {
        for source in classes(&middle) {
            assert_eq!(recover(&parser, &source).1.len(), 40);
        }
    }
}

#[test]
fn a_mistake_that_only_a_look_ahead_sees_costs_only_its_line() {
    let parser = peg(r#"N := [a-z]+  s := line*  line := &(N "=" N ";") N "=" N ";""#);
    let recovered = parser.parse_recovering("a = b;\nx = = = ;\nc = d;\ne = f;\ng = ;");
    let sound = recovered.tree.root().captures("line").filter(|line| !line.has_errors());
    assert_eq!(Vec::from_iter(sound.map(|line| line.text())), ["a = b;", "c = d;", "e = f;"]);
}

#[test]
fn a_word_is_taken_for_the_keyword_that_it_shortens() {
    let rules = r#"N := [a-z]+  s := (N "=" N | "if" N "then" s ("elseif" N "then" s)* "end")*"#;
    for engine in ENGINES {
        let errors =
            parser(engine, rules).parse_recovering(&"if a then elif b then end\n".repeat(2)).errors;
        assert_eq!(
            Vec::from_iter(errors.iter().map(|it| it.help())),
            [Some("replace `elif` with `elseif`"); 2]
        );
    }
}
