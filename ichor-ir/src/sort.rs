//! A stable sort whose code all element types share.
//!
//! The standard library compiles its sort again for each element type and each closure. Dozens of
//! such copies slow every user's build and enlarge the playground's download. The compiler and the
//! importers keep the standard sort for hot lists of plain indices, and use this one elsewhere.

use std::cmp::Ordering;

/// Stable sorting of a slice, at the price of an indirect call for each comparison.
///
/// ```
/// use ichor_ir::SharedSort;
///
/// let mut names = ["term", "sum", "atom"];
/// names.shared_sort_by_key(|name| name.len());
/// assert_eq!(names, ["sum", "term", "atom"]);
/// ```
pub trait SharedSort<T> {
    /// Sorts the elements by their own order.
    fn shared_sort(&mut self)
    where
        T: Ord;

    /// Sorts the elements by `key`, which is called once for each.
    fn shared_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> SharedSort<T> for [T] {
    fn shared_sort(&mut self)
    where
        T: Ord,
    {
        let order = sorted_indices(self.len(), &|one, other| self[one].cmp(&self[other]));
        permute(order, &mut |one, other| self.swap(one, other));
    }

    fn shared_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        let mut keys = Vec::with_capacity(self.len());
        for element in &*self {
            keys.push(key(element));
        }
        permute(order_of(&keys), &mut |one, other| self.swap(one, other));
    }
}

/// The indices of `keys`, in the order of their keys. Closures with one type of key share this.
fn order_of<K: Ord>(keys: &[K]) -> Vec<usize> {
    sorted_indices(keys.len(), &|one, other| keys[one].cmp(&keys[other]))
}

/// The indices below `length`, sorted by `compare`.
fn sorted_indices(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..length);
    order.sort_by(|&one, &other| compare(one, other));
    order
}

/// Moves the element at `order[place]` to `place`, for each place, by going round each cycle once.
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SharedSort;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let unsorted: Vec<_> = (0..length).map(|_| (random.u8(..8), random.u8(..))).collect();
            let (mut shared, mut standard) = (unsorted.clone(), unsorted);
            shared.shared_sort_by_key(|pair| pair.0);
            standard.sort_by_key(|pair| pair.0);
            assert_eq!(shared, standard);
            shared.shared_sort();
            standard.sort();
            assert_eq!(shared, standard);
        }
    }
}
