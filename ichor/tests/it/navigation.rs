//! Navigation, held to what a walk over the whole tree and the list of all its tokens say.

use ichor::Grammar;
use ichor_runtime::{Element, Node, Parser, Tree};

fn parser(definitions: &str) -> Parser {
    Grammar::from_text(&format!("@grammar \"g\" @root s\n{definitions}"))
        .unwrap()
        .compile()
        .unwrap()
}

const RULES: &str = r##"N := [a-zé]+  C := "#" [^\n]* "\n"
    s := item*   item := e ";" none   none := ()
    e := N | "(" s ")" | Q > e "+" e"##;

/// The same language with one mode, with two, and without a lexer.
fn parsers() -> [Parser; 3] {
    let string = r#"Q := "<" [^>]* ">""#;
    let modes = r#"OPEN := "<" @push(q)  @mode q { TEXT := [^>]+  CLOSE := ">" @pop }  q := OPEN TEXT? CLOSE"#;
    [
        parser(&format!("@skip SPACE, C {string} {RULES}")),
        parser(&format!("@skip SPACE, C {modes} {}", RULES.replace('Q', "q"))),
        parser(&format!("@scannerless {string} {RULES}")),
    ]
}

fn text(random: &mut fastrand::Rng, depth: u32, has_trivia: bool) -> String {
    let mut out = String::new();
    let gap = |random: &mut fastrand::Rng| {
        ["", " ", "# c\n", "\n #\n"][random.usize(..if has_trivia { 4 } else { 1 })]
    };
    // Some lists and chains are long enough to need the index.
    let count = |random: &mut fastrand::Rng| {
        if depth < 2 && random.u8(..20) == 0 { 40 } else { random.usize(..3) }
    };
    for _ in 0..count(random) {
        for operand in 0..=count(random) {
            out.extend([if operand > 0 { "+" } else { "" }, gap(random)]);
            match random.u8(..6) {
                0 if depth < 3 => out += &format!("({})", text(random, depth + 1, has_trivia)),
                1 => out += "<; #>",
                _ => out += "aé",
            }
        }
        out.extend([gap(random), ";", gap(random)]);
    }
    out
}

fn check_nodes(tree: &Tree) {
    assert_eq!((tree.root().parent(), tree.root().previous_sibling()), (None, None));
    let mut owners: Vec<Option<Node>> = vec![None; tree.source().len() + 1];
    for node in tree.root().descendants() {
        owners[node.span().range()].fill(Some(node));
        let children: Vec<_> = node.children().collect();
        for (index, child) in children.iter().enumerate() {
            assert_eq!(child.parent(), Some(node));
            assert_eq!(child.next_sibling(), children.get(index + 1).copied());
            assert_eq!(child.previous_sibling(), children[..index].last().copied());
        }
        assert!(node.elements().filter_map(Element::node).eq(children));
        assert!(
            node.is_token()
                || node.elements().map(Element::text).collect::<String>() == node.text()
        );
    }
    for (offset, &owner) in owners.iter().enumerate() {
        assert_eq!(tree.node_at(offset), owner, "at {offset} of {:?}", tree.source());
        let mut around =
            owner.into_iter().flat_map(|node| [node].into_iter().chain(node.ancestors()));
        assert_eq!(
            tree.node_covering(offset..offset + 7),
            around.find(|it| it.span().range().end >= offset + 7)
        );
    }
}

fn check_tokens(tree: &Tree) {
    let tokens: Vec<_> = tree.tokens().collect();
    assert!(tree.tokens_in(0..usize::MAX).eq(tokens.iter().copied()));
    for &token in &tokens {
        assert!(token.span.range().all(|offset| tree.token_at(offset) == Some(token)), "{token:?}");
        let parent = tree.parent_of(token);
        let is_inside = tree.node_at(token.span.range().start).is_some();
        assert!(!is_inside || parent.elements().any(|element| element.span() == token.span));
    }
    for node in tree.root().descendants() {
        let before = &tokens[..tokens.partition_point(|it| it.span.end <= node.span().start)];
        let after = &tokens[tokens.partition_point(|it| it.span.start < node.span().end)..];
        assert!(
            node.leading_trivia().rev().eq(before
                .iter()
                .rev()
                .copied()
                .take_while(|it| it.is_trivia))
        );
        assert!(node.trailing_trivia().eq(after.iter().copied().take_while(|it| it.is_trivia)));
    }
}

#[test]
fn every_step_agrees_with_a_walk() {
    for (parser, has_lexer) in parsers().iter().zip([true, true, false]) {
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut source = text(&mut random, 0, has_lexer);
            if seed % 2 == 1 {
                let offset = source.floor_char_boundary(random.usize(..=source.len()));
                source.insert(offset, char::from(*random.choice(b"+;()<?").unwrap()));
            }
            let tree = parser.parse_recovering(&source).tree;
            check_nodes(&tree);
            if has_lexer {
                check_tokens(&tree);
            } else {
                assert_eq!(
                    tree.tokens_in(0..usize::MAX).map(|it| it.text).collect::<String>(),
                    source
                );
            }
        }
    }
}

#[test]
fn a_contextual_token_is_found_as_the_parse_took_it() {
    let parser = parser(r#"R := "/" [^/]+ "/" @contextual  s := DIGIT "/" R "/" DIGIT"#);
    check_tokens(&parser.parse("1 / /2 / / 3").unwrap());
}

#[test]
fn a_doc_comment_is_the_run_directly_above() {
    let source = "\u{feff}# one\na; # of a\n# apart\n\n  # two\n  # three\n  b; # of b\nc; d;";
    for source in [source.to_owned(), source.replace('\n', "\r\n")] {
        let tree = parsers()[0].parse(&source).unwrap();
        let docs = |item: Node| {
            item.doc_comments().map(|it| it.text.trim().to_owned()).collect::<Vec<_>>()
        };
        let all: Vec<_> = tree.root().children().map(docs).collect();
        assert_eq!(all, [&["# one"][..], &["# two", "# three"], &[], &[]]);
    }
}

const SUMS: &str = r#"N := DIGIT+
    s := N -> number | "(" s ")" -> _ | "[" (N | other) "]" -> choice > left:s "+" right:s -> sum
    other := "?" N -> number"#;

#[test]
fn a_built_tree_is_like_a_parsed_one() {
    let parser = parser(SUMS);
    let (parsed, mut builder) = (parser.parse("1 + 2+3").unwrap(), parser.builder());
    builder.open("sum").label("left").copy(parsed.root().capture("left").unwrap()).text(" + ");
    let built =
        builder.label("right").open("number").token("N", "40").close().close().finish().unwrap();
    assert_eq!(*built.node().tree(), parser.parse("1 + 2 + 40").unwrap());
    assert_eq!(Some(built.node().kind()), parser.kind("sum"));
    assert_eq!((parser.kind("number"), parser.kind("nonesuch")), (None, None));
    check_nodes(built.node().tree());
    check_tokens(built.node().tree());

    let again = builder.open("other/number").token("N", "7").close().finish().unwrap();
    assert_eq!(again.node().capture_name(), "other");
}

#[test]
fn the_tokens_of_a_built_tree_are_its_leaves() {
    let parser = parser(
        r##"@skip SPACE, C  C := "#" [^\n]*  N := [a-z]+  Q := "'" @push(text)
        @mode text { T := [^']+  E := "'" @pop }  s := N* _:Q body _:E  body := T*"##,
    );
    let parsed = parser.parse("'a #b'").unwrap();
    let mut builder = parser.builder();
    builder.open("s").token("N", "x").token("N", "y").text(" ");
    let built = builder.copy(parsed.root().capture("body").unwrap()).close().finish().unwrap();
    let tokens = Vec::from_iter(built.node().tokens().map(|token| (token.kind, token.text)));
    assert_eq!(tokens, [("N", "x"), ("N", "y"), ("SPACE", " "), ("T", "a #b")]);
    check_tokens(built.node().tree());
}

#[test]
fn a_token_is_found_deep_in_a_run_of_comments() {
    let text = format!("a;{}b;", "# a comment\n".repeat(600));
    for parser in &parsers()[..2] {
        let tree = parser.parse(&text).unwrap();
        for token in tree.tokens().step_by(37) {
            assert_eq!(tree.token_at(token.span.end as usize - 1), Some(token));
        }
        let trivia = Vec::from_iter(tree.tokens().filter(|token| token.is_trivia));
        assert_eq!(Vec::from_iter(tree.node_at(text.len() - 2).unwrap().leading_trivia()), trivia);
    }
}

#[test]
fn a_builder_refuses_what_views_could_not_read() {
    let (parser, foreign) = (parser(SUMS), parsers()[0].parse("a;").unwrap());
    let (mut builder, one) = (parser.builder(), parser.parse("1").unwrap());
    let broken = parser.parse_recovering("1 +").tree;
    let outcomes = [
        (builder.open("summ").finish(), "the grammar has no node or token `summ`"),
        (builder.open("sum").token("N", "1").finish(), "`N` cannot stand in `sum`"),
        (builder.open("sum").copy(one.root()).finish(), "`number` is ambiguous here"),
        (
            builder.open("sum").label("left").copy(one.root()).close().finish(),
            "`sum` has one `right`, and was given 0",
        ),
        (builder.open("choice").close().finish(), "`choice` always has a capture"),
        (builder.open("choice").finish(), "`choice` is not closed"),
        (builder.copy(one.root()).copy(one.root()).finish(), "`number` would be a second root"),
        (builder.copy(foreign.root()).finish(), "`s` is a node of another grammar"),
        (builder.copy(broken.root()).finish(), "holds a syntax error"),
        (builder.close().finish(), "`close` has no `open`"),
        (builder.finish(), "no node has been built"),
    ];
    for (outcome, message) in outcomes {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
