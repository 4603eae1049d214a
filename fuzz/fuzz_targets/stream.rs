//! Any edits to a text, which is then streamed in chunks of any size.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: &[u8]| robustness::check_stream(case));
