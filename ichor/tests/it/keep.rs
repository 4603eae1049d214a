//! `Loader::keep`: only the chosen rules of an imported grammar make nodes.

use ichor::{Error, Grammar};

const ABNF: &str = "
    link   = scheme \":\" *( \"/\" part )
    scheme = 1*letter
    part   = *( letter / DIGIT )
    letter = %x61-7A";

fn tree(name: &str, grammar: &str, keep: &[&str], input: &str) -> Result<String, Error> {
    let grammar = Grammar::loader().keep(keep.iter().copied()).load_text(name, grammar)?;
    Ok(grammar.compile()?.parse(input).unwrap().to_string())
}

#[test]
fn the_root_and_the_chosen_rules_make_nodes() {
    let kept = |keep| tree("g.abnf", ABNF, keep, "ab:/c1/").unwrap();
    assert_eq!(kept(&["scheme", "PART"]), r#"(link (scheme "ab") (part "c1") (part ""))"#);
    assert_eq!(kept(&["letter"]), r#"(link (letter "a") (letter "b") (letter "c"))"#);
    assert_eq!(kept(&["DIGIT"]), r#"(link (DIGIT "1"))"#);
    assert_eq!(kept(&[]), r#"(link "ab:/c1/")"#);
}

#[test]
fn left_recursion_is_hidden_except_under_peg() {
    let bnf = "<s> ::= <sum>\n<sum> ::= <sum> \"+\" <n> | <n>\n<n> ::= \"1\"";
    assert_eq!(tree("g.bnf", bnf, &["n"], "1+1").unwrap(), r#"(s (n "1") (n "1"))"#);
    let peg = "s <- sum\nsum <- sum '+' n / n\nn <- '1'";
    assert_eq!(tree("g.peg", peg, &["n"], "1+1").unwrap(), r#"(s (sum (sum (n "1")) (n "1")))"#);
}

#[test]
fn a_wrong_name_and_an_aether_grammar_are_refused() {
    let error = tree("g.abnf", ABNF, &["sheme"], "").unwrap_err().to_string();
    assert!(error.contains("no rule `sheme` to keep") && error.contains("`scheme`"), "{error}");
    let aether = r#"@grammar "g" @root s  s := t  t := "a""#;
    let error = tree("g.aether", aether, &["t"], "").unwrap_err().to_string();
    assert!(error.contains("begin the names of the other rules with `_`"), "{error}");
}

#[test]
fn converting_keeps_a_recursive_rule_hidden_unless_it_is_left_recursive() {
    let converted = |items: &str| {
        let abnf = format!("list = \"[\" items \"]\"\nitems = {items}\nvalue = DIGIT / list");
        let grammar = Grammar::loader().keep(["value"]).load_text("g.abnf", &abnf).unwrap();
        let parser = Grammar::from_text(&grammar.to_aether().unwrap()).unwrap().compile().unwrap();
        parser.parse("[1,2]").unwrap().to_string()
    };
    assert_eq!(converted(r#"value ["," items]"#), r#"(list (value "1") (value "2"))"#);
    assert!(converted(r#"*" " [items ","] value"#).starts_with("(list (items (items"));
}

#[test]
fn an_atomic_rule_may_be_named() {
    let pest = r#"s = { pair } pair = { name ~ "=" ~ name } name = @{ ASCII_ALPHA+ }"#;
    assert_eq!(tree("g.pest", pest, &["name"], "a=b").unwrap(), r#"(s (name "a") (name "b"))"#);
}

#[test]
fn the_root_makes_its_nodes_inside_an_exception_too() {
    let ebnf = "expr ::= [a-z]+ | call   call ::= '(' (expr - 'if') ')'";
    assert_eq!(
        tree("g.w3c.ebnf", ebnf, &["call"], "(ab)").unwrap(),
        r#"(expr (call (expr "ab")))"#
    );
}
