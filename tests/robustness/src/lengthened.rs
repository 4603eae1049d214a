//! Makes a long input out of an example of any grammar, and holds recovery, a document and a stream
//! to a plain parse of that. Examples are mostly too short to have segments.

use crate::documents::compare;
use crate::streams::{outermost, streamed};
use fastrand::Rng;
use ichor_runtime::internal::with_segment_bytes;
use ichor_runtime::{Node, Options, Parser};
use std::collections::VecDeque;

/// About how many bytes are added to an example.
const ADDED: usize = 1200;
/// How many pairs of siblings are tried as the turns of a list.
const TRIES: usize = 30;
const ROUNDS: usize = 3;
const EDITS: usize = 5;

/// Checks `example` with one of its items repeated, and tells whether it has such an item.
pub fn check_lengthened(parser: &Parser, example: &str, seed: u64) -> bool {
    let Some((text, item)) = lengthen(parser, example) else { return false };
    let Ok(tree) = parser.parse(&text) else { return false };
    let mut random = Rng::with_seed(seed);
    for _ in 0..ROUNDS {
        let options = Options::new().with_max_errors(3);
        let mut setup =
            parser.setup().options(with_segment_bytes(options.clone(), random.u32(1..150)));
        let found = streamed(setup.stream(&item).unwrap(), &text, || random.usize(30..400));
        let wanted = outermost(tree.root(), &item);
        let differing = found.items.iter().zip(&wanted).find(|(found, wanted)| found != wanted);
        assert_eq!(
            (differing, found.errors, found.items.len()),
            (None, vec![], wanted.len()),
            "{text:?}"
        );

        let (mut document, mut usual) =
            (setup.document(text.clone()), parser.setup().options(options));
        for _ in 0..EDITS {
            let [old, new] = [(); 2].map(|()| {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                start..text.floor_char_boundary(start + [0, 0, 1, 1, 3, 30][random.usize(..6)])
            });
            document.edit(old.clone(), &text[new.clone()]).unwrap();
            compare(&document, &mut setup);
            compare(&document, &mut usual);
            document.edit(old.start..old.start + new.len(), &text[old]).unwrap();
            assert!(*document.tree() == tree, "an edit and its undoing in {text:?}");
        }
    }
    true
}

/// `example` with an outermost item repeated, and the name of that item.
fn lengthen(parser: &Parser, example: &str) -> Option<(String, String)> {
    let tree = parser.parse(example).ok()?;
    let (mut pending, mut pairs) = (VecDeque::from([tree.root()]), Vec::new());
    while let Some(node) = pending.pop_front().filter(|_| pairs.len() < TRIES) {
        let children: Vec<Node> = node.children().filter(|child| !child.is_token()).collect();
        let alike = children.windows(2).filter(|pair| pair[0].kind() == pair[1].kind());
        pairs.extend(alike.map(|pair| (pair[0], pair[1])));
        pending.extend(children);
    }
    pairs.into_iter().take(TRIES).find_map(|(item, next)| {
        let (before, rest) = example.split_at(item.span().range().start);
        let turn = &rest[..next.span().range().start - before.len()];
        let text = [before, &turn.repeat(ADDED.checked_div(turn.len())? + 1), rest].concat();
        parser.recognize(&text).is_ok().then(|| (text, item.name().to_owned()))
    })
}
