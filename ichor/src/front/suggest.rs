//! Guesses what a misspelt name was meant to be.

/// Distance takes quadratic time, and nobody mistypes a name this long.
const LONGEST: usize = 64;

/// The first of the nearest `candidates`, if it is near enough to be worth offering.
pub(crate) fn closest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace('-', "_");
    let (wanted, allowed) = (plain(name), name.len() / 3);
    candidates
        .into_iter()
        .filter(|candidate| {
            name.len() <= LONGEST && candidate.len().abs_diff(name.len()) <= allowed
        })
        .map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
