//! Any text as a W3C EBNF grammar.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.w3c.ebnf", text));
