//! Runs the examples of the manual as tests.
//!
//! Each page is a doctest, which `build.rs` writes. The `console` blocks need the command, so its
//! own tests run those.

#[cfg(test)]
mod every_page;
#[cfg(test)]
mod grammar_pages;

include!(concat!(env!("OUT_DIR"), "/pages.rs"));

/// The text of a page, by its path from the workspace's folder.
#[cfg(test)]
fn page(name: &str) -> Option<&'static str> {
    PAGES.iter().find(|page| page.0 == name).map(|page| page.1)
}

/// Each fenced block: its language and its text.
#[cfg(test)]
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}
