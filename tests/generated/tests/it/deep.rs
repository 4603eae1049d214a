//! Deep inputs parse, evaluate, print and drop on a small stack, on every engine and backend.

use generated::{deep_glr, deep_lr, deep_peg};
use ichor::{Engine, Grammar};
use ichor_runtime::{ActionError, Actions, Defaults, ErrorKind, Node, Parser, Tree};
use serde::Deserialize;

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

fn parsers() -> impl Iterator<Item = Parser> {
    let vm = |engine| Grammar::loader().engine(engine).load("grammars/deep.aether")?.compile();
    let generated = [&deep_peg::PARSER, &deep_lr::PARSER, &deep_glr::PARSER].map(Parser::clone);
    generated.into_iter().chain(Engine::ALL.map(|engine| vm(engine).unwrap()))
}

struct Height;

impl Actions<'_> for Height {
    type Value = usize;
    type Error = String;

    fn rule(&mut self, node: Node) -> Result<usize, ActionError<String>> {
        node.children().next().map_or(Ok(1), |first| Ok(first.eval(self)? + 1))
    }

    fn token(&mut self, _: Node) -> Result<usize, ActionError<String>> {
        Ok(0)
    }
}

/// The one tree that all parsers give, once it has been evaluated and printed.
fn tree_of(source: &str, height: usize) -> Tree<'_> {
    let mut trees = parsers().map(|parser| parser.parse(source).unwrap());
    let tree = trees.next().unwrap();
    assert!(trees.all(|other| other == tree));
    assert_eq!(tree.eval(&mut Height), Ok(height + 1));
    assert!(tree.to_string().len() > 6 * height);
    tree
}

#[test]
fn nested_brackets() {
    #[derive(Deserialize)]
    struct Nest {
        nest: Option<Box<Nest>>,
    }

    on_a_small_stack(|| {
        let source = "[".repeat(100_000) + &"]".repeat(100_000);
        let tree = tree_of(&source, 100_000);
        assert_eq!(format!("{tree:#}").lines().count(), 100_001);
        assert!(serde_json::to_string(&tree).unwrap().ends_with("]}]}"));
        let first = tree.deserialize::<Box<Nest>>().unwrap();
        let (mut next, mut depth) = (first.nest, 0);
        while let Some(nest) = next {
            (next, depth) = (nest.nest, depth + 1);
        }
        assert_eq!(depth, 100_000);
    });
}

#[test]
fn a_right_recursive_list() {
    on_a_small_stack(|| {
        let source = "x".repeat(100_000);
        let tree = tree_of(&source, 100_000);
        let columns = tree.root().descendants().map(|node| node.position().column);
        assert_eq!(columns.step_by(50).max(), Some(100_000));
    });
}

#[test]
fn a_long_sum() {
    on_a_small_stack(|| {
        let source = "1+".repeat(999_999) + "1";
        tree_of(&source, 1_000_000);
        let value = deep_peg::run(&source[..199_999], &mut Defaults).unwrap();
        assert!(value == value && value.to_string().starts_with("(sum sum:(sum sum:"));
    });
}

#[test]
fn endless_brackets_are_refused() {
    on_a_small_stack(|| {
        let source = "[".repeat(10_000_000);
        for parser in parsers() {
            assert_eq!(parser.parse(&source).unwrap_err().kind(), ErrorKind::Limit);
        }
    });
}
