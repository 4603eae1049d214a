//! A mutation for fuzzers that keeps a text's words whole, so that it often stays well formed.

use fastrand::Rng;

/// Copies a run of the words in `data[..size]` over another, and gives the new size. `None` for
/// one seed in three, and if the result does not fit: the fuzzer's own mutations then have a turn.
pub fn swap_words(data: &mut [u8], size: usize, seed: u32) -> Option<usize> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_\"@$".contains(byte);
    let words = Vec::from_iter(data[..size].chunk_by(|a, b| is_letter(a) && is_letter(b)));
    let mut random = Rng::with_seed(seed.into());
    if random.u8(..3) == 0 {
        return None;
    }
    let mut run = || {
        let start = random.usize(..=words.len());
        start..words.len().min(start + [0, 1, 1, 1, 2, 3, 5, 9][random.usize(..8)])
    };
    let (old, new) = (run(), run());
    let text = [&words[..old.start], &words[new], &words[old.end..]].concat().concat();
    data.get_mut(..text.len())?.copy_from_slice(&text);
    Some(text.len())
}
