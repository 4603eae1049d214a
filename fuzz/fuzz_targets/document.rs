//! Any edits to a document.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: &[u8]| robustness::check_document(case));
