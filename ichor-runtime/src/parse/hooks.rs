//! What tests and tools need of a parse, and programs do not.

use super::pipeline::Request;
use super::setup::Setup;
use crate::fast::FallBack;
use crate::{Options, Tree};

/// The tree of `source`, if there is one, and the steps that `glr` spent. No error is put into words.
pub fn attempt<'s>(setup: &mut Setup, source: &'s str) -> (Option<Tree<'s>>, u64) {
    if setup.must_decode(source.as_bytes()) {
        return (setup.parse(source).ok(), 0);
    }
    let Ok((mut input, outcome)) = setup.first_pass(source, Request::default(), true) else {
        return (None, 0);
    };
    let tree = outcome.or_else(|_| setup.parse_by_engine(&mut input));
    (tree.ok().map(|tree| setup.finish(&input, source, tree)), input.work)
}

/// Why the fast path does not parse and recognize all of `source` by itself, if it does not.
pub fn fall_back(setup: &mut Setup, source: &str) -> Option<FallBack> {
    [true, false].into_iter().find_map(|builds| {
        let pass = setup.first_pass(source, Request::default(), builds);
        pass.map_or(Some(FallBack::Unsupported), |(_, outcome)| outcome.err())
    })
}

/// `options` with segments of so many bytes. Short ones bring short cuts to short inputs.
pub fn with_segment_bytes(options: Options, segment_bytes: u32) -> Options {
    Options { segment_bytes, ..options }
}
