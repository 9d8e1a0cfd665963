//! What the world says: which entities each rule matches, and all that their templates read.

use mirrorset::prelude::*;

use super::host::Part;
use super::rules::{FOLDER_EXIT, RANK_EXIT, WINDOW};
use super::state::*;

/// The rules for entities, in the order added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Folder,
    Mirror,
    Page,
    Boat,
    File,
    Rank,
    Token,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Container {
    Root,
    Left,
    Right,
    Harbour,
    Board,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Children,
    Docked,
}

impl Role {
    pub const ALL: [Self; 7] =
        [Self::Folder, Self::Mirror, Self::Page, Self::Boat, Self::File, Self::Rank, Self::Token];

    /// The rule whose template has this part. The frame's parts have none.
    pub fn of(part: Part) -> Option<Self> {
        match part {
            Part::Frame | Part::Left | Part::Right | Part::Harbour | Part::Overlay | Part::Footer => None,
            Part::Folder | Part::Contents | Part::Tail | Part::Tip | Part::Plate => Some(Self::Folder),
            Part::Shelf(_) | Part::Book(..) | Part::Ribbon(..) => Some(Self::Folder),
            Part::Mirror => Some(Self::Mirror),
            Part::Page | Part::Input(_) | Part::Popup => Some(Self::Page),
            Part::Boat | Part::Cabin => Some(Self::Boat),
            Part::File => Some(Self::File),
            Part::Rank => Some(Self::Rank),
            Part::Token | Part::Badge => Some(Self::Token),
        }
    }

    pub fn root(self) -> Part {
        [Part::Folder, Part::Mirror, Part::Page, Part::Boat, Part::File, Part::Rank, Part::Token][self as usize]
    }

    pub fn container(self) -> Container {
        match self {
            Self::Folder | Self::File => Container::Left,
            Self::Mirror => Container::Right,
            Self::Page => Container::Harbour,
            Self::Boat | Self::Token => Container::Root,
            Self::Rank => Container::Board,
        }
    }

    pub fn nested_in(self) -> Option<Slot> {
        match self {
            Self::Folder | Self::Mirror | Self::File => Some(Slot::Children),
            Self::Boat => Some(Slot::Docked),
            Self::Page | Self::Rank | Self::Token => None,
        }
    }

    pub fn offers(self, slot: Slot) -> bool {
        match slot {
            Slot::Children => !matches!(self, Self::Rank | Self::Token),
            Slot::Docked => matches!(self, Self::Folder | Self::Page | Self::Boat),
        }
    }

    pub fn is_a_pane_beside(self, other: Self) -> bool {
        matches!((self, other), (Self::Folder, Self::Mirror) | (Self::Mirror, Self::Folder))
    }

    /// How many pushes its exit lasts, if it has one.
    pub fn exit(self) -> Option<u32> {
        match self {
            Self::Folder => Some(FOLDER_EXIT),
            Self::Rank => Some(RANK_EXIT),
            Self::Page => Some(u32::MAX),
            Self::Mirror | Self::Boat | Self::File | Self::Token => None,
        }
    }

    /// By entity id, but for ranks.
    pub fn matches(self, world: &World) -> Vec<Entity> {
        let is_shown = |entity| !world.has::<Hidden>(entity);
        let matches = |&entity: &Entity| match self {
            Self::Folder | Self::Mirror => world.has::<Folder>(entity) && is_shown(entity),
            Self::Page => world.has::<Page>(entity),
            Self::Boat => world.has::<Boat>(entity),
            Self::File => score(world, entity).is_some_and(|score| score % 2 == 1) && is_shown(entity),
            Self::Rank => world.has::<Score>(entity) && target(world, entity).is_none_or(is_shown),
            Self::Token => world.has::<Style>(entity),
        };
        let mut entities = Vec::from_iter(world.entities().filter(matches));
        if self != Self::Rank {
            return entities;
        }
        entities.sort_by_cached_key(|&entity| (sort_key(world, entity), entity));
        entities.into_iter().skip(scroll(world).into()).take(WINDOW).collect()
    }
}

impl Container {
    pub fn is_open(self, world: &World) -> bool {
        match self {
            Self::Right => doors(world).right,
            Self::Harbour => doors(world).harbour,
            Self::Root | Self::Left | Self::Board => true,
        }
    }
}

impl Slot {
    pub fn parent(self, world: &World, child: Entity) -> Option<Entity> {
        self.hierarchy(world).parent(child)
    }

    /// Its position among its siblings, if it has a parent.
    pub fn position(self, world: &World, child: Entity) -> Option<usize> {
        self.hierarchy(world).children(self.parent(world, child)?).position(|sibling| sibling == child)
    }

    fn hierarchy(self, world: &World) -> mirrorset::ecs::Hierarchy<'_> {
        match self {
            Self::Children => world.hierarchy::<ChildOf>(),
            Self::Docked => world.hierarchy::<Docked>(),
        }
    }
}

/// An entity, as its templates see it. An exiting instance keeps the last of these.
pub struct Facts {
    pub is_open: bool,
    pub score: Option<u8>,
    pub style: Option<u8>,
    pub field: Option<u8>,
    pub shelves: Vec<Shelf>,
    pub target: Option<Entity>,
    pub target_is_a_page: Option<bool>,
    pub score_of_parents_target: Option<u8>,
    pub scroll: u8,
    pub sort_key: u32,
}

impl Facts {
    pub fn of(world: &World, entity: Entity) -> Self {
        let parents_target = Slot::Children.parent(world, entity).and_then(|parent| target(world, parent));
        Self {
            is_open: world.get::<Folder>(entity).is_some_and(|folder| folder.is_open),
            score: score(world, entity),
            style: world.get::<Style>(entity).map(|style| style.0),
            field: world.get::<Field>(entity).map(|field| field.0),
            shelves: world.get::<Shelves>(entity).map_or(Vec::new(), |shelves| shelves.0.clone()),
            target: target(world, entity),
            target_is_a_page: target(world, entity).map(|target| world.has::<Page>(target)),
            score_of_parents_target: parents_target.and_then(|target| score(world, target)),
            scroll: scroll(world),
            sort_key: sort_key(world, entity),
        }
    }
}

pub fn doors(world: &World) -> Doors {
    *world.resource().expect("no step removes it")
}

fn scroll(world: &World) -> u8 {
    world.resource::<Scroll>().expect("no step removes it").0
}

fn score(world: &World, entity: Entity) -> Option<u8> {
    world.get::<Score>(entity).map(|score| score.0)
}

fn target(world: &World, entity: Entity) -> Option<Entity> {
    world.get::<Target>(entity).map(|target| target.0).filter(|&target| world.contains(target))
}

/// The score leads. The style breaks ties, and an entity without one comes last.
fn sort_key(world: &World, entity: Entity) -> u32 {
    let style = world.get::<Style>(entity).map_or(256, |style| style.0.into());
    score(world, entity).map_or(0, |score| u32::from(score / 4) * 257 + style)
}
