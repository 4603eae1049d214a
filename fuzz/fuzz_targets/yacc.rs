//! Any text as a yacc grammar, with its tokens in Aether.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.y", text));
