//! Holds a stream to the same items and errors wherever its chunks are cut, and to a whole parse.

use crate::languages::Script;
use ichor_runtime::{Node, Stream, Visit};

/// Streams the edited text of a script whole, and in chunks of two ranges of sizes.
pub fn check_stream(case: &[u8]) {
    let Some(Script { language, parser, options, mut text, edits }) = Script::read(case) else {
        return;
    };
    for edit in edits {
        text.replace_range(edit.range_in(&text), edit.text);
    }
    let setup = parser.setup().options(options);
    let stream = || setup.stream(language.item).unwrap();
    let whole = streamed(stream(), &text, || usize::MAX);
    let mut random = fastrand::Rng::with_seed(case.iter().copied().map(u64::from).sum());
    for most in [text.len() / 40 + 2, text.len() / 3 + 2] {
        assert_eq!(streamed(stream(), &text, || random.usize(1..most)), whole, "{text:?}");
    }
    if let Ok(tree) = parser.parse(&text) {
        assert_eq!(whole.items, outermost(tree.root(), language.item), "{text:?}");
    }
}

/// A line for each item and each error. They are kept apart, since an item may come after an
/// error that closely follows it.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Streamed {
    pub items: Vec<String>,
    pub errors: Vec<String>,
}

pub(crate) fn streamed(
    mut stream: Stream,
    text: &str,
    mut size: impl FnMut() -> usize,
) -> Streamed {
    let (mut rest, mut found, mut end) = (text.as_bytes(), Streamed::default(), 0);
    loop {
        let (chunk, later) = rest.split_at(size().min(rest.len()));
        if chunk.is_empty() {
            stream.finish()
        } else {
            stream.feed(chunk)
        }
        while let Some(item) = stream.next_item() {
            match item {
                Ok(item) => {
                    let (node, range) = (item.node(), item.range_of(item.node()));
                    assert!(end <= range.start, "{range:?} overlaps an earlier item in {text:?}");
                    end = range.end;
                    found.items.push(format!("{range:?} {} {node}", item.position_of(node)));
                }
                Err(error) => found.errors.push(format!("{error:#}")),
            }
        }
        if chunk.is_empty() {
            return found;
        }
        rest = later;
    }
}

pub(crate) fn outermost(root: Node, name: &str) -> Vec<String> {
    let (mut walk, mut lines) = (root.walk(), Vec::new());
    while let Some(visit) = walk.next() {
        if let Visit::Enter(node) = visit
            && (node.name() == name || is_of_rule(node, name))
        {
            lines.push(format!("{:?} {} {node}", node.span().range(), node.position()));
            walk.skip_children();
        }
    }
    lines
}

/// Whether `node` is an alternative of the rule `name` that has a name of its own.
fn is_of_rule(node: Node, name: &str) -> bool {
    let schema = ichor_runtime::internal::tree::schema_of(node);
    !node.is_token() && schema.names[schema.kind(node.kind()).capture.index()] == name
}
