//! Any text as a Peggy grammar.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.peggy", text));
ichor_fuzz::mutate_by_words!();
