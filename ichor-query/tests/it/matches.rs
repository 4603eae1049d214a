//! What each construct matches.

use crate::{parser, script, shown};
use ichor_query::Query;

#[track_caller]
fn check(source: &str, cases: &[(&str, &str)]) {
    let tree = script().parse_recovering(source).tree;
    for (query, expected) in cases {
        assert_eq!(shown(script(), query, &tree), *expected, "{query}");
    }
}

#[test]
fn nodes_labels_and_texts() {
    check(
        "print(a, 1 + nil); let let = f(); let b;",
        &[
            (r#"(call f:(NAME "print")) @call"#, "call=print(a, 1 + nil)"),
            ("(call f: (NAME) @f)", "f=print | f=f"),
            ("(call (expr) @e)", "e=a | e=1 + nil"),
            ("(expr/number)", "match=1"),
            (r#"(binary op:"+" right:(nil "nil" @n))"#, "n=nil"),
            (r#"(binary op:"-") @b"#, ""),
            ("(binary (_) @x)", "x=1 | x=nil"),
            ("(binary _ @x)", "x=1 | x=+ | x=nil"),
            ("value:(_) @v", "v=f()"),
            ("(let !value (NAME) @n)", "n=b"),
            ("[(number) (nil) (_ \"nil\")] @x", "x=1 | x=nil"),
            (r#"(call f:(_) @f "," @comma)"#, "f=print comma=,"),
            (r#""let" @keyword"#, "keyword=let | keyword=let"),
            ("(let (NAME) @n)", "n=let | n=b"),
        ],
    );
}

#[test]
fn a_printed_tree_is_a_query_for_itself() {
    let tree = script().parse("def f { let a = g(1, nil) - b; } 2;").unwrap();
    for node in tree.root().descendants().filter(|node| !node.name().starts_with('"')) {
        let query = Query::new(script(), &format!("{node} @it")).unwrap();
        let matches = query.matches(tree.root()).unwrap();
        assert!(
            matches.iter().any(|found| found.captures[0].element.node() == Some(node)),
            "{node}"
        );
    }
}

#[test]
fn anchors_and_quantifiers() {
    check(
        "f(a, b, 1, c); g(2); h();",
        &[
            ("(call (NAME) . (expr) @first)", "first=a | first=2"),
            ("(call (expr) @last .)", "last=c | last=2"),
            ("(call . (_) @only .)", "only=h"),
            ("(call (name) @x . (name) @y)", "x=a y=b"),
            ("(call (name) @x (name) @y)", "x=a y=b | x=a y=c | x=b y=c"),
            ("(call (name)+ @x)", "x=a x=b | x=c"),
            ("(call f:(_) @f (name)* @x)", "f=f x=a x=b | f=f x=c | f=g | f=h"),
            ("(call f:(_) @f (number)? @n)", "f=f n=1 | f=g n=2 | f=h"),
            ("(call ((name) @x . (_) @y)+)", "x=a y=b | x=b y=1"),
            ("((show) @a . (show) @b)", "a=f(a, b, 1, c); b=g(2); | a=g(2); b=h();"),
        ],
    );
}

#[test]
fn comments_are_found_beside_what_they_stand_before() {
    check(
        "# a\n# b\ndef f { # c\n def g { } } def h { } # d",
        &[
            ("(COMMENT) @c", "c=# a | c=# b | c=# c | c=# d"),
            (
                "((COMMENT)* @doc . (def (NAME) @name))",
                "doc=# a doc=# b name=f | name=h | doc=# c name=g",
            ),
            ("((COMMENT) @doc . (def (NAME) @name))", "doc=# b name=f | doc=# c name=g"),
            ("(def (COMMENT \"# c\") @c)", "c=# c"),
            ("(COMMENT)+ @run", "run=# a run=# b | run=# d | run=# c"),
        ],
    );
}

#[test]
fn a_range_that_holds_only_a_comment_gives_its_matches() {
    let parser =
        parser("s", r##"@skip SPACE, C  C := "#" [^\n]*  N := [a-z]+  s := item*  item := N ";""##);
    let (query, tree) =
        (Query::new(&parser, "((C) @c . (N))").unwrap(), parser.parse("a; # b\nc;").unwrap());
    assert_eq!(query.matches_in(tree.root(), 3..5).unwrap().len(), 1);
}

#[test]
fn predicates() {
    check(
        "a + a; a - B; f(x, Y);",
        &[
            ("(binary left:(_) @l right:(_) @r (#eq? @l @r))", "l=a r=a"),
            ("((binary left:(_) @l right:(_) @r) (#not-eq? @l @r))", "l=a r=B"),
            (r#"(name) @n (#match? @n "^\p{Lu}\\w*$")"#, "n=B | n=Y"),
            (r#"((name) @n (#not-match? @n "a") (#not-any-of? @n "x" B))"#, "n=Y"),
            (r#"(call (name)+ @n (#eq? @n "x"))"#, ""),
            (r#"(call (name)+ @n (#any-eq? @n "x"))"#, "n=x n=Y"),
        ],
    );
    let query = Query::new(script(), "(nil) ((name) (#set! priority \"3\"))").unwrap();
    assert_eq!([0, 1].map(|pattern| query.property(pattern, "priority")), [None, Some("3")]);
}

#[test]
fn a_look_at_the_first_byte_loses_no_match() {
    let tree = script().parse("a; A; ab; Ba; b; ba; nil; 7;").unwrap();
    let (mut random, starts) =
        (fastrand::Rng::with_seed(1), ["", "^", "(?i)^", "(?m)^", "^a|", "^b|^"]);
    for _ in 0..200 {
        let mut part = || random.choice(["a", "b?", "[A-Z]", "(a|B)*", "$", ".", "é", ""]).unwrap();
        let regex = [part(), part()].concat();
        let regex = format!("{}{regex}", random.choice(starts).unwrap());
        // A label makes the test of a node go the plain way.
        let [quick, plain] = ["", "NAME:"].map(|label| {
            shown(script(), &format!(r#"({label}(NAME) @n (#match? @n "{regex}"))"#), &tree)
        });
        assert_eq!(quick, plain, "{regex}");
    }
    check("a; 7;", &[(r#"([(NAME) @n (NUMBER) @m] (#eq? @n "b"))"#, "m=7")]);
}

#[test]
fn errors_and_gaps_can_be_matched() {
    check("f(1;", &[("(call (MISSING)) @broken", "broken=f(1")]);
    check("a; } } b;", &[("(error) @e", "e=} }")]);
    check("a; } x } b;", &[("(error (NAME) @n)", "n=x")]);
}

#[test]
fn other_kinds_of_grammar() {
    let cases = [
        (
            r#"@scannerless s := "if(" w ")"  w := [a-z(]+"#,
            "if(xif()",
            r#""if(" @k (w) @w"#,
            "k=if( | w=xif(",
        ),
        (r#"N := [a-z]+  @keywords N { "if" -> IF }  s := "if" N"#, "if a", r#""if" @k"#, "k=if"),
        (r#"PLUS := "+"  s := DIGIT PLUS DIGIT "+""#, "1+2+", r#""+" @k"#, "k=+ | k=+"),
        (
            r#"R := "/" [^/]+ "/" @contextual  Q := "'" [^']* "'"  s := (R | Q) "/" R ";""#,
            "/;'/ / /'/;",
            r#"["/" ";"] @k"#,
            "k=/ | k=;",
        ),
        (r#"s := "select"i DIGIT"#, "SELECT 1", r#"(s "select" @k)"#, "k=SELECT"),
        (
            r#"s := "(" s ")" -> _ | DIGIT -> _"#,
            "(1)",
            r#"["(" ")" (DIGIT)] @x"#,
            "x=( | x=1 | x=)",
        ),
        (
            r#"Q := "<" @push(m)  @mode m { T := [a-z ]+  E := ">" @pop }  s := "a" Q T ">" "a""#,
            "a <a a> a",
            r#"["a" ">"] @k"#,
            "k=a | k=> | k=a",
        ),
    ];
    for (definitions, source, query, expected) in cases {
        let parser = parser("s", definitions);
        assert_eq!(
            shown(&parser, query, &parser.parse(source).unwrap()),
            expected,
            "{definitions}"
        );
    }
}

#[test]
fn a_form_without_a_lexer_has_only_its_own_strings() {
    let parser = parser("s", r#"@scannerless s := w ";"  w := [a-z]+"#);
    for form in parser.setup().forms("a;b;c;") {
        assert_eq!(shown(&parser, r#"";" @k"#, &form.unwrap()), "k=;");
    }
}

#[test]
fn a_name_may_hold_a_blank() {
    let grammar = ichor::Grammar::loader().load_text("g.ebnf", r#"a = my name; my name = "z";"#);
    let parser = grammar.unwrap().compile().unwrap();
    assert_eq!(shown(&parser, r"(a (my\ name) @x)", &parser.parse("z").unwrap()), "x=z");
    let error = Query::new(&parser, "(my_name)").unwrap_err().to_string();
    assert!(error.contains(r"did you mean `my\ name`?"), "{error}");
}

#[test]
fn a_range_up_to_the_end_has_what_is_missing_there() {
    let tree = script().parse_recovering("let c").tree;
    let query = Query::new(script(), "(missing) @m").unwrap();
    let counts =
        [0..5, 4..5, 5..5, 0..4].map(|it| query.matches_in(tree.root(), it).unwrap().len());
    assert_eq!(counts, [1, 1, 1, 0]);
}

#[test]
fn a_range_gives_the_matches_that_reach_into_it() {
    let source = format!("# a\ndef f {{ {} g(1; }} # b\nlet c;", "h(x, 2); ".repeat(12));
    let tree = script().parse_recovering(&source).tree;
    let text = r#"(COMMENT) @c ["(" "let"] @k (call f:(_) @f (number) @n) (def) @d (missing) @m
        (block (_) @s) (block (show (call (number) @n)))"#;
    let query = Query::new(script(), text).unwrap();
    let all = query.matches(tree.root()).unwrap();
    for (start, length) in
        (0..=source.len()).flat_map(|start| [0, 1, 13].map(|length| (start, length)))
    {
        let reaches = |found: &&ichor_query::Match| {
            let [first, last] =
                [0, found.captures.len() - 1].map(|it| found.captures[it].element.span().range());
            first.start < start + length.max(1) && last.end.max(last.start + 1) > start
        };
        let expected: Vec<_> = all.iter().filter(reaches).cloned().collect();
        assert_eq!(
            query.matches_in(tree.root(), start..start + length).unwrap(),
            expected,
            "{start}+{length}"
        );
    }
    let inner = tree.node_at(source.find("h(").unwrap() + 1).unwrap();
    assert_eq!(query.matches(inner).unwrap().len(), 2);
}

#[test]
fn wide_and_deep_trees_are_linear_or_refused() {
    let wide = format!("{} let a;", "1;".repeat(20_000));
    let tree = script().parse(&wide).unwrap();
    let count =
        |query| Query::new(script(), query).unwrap().matches(tree.root()).map(|it| it.len());
    assert_eq!(count("(block (show) @a (let) @b)").unwrap(), 20_000);
    assert_eq!(count("(block (show)+ @a)").unwrap(), 1);
    assert_eq!(count("(block (show) @a (show))").unwrap(), 19_999);
    assert_eq!(count("(block (show) @a (def)? @b)").unwrap(), 20_000);
    assert_eq!(count("(block (show) @a (show) @b (show) @c (def))").unwrap(), 0);
    let error = count("(block (show) @a (show) @b)").unwrap_err().to_string();
    assert!(error.starts_with("pattern 1 of the query matches here in too many ways"), "{error}");

    let deep = format!("1{};", "+1".repeat(50_000));
    let query = Query::new(script(), "(binary left:(binary) op:_ @op)").unwrap();
    assert_eq!(query.matches(script().parse(&deep).unwrap().root()).unwrap().len(), 49_999);
    assert!(query.matches(parser("s", "s := DIGIT").parse("1").unwrap().root()).is_err());
}

#[test]
fn a_regex_reads_nested_captures_only_up_to_a_limit() {
    let deep = format!("1{};", "+1".repeat(50_000));
    let tree = script().parse(&deep).unwrap();
    let count = |regex| {
        let query = Query::new(script(), &format!("((binary) @b (#match? @b {regex:?}))")).unwrap();
        query.matches(tree.root()).map(|it| it.len()).map_err(|error| error.to_string())
    };
    assert_eq!((count("^1"), count("^x.*")), (Ok(50_000), Ok(0)));
    assert!(count("x").unwrap_err().contains("too many nested captures"));
}
