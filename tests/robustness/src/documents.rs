//! Holds a document to a fresh recovering parse of its text.

use crate::languages::Script;
use ichor_runtime::{Document, ErrorKind, Setup};

/// Makes the edits of a script and then undoes them, with a comparison after each step.
pub fn check_document(case: &[u8]) {
    let Some(script) = Script::read(case) else { return };
    let mut setup = script.parser.setup().options(script.options);
    let (mut document, mut undo) = (setup.document(script.text), Vec::new());
    for edit in &script.edits {
        let range = edit.range_in(document.text());
        let old = document.text()[range.clone()].to_owned();
        undo.push((range.start..range.start + edit.text.len(), old));
        document.edit(range, edit.text).unwrap();
        compare(&document, &mut setup);
    }
    for (range, text) in undo.into_iter().rev() {
        document.edit(range, &text).unwrap();
        compare(&document, &mut setup);
    }
}

pub(crate) fn compare(document: &Document, setup: &mut Setup) {
    let (text, tree) = (document.text(), document.tree());
    let fresh = setup.parse_recovering(text);
    if fresh.errors.iter().any(|error| error.kind() == ErrorKind::Limit) {
        return;
    }
    assert_eq!(document.errors(), fresh.errors, "{text:?}");
    assert!(*tree == fresh.tree, "{text:?}:\n{tree}\nbut afresh\n{}", fresh.tree);
    assert!(tree.tokens().eq(fresh.tree.tokens()), "{text:?}");
}
