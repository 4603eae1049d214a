//! The runtime's one way to sort.
//!
//! Each type that is sorted directly adds a copy of a large algorithm to every user's build. Sorting
//! by cached keys of one type shares a single copy.

/// Sorts `items` by `key`, and keeps equal ones in their order.
pub(crate) fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    if !items.is_sorted_by_key(&key) {
        items.sort_by_cached_key(key);
    }
}

/// A key that orders by `first`, and then by `second`.
pub(crate) fn pair(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}
