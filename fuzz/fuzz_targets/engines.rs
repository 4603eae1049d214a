//! A random grammar and any input, on every engine and with recovery.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: (u64, &str)| robustness::check_engines(case.0, case.1));
