//! What a history is made of, and how one comes from a seed.

use mirrorset::prelude::*;
use mirrorset::reconcile::ChildOrder;

use super::host::{Poke, Trouble};
use super::state::*;

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub order: ChildOrder,
    pub is_remote: bool,
    /// Whether the host lends its values.
    pub lends: bool,
}

/// A step that names an actor or a node which is not there does nothing, so any part of a history is a history.
#[derive(Clone, Debug)]
pub enum Step {
    Spawn(Actor),
    Change(Actor, Change),
    Doors(Doors),
    Scroll(u8),
    Snapshot,
    Restore,
    Checkpoint,
    /// To the saved checkpoint of this number, counted round.
    Rewind(u8),
    Release(Actor),
    Remount(Actor),
    Host(Pick, Deed),
    Pull(Weather),
    Push(Weather),
}

#[derive(Clone, Debug)]
pub enum Change {
    Despawn,
    Parent(Option<Actor>),
    Before(Actor),
    DockAt(Option<Actor>),
    DockBefore(Actor),
    Folder(Option<Folder>),
    Page(bool),
    Boat(bool),
    Hidden(bool),
    Score(Option<u8>),
    Style(Option<u8>),
    Field(Option<u8>),
    Shelves(Option<Vec<Shelf>>),
    Target(Option<Actor>),
}

/// One of the nodes that suit a deed, counted round: of an actor, or else of the frame.
#[derive(Clone, Copy, Debug)]
pub struct Pick(pub Option<Actor>, pub u8);

/// What the host or its user does to a node.
#[derive(Clone, Copy, Debug)]
pub enum Deed {
    Poke(Poke),
    Type(u8),
    Focus,
    DragInto(Pick),
    DragToFront,
    Lose { names_each: bool },
    FailLate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weather {
    Calm,
    /// A remote host does not catch up.
    Lag,
    Host(Trouble),
    /// This many of the rules' closures run, and the next panics.
    Fuse(u8),
}

pub fn entity_of(world: &World, actor: Actor) -> Option<Entity> {
    world.query::<(Entity, &Serial)>().into_iter().find(|(_, serial)| serial.actor == actor).map(|(entity, _)| entity)
}

impl Change {
    /// Returns `None` if it cannot be made.
    pub fn apply(&self, world: &mut World, entity: Entity) -> Option<()> {
        fn put<T: Send + Sync + 'static>(world: &mut World, entity: Entity, value: Option<T>) -> Option<()> {
            match value {
                Some(value) => world.insert(entity, (value,)).ok(),
                None => world.remove::<T>(entity).map(drop),
            }
        }
        match self.clone() {
            Self::Despawn => world.despawn(entity).ok(),
            Self::Parent(Some(parent)) => world.set_parent::<ChildOf>(entity, entity_of(world, parent)?).ok(),
            Self::Parent(None) => world.remove_parent::<ChildOf>(entity).map(drop),
            Self::Before(next) => world.insert_before::<ChildOf>(entity, entity_of(world, next)?).ok(),
            Self::DockAt(Some(parent)) => world.set_parent::<Docked>(entity, entity_of(world, parent)?).ok(),
            Self::DockAt(None) => world.remove_parent::<Docked>(entity).map(drop),
            Self::DockBefore(next) => world.insert_before::<Docked>(entity, entity_of(world, next)?).ok(),
            Self::Folder(folder) => put(world, entity, folder),
            Self::Page(is) => put(world, entity, is.then_some(Page)),
            Self::Boat(is) => put(world, entity, is.then_some(Boat)),
            Self::Hidden(is) => put(world, entity, is.then_some(Hidden)),
            Self::Score(score) => put(world, entity, score.map(Score)),
            Self::Style(style) => put(world, entity, style.map(Style)),
            Self::Field(field) => put(world, entity, field.map(Field)),
            Self::Shelves(shelves) => put(world, entity, shelves.map(Shelves)),
            Self::Target(None) => put(world, entity, None::<Target>),
            Self::Target(Some(target)) => put(world, entity, Some(Target(entity_of(world, target)?))),
        }
    }
}

/// Each history leaves out some sorts of step, so that the others meet more often, and calm lasts longer.
pub fn generate(seed: u64, frames: usize) -> (Setup, Vec<Step>) {
    let mut dice = Dice { state: seed, actors: 1, steps: Vec::new() };
    dice.actors = dice.pick([3, 4, 6, 6, 8, 12]);
    let order =
        dice.pick([ChildOrder::Positional, ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered]);
    let setup = Setup { order, is_remote: dice.chance(30), lends: dice.chance(50) };
    let [storms, drags, losses, restores] = [(); 4].map(|()| dice.pick([0, 0, 5, 15]));
    let lags = if setup.is_remote { dice.pick([0, 15, 50]) } else { 0 };
    (0..dice.actors).for_each(|actor| dice.spawn(Actor(actor)));
    for _ in 0..frames {
        let is_lagging = dice.chance(lags);
        for _ in 0..dice.below(5) {
            dice.act(drags, losses, storms);
            dice.edit(restores);
        }
        if !dice.chance(storms) {
            let weather = dice.weather(storms / 2, is_lagging);
            dice.steps.push(Step::Pull(weather));
        }
        (0..dice.pick([0, 0, 0, 1, 1, 2, 3, 10])).for_each(|_| dice.edit(restores));
        let weather = dice.weather(storms * 2, is_lagging);
        dice.steps.push(Step::Push(weather));
    }
    dice.steps.push(Step::Push(Weather::Calm));
    (setup, dice.steps)
}

struct Dice {
    state: u64,
    actors: u8,
    steps: Vec<Step>,
}

impl Dice {
    /// A linear congruential generator, of which only the high bits are random enough.
    fn bits(&mut self) -> u32 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 32) as u32
    }

    fn below(&mut self, end: u8) -> u8 {
        ((u64::from(self.bits()) * u64::from(end)) >> 32) as u8
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[usize::from(self.below(N as u8))]
    }

    fn usually<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(80).then(|| make(self))
    }

    fn actor(&mut self) -> Actor {
        Actor(self.below(self.actors))
    }

    /// Half the time one of the first two, so that some families are wide.
    fn parent(&mut self) -> Actor {
        if self.chance(50) { Actor(self.below(2)) } else { self.actor() }
    }

    /// Distinct keys, in any order.
    fn keys(&mut self) -> Vec<u8> {
        let mut keys = vec![0, 1, 2, 3];
        (0..self.below(4)).map(|_| keys.swap_remove(self.below(keys.len() as u8).into())).collect()
    }

    fn change(&mut self) -> Change {
        match self.below(24) {
            0 => Change::Despawn,
            1..=3 => Change::Parent(self.usually(Self::parent)),
            4 | 5 => Change::Before(self.actor()),
            6 | 7 => Change::DockAt(self.usually(Self::parent)),
            8 => Change::DockBefore(self.actor()),
            9 | 10 => Change::Folder(self.usually(|dice| Folder { is_open: dice.chance(75) })),
            11 => Change::Page(self.chance(50)),
            12 => Change::Boat(self.chance(50)),
            13 => Change::Hidden(self.chance(30)),
            14..=16 => Change::Score(self.usually(|dice| dice.below(16))),
            17 | 18 => Change::Style(self.usually(|dice| dice.below(6))),
            19 | 20 => Change::Field(self.usually(|dice| dice.below(16))),
            21 => Change::Shelves(
                self.usually(|dice| dice.keys().into_iter().map(|key| Shelf(key, dice.keys())).collect()),
            ),
            _ => Change::Target(self.usually(Self::actor)),
        }
    }

    fn spawn(&mut self, actor: Actor) {
        self.steps.push(Step::Spawn(actor));
        let traits = [
            (50, Change::Folder(Some(Folder { is_open: true }))),
            (40, Change::Page(true)),
            (30, Change::Boat(true)),
            (70, Change::Score(Some(self.below(16)))),
            (70, Change::Style(Some(self.below(6)))),
            (70, Change::Field(Some(self.below(16)))),
            (60, Change::Parent(Some(self.parent()))),
        ];
        for (percent, change) in traits {
            if self.chance(percent) {
                self.steps.push(Step::Change(actor, change));
            }
        }
    }

    fn edit(&mut self, restores: u8) {
        let actor = self.actor();
        let step = match self.below(40) {
            _ if self.chance(restores) => match self.below(4) {
                0 => Step::Snapshot,
                1 => Step::Restore,
                2 => Step::Checkpoint,
                _ => Step::Rewind(self.below(4)),
            },
            0..=5 => return self.spawn(actor),
            6 => Step::Doors(Doors { right: self.chance(70), harbour: self.chance(80), overlay: self.chance(80) }),
            7 => Step::Scroll(self.below(4)),
            8 => Step::Release(actor),
            9 => Step::Remount(actor),
            _ => Step::Change(actor, self.change()),
        };
        self.steps.push(step);
    }

    fn node(&mut self) -> Pick {
        Pick(self.chance(92).then(|| self.actor()), self.below(60))
    }

    fn act(&mut self, drags: u8, losses: u8, storms: u8) {
        let deed = match self.below(10) {
            _ if self.chance(drags) => {
                let holder = self.node();
                self.pick([Deed::DragInto(holder), Deed::DragToFront])
            }
            _ if self.chance(losses) => Deed::Lose { names_each: self.chance(50) },
            _ if self.chance(storms / 4) => Deed::FailLate,
            0 if self.chance(30) => Deed::Poke(Poke::Despawn),
            0..=2 => Deed::Poke(self.pick([Poke::Release, Poke::Increment, Poke::DiscardDrafts])),
            3 => Deed::Focus,
            _ => Deed::Type(self.below(16)),
        };
        let node = self.node();
        self.steps.push(Step::Host(node, deed));
    }

    fn weather(&mut self, storms: u8, is_lagging: bool) -> Weather {
        match self.below(4) {
            _ if !self.chance(storms) => [Weather::Calm, Weather::Lag][usize::from(is_lagging)],
            0 => Weather::Host(Trouble::Refusals(1 << self.below(12))),
            1 => Weather::Host(Trouble::Refusals(self.bits() & self.bits())),
            2 => Weather::Host(Trouble::Panic(self.below(12))),
            _ => Weather::Fuse(self.below(12)),
        }
    }
}
