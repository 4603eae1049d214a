//! Any text as a grammar in the notation that its `@style` line names.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|text: &str| -> Corpus {
    if !text.starts_with("@style ") {
        return Corpus::Reject;
    }
    robustness::check_grammar(text);
    Corpus::Keep
});
