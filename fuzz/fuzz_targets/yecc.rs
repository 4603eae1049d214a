//! Any text as a yecc grammar, with its tokens in leex or Aether.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| robustness::check_grammar("grammar.yrl", text));
