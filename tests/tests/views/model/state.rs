//! The world's types.

use std::fmt;

use mirrorset::ecs::Registry;
use mirrorset::history::RegisterHistory;
use mirrorset::prelude::*;

/// Tells an entity from all others, even from one that a restore has given the same id. It prints as `c7`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Serial {
    pub actor: Actor,
    pub number: u16,
}

/// A part in a history, which one entity plays at a time. It prints as a letter.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Actor(pub u8);

impl fmt::Debug for Actor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(b'a' + self.0))
    }
}

impl fmt::Debug for Serial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}{}", self.actor, self.number)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Folder {
    pub is_open: bool,
}
#[derive(Clone, Debug, PartialEq)]
pub struct Page;
#[derive(Clone, Debug, PartialEq)]
pub struct Boat;
#[derive(Clone, Debug, PartialEq)]
pub struct Hidden;
#[derive(Clone, Debug, PartialEq)]
pub struct Score(pub u8);
#[derive(Clone, Debug, PartialEq)]
pub struct Style(pub u8);
#[derive(Clone, Debug, PartialEq)]
pub struct Field(pub u8);
#[derive(Clone, Debug, PartialEq)]
pub struct Shelves(pub Vec<Shelf>);
#[derive(Clone, Debug, PartialEq)]
pub struct Target(pub Entity);

/// A key, and the keys of its books.
#[derive(Clone, Debug, PartialEq)]
pub struct Shelf(pub u8, pub Vec<u8>);

/// Which of the containers that can close are open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doors {
    pub right: bool,
    pub harbour: bool,
    pub overlay: bool,
}

/// The first position in the window of ranks.
#[derive(Clone, Debug, PartialEq)]
pub struct Scroll(pub u8);

pub struct Docked;

impl Relation for Docked {
    const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
}

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

pub fn new_world() -> World {
    let mut world = World::new();
    world.insert_resource(Doors { right: true, harbour: true, overlay: true });
    world.insert_resource(Scroll(0));
    world
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.keep::<Serial>("serial").unwrap();
    registry.keep::<Folder>("folder").unwrap();
    registry.keep::<Page>("page").unwrap();
    registry.keep::<Boat>("boat").unwrap();
    registry.keep::<Hidden>("hidden").unwrap();
    registry.keep::<Score>("score").unwrap();
    registry.keep::<Style>("style").unwrap();
    registry.keep::<Field>("field").unwrap();
    registry.keep::<Shelves>("shelves").unwrap();
    registry.keep::<Target>("target").unwrap();
    registry.keep_resource::<Doors>("doors").unwrap();
    registry.keep_resource::<Scroll>("scroll").unwrap();
    registry.keep_relation::<Docked>("docked").unwrap();
    registry
}
