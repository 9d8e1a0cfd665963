use std::collections::{HashMap, HashSet};

use mirrorset_ecs::forest::Forest;
use mirrorset_ecs::rewind::Timeline;
use mirrorset_ecs::{ChangeKind, Entity, Registry, Source, SourceKind, SourceReader, World, WorldError, WorldId};

use super::Delta;
use super::order::SourceOrder;
use crate::codec::Batch;
use crate::error::DataError;
use crate::kind::{Links, Move, NO_OWNER};
use crate::schema::bad_value;
use crate::staging;

/// Applies one [`DeltaReader`](super::DeltaReader)'s deltas to one world, and maps their ids.
///
/// The world may have entities and components of its own, which are left alone. So are its own changes
/// to replicated values, until the source changes those. An entity that a restore of the world
/// takes away is no longer replicated.
#[derive(Debug, Default)]
pub struct Replica {
    followed: Option<Followed>,
    /// Dangling for an entity that a restore took away.
    local: HashMap<Entity, Entity>,
    remote: HashMap<Entity, Entity>,
    order: SourceOrder,
    sequence: u64,
}

/// The world, as the last delta left it.
#[derive(Debug)]
struct Followed {
    world: WorldId,
    timeline: Timeline,
    census: SourceReader,
}

/// A whole delta, read and checked.
struct Staged<'d> {
    spawned: Vec<Entity>,
    /// With the local owners whose values go.
    batches: Vec<(Box<dyn Batch>, Vec<Entity>)>,
    /// Under the source's ids.
    relations: Vec<(Links, &'d [Move])>,
}

impl Replica {
    /// A replica that waits for a reader's first delta.
    pub fn new() -> Self {
        Self::default()
    }

    /// The local entity for one of the source's. Constant time.
    pub fn local(&self, remote: Entity) -> Option<Entity> {
        self.local.get(&remote).copied().filter(|&local| local != Entity::DANGLING)
    }

    /// The source's entity for a local one. Constant time.
    pub fn remote(&self, local: Entity) -> Option<Entity> {
        self.remote.get(&local).copied()
    }

    /// Makes a delta's changes to the world. Costs what the delta holds.
    ///
    /// # Errors
    ///
    /// [`DataError::Damaged`], [`DataError::OutOfSequence`], [`DataError::Cycle`], [`DataError::History`]
    /// for a world other than the one before, or as [`SavedWorld::load`](crate::SavedWorld::load). The
    /// world is then unchanged, and the same delta is still due.
    pub fn apply(&mut self, world: &mut World, registry: &Registry, delta: &Delta) -> Result<(), DataError> {
        if self.followed.as_ref().is_some_and(|followed| followed.world != world.id()) {
            return Err(WorldError::WrongWorld.into());
        }
        if delta.checksum != delta.due_checksum() {
            return Err(DataError::Damaged);
        }
        if delta.sequence != self.sequence {
            return Err(DataError::OutOfSequence { expected: self.sequence, found: delta.sequence });
        }
        self.follow(world);
        let staged = world.spawn_prepared(delta.spawned.len(), |spawned| self.stage(registry, delta, spawned))?;

        let mut despawned = Vec::new();
        for remote in &delta.despawned {
            self.order.despawn(*remote);
            despawned.extend(self.local.remove(remote).inspect(|local| _ = self.remote.remove(local)));
        }
        for (&remote, local) in delta.spawned.iter().zip(staged.spawned) {
            self.local.insert(remote, local);
            self.remote.insert(local, remote);
        }
        // Survivors move out before their parents go.
        for (links, moves) in staged.relations {
            let moves = self.order.translate(links, moves, world, |remote| self.local.get(&remote).copied());
            links.apply(world, &moves);
        }
        world.despawn_batch(&despawned);
        staged.batches.into_iter().for_each(|(batch, removed)| batch.insert(world, &removed));
        self.followed.get_or_insert_with(|| Followed {
            world: world.id(),
            timeline: world.timeline(),
            census: world.source_reader(Source::entities()),
        });
        self.follow(world);
        self.sequence += u64::from(!delta.is_empty());
        Ok(())
    }

    /// Lets go of the ids that a restore has taken back, since they may come to name other entities.
    fn follow(&mut self, world: &World) {
        let Some(Followed { timeline, census, .. }) = &mut self.followed else { return };
        let changes = census.try_read(world).expect("the world has been checked");
        if std::mem::replace(timeline, world.timeline()) != world.timeline() {
            let replaced = changes.filter(|&(_, kind)| kind != ChangeKind::Changed);
            let lost = replaced.filter_map(|(local, _)| self.remote.remove(&local));
            self.local.extend(lost.map(|remote| (remote, Entity::DANGLING)));
        }
    }

    fn stage<'d>(&self, registry: &Registry, delta: &'d Delta, spawned: &[Entity]) -> Result<Staged<'d>, DataError> {
        if let Some(unknown) = delta.despawned.iter().find(|remote| !self.local.contains_key(remote)) {
            let message = format!("the delta despawns entity {unknown}, which no delta before it spawned");
            return Err(DataError::Malformed(message));
        }
        let despawned: HashSet<_> = delta.despawned.iter().collect();
        let surviving = |remote: Entity| self.local.get(&remote).copied().filter(|_| !despawned.contains(&remote));
        let mut new = HashMap::new();
        for (&remote, &local) in delta.spawned.iter().zip(spawned) {
            if new.insert(remote, local).or(surviving(remote)).is_some() {
                return Err(DataError::Malformed(format!("the delta spawns entity {remote}, which exists already")));
            }
        }
        let local = |remote: Entity| new.get(&remote).copied().or_else(|| surviving(remote));
        let known = |remote: Entity| {
            let unknown = || format!("the delta changes entity {remote}, which no delta before it spawned");
            local(remote).ok_or_else(|| DataError::Malformed(unknown()))
        };
        let map_link = |target| local(target).unwrap_or(Entity::DANGLING);

        let mut staged = Staged { spawned: spawned.to_vec(), batches: Vec::new(), relations: Vec::new() };
        for (kind, types) in [(SourceKind::Component, &delta.components), (SourceKind::Resource, &delta.resources)] {
            let owner = |remote| if kind == SourceKind::Resource { Ok(NO_OWNER) } else { known(remote) };
            for changes in types {
                let entry = staging::find(registry, kind, &changes.name)?;
                let Some(mut batch) = staging::batch(&entry, &changes.name, changes.version)? else { continue };
                for &(remote, ref value) in &changes.set {
                    batch
                        .decode(owner(remote)?, value, &map_link)
                        .map_err(|cause| bad_value(&changes.name, remote, cause))?;
                }
                staged.batches.push((batch, changes.removed.iter().copied().map(owner).collect::<Result<_, _>>()?));
            }
        }
        for (name, moves) in &delta.relations {
            let Some(links) = staging::find(registry, SourceKind::Relation, name)?.links() else { continue };
            check_moves(name, moves)?;
            for &(child, to) in moves {
                let named = [Some(child), to.map(|to| to.parent), to.and_then(|to| to.before)];
                named.into_iter().flatten().try_for_each(|remote| known(remote).map(drop))?;
            }
            staged.relations.push((links, moves));
        }
        Ok(staged)
    }
}

/// Refuses moves that no world could have made. A cycle through other links may be the replica's own doing.
fn check_moves(relation: &str, moves: &[Move]) -> Result<(), DataError> {
    let mut nodes = HashMap::new();
    for (&(child, _), node) in moves.iter().zip(0..) {
        if nodes.insert(child, node).is_some() {
            return Err(DataError::Malformed(format!("the delta moves entity {child} twice in {relation:?}")));
        }
    }
    let mut forest = Forest::new();
    for (child, parent) in moves.iter().filter_map(|&(child, place)| Some((child, place?.parent))) {
        if nodes.get(&parent).is_some_and(|&above| forest.link(nodes[&child], above, None).is_err()) {
            return Err(DataError::Cycle { relation: relation.to_owned(), child, parent });
        }
    }
    Ok(())
}
