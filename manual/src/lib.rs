//! Runs the examples of the manual as tests.

#[cfg(test)]
mod grammar_pages;
