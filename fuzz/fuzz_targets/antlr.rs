//! Any text as an ANTLR grammar.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.g4", text));
ichor_fuzz::mutate_by_words!();
