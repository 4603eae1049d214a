//! Any text as a grammar in Ford's notation.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.peg", text));
