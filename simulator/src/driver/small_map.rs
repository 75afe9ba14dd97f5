//! A map in order of its keys, for few entries. Each kind of `BTreeMap` lengthens the first build.

#[derive(Clone, PartialEq)]
pub struct SmallMap<K, V>(Vec<(K, V)>);

impl<K, V> Default for SmallMap<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Ord + Copy, V> SmallMap<K, V> {
    fn place(&self, key: K) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |entry| entry.0)
    }

    pub fn entries(&self) -> &[(K, V)] {
        &self.0
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.iter().map(|entry| &entry.0)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.iter_mut().map(|entry| &mut entry.1)
    }

    pub fn get(&self, key: K) -> Option<&V> {
        Some(&self.0[self.place(key).ok()?].1)
    }

    /// The key's value, which is `absent` if it had none.
    pub fn or_insert(&mut self, key: K, absent: V) -> &mut V {
        let place = self.place(key).unwrap_or_else(|place| {
            self.0.insert(place, (key, absent));
            place
        });
        &mut self.0[place].1
    }

    pub fn remove(&mut self, key: K) {
        if let Ok(place) = self.place(key) {
            self.0.remove(place);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&(K, V)) -> bool) {
        self.0.retain(keep);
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
        map.remove(9);
        map.remove(7);
        assert_eq!(map.entries(), [(1, 1), (3, 1), (5, 2)]);
        assert_eq!((map.get(5), map.get(4)), (Some(&2), None));
    }
}
