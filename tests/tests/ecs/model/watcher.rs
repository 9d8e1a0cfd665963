//! A reader of any sort, checked against the difference between two copies of the model.

use std::collections::{BTreeMap, BTreeSet};

use mirrorset::ecs::Source;
use mirrorset::prelude::*;

use super::naive::{CASCADING, Naive, ORPHANING, Stamped};
use super::{A, with_kind};
use crate::fixtures::DockedAt;

pub const STYLES: usize = 20;

/// Stands for the entity that a resource's changes name.
const NOBODY: Entity = Entity::DANGLING;

type Contents = BTreeMap<Entity, Stamped<u64>>;

#[derive(Debug, PartialEq)]
struct Report {
    entity: Entity,
    kind: ChangeKind,
    old: Option<u64>,
    new: Option<u64>,
}

type Read = Box<dyn FnMut(&World) -> Vec<Report>>;

pub struct Watcher {
    read: Read,
    gives_old: bool,
    truth: Box<dyn Fn(&Naive) -> Contents>,
    seen: Contents,
}

fn kind_of(old: bool, new: bool) -> ChangeKind {
    match (old, new) {
        (false, _) => ChangeKind::Added,
        (true, true) => ChangeKind::Changed,
        (true, false) => ChangeKind::Removed,
    }
}

/// Takes the first change by `next` and the rest by `fold`, so that both paths are used.
fn plain<T: Send + Sync + 'static>(mut reader: ChangeReader<T>, number: fn(&T) -> u64) -> Read {
    Box::new(move |world| {
        let changes = reader.read(world);
        let mut reports =
            changes.map(|it| Report { entity: it.entity, kind: it.kind, old: None, new: it.new.map(number) });
        let mut all = Vec::from_iter(reports.next());
        reports.for_each(|report| all.push(report));
        all
    })
}

fn with_values<T: Clone + Send + Sync + 'static>(mut reader: DiffReader<T>, number: fn(&T) -> u64) -> Read {
    Box::new(move |world| {
        let reports = reader.read(world).map(|diff| {
            let (old, new) = (diff.old.as_ref().map(number), diff.new.map(number));
            Report { entity: diff.entity, kind: kind_of(old.is_some(), new.is_some()), old, new }
        });
        reports.collect()
    })
}

fn entry<T>(entity: Entity, stamped: Stamped<T>, number: fn(T) -> u64) -> (Entity, Stamped<u64>) {
    (entity, Stamped { value: number(stamped.value), write: stamped.write })
}

impl Watcher {
    /// Most styles follow the first kind, so that its readers meet.
    pub fn new(world: &mut World, style: usize) -> Self {
        let gives_old = style % 2 == 1;
        match style {
            0..=14 => Self::of_component(world, (style / 2).saturating_sub(4), gives_old),
            15 | 16 => Self::of_resource(world, gives_old),
            17 => Self::of_relation::<ChildOf>(world, CASCADING),
            18 => Self::of_relation::<DockedAt>(world, ORPHANING),
            _ => Self::of_entities(world),
        }
    }

    fn of(read: Read, gives_old: bool, truth: impl Fn(&Naive) -> Contents + 'static) -> Self {
        Self { read, gives_old, truth: Box::new(truth), seen: Contents::new() }
    }

    fn of_component(world: &mut World, kind: usize, gives_old: bool) -> Self {
        let read = with_kind!(kind, T => {
            let number = |it: &T| it.0.into();
            if gives_old { with_values(world.diff_reader(), number) } else { plain(world.change_reader(), number) }
        });
        Self::of(read, gives_old, move |naive| {
            naive.components[kind].iter().map(|(&entity, &it)| entry(entity, it, u64::from)).collect()
        })
    }

    fn of_resource(world: &mut World, gives_old: bool) -> Self {
        let number = |it: &A| it.0.into();
        let mut read = if gives_old {
            with_values(world.resource_diff_reader(), number)
        } else {
            plain(world.resource_reader(), number)
        };
        let read = move |world: &World| read(world).into_iter().map(|it| Report { entity: NOBODY, ..it }).collect();
        Self::of(Box::new(read), gives_old, |naive| {
            Contents::from_iter(naive.resource.map(|it| entry(NOBODY, it, u64::from)))
        })
    }

    fn of_relation<R: Relation>(world: &mut World, relation: usize) -> Self {
        Self::of(plain(world.relation_reader::<R>(), |parent| parent.to_bits()), false, move |naive| {
            naive.links[relation].iter().map(|&(child, parent)| entry(child, parent, Entity::to_bits)).collect()
        })
    }

    fn of_entities(world: &mut World) -> Self {
        let mut reader = world.source_reader(Source::entities());
        let report =
            |(entity, kind)| Report { entity, kind, old: None, new: (kind != ChangeKind::Removed).then_some(0) };
        let read = move |world: &World| reader.try_read(world).unwrap().map(report).collect();
        Self::of(Box::new(read), false, |naive| {
            naive.alive.iter().map(|&entity| (entity, Stamped { value: 0, write: 0 })).collect()
        })
    }

    pub fn read(&mut self, world: &World, naive: &Naive) {
        let now = (self.truth)(naive);
        let entities: BTreeSet<_> = self.seen.keys().chain(now.keys()).collect();
        let expected = entities.into_iter().filter_map(|&entity| {
            let (old, new) = (self.seen.get(&entity), now.get(&entity));
            (old != new).then(|| Report {
                entity,
                kind: kind_of(old.is_some(), new.is_some()),
                old: old.filter(|_| self.gives_old).map(|old| old.value),
                new: new.map(|new| new.value),
            })
        });
        let mut reports = (self.read)(world);
        assert!(self.gives_old || reports.is_sorted_by_key(|report| report.kind != ChangeKind::Removed));
        reports.sort_by_key(|report| report.entity);
        assert_eq!(reports, Vec::from_iter(expected));
        self.seen = now;
    }
}
