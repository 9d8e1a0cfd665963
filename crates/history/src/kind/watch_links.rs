//! Copies of a relation, and the way back from its changes.

use mirrorset_ecs::rewind::Report;
use mirrorset_ecs::{ChangeKind, Entity, SourceReader, World};

use super::{Copied, Family, Kind, Links, Move, Place, Reversal, Watcher, Writes};

impl Kind for Links {
    fn copy(&self, world: &World) -> Box<dyn Copied> {
        Box::new(CopiedLinks { links: *self, families: self.families(world, world.entities(), |_| true) })
    }

    fn watch(&self, world: &mut World) -> Box<dyn Watcher> {
        Box::new(LinkWatcher { links: *self, reader: world.source_reader(self.source), seen: Vec::new() })
    }
}

struct CopiedLinks {
    links: Links,
    families: Vec<Family>,
}

impl Copied for CopiedLinks {
    fn restore(&self, world: &mut World) {
        self.links.make_only(world, &self.families);
    }
}

#[derive(Clone, Copy)]
struct Seen {
    place: Place,
    /// The sibling before it.
    after: Option<Entity>,
}

/// A reader says which children moved but not from where, so this remembers every child's place.
struct LinkWatcher {
    links: Links,
    reader: SourceReader,
    /// By slot.
    seen: Vec<Option<Seen>>,
}

impl LinkWatcher {
    /// The former place of each child that moved.
    fn catch_up(&mut self, world: &World) -> Vec<Move> {
        let hierarchy = (self.links.hierarchy)(world);
        let (mut former, mut affected) = (Vec::new(), Vec::new());
        for (child, kind) in self.reader.try_read(world).expect("a recorder checks its world") {
            // A new child's slot may still hold the place of the slot's last owner.
            let seen = if kind == ChangeKind::Added { None } else { self.seen[child.index() as usize].take() };
            former.push((child, seen.map(|seen| seen.place)));
            let neighbours_then = seen.map_or([None; 2], |seen| [seen.after, seen.place.before]);
            let now = [Some(child), hierarchy.previous_sibling(child), hierarchy.next_sibling(child)];
            affected.extend(neighbours_then.into_iter().chain(now).flatten());
        }
        for child in affected {
            let Some(place) = self.links.place_of(world, child) else { continue };
            let slot = child.index() as usize;
            if slot >= self.seen.len() {
                self.seen.resize(slot + 1, None);
            }
            self.seen[slot] = Some(Seen { place, after: hierarchy.previous_sibling(child) });
        }
        former
    }
}

impl Watcher for LinkWatcher {
    fn take(&mut self, world: &World, writes: Writes) -> Option<Box<dyn Reversal>> {
        let former = self.catch_up(world);
        // One place means nothing without the others, so the moves count or cancel out together.
        let counts = |&(child, place): &Move| writes == Writes::All || self.links.place_of(world, child) != place;
        former.iter().any(counts).then(|| Box::new(FormerPlaces { links: self.links, former }) as _)
    }

    fn skip(&mut self, world: &World) {
        self.catch_up(world);
    }
}

struct FormerPlaces {
    links: Links,
    former: Vec<Move>,
}

impl Reversal for FormerPlaces {
    fn report(&self) -> Report {
        (self.links.source, self.former.iter().map(|&(child, _)| child).collect())
    }

    fn holders(&self, world: &World) -> Vec<Entity> {
        let hierarchy = (self.links.hierarchy)(world);
        let ends = |&(child, place): &Move| [Some(child), place.map(|place| place.parent), hierarchy.parent(child)];
        self.former.iter().flat_map(ends).flatten().collect()
    }

    fn apply(self: Box<Self>, world: &mut World) {
        self.links.apply(world, &self.former);
    }
}
