//! The runtime's one way to sort.
//!
//! Each type that is sorted directly adds a copy of a large algorithm to every user's build. Sorting
//! keys of one type shares a single copy.

use alloc::vec::Vec;

/// Sorts `items` by `key`, and keeps equal ones in their order.
pub(crate) fn sort_by_number<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u64) {
    let mut index = 1;
    while index < items.len() && key(&items[index - 1]) <= key(&items[index]) {
        index += 1;
    }
    if index >= items.len() {
        return;
    }
    let (unsorted, mut order) = (items.to_vec(), Vec::with_capacity(items.len()));
    for item in &unsorted {
        order.push((key(item), order.len()));
    }
    order.sort();
    for (item, &(_, index)) in items.iter_mut().zip(&order) {
        *item = unsorted[index];
    }
}

/// Sorts `texts`, and drops their repeats.
pub(crate) fn sort_distinct(texts: &mut Vec<&str>) {
    texts.sort_unstable();
    texts.dedup();
}

/// A key that orders by `first`, and then by `second`.
pub(crate) fn pair(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}
