//! Components and helpers that the tests share.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Health(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speed(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frozen;

/// A relation whose children outlive their parent.
pub struct DockedAt;

impl Relation for DockedAt {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

pub fn spawn_empty<const N: usize>(world: &mut World) -> [Entity; N] {
    std::array::from_fn(|_| world.spawn(()))
}

/// One read, by entity.
pub fn changes<T: Send + Sync + 'static>(reader: &mut ChangeReader<T>, world: &World) -> Vec<(Entity, ChangeKind)> {
    let mut changes: Vec<_> = reader.read(world).map(|change| (change.entity, change.kind)).collect();
    changes.sort_by_key(|&(entity, _)| entity);
    changes
}

/// One read, by entity, as old and new values.
pub fn diffs<T>(reader: &mut DiffReader<T>, world: &World) -> Vec<(Entity, Option<T>, Option<T>)>
where
    T: Clone + Send + Sync + 'static,
{
    let mut diffs: Vec<_> = reader.read(world).map(|diff| (diff.entity, diff.old, diff.new.cloned())).collect();
    diffs.sort_by_key(|&(entity, ..)| entity);
    diffs
}

/// The message with which `work` panics.
#[track_caller]
pub fn panic_of<R>(work: impl FnOnce() -> R) -> String {
    let Err(panic) = catch_unwind(AssertUnwindSafe(work)) else { panic!("there was no panic") };
    panic.downcast::<String>().map_or_else(|panic| (*panic.downcast::<&str>().unwrap()).to_owned(), |text| *text)
}
