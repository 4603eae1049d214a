//! Grammars over bytes, on every engine.

use ichor::{Engine, Grammar};
use ichor_runtime::{Parser, Span};

const WORDS: &str = r#"WORD := [a-z\x80-\xFE]+  s := (WORD | mark:"\xFF\x00" | sign:"=é")+"#;

fn load(rules: &str, engine: Engine) -> Result<Parser, ichor::Error> {
    let text = format!("@grammar \"g\" @root s @bytes {rules}");
    Grammar::loader().engine(engine).load_text("g.aether", &text)?.compile()
}

fn parsers(rules: &str) -> [Parser; 3] {
    Engine::ALL.map(|engine| load(rules, engine).unwrap())
}

#[test]
fn offsets_count_bytes_and_what_is_not_text_is_escaped() {
    let input = b"caf\xe9 \xff\x00\n\xc3\xa9t\xc3\xa9 =\xc3\xa9";
    for parser in parsers(WORDS) {
        let tree = parser.parse_bytes(input).unwrap();
        let printed = r#"(s (WORD "caf\xE9") mark:"\xFF\u0000" (WORD "été") sign:"=é")"#;
        assert_eq!(tree.to_string(), printed);
        let nodes: Vec<_> = tree.root().children().collect();
        assert_eq!((nodes[0].bytes(), nodes[0].text()), (&b"caf\xe9"[..], "\u{fffd}"));
        assert_eq!((nodes[2].span(), nodes[2].text()), (Span::new(8, 13), "été"));
        assert_eq!(nodes[3].position().to_string(), "2:7");
        assert_eq!(Vec::from_iter(tree.tokens().flat_map(|it| it.bytes).copied()), input);
        assert!(tree.tokens().eq(parser.tokenize_bytes(input).unwrap()));
        assert_eq!(tree.token_at(9).unwrap().text, "été");
        assert_eq!(nodes[0].detach().node().bytes(), b"caf\xe9");
        assert_eq!(parser.recognize_bytes(input), Ok(()));
    }
}

#[test]
fn what_needs_text_refuses_a_node_that_is_none() {
    let parser = load(WORDS, Engine::Peg).unwrap();
    let tree = parser.parse_bytes(b"caf\xE9").unwrap();
    let word = tree.root();
    assert!(word.unescaped::<String>().is_err() && word.parse_text::<String, String>().is_err());
    let error = parser.builder().copy(word).finish().unwrap_err();
    assert_eq!(error.to_string(), "`s` is not UTF-8, as a built text must be");
}

#[test]
fn errors_have_their_place_in_the_bytes() {
    for parser in parsers("WORD := [a-z\\xE9]+  s := WORD+") {
        let recovered = parser.parse_bytes_recovering(b"\xe9\xe9\n\xe9a \xfe b");
        let error = &recovered.errors[0];
        assert_eq!((error.span(), error.line(), error.column()), (Span::new(6, 7), 2, 4));
        assert!(error.message().contains("the byte 0xFE"), "{error}");
        assert!(error.to_string().contains(r"\xE9a \xFE b"), "{error}");
        assert_eq!(recovered.tree.root().children().last().unwrap().span(), Span::new(8, 9));
    }
}

#[test]
fn text_is_read_as_its_bytes_by_every_entry_point() {
    for parser in parsers(r"@scannerless  s := one:[\x80-\xFF] [\x80-\xFF]") {
        assert!(parser.recognize("é").is_ok() && parser.recognize("€").is_err());
        assert_eq!(parser.parse("é").unwrap().to_string(), r#"(s one:"\xC3")"#);
        let spans = parser.setup().forms("éß").map(|tree| tree.unwrap().root().span());
        assert_eq!(Vec::from_iter(spans), [Span::new(0, 2), Span::new(2, 4)]);
    }
    let parser = load("@scannerless  s := t t  t := .+", Engine::Glr).unwrap();
    let forest = parser.forest("€").unwrap();
    let cuts = forest.trees().map(|tree| tree.root().children().next().unwrap().span().end);
    assert_eq!(cuts.sum::<u32>(), 1 + 2);
}

#[test]
fn a_character_is_its_utf8_in_a_string_or_regex_and_is_refused_in_a_class() {
    let parser = load(r#"T := "é\xE9\u{E9}" /ß+/ "k"i  s := T"#, Engine::Peg).unwrap();
    assert!(parser.recognize_bytes(b"\xc3\xa9\xe9\xc3\xa9\xc3\x9f\xc3\x9fK").is_ok());
    for class in ["[é]", r"[^\u{E9}]", r"[\p{L}]", "/[a-ü]/"] {
        let error = load(&format!("T := {class}  s := T"), Engine::Peg).unwrap_err().to_string();
        assert!(error.contains("a class of bytes"), "{class}: {error}");
    }
}

#[test]
fn a_standard_means_bytes_by_its_values_and_converts_so() {
    let load = |abnf| Grammar::loader().bytes().load_text("g.abnf", abnf);
    let grammar = load("s = 3%x80-FF / %xE9").unwrap();
    let converted = Grammar::from_text(&grammar.to_aether().unwrap()).unwrap();
    for parser in [grammar.compile().unwrap(), converted.compile().unwrap()] {
        assert!(parser.recognize("€").is_ok() && parser.recognize_bytes(b"\xe9").is_ok());
        assert!(parser.recognize("é").is_err());
    }
    assert!(load("s = %x80-D7FF").unwrap_err().to_string().contains("leave out `--bytes`"));
}

#[test]
fn a_grammar_over_characters_takes_only_utf8() {
    let parser = Grammar::from_text(r#"@grammar "g" @root s  T := .+  s := T"#).unwrap();
    let parser = parser.compile().unwrap();
    assert_eq!(parser.parse_bytes("é".as_bytes()), parser.parse("é"));
    let error = parser.parse_bytes(b"a\n\xc3\xa9\xe9z").unwrap_err();
    assert_eq!((error.span(), error.line(), error.column()), (Span::new(4, 5), 2, 2));
}

#[test]
fn a_document_follows_edits_into_and_out_of_ascii() {
    for parser in parsers(WORDS) {
        let mut document = parser.document("ab cd".into());
        for (range, text) in [(1..1, "é"), (5..5, "ß "), (1..3, ""), (3..5, "x")] {
            document.edit(range, text).unwrap();
            assert_eq!(*document.tree(), parser.parse(document.text()).unwrap());
        }
    }
}

#[test]
fn contextual_tokens_are_found_again() {
    for parser in
        parsers(r#"RAW := "<" [^>]* ">" @contextual  W := [a-z\x80-\xFF]+  s := (W | RAW)+"#)
    {
        let tree = parser.parse_bytes(b"\xe9\xe9 <\xff a>b").unwrap();
        let tokens = tree.tokens().map(|token| (token.kind, token.span.range()));
        assert!(tokens.eq([("W", 0..2), ("SPACE", 2..3), ("RAW", 3..8), ("W", 8..9)]));
    }
}

#[test]
fn an_error_names_a_byte_order_mark_that_may_be_its_cause() {
    let parser = |pragma| crate::support::peg(&format!("{pragma} @scannerless  s := [a-z]*"));
    let error = parser("@bytes").parse_bytes("\u{feff}ab".as_bytes()).unwrap_err();
    assert!(error.to_string().contains("begins with a byte-order mark"), "{error}");
    let error = parser("").parse_bytes(b"\xff\xfea\0").unwrap_err();
    assert!(error.to_string().contains("UTF-16"), "{error}");
}

#[test]
fn comments_that_are_not_utf8_are_found_as_any_others() {
    let rules = r##"@skip SPACE, C  C := "#" [^\n]* "\n"?  W := [a-z]+  s := W*"##;
    let parser = load(rules, Engine::Peg).unwrap();
    let comments = |source: &[u8]| {
        let tree = parser.parse_bytes(source).unwrap();
        Vec::from_iter(tree.root().children().last().unwrap().doc_comments().map(|it| it.span))
    };
    for source in ["#e\nx", "a\n#e\nx", "# one\n# cafe \nx", "# cafe\n\nx", "a #e\nx"] {
        let latin =
            Vec::from_iter(source.bytes().map(|byte| if byte == b'e' { 0xe9 } else { byte }));
        assert_eq!(comments(&latin), comments(source.as_bytes()), "{source:?}");
    }
}
