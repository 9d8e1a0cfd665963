//! Lends different parts of one world to different threads.
//!
//! [`World::share`] freezes the world's structure. Each task then takes a [`Lease`], and borrows
//! through it what it needs. A borrow that conflicts with another is refused, never awaited.
//!
//! ```
//! use mirrorset_ecs::World;
//!
//! let mut world = World::new();
//! let unit = world.spawn((1_u32, 1.0_f32));
//! let shared = world.share();
//! std::thread::scope(|scope| {
//!     scope.spawn(|| shared.lease().query::<&mut u32>().unwrap().for_each(|mut count| *count += 1));
//!     scope.spawn(|| shared.lease().query::<&mut f32>().unwrap().for_each(|mut mass| *mass *= 3.0));
//! });
//! assert_eq!(world.query::<(&u32, &f32)>().get(unit), Some((&2, &3.0)));
//! ```

#![allow(unsafe_code, reason = "turns a ledger of borrows into the contract of `Fetch`")]

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use crate::change::{ChangeKind, Mut};
use crate::entity::Entity;
use crate::error::WorldError;
use crate::query::{Access, AccessMode, Query, Term, check_terms};
use crate::reader::{Change, ChangeReader, Diff, DiffReader, SourceReader};
use crate::relation::{Hierarchy, Relation};
use crate::storage::{Component, RESOURCE_OWNER, Source};
use crate::world::World;

/// A world whose values can be borrowed column by column, from any thread. No entity, component or
/// link can be added or removed while it lives.
pub struct SharedWorld<'w> {
    /// Never handed out: only the ledger says which of its values may be touched.
    world: &'w World,
    /// Every read and write that is out, with the number of its lease. No two conflict.
    ledger: Mutex<Vec<(u64, Access)>>,
    next_lease: AtomicU64,
}

impl World {
    /// Opens the world to borrows that are checked at run time. See [`share`](crate::share).
    pub fn share(&mut self) -> SharedWorld<'_> {
        SharedWorld { world: self, ledger: Mutex::default(), next_lease: AtomicU64::new(0) }
    }
}

impl SharedWorld<'_> {
    /// A lease that holds nothing yet.
    pub fn lease(&self) -> Lease<'_> {
        Lease { shared: self, number: self.next_lease.fetch_add(1, Ordering::Relaxed) }
    }
}

impl fmt::Debug for SharedWorld<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedWorld").field("borrows", &self.ledger).finish_non_exhaustive()
    }
}

/// One task's borrows from a [`SharedWorld`]. They all end when it is dropped, and not before.
///
/// A borrow takes one short lock, and costs the number of borrows that are out. A lease that is
/// leaked keeps its columns from other leases, and costs the world itself nothing.
///
/// What it lends cannot outlive it:
///
/// ```compile_fail,E0505
/// let mut world = mirrorset_ecs::World::new();
/// let shared = world.share();
/// let lease = shared.lease();
/// let rows = lease.query::<&mut u32>().unwrap();
/// drop(lease);
/// rows.for_each(drop);
/// ```
#[derive(Debug)]
pub struct Lease<'s> {
    shared: &'s SharedWorld<'s>,
    number: u64,
}

impl<'s> Lease<'s> {
    /// Another lease of the same world, whose borrows can end before this one's.
    #[must_use]
    pub fn sibling(&self) -> Self {
        self.shared.lease()
    }

    /// As [`World::query_mut`].
    ///
    /// # Errors
    ///
    /// [`WorldError::ConflictingAccess`] if `Q` conflicts with itself, and
    /// [`WorldError::AlreadyBorrowed`] if it conflicts with a borrow of any lease, this one included.
    pub fn query<Q: Term>(&self) -> Result<Query<'_, Q>, WorldError> {
        check_terms::<Q>()?;
        self.claim(|mut visit| Q::visit_access(&mut visit))?;
        // SAFETY: the terms agree with each other, and the ledger refuses whatever conflicts with
        // them until this lease, which the query borrows, is dropped.
        Ok(unsafe { Query::unchecked(&self.shared.world.store) })
    }

    /// As [`World::resource`].
    ///
    /// # Errors
    ///
    /// [`WorldError::AlreadyBorrowed`] if it is borrowed for writing.
    pub fn resource<T: Component>(&self) -> Result<Option<&T>, WorldError> {
        Ok(self.reading(Source::resource::<T>())?.resource())
    }

    /// As [`World::resource_mut`].
    ///
    /// # Errors
    ///
    /// [`WorldError::AlreadyBorrowed`] if it is borrowed at all.
    pub fn resource_mut<T: Component>(&self) -> Result<Option<Mut<'_, T>>, WorldError> {
        let source = Source::resource::<T>();
        self.claim(|visit| visit(Access::new(source, AccessMode::Write)))?;
        let Some(column) = self.shared.world.store.table.get(source) else { return Ok(None) };
        // SAFETY: the ledger refuses every other borrow of these values until this lease is dropped.
        let values = unsafe { column.values_unchecked_mut::<T>() };
        values.shed_idle_tracker();
        Ok(column.rows.find(RESOURCE_OWNER).map(|row| values.get_mut(row, RESOURCE_OWNER)))
    }

    /// As [`World::hierarchy`]. Links cannot change in a shared world, so this conflicts with nothing.
    pub fn hierarchy<R: Relation>(&self) -> Hierarchy<'_> {
        self.shared.world.hierarchy::<R>()
    }

    /// As [`ChangeReader::try_read`].
    ///
    /// # Errors
    ///
    /// [`WorldError::AlreadyBorrowed`] if its source is borrowed for writing, or [`WorldError::WrongWorld`].
    pub fn changes<'a, T: Component>(
        &'a self,
        reader: &'a mut ChangeReader<T>,
    ) -> Result<impl ExactSizeIterator<Item = Change<'a, T>> + use<'a, T>, WorldError> {
        let world = self.reading(reader.source())?;
        reader.try_read(world)
    }

    /// As [`DiffReader::try_read`].
    ///
    /// # Errors
    ///
    /// As [`Lease::changes`].
    pub fn diffs<'a, T: Component + Clone>(
        &'a self,
        reader: &'a mut DiffReader<T>,
    ) -> Result<impl Iterator<Item = Diff<'a, T>> + use<'a, T>, WorldError> {
        let world = self.reading(reader.source())?;
        reader.try_read(world)
    }

    /// As [`SourceReader::try_read`].
    ///
    /// # Errors
    ///
    /// As [`Lease::changes`].
    pub fn changed_entities<'a>(
        &'a self,
        reader: &'a mut SourceReader,
    ) -> Result<impl ExactSizeIterator<Item = (Entity, ChangeKind)> + use<'a>, WorldError> {
        let world = self.reading(reader.source())?;
        reader.try_read(world)
    }

    /// The whole world, for reading.
    ///
    /// # Errors
    ///
    /// [`WorldError::AlreadyBorrowed`] if anything is borrowed for writing.
    pub fn world(&self) -> Result<&World, WorldError> {
        let world = self.shared.world;
        self.claim(|visit| world.sources().for_each(|(source, _)| visit(Access::new(source, AccessMode::Read))))?;
        Ok(world)
    }

    /// The world, for a call that touches the values of `source` and no others.
    fn reading(&self, source: Source) -> Result<&World, WorldError> {
        self.claim(|visit| visit(Access::new(source, AccessMode::Read)))?;
        Ok(self.shared.world)
    }

    /// Enters all the accesses in the ledger, or none.
    fn claim(&self, for_each_access: impl Fn(&mut dyn FnMut(Access))) -> Result<(), WorldError> {
        let mut ledger = self.shared.ledger.lock();
        let mut refused = None;
        for_each_access(&mut |access| {
            if ledger.iter().any(|&(_, held)| held.conflicts_with(access)) {
                refused.get_or_insert(access.source);
            }
        });
        if let Some(source) = refused {
            return Err(WorldError::AlreadyBorrowed(source.type_name()));
        }
        for_each_access(&mut |access| {
            if access.mode != AccessMode::Presence && !ledger.contains(&(self.number, access)) {
                ledger.push((self.number, access));
            }
        });
        Ok(())
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.shared.ledger.lock().retain(|&(lease, _)| lease != self.number);
    }
}
