//! The steps of a history, and what each does to the world and to the model.

use mirrorset::prelude::*;
use proptest::prelude::*;

use super::naive::CASCADING;
use super::watcher::{self, Watcher};
use super::{A, B, C, D, KINDS, Trial, Value, with_kind};
use crate::fixtures::DockedAt;

/// The kinds in each tuple that `with_bundle` makes.
const SHAPES: [&[usize]; 7] = [&[], &[0], &[1], &[0, 1], &[2, 3], &[0, 1, 2], &[0, 1, 2, 3]];

/// Evaluates an expression with a function from a number to the tuple of a shape.
macro_rules! with_bundle {
    ($shape:expr, $make:ident => $body:expr) => {
        with_bundle!(@each $shape, $make, $body, 0: (), 1: (0), 2: (1), 3: (1 0), 4: (2 3), 5: (0 2 1), 6: (3 2 1 0))
    };
    (@each $shape:expr, $make:ident, $body:expr, $($number:literal: ($($kind:literal)*)),+) => {
        match $shape {
            $($number => {
                let $make = |_value: u32| ($(Value::<$kind>(_value),)*);
                $body
            })+
            _ => unreachable!(),
        }
    };
}

macro_rules! in_relation {
    ($relation:expr, $world:ident.$method:ident($($argument:expr),+)) => {
        if $relation == CASCADING {
            $world.$method::<ChildOf>($($argument),+)
        } else {
            $world.$method::<DockedAt>($($argument),+)
        }
    };
}

/// Picks an entity: mostly a living one.
#[derive(Clone, Copy, Debug)]
pub struct Pick(usize);

#[derive(Clone, Debug)]
pub enum Operation {
    Spawn { shape: usize },
    SpawnBatch { shape: usize, count: u32 },
    Insert { entity: Pick, shape: usize },
    InsertBatch { entities: Vec<Pick>, shape: usize },
    RemoveBatch { entities: Vec<Pick>, kind: usize },
    Replace { entity: Pick, shape: usize },
    Remove { entity: Pick, kind: usize },
    Write { entity: Pick, kind: usize },
    Despawn { entity: Pick, count: usize },
    Clear,
    WriteColumn { kind: usize, every: u32, by_fold: bool },
    WriteJoin { every: u32 },
    WriteSlice { kind: usize },
    WriteGroupSlices,
    Group { shape: usize },
    SetParent { relation: usize, child: Pick, parent: Pick },
    InsertBefore { relation: usize, child: Pick, sibling: Pick },
    RemoveParent { relation: usize, child: Pick },
    InsertResource,
    WriteResource,
    RemoveResource,
    QueueSpawn,
    ApplyCommands { despawn: Pick, insert: Pick },
    ClearCommands,
    Watch { seat: usize, style: usize },
    Unwatch { seat: usize },
    Read { seat: usize },
    Check,
}

pub fn any() -> impl Strategy<Value = Operation> {
    use Operation::*;
    let pick = || (0..1000_usize).prop_map(Pick);
    let picks = || prop::collection::vec(pick(), 0..8);
    let (shape, kind, relation) = (|| 0..SHAPES.len(), || prop_oneof![Just(0), 0..KINDS], || 0..2_usize);
    prop_oneof![
        8 => shape().prop_map(|shape| Spawn { shape }),
        3 => (shape(), 0..70_u32).prop_map(|(shape, count)| SpawnBatch { shape, count }),
        8 => (pick(), shape()).prop_map(|(entity, shape)| Insert { entity, shape }),
        4 => (picks(), shape()).prop_map(|(entities, shape)| InsertBatch { entities, shape }),
        3 => (picks(), kind()).prop_map(|(entities, kind)| RemoveBatch { entities, kind }),
        3 => (pick(), shape()).prop_map(|(entity, shape)| Replace { entity, shape }),
        8 => (pick(), kind()).prop_map(|(entity, kind)| Remove { entity, kind }),
        8 => (pick(), kind()).prop_map(|(entity, kind)| Write { entity, kind }),
        8 => (pick(), 1..20_usize).prop_map(|(entity, count)| Despawn { entity, count }),
        1 => Just(Clear),
        3 => (kind(), 1..4_u32, prop::bool::ANY).prop_map(|(kind, every, by_fold)| WriteColumn { kind, every, by_fold }),
        2 => (1..4_u32).prop_map(|every| WriteJoin { every }),
        1 => kind().prop_map(|kind| WriteSlice { kind }),
        1 => Just(WriteGroupSlices),
        2 => shape().prop_map(|shape| Group { shape }),
        10 => (relation(), pick(), pick()).prop_map(|(relation, child, parent)| SetParent { relation, child, parent }),
        6 => (relation(), pick(), pick()).prop_map(|(relation, child, sibling)| InsertBefore { relation, child, sibling }),
        2 => (relation(), pick()).prop_map(|(relation, child)| RemoveParent { relation, child }),
        4 => prop_oneof![Just(InsertResource), Just(WriteResource), Just(RemoveResource)],
        3 => Just(QueueSpawn),
        2 => (pick(), pick()).prop_map(|(despawn, insert)| ApplyCommands { despawn, insert }),
        1 => Just(ClearCommands),
        6 => (0..5_usize, 0..watcher::STYLES).prop_map(|(seat, style)| Watch { seat, style }),
        1 => (0..5_usize).prop_map(|seat| Unwatch { seat }),
        // Low seats read often, and high ones stall.
        20 => (0..5_usize, 0..5_usize).prop_map(|(one, other)| Read { seat: one.min(other) }),
        2 => Just(Check),
    ]
}

impl Trial {
    /// Favours a few entities, so that steps meet each other.
    fn resolve(&self, Pick(number): Pick) -> Entity {
        let (alive, among) = (&self.naive.alive, number / 10);
        let found = match number % 10 {
            0 => self.issued.iter().rev().nth(among % 20),
            1..=3 => alive.iter().nth(number % alive.len().max(1)),
            _ => alive.iter().nth(among % alive.len().clamp(1, 8)),
        };
        found.copied().unwrap_or(Entity::DANGLING)
    }

    fn note_issued(&mut self, entity: Entity) {
        assert!(!self.issued.contains(&entity), "{entity} was issued twice");
        self.issued.push(entity);
    }

    fn note_spawned(&mut self, entity: Entity, shape: usize, value: u32) {
        self.note_issued(entity);
        self.naive.alive.insert(entity);
        self.naive.set(entity, SHAPES[shape], value);
    }

    /// Adds one to the model's `kind` wherever `chosen` says so.
    fn note_increments(&mut self, kind: usize, chosen: impl Fn(&Self, Entity, u32) -> bool) {
        for (entity, old) in self.naive.components[kind].clone() {
            if chosen(self, entity, old.value) {
                self.naive.set(entity, &[kind], old.value + 1);
            }
        }
    }

    #[expect(clippy::unit_arg, reason = "the empty tuple is one of the shapes")]
    pub(super) fn apply(&mut self, operation: &Operation) {
        use Operation::*;
        let value = self.naive.stamp(()).write as u32;
        match *operation {
            Spawn { shape } => {
                let entity = with_bundle!(shape, make => self.world.spawn(make(value)));
                self.note_spawned(entity, shape, value);
            }
            SpawnBatch { shape, count } => {
                let entities = with_bundle!(shape, make => self.world.spawn_batch((value..value + count).map(make)));
                assert_eq!(entities.len(), count as usize);
                entities.into_iter().zip(value..).for_each(|(entity, value)| self.note_spawned(entity, shape, value));
            }
            Insert { entity, shape } => {
                let entity = self.resolve(entity);
                let result = with_bundle!(shape, make => self.world.insert(entity, make(value)));
                assert_eq!(result.is_ok(), self.naive.set(entity, SHAPES[shape], value));
            }
            InsertBatch { ref entities, shape } => {
                let numbered = Vec::from_iter(entities.iter().map(|&entity| self.resolve(entity)).zip(value..));
                let result = with_bundle!(shape, make => {
                    self.world.insert_batch(numbered.iter().map(|&(entity, value)| (entity, make(value))))
                });
                let refused =
                    numbered.into_iter().filter(|&(entity, value)| !self.naive.set(entity, SHAPES[shape], value));
                assert_eq!(
                    result.err(),
                    Vec::from_iter(refused).first().map(|&(dead, _)| WorldError::NoSuchEntity(dead))
                );
            }
            RemoveBatch { ref entities, kind } => {
                let entities = Vec::from_iter(entities.iter().map(|&entity| self.resolve(entity)));
                let count = with_kind!(kind, T => self.world.remove_batch::<T>(entities.iter().copied()));
                assert_eq!(count, entities.into_iter().filter_map(|entity| self.naive.remove(entity, kind)).count());
            }
            Replace { entity, shape } => {
                let entity = self.resolve(entity);
                let result = with_bundle!(shape, make => self.world.replace(entity, make(value)));
                (0..KINDS).for_each(|kind| _ = self.naive.remove(entity, kind));
                assert_eq!(result.is_ok(), self.naive.set(entity, SHAPES[shape], value));
            }
            Remove { entity, kind } => {
                let entity = self.resolve(entity);
                let removed = with_kind!(kind, T => self.world.remove::<T>(entity).map(|old| old.0));
                assert_eq!(removed, self.naive.remove(entity, kind));
            }
            Write { entity, kind } => {
                let entity = self.resolve(entity);
                with_kind!(kind, T => self.world.get_mut::<T>(entity).into_iter().for_each(|mut it| it.0 += 1));
                self.note_increments(kind, |_, other, _| other == entity);
            }
            Despawn { entity: Pick(first), count } if count % 2 == 0 => {
                let entities = Vec::from_iter((0..count).map(|step| self.resolve(Pick(first + step * 10))));
                let before = self.naive.alive.len();
                entities.iter().for_each(|&entity| _ = self.naive.despawn(entity));
                assert_eq!(self.world.despawn_batch(&entities), before - self.naive.alive.len());
            }
            Despawn { entity: Pick(first), count } => {
                for step in 0..count {
                    let entity = self.resolve(Pick(first + step * 10));
                    assert_eq!(self.world.despawn(entity).is_ok(), self.naive.despawn(entity));
                }
            }
            Clear => {
                self.world.clear();
                self.naive.alive.clone().into_iter().for_each(|entity| _ = self.naive.despawn(entity));
            }
            WriteColumn { kind, every, by_fold } => {
                with_kind!(kind, T => {
                    let write = |mut it: Mut<T>| if it.0.is_multiple_of(every) { it.0 += 1 };
                    let rows = self.world.query_mut::<&mut T>();
                    if by_fold { rows.for_each(write) } else { Vec::from_iter(rows).into_iter().for_each(write) }
                });
                self.note_increments(kind, |_, _, old| old.is_multiple_of(every));
            }
            WriteJoin { every } => {
                self.world.query_mut::<(&mut A, &B, Option<&mut C>, Without<D>)>().for_each(|(mut a, b, c, ())| {
                    if b.0.is_multiple_of(every) {
                        a.0 += 1;
                        c.into_iter().for_each(|mut c| c.0 += 1);
                    }
                });
                let chosen = |Self { naive, .. }: &Self, entity, _| {
                    let [a, b, _, d] = [0, 1, 2, 3].map(|kind| naive.get(entity, kind));
                    a.is_some() && b.is_some_and(|b| b.is_multiple_of(every)) && d.is_none()
                };
                self.note_increments(0, chosen);
                self.note_increments(2, chosen);
            }
            WriteSlice { kind } => {
                with_kind!(kind, T => {
                    self.world.query_mut::<&mut T>().into_slices().unwrap().iter_mut().for_each(|it| it.0 += 1);
                });
                self.note_increments(kind, |_, _, _| true);
            }
            WriteGroupSlices if self.naive.groups.contains(&vec![0, 1]) => {
                self.world.query_mut::<(&mut A, &B)>().into_slices().unwrap().0.iter_mut().for_each(|a| a.0 += 1);
                self.note_increments(0, |trial, entity, _| trial.naive.get(entity, 1).is_some());
            }
            WriteGroupSlices => {}
            Group { shape } => {
                fn group<T: mirrorset::ecs::Bundle>(world: &mut World, _: impl Fn(u32) -> T) -> bool {
                    world.group::<T>().is_ok()
                }
                assert_eq!(with_bundle!(shape, make => group(&mut self.world, make)), self.naive.group(SHAPES[shape]));
            }
            SetParent { relation, child, parent } => {
                let (child, parent, world) = (self.resolve(child), self.resolve(parent), &mut self.world);
                let result = in_relation!(relation, world.set_parent(child, parent));
                assert_eq!(result.is_ok(), self.naive.link(relation, child, parent, None));
            }
            InsertBefore { relation, child, sibling } => {
                let (child, sibling, world) = (self.resolve(child), self.resolve(sibling), &mut self.world);
                let parent = self.naive.parent(relation, sibling);
                let allowed = parent.is_some_and(|parent| self.naive.link(relation, child, parent, Some(sibling)));
                assert_eq!(in_relation!(relation, world.insert_before(child, sibling)).is_ok(), allowed);
            }
            RemoveParent { relation, child } => {
                let (child, world) = (self.resolve(child), &mut self.world);
                assert_eq!(in_relation!(relation, world.remove_parent(child)), self.naive.unlink(relation, child));
            }
            InsertResource => {
                self.world.insert_resource::<A>(Value(value));
                self.naive.resource = Some(self.naive.stamp(value));
            }
            WriteResource => {
                self.world.resource_mut::<A>().into_iter().for_each(|mut it| it.0 = value);
                self.naive.resource = self.naive.resource.and(Some(self.naive.stamp(value)));
            }
            RemoveResource => {
                assert_eq!(self.world.remove_resource::<A>(), self.naive.resource.take().map(|old| Value(old.value)));
            }
            QueueSpawn => {
                let entity = self.commands.spawn((Value::<0>(value),));
                self.note_issued(entity);
                self.queued.push((entity, value));
            }
            ApplyCommands { despawn, insert } => {
                let (despawn, insert) = (self.resolve(despawn), self.resolve(insert));
                self.commands.despawn(despawn);
                self.commands.insert(insert, (Value::<1>(value),));
                for (entity, value) in self.queued.drain(..) {
                    self.naive.alive.insert(entity);
                    self.naive.set(entity, &[0], value);
                }
                let accepted =
                    usize::from(self.naive.despawn(despawn)) + usize::from(self.naive.set(insert, &[1], value));
                let rejected = self.commands.apply(&mut self.world).map_or_else(|error| error.rejected.len(), |()| 0);
                assert_eq!(accepted + rejected, 2);
            }
            ClearCommands => {
                self.commands.clear();
                self.queued.clear();
            }
            Watch { seat, style } => {
                self.watchers[seat].get_or_insert_with(|| Watcher::new(&mut self.world, style));
            }
            Unwatch { seat } => self.watchers[seat] = None,
            Read { seat } => self.watchers[seat].iter_mut().for_each(|watcher| watcher.read(&self.world, &self.naive)),
            Check => self.check(),
        }
    }
}
