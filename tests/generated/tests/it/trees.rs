//! The untyped tree.

use crate::{parser, script};
use ichor_runtime::{DetachedNode, Node, Tree, Visit};

#[test]
fn nodes_tell_what_and_where_they_are() {
    let tree = script("stop;\r\n\tlet mut x = 1;");
    let statement = tree.root().captures("statement").nth(1).unwrap();
    assert_eq!(
        (statement.name(), statement.capture_name(), statement.label()),
        ("let", "statement", None)
    );
    assert_eq!((statement.text(), statement.span().range()), ("let mut x = 1;", 8..22));
    assert_eq!(statement.position().to_string(), "2:2");
    let mutable = statement.capture("mutable").unwrap();
    assert_eq!(
        (mutable.name(), mutable.label(), mutable.is_token()),
        ("\"mut\"", Some("mutable"), true)
    );
    assert_eq!((statement.capture("absent"), mutable.parent()), (None, Some(statement)));
    assert_eq!(tree.root().parent(), None);
}

#[test]
fn kinds_have_constants() {
    use generated::script::{PARSER, kinds};

    let tree = script("if 1 { wait 2; }");
    let is_wanted = |node: &Node| matches!(node.kind(), kinds::IF | kinds::NUMBER_TOKEN);
    assert!(
        tree.root().descendants().filter(is_wanted).map(Node::name).eq(["if", "NUMBER", "NUMBER"])
    );
    assert_eq!(PARSER.kind("wait"), Some(kinds::WAIT));
}

#[test]
fn a_walk_can_skip_a_subtree() {
    let tree = script("if 1 { stop; } wait 2;");
    let (mut walk, mut seen) = (tree.root().walk(), Vec::new());
    while let Some(visit) = walk.next() {
        match visit {
            Visit::Enter(node) if node.name() == "if" => walk.skip_children(),
            Visit::Enter(_) => {}
            Visit::Leave(node) => seen.push(node.name()),
        }
    }
    assert_eq!(seen, ["if", "NUMBER", "wait", "script"]);
}

#[test]
fn tokens_cover_the_source() {
    let tree = script("\u{feff}# note\nwait 2; ");
    let tokens: Vec<_> = tree.tokens().map(|token| (token.text, token.is_trivia)).collect();
    let trivia = ["\u{feff}", "# note", "\n"].map(|text| (text, true));
    let rest = [("wait", false), (" ", true), ("2", false), (";", false), (" ", true)];
    assert_eq!(tokens, [&trivia[..], &rest].concat());
    let kinds: Vec<_> = tree.root().tokens().map(|token| token.kind).collect();
    assert_eq!(kinds, ["\"wait\"", "SPACE", "NUMBER", "\";\""]);

    let tree = parser(r#"@scannerless root := "<" DIGIT ">""#).parse("<1>").unwrap();
    let tokens: Vec<_> = tree.tokens().map(|token| (token.kind, token.text)).collect();
    assert_eq!(tokens, [("", "<"), ("DIGIT", "1"), ("", ">")]);
}

#[test]
fn an_outline_has_a_node_on_each_line() {
    let expected = "\
script 0..14
  let 0..14
    mutable:\"mut\" 4..7
    NAME \"x\" 8..9
    expr 12..13
      atom 12..13
        NUMBER \"1\" 12..13";
    assert_eq!(format!("{:#}", script("let mut x = 1;")), expected);
}

#[test]
fn a_detached_node_outlives_its_source() {
    fn sendable<T: Send + Sync>() {}
    sendable::<(Tree, Node, DetachedNode)>();

    let detached = {
        let source = String::from("stop;\n  wait 2;");
        script(&source).root().children().last().unwrap().detach()
    };
    let number = detached.node().capture("NUMBER").unwrap().detach();
    assert_eq!(number.node().parent(), Some(detached.node()), "they share one copy");
    drop(detached);
    let place = std::thread::spawn(move || format!("{number} at {}", number.node().position()));
    assert_eq!(place.join().unwrap(), "(NUMBER \"2\") at 2:8");
}
