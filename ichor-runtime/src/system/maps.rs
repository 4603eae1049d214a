//! The runtime's maps.
//!
//! Each `BTreeMap` of other types adds a copy of a large algorithm to every user's build. These keep
//! their values apart, so that all maps with one kind of key share a copy.

use super::seldom::Seldom;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::borrow::Borrow;

/// A map whose keys are up to four numbers, and have one length.
pub(crate) struct NumberMap<V>(Map<u128, V>);

/// A map whose keys are texts.
pub(crate) struct TextMap<V>(Map<Arc<str>, V>);

/// Most maps stay empty, and every parse makes and drops some.
struct Map<K, V>(Seldom<Entries<K, V>>);

/// The index of each key's value, and the values.
type Entries<K, V> = (BTreeMap<K, usize>, Vec<V>);

impl<K: Ord, V> Map<K, V> {
    fn len(&self) -> usize {
        self.0.get().map_or(0, |map| map.0.len())
    }

    fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let (indices, values) = self.0.get()?;
        Some(&values[*indices.get(key)?])
    }

    /// The values, and the index of that of `key`. For a new key it is their number.
    fn place(&mut self, key: K) -> (&mut Vec<V>, usize) {
        let (indices, values) = self.0.get_or_default();
        let index = *indices.entry(key).or_insert(values.len());
        (values, index)
    }

    fn insert(&mut self, key: K, value: V) -> bool {
        let (values, index) = self.place(key);
        let is_new = index == values.len();
        if is_new {
            values.push(value)
        } else {
            values[index] = value
        }
        is_new
    }
}

fn packed(key: &[u32]) -> u128 {
    debug_assert!(key.len() <= 4);
    key.iter().fold(0, |packed, &number| packed << u32::BITS | u128::from(number))
}

impl<V> Default for NumberMap<V> {
    fn default() -> Self {
        Self(Map(Seldom::default()))
    }
}

impl<V> NumberMap<V> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, key: &[u32]) -> Option<&V> {
        self.0.get(&packed(key))
    }

    pub fn get_or_insert_with(&mut self, key: &[u32], make: impl FnOnce() -> V) -> &mut V {
        let (values, index) = self.0.place(packed(key));
        if index == values.len() {
            values.push(make());
        }
        &mut values[index]
    }

    /// Sets the value of `key`, and says whether it had none.
    pub fn insert(&mut self, key: &[u32], value: V) -> bool {
        self.0.insert(packed(key), value)
    }

    /// Drops the keys from `first` on, in the order of their numbers. Their values go with the map.
    pub fn remove_from(&mut self, first: &[u32]) {
        if let Some(map) = self.0.0.get_mut() {
            map.0.split_off(&packed(first));
        }
    }
}

impl<V> Default for TextMap<V> {
    fn default() -> Self {
        Self(Map(Seldom::default()))
    }
}

impl<V> TextMap<V> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        self.0.get(key)
    }

    /// Sets the value of `key`, and says whether it had none.
    pub fn insert(&mut self, key: Arc<str>, value: V) -> bool {
        self.0.insert(key, value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_maps_agree_with_a_plain_one() {
        let (mut plain, mut random) = (BTreeMap::new(), fastrand::Rng::with_seed(1));
        let (mut numbers, mut texts) = (NumberMap::default(), TextMap::default());
        for value in 0..2000 {
            let key = [0; 4].map(|_| [0, 1, u32::MAX][random.usize(..3)]);
            let text = alloc::format!("{key:?}");
            assert_eq!(numbers.get(&key), plain.get(&key));
            let is_new = plain.insert(key, value).is_none();
            assert_eq!(numbers.insert(&key, value), is_new);
            assert_eq!(*numbers.get_or_insert_with(&key, || -1), value);
            texts.insert(text.as_str().into(), value);
            assert_eq!(texts.get(&text), Some(&value));
            if random.u8(..50) == 0 {
                plain.split_off(&key);
                numbers.remove_from(&key);
            }
            assert_eq!(numbers.len(), plain.len());
        }
    }
}
