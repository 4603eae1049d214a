//! Runs the examples of the manual as tests.
//!
//! Each page under `docs/` is a doctest, and each block marked `aether` must be a grammar that loads.

#[cfg(test)]
mod grammar_pages;

include!(concat!(env!("OUT_DIR"), "/pages.rs"));

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}

#[test]
fn every_aether_block_loads() {
    let (mut blocks, mut refusals) = (0, String::new());
    for (page, text) in PAGES {
        let mut lines = text.lines().enumerate();
        while let Some((fence, _)) = lines.find(|(_, line)| line.trim() == "```aether") {
            let block =
                lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
            // With blank lines in front, a diagnostic has the page's own line numbers.
            let grammar = "\n".repeat(fence + 1) + &block.collect::<Vec<_>>().join("\n");
            let loaded = ichor::Grammar::loader().load_text(&format!("docs/{page}.md"), &grammar);
            refusals.extend(
                loaded.and_then(|it| it.compile()).err().map(|error| format!("{error}\n\n")),
            );
            blocks += 1;
        }
    }
    assert!(blocks > 0 && refusals.is_empty(), "{refusals}");
}
