//! `grammar!`.

ichor_macros::grammar!(mod digits = r#"@grammar "digits" @root digits  digits := DIGIT+"#);
ichor_macros::grammar!(mod letters = "@style abnf\nletters = 1*ALPHA\n");
ichor_macros::grammar! {
    /// From a file.
    pub(crate) mod script = file("src/script.aether");
}

#[test]
fn a_grammar_in_the_source_or_in_a_file() {
    assert_eq!(digits::parse("1 2").unwrap().to_string(), r#"(digits (DIGIT "1") (DIGIT "2"))"#);
    assert_eq!(letters::parse("ab").unwrap().to_string(), r#"(letters "ab")"#);
    assert_eq!(script::parse("wait 1;").unwrap(), crate::script("wait 1;"));
}
