//! A small game's types, and ways to compare its worlds.

use std::fmt::Write;

use mirrorset::ecs::{Registry, Source, SourceReader};
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Name(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speed(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target(pub Entity);

/// A resource.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score(pub u32);

/// Left out.
#[derive(Debug, PartialEq)]
pub struct Camera(pub u32);

/// Not registered.
pub struct Stray;

pub struct DockedAt;

impl Relation for DockedAt {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<Name>("name").unwrap().saved();
    registry.keep::<Health>("health").unwrap().printed().saved();
    registry.keep::<Speed>("speed").unwrap().saved();
    registry.keep::<Target>("target").unwrap().saved();
    registry.keep::<Transform>("transform").unwrap().saved();
    registry.keep_resource::<Score>("score").unwrap().saved();
    registry.keep_relation::<DockedAt>("docked_at").unwrap();
    registry.leave_out::<Camera>("camera").unwrap();
    registry
}

pub fn named(world: &mut World, name: &str) -> Entity {
    world.spawn((Name(name.to_owned()),))
}

pub fn child(world: &mut World, parent: Entity, name: &str) -> Entity {
    let child = named(world, name);
    world.set_parent::<ChildOf>(child, parent).unwrap();
    child
}

pub fn children(world: &World, parent: Entity) -> Vec<Entity> {
    world.hierarchy::<ChildOf>().children(parent).collect()
}

/// All that is kept of a world, with its own ids.
pub fn state(world: &World) -> String {
    state_under(world, Some)
}

/// All that is kept of a world, with each id put through `rename`.
pub fn state_under(world: &World, rename: impl Fn(Entity) -> Option<Entity>) -> String {
    let mut lines = Vec::from_iter(world.entities().map(|entity| {
        let mut line =
            format!("{:?}", (world.get::<Name>(entity), world.get::<Health>(entity), world.get::<Speed>(entity)));
        let target = world.get::<Target>(entity).map(|target| Some(target.0).filter(|&id| world.contains(id)));
        write!(line, " {:?} -> {:?}", world.get::<Transform>(entity), target.map(|id| id.and_then(&rename))).unwrap();
        for hierarchy in [world.hierarchy::<ChildOf>(), world.hierarchy::<DockedAt>()] {
            write!(line, " {:?}", Vec::from_iter(hierarchy.children(entity).map(&rename))).unwrap();
        }
        (rename(entity), line)
    }));
    lines.sort();
    format!("{:?} {lines:#?}", world.resource::<Score>())
}

/// The order in which queries give their entities.
pub fn order(world: &World) -> [Vec<Entity>; 6] {
    [
        world.query::<Entity>().with::<Name>().iter().collect(),
        world.query::<Entity>().with::<Health>().iter().collect(),
        world.query::<Entity>().with::<Speed>().iter().collect(),
        world.query::<Entity>().with::<Target>().iter().collect(),
        world.query::<(Entity, &Health, &Speed)>().iter().map(|(entity, ..)| entity).collect(),
        world.query::<(Entity, Parent<ChildOf>)>().iter().map(|(entity, _)| entity).collect(),
    ]
}

/// A reader that has seen all that exists.
pub fn watch(world: &mut World, source: Source) -> SourceReader {
    let mut reader = world.source_reader(source);
    news(&mut reader, world);
    reader
}

pub fn news(reader: &mut SourceReader, world: &World) -> Vec<(Entity, ChangeKind)> {
    reader.try_read(world).unwrap().collect()
}
