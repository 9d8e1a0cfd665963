use std::any::TypeId;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::{Column, Source};

/// A world's columns, in order of first use. A column keeps its position for good.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) columns: Vec<Column>,
    positions: HashMap<TypeId, usize, BuildHasherDefault<TypeIdHasher>>,
}

impl Table {
    #[inline]
    pub(crate) fn position(&self, source: Source) -> Option<usize> {
        self.positions.get(&source.key()).copied()
    }

    #[inline]
    pub(crate) fn get(&self, source: Source) -> Option<&Column> {
        self.columns.get(self.position(source)?)
    }

    #[inline]
    pub(crate) fn position_or_add(&mut self, source: Source) -> usize {
        self.position(source).unwrap_or_else(|| self.add(source))
    }

    #[cold]
    fn add(&mut self, source: Source) -> usize {
        let position = self.columns.len();
        self.columns.push(Column::new(source));
        self.positions.insert(source.key(), position);
        position
    }
}

/// A `TypeId` is a hash already.
#[derive(Default)]
struct TypeIdHasher(u64);

impl Hasher for TypeIdHasher {
    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 ^= hash;
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
