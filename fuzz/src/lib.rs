//! What the fuzz targets share.

/// Makes the target mutate its text by words as well as by bytes.
#[macro_export]
macro_rules! mutate_by_words {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            robustness::swap_words(data, size, seed)
                .filter(|&size| size <= most)
                .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, most))
        });
    };
}
