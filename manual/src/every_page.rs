//! What holds of every page.

use crate::{PAGES, blocks, page};
use std::path::Path;

fn blocks_in(wanted: &str) -> Vec<(&'static str, &'static str)> {
    let all = PAGES.iter().flat_map(|&(name, text)| blocks(text).map(move |block| (name, block)));
    let chosen = all.filter(|(_, (language, _))| language.starts_with(wanted));
    let found: Vec<_> = chosen.map(|(name, (_, text))| (name, text)).collect();
    assert!(!found.is_empty());
    found
}

#[test]
fn every_aether_block_loads() {
    for (name, grammar) in blocks_in("aether") {
        ichor::Grammar::loader().load_text(name, grammar).and_then(|it| it.compile()).unwrap();
    }
}

#[test]
fn no_rust_block_has_a_line_that_only_rustdoc_would_hide() {
    for (name, code) in blocks_in("rust") {
        assert!(!code.lines().any(|line| line.split_whitespace().next() == Some("#")), "{name}");
    }
}

#[test]
fn every_link_leads_somewhere_and_the_readme_links_to_every_page() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    for &(name, text) in PAGES {
        assert!(
            name == "README.md" || page("README.md").unwrap().contains(&format!("]({name})")),
            "{name}"
        );
        let prose: String = text.split("\n```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let own = root.join(name);
            let target = if file.is_empty() { own } else { own.with_file_name(file) };
            assert!(target.exists(), "{name} links to {link}");
            if !section.is_empty() {
                let target = std::fs::read_to_string(target).unwrap();
                let mut headings = target.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|it| anchor(it) == section), "{name} links to {link}");
            }
        }
    }
}
