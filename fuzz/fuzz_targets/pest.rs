//! Any text as a pest grammar.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.pest", text));
ichor_fuzz::mutate_by_words!();
