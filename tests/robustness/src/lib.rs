//! What must hold of any grammar and any input. The targets in `fuzz/` search for a breach, and the
//! tests replay each one that was found, from `inputs/`.

mod documents;
mod grammars;
mod languages;
mod lengthened;
mod queries;
#[allow(dead_code)]
#[path = "../../../ichor/src/testing/random.rs"]
mod random;
mod streams;
#[path = "../../../ichor/src/testing/tokens.rs"]
mod tokens;
mod words;

pub use documents::check_document;
pub use grammars::{check_constructs, check_engines, check_grammar};
pub use lengthened::check_lengthened;
pub use queries::check_query;
pub use streams::check_stream;
pub use words::swap_words;

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn what_the_fuzzers_found_stays_mended() {
        let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/inputs")).unwrap();
        for path in folder.map(|entry| entry.unwrap().path()) {
            println!("{}", path.display());
            let (case, text) = (fs::read(&path).unwrap(), || fs::read_to_string(&path).unwrap());
            match path.extension().and_then(|it| it.to_str()) {
                Some("document") => check_document(&case),
                Some("stream") => check_stream(&case),
                Some("query") => check_query(&text()),
                Some("constructs") => check_constructs(&text()),
                _ => check_grammar(&path.to_string_lossy(), &text()),
            }
        }
    }

    #[test]
    fn the_engines_agree_on_random_grammars() {
        (0..60).for_each(|seed| check_engines(seed, "a b"));
    }

    #[test]
    fn every_language_is_edited_streamed_and_searched() {
        for index in 0..languages::COUNT as u8 {
            let case = [index, 2, 40, 0, 30, 1, b'(', 0xFF, 0, 30, 1];
            check_document(&case);
            check_stream(&case);
            check_query(&format!("{}(_ (_) @child . _)", char::from(index)));
        }
    }
}
