//! `glr`: large and deep inputs, its limits, and the forest.

use ichor::Grammar;
use ichor::runtime::{ErrorKind, Options, Parser, SyntaxError};

/// Lists as standards write them: right-recursive, and with blanks on both sides of everything.
const LISTS: &str = r##"
document = gap value gap
value    = list / 1*word
word     = 1*ALPHA
list     = gap "[" gap [items] gap "]" gap
items    = gap value gap "," items / gap value gap [","]
gap      = *(SP / [comment] LF)
comment  = "#" *(ALPHA / SP)
"##;

const SUM: &str = r#"sum := sum "+" sum | "n""#;

fn parser(root: &str, rules: &str) -> Parser {
    let text = format!("@grammar \"t\"\n@root {root}\n@engine glr\n{rules}");
    Grammar::from_text(&text).unwrap().compile().unwrap()
}

fn lists(loader: ichor::Loader) -> Parser {
    loader.load_text("lists.abnf", LISTS).unwrap().compile().unwrap()
}

fn count(parser: &Parser, source: &str, name: &str, max_work: u64) -> usize {
    let mut setup = parser.setup().options(Options::new().with_max_work(max_work));
    let tree = setup.parse(source).unwrap();
    tree.root().descendants().filter(|node| node.name() == name).count()
}

#[test]
fn ambiguity_over_characters_needs_no_graph() {
    let parser = lists(Grammar::loader());
    let long = format!("[{}]", " ab , # note\n".repeat(5000));
    assert_eq!(count(&parser, &long, "items", 0), 5000);
    let blank = format!("[{}]", "  \n# note\n".repeat(5000));
    assert_eq!(count(&parser, &blank, "comment", 0), 5000);
    assert_eq!(count(&parser, &"a".repeat(50_000), "word", 0), 1);
    let deep = format!("{}{}", "[ a, ".repeat(20_000), " ]".repeat(20_000));
    assert_eq!(count(&parser, &deep, "list", 0), 20_000);

    let mut setup = parser.setup().options(Options::new().with_max_work(0));
    for source in [&long, &blank, &deep] {
        let end = source.len() - 1;
        let error = setup.parse(&source[..end]).unwrap_err();
        assert_eq!((error.kind(), error.span().range().start), (ErrorKind::Unexpected, end));
    }
}

#[test]
fn nor_does_it_where_lists_are_left_recursive() {
    let rules = r#"@scannerless
        sum := sum gap "+" gap term | term
        term := gap DIGIT gap | gap "(" sum ")" gap
        gap := gap " " | ()"#;
    let blanks = " ".repeat(3000);
    let source = format!("{}{blanks}+{blanks}1", ["(1 + (2+3) )"; 2000].join("+"));
    assert_eq!(count(&parser("sum", rules), &source, "term", 0), 5 * 2000 + 1);
}

#[test]
fn nor_where_left_recursion_goes_through_levels_rules_groups_and_options() {
    let levels: String = ('a'..='t').map(|op| format!(r#" > @left e gap "{op}" e"#)).collect();
    for rules in [
        format!(r#"e := term {levels} > e gap "+" e > "-" e > @right e "=" e > e "!""#),
        r#"e := sum | term  sum := left:e gap "+" gap term"#.into(),
        r#"e := head:(e gap "+" | e "-") term | term"#.into(),
        r#"e := (e gap "+")? term"#.into(),
    ] {
        let rules =
            format!(r#"@scannerless {rules}  term := gap (DIGIT | "(" e ")") gap  gap := " "*"#);
        let (quick, blanks) = (parser("e", &rules), " ".repeat(3000));
        let source = format!("{}{blanks}+{blanks}1", ["(1 + (2+3) )"; 500].join("+"));
        assert_eq!(count(&quick, &source, "term", 0), 5 * 500 + 1, "{rules}");

        let text = format!("@grammar \"t\" @root e @engine glr {rules}");
        let plain = Grammar::loader().unoptimised().load_text("t.aether", &text).unwrap();
        let source = " 1 +  (2+ 3 ) +4  + 5";
        assert_eq!(quick.parse(source).unwrap(), plain.compile().unwrap().parse(source).unwrap());
    }
}

#[test]
fn forms_are_cut_without_a_graph_where_a_parse_needs_none() {
    let parser = lists(Grammar::loader());
    let source = format!("[{}]", " ab , # note\n".repeat(3000)).repeat(2);
    let setup = parser.setup().options(Options::new().with_max_work(0));
    assert_eq!(setup.forms(&source).map(Result::unwrap).count(), 2);
}

#[test]
fn the_work_limit_bounds_the_search_for_the_ends_of_forms() {
    // The first is cubic in one form, and the second reads to the end for each.
    for (rule, term) in [(SUM, "n+"), (r#"sum := "n" | "n"+ "!""#, "n ")] {
        let parser = parser("sum", rule);
        let setup = parser.setup().options(Options::new().with_max_work(100_000));
        assert!(setup.forms(&(term.repeat(20) + "n")).all(|form| form.is_ok()));
        let error = setup.forms(&(term.repeat(20_000) + "n")).next().unwrap().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
    }
}

#[test]
fn nested_lists_have_the_tree_and_the_errors_of_the_plain_run() {
    let (quick, plain) = (lists(Grammar::loader()), lists(Grammar::loader().unoptimised()));
    let whole = " [ [ab ,[ [ c] , # x\n [[ ]],]\n, d ] ,[[[e , f , ] ] ] ] ";
    let gist = |error: SyntaxError| (error.span(), error.expected().to_vec());
    for cut in 0..=whole.len() {
        for source in [whole[..cut].to_owned(), format!("{} {}", &whole[..cut], &whole[cut..])] {
            match (quick.parse(&source), plain.parse(&source)) {
                (Ok(found), Ok(wanted)) => assert_eq!(found, wanted),
                (found, wanted) => assert_eq!(found.err().map(gist), wanted.err().map(gist)),
            }
        }
    }
}

#[test]
fn recovery_goes_on_where_the_readings_reach_hidden_left_recursion() {
    let rules = r#"@scannerless
        s := (" "* (word | "(" sum ")") " "* ";")*  word := [a-z]+  sum := more | "1"
        more := "-"? sum "+" sum"#;
    let recovered = parser("s", rules).parse_recovering("a ; b? ; c ; d ; (1+1) ; (1+?1) ; e ;");
    let starts: Vec<_> = recovered.errors.iter().map(|error| error.span().start).collect();
    assert_eq!(starts, [5, 28]);
}

#[test]
fn work_is_counted_afresh_once_the_stacks_have_merged() {
    let parser = parser("all", &format!("all := (sum \";\")*\n{SUM}"));
    assert_eq!(count(&parser, &"n+n+n+n;".repeat(2000), "sum", 2000), 7 * 2000);
}

#[test]
fn a_split_may_last_as_long_as_the_input_is_deep() {
    let rules = r#"s := a "1" | b "2"  a := "(" a ")" | "x"  b := "(" b ")" | "x""#;
    let source = format!("{}x{}2", "(".repeat(30_000), ")".repeat(30_000));
    let parser = parser("s", rules);
    assert_eq!(count(&parser, &source, "b", Options::new().max_work), 30_001);
    assert_eq!(parser.forest(&source).unwrap().trees().count(), 1);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let source = format!("{}{}", "[".repeat(2000), "]".repeat(2000));
    for max_depth in [10, 1000] {
        let parser = lists(Grammar::loader());
        let error = parser.setup().options(Options::new().with_max_depth(max_depth)).parse(&source);
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn the_work_limit_names_the_ambiguous_rule() {
    let cases = [(SUM, "n+"), (r#"sum := ("n"+ "+"?)+"#, "n")];
    for (rule, term) in cases {
        let parser = parser("s", &format!("s := head sum\nhead := \"=\"\n{rule}"));
        let source = format!("={}n", term.repeat(500));
        let error = parser.setup().options(Options::new().with_max_work(50_000)).parse(&source);
        let error = error.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.message().starts_with("`sum` is too ambiguous"), "{error}");
    }
}

#[test]
fn a_sum_has_as_many_trees_as_catalan_counted() {
    let parser = parser("sum", SUM);
    let count = |terms| parser.forest(&vec!["n"; terms].join("+")).unwrap().count();
    assert_eq!([1, 2, 3, 4, 5, 21].map(count), [1, 1, 2, 5, 14, 6_564_120_420].map(Some));
    assert_eq!(count(72), None);

    let forest = parser.forest("n+n+n+n+n").unwrap();
    let printed: std::collections::HashSet<_> = forest.trees().map(|t| t.to_string()).collect();
    assert_eq!(printed.len(), 14);
}

#[test]
fn an_ambiguity_has_its_span_and_its_readings() {
    let parser = parser("s", r#"s := "(" (b | a) ")" l  a := "x"  b := "x"  l := "y"* "y"?"#);
    let source = "( x ) y y";
    let forest = parser.forest(source).unwrap();
    let described: Vec<_> = (forest.ambiguities())
        .map(|ambiguity| {
            let parts = |reading: ichor::runtime::Reading| {
                let part = |part: &ichor::runtime::Part| {
                    format!("{}<{}>", part.rule.unwrap_or_default(), &source[part.span.range()])
                };
                reading.parts.iter().map(part).collect::<String>()
            };
            let readings: Vec<_> = ambiguity.readings().map(parts).collect();
            format!("{} {:?}: {}", ambiguity.rule(), ambiguity.text(), readings.join(" or "))
        })
        .collect();
    assert_eq!(described, [r#"s "x": b<x> or a<x>"#, r#"l "y y": <y y><> or <y><y>"#]);
}

#[test]
fn a_label_passes_through_transparent_alternatives_without_a_lexer() {
    let rules = r#"@scannerless  s := x:e
        e := DIGIT -> digit | "(" e -> _ | e "+" DIGIT -> add | e "!" -> _"#;
    let parser = parser("s", rules);
    for (source, name) in [("(1!", "digit"), ("((1+2!", "add")] {
        let tree = parser.parse(source).unwrap();
        assert_eq!(tree.root().capture("x").map(|node| node.name()), Some(name), "{tree}");
    }
}
