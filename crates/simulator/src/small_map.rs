//! A map in order of its keys, for few entries or for keys that rise.
//!
//! Each kind of `HashMap` or `BTreeMap` in this optimised crate adds a tenth of a second to a
//! reader's first build. Use those only where the entries are many, and come or go in any order.

use std::ops::Index;

#[derive(Clone, PartialEq)]
pub struct SmallMap<K, V>(Vec<(K, V)>);

impl<K, V> Default for SmallMap<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Ord, V> SmallMap<K, V> {
    fn place(&self, key: &K) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| entry.0.cmp(key))
    }

    pub fn entries(&self) -> &[(K, V)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.iter().map(|entry| &entry.0)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.0.iter().map(|entry| &entry.1)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.iter_mut().map(|entry| &mut entry.1)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.0.iter_mut().map(|(key, value)| (&*key, value))
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.place(key).is_ok()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        Some(&self.0[self.place(key).ok()?].1)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let place = self.place(key).ok()?;
        Some(&mut self.0[place].1)
    }

    pub fn insert(&mut self, key: K, value: V) {
        match self.place(&key) {
            Ok(place) => self.0[place].1 = value,
            Err(place) => self.0.insert(place, (key, value)),
        }
    }

    /// The key's value, which is `absent` if it had none.
    pub fn or_insert(&mut self, key: K, absent: V) -> &mut V {
        self.or_insert_with(key, || absent)
    }

    pub fn or_insert_with(&mut self, key: K, absent: impl FnOnce() -> V) -> &mut V {
        let place = self.place(&key).unwrap_or_else(|place| {
            self.0.insert(place, (key, absent()));
            place
        });
        &mut self.0[place].1
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        Some(self.0.remove(self.place(key).ok()?).1)
    }

    pub fn retain(&mut self, keep: impl Fn(&(K, V)) -> bool) {
        self.0.retain(keep);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<K: Ord, V> Index<&K> for SmallMap<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_stay_in_order_and_unique() {
        let mut map = SmallMap::default();
        for key in [5, 1, 9, 5, 3] {
            *map.or_insert(key, 0) += 1;
        }
        map.insert(3, 7);
        map.insert(2, 8);
        assert_eq!((map.remove(&9), map.remove(&7)), (Some(1), None));
        assert_eq!(map.entries(), [(1, 1), (2, 8), (3, 7), (5, 2)]);
        assert_eq!((map.get(&5), map.get(&4)), (Some(&2), None));
    }
}
