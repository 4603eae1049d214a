//! Any text as an ISO EBNF grammar.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.ebnf", text));
