//! A split ANTLR grammar under `src/`, as `ichor::build()` generates it.

use generated::QueryParser;
use ichor::Grammar;

#[test]
fn the_generated_parser_agrees_with_the_plain_one() {
    let loader = Grammar::loader().imports_from("src").unoptimised();
    let plain = loader.load("src/nested/QueryParser.g4").unwrap().compile().unwrap();
    for text in [
        "SELECT a + b c, from from from t -- end",
        r#"select "a /* b" + "" /* c /* d */ e */ from"#,
        "select a from t, u",
        r#"select "open"#,
    ] {
        let outcome = |it: Result<ichor_runtime::Tree, _>| it.map(|tree| tree.to_string()).ok();
        assert_eq!(outcome(QueryParser::parse(text)), outcome(plain.parse(text)), "{text}");
    }
    let tree = QueryParser::parse(r#"select "x y" from t"#).unwrap();
    let column = r#"columns:(column (Atom (STRING "\"x y\"")))"#;
    let query =
        format!(r#"(query (SELECT "select") {column} (FROM "from") table:(name (NAME "t")))"#);
    assert_eq!(tree.to_string(), query);
    assert_eq!(tree.tokens().map(|token| token.text).nth(2), Some(r#""x y""#));
}
