use std::ops::{Index, IndexMut};

/// Values under small numbers, which are used again once they are free.
pub struct Slab<T> {
    values: Vec<Option<T>>,
    free: Vec<usize>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { values: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slab<T> {
    /// The most that it has held at once.
    pub fn capacity(&self) -> usize {
        self.values.len()
    }

    pub fn insert(&mut self, value: T) -> usize {
        let key = self.free.pop().unwrap_or_else(|| {
            self.values.push(None);
            self.values.len() - 1
        });
        self.values[key] = Some(value);
        key
    }

    pub fn remove(&mut self, key: usize) -> Option<T> {
        self.values[key].take().inspect(|_| self.free.push(key))
    }
}

impl<T> Index<usize> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, key: usize) -> &T {
        self.values[key].as_ref().expect("a key is not used once it has been removed")
    }
}

impl<T> IndexMut<usize> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, key: usize) -> &mut T {
        self.values[key].as_mut().expect("a key is not used once it has been removed")
    }
}
