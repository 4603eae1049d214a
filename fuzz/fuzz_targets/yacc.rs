//! Any text as a yacc grammar, with its tokens in flex or Aether.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.y", text));
ichor_fuzz::mutate_by_words!();
