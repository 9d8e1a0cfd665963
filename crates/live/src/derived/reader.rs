//! Reading a derived value outside a view.

use std::any::type_name;
use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use mirrorset_ecs::{World, WorldError, WorldId};
use parking_lot::RwLockReadGuard;

use super::Derive;
use super::node::{Node, Table};
use crate::error::LiveError;
use crate::graph::{Dependencies, Reach, Upstream};

/// Reads a [derived value](Derive) of one world, which keeps it up while this or any other reader lasts.
pub struct DerivedReader<D: Derive> {
    node: Arc<Node<D>>,
    world: WorldId,
    /// How far [`DerivedReader::changes`] has read. `None` before its first call.
    position: Option<u64>,
}

impl<D: Derive> DerivedReader<D> {
    /// A reader. If it is the world's first of `D`, its first read works out every value.
    ///
    /// # Errors
    ///
    /// If `D` reads itself through other values, or reads an input that a formula cannot have.
    pub fn new(world: &mut World) -> Result<Self, LiveError> {
        let mut dependencies = Dependencies::default();
        dependencies.derived.push((Node::<D>::declaration(), Reach::Own));
        dependencies.check_derived()?;
        Ok(Self { node: Node::install(world), world: world.id(), position: None })
    }

    /// The values as they are now. It costs what has changed since anything last read them.
    ///
    /// # Panics
    ///
    /// For a world other than the one that made the reader, or if a formula panics. The next read then starts afresh.
    #[track_caller]
    pub fn read<'a>(&'a self, world: &'a World) -> Values<'a, D> {
        assert!(world.id() == self.world, "{}", WorldError::WrongWorld);
        self.node.upstream().iter().for_each(|value| value.refresh(world));
        self.node.refresh(world);
        self.as_last_read()
    }

    /// The keys whose values have changed since the last call, each once. A value that has changed back may be among
    /// them. It is `None` if any may have: at the first call, and for a reader that has fallen far behind.
    ///
    /// # Panics
    ///
    /// As [`DerivedReader::read`].
    #[track_caller]
    pub fn changes(&mut self, world: &World) -> Option<Vec<D::Key>> {
        drop(self.read(world));
        let (table, mut seen) = (self.node.table.read(), HashSet::new());
        let keys = table.changed_since(self.position.replace(table.log_end())?)?;
        Some(keys.filter(|&key| seen.insert(key)).cloned().collect())
    }

    /// For a caller that knows the sources to be unchanged since a read.
    #[doc(hidden)]
    pub fn as_last_read(&self) -> Values<'_, D> {
        Values(self.node.table.read())
    }
}

impl<D: Derive> fmt::Debug for DerivedReader<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DerivedReader<{}>", type_name::<D>())
    }
}

/// A [derived value](Derive) under all its keys, while the world cannot change.
pub struct Values<'a, D: Derive>(RwLockReadGuard<'a, Table<D>>);

impl<D: Derive> Values<'_, D> {
    /// The value under a key. A summary or an index has one under every key, even that of a despawned entity.
    pub fn get(&self, key: &D::Key) -> Option<D::Value> {
        self.0.get(key)
    }
}

impl<D: Derive> fmt::Debug for Values<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Values<{}>", type_name::<D>())
    }
}
