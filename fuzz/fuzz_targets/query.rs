//! Any text as a query.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: &str| robustness::check_query(case));
ichor_fuzz::mutate_by_words!();
