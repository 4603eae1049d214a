//! Any text as an ABNF grammar.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.abnf", text));
