//! Queries that are refused.

use crate::script;
use ichor_query::Query;

#[test]
fn an_error_has_a_caret_and_a_suggestion() {
    let expected = "\
the grammar has no node or token `nubmer`
 --> 2:8
  |
2 | (call (nubmer)) @call
  |        ^^^^^^
  |
  = help: did you mean `number`?";
    let error = Query::new(script(), "\u{feff}; Calls.\r\n(call (nubmer)) @call").unwrap_err();
    assert_eq!(error.to_string(), expected);
}

#[test]
fn each_mistake_is_named_at_its_place() {
    for (query, place, said) in [
        (
            "(call (let))",
            "let",
            "`let` cannot stand directly in `call`; what can is `NAME`, `expr`, `\"(\"`",
        ),
        (
            "(call f:(number))",
            "number",
            "cannot stand directly in `call` as `f`; what can is `NAME`",
        ),
        ("(MISSING (NAME))", "MISSING", "does not say which token"),
        (r#"(missing ")")"#, "missing", "does not say which token"),
        ("(show (NAME))", "NAME", "cannot stand directly in `show`"),
        ("(_ (NAME (NAME)))", "NAME", "cannot stand directly in `NAME`"),
        ("(binary rihgt:(_))", "rihgt", "`binary` has no capture `rihgt`; did you mean `right`?"),
        ("(call !value)", "value", "`call` has no capture `value`; it has `expr`, `f`"),
        ("vlaue:(_)", "vlaue", "did you mean `value`?"),
        ("(call \";\")", "\";\"", "cannot stand directly in `call`"),
        ("\"print\"", "\"print\"", "as in `(NAME \"print\")`"),
        ("\"deff\"", "\"deff\"", "did you mean `def`?"),
        ("(_arguments)", "_arguments", "that rule is hidden"),
        ("(call) @c (#eq? @cc \"a\")", "cc", "this pattern captures no `@cc`; did you mean `c`?"),
        ("(call) @c (#mach? @c \"a\")", "#mach?", "did you mean `#match?`"),
        ("(call) @c (#match? @c \"(\")", "\"(\"", "this regex is not valid: unclosed group"),
        ("(call) @c (#eq? @c)", "#eq?", "takes a capture, and then a string"),
        ("(call ((name)?)+)", "((name)?)", "can match nothing"),
        ("(call (name)", "(", "this is not closed; add `)`"),
        ("(NAME \"a)", "\"", "this string is not closed"),
        (
            "(NAME \"a”)",
            "\"",
            "this string is not closed; retype the curly quotes as straight ones",
        ),
        (
            "(NAME “a”)",
            "“a”",
            "a name cannot stand alone; retype the curly quotes as straight ones",
        ),
        ("call", "call", "write `(call)` for a node"),
        ("(call) @ c", "c", "expected a name directly after `@`"),
        ("((call) .)", ".", "stands between two patterns"),
        (&"(_ ".repeat(9999), "(", "nest more than 64 deep"),
    ] {
        let error = Query::new(script(), query).unwrap_err();
        let shown = format!("{}; {}", error.message(), error.help().unwrap_or_default());
        assert!(shown.contains(said), "{query}: {shown}");
        assert_eq!(&query[error.span().range()], place, "{query}");
    }
}

#[test]
fn no_text_panics() {
    let pieces = [
        "(",
        ")",
        "(",
        ")",
        "[",
        "]",
        "call",
        "(name)",
        "_",
        "f:",
        ".",
        "!",
        "?",
        "*",
        "+",
        "@a",
        "\"",
        "\",\"",
        "\\",
        "(#eq? @a @a)",
        "é",
        " ",
        ";",
    ];
    let (tree, mut accepted) = (script().parse("f(a, b); c;").unwrap(), 0);
    for seed in 0..20_000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text: String =
            (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        if let Ok(query) = Query::new(script(), &text) {
            query.matches(tree.root()).unwrap();
            accepted += 1;
        }
    }
    assert!(accepted > 200, "{accepted}");
}
