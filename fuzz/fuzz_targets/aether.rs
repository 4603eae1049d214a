//! Any text as an Aether grammar.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.aether", text));
ichor_fuzz::mutate_by_words!();
