//! Any text as a BNF grammar.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.bnf", text));
