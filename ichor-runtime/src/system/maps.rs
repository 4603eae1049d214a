//! The runtime's maps.
//!
//! Each `BTreeMap` of other types adds a copy of a large algorithm to every user's build. These keep
//! their values apart, so that all maps with one kind of key share a copy.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// A map whose keys are up to four numbers, and have one length.
pub(crate) struct NumberMap<V> {
    indices: Indices<u128>,
    values: Vec<V>,
}

/// A map whose keys are texts.
pub(crate) struct TextMap<V> {
    indices: Indices<Arc<str>>,
    values: Vec<V>,
}

/// It is optional because even an empty `BTreeMap` takes time to drop, in every parse.
type Indices<K> = Option<BTreeMap<K, usize>>;

fn packed(key: &[u32]) -> u128 {
    debug_assert!(key.len() <= 4);
    key.iter().fold(0, |packed, &number| packed << u32::BITS | u128::from(number))
}

impl<V> Default for NumberMap<V> {
    fn default() -> Self {
        Self { indices: None, values: Vec::new() }
    }
}

impl<V> NumberMap<V> {
    pub fn len(&self) -> usize {
        self.indices.as_ref().map_or(0, BTreeMap::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, key: &[u32]) -> Option<&V> {
        Some(&self.values[*self.indices.as_ref()?.get(&packed(key))?])
    }

    pub fn get_or_insert_with(&mut self, key: &[u32], make: impl FnOnce() -> V) -> &mut V {
        let next = self.values.len();
        let index = *self.indices.get_or_insert_default().entry(packed(key)).or_insert(next);
        if index == next {
            self.values.push(make());
        }
        &mut self.values[index]
    }

    /// Sets the value of `key`, and says whether it had none.
    pub fn insert(&mut self, key: &[u32], value: V) -> bool {
        let next = self.values.len();
        let index = *self.indices.get_or_insert_default().entry(packed(key)).or_insert(next);
        match self.values.get_mut(index) {
            Some(old) => *old = value,
            None => self.values.push(value),
        }
        index == next
    }

    /// Drops the keys from `first` on, in the order of their numbers. Their values go with the map.
    pub fn remove_from(&mut self, first: &[u32]) {
        if let Some(indices) = &mut self.indices {
            indices.split_off(&packed(first));
        }
    }
}

impl<V> Default for TextMap<V> {
    fn default() -> Self {
        Self { indices: None, values: Vec::new() }
    }
}

impl<V> TextMap<V> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        Some(&self.values[*self.indices.as_ref()?.get(key)?])
    }

    /// Sets the value of `key`, and says whether it had none.
    pub fn insert(&mut self, key: Arc<str>, value: V) -> bool {
        let next = self.values.len();
        let index = *self.indices.get_or_insert_default().entry(key).or_insert(next);
        match self.values.get_mut(index) {
            Some(old) => *old = value,
            None => self.values.push(value),
        }
        index == next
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
