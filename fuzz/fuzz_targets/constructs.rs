//! Any text as an Aether grammar with an import and inputs, on every engine.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: &str| robustness::check_constructs(case));
ichor_fuzz::mutate_by_words!();
