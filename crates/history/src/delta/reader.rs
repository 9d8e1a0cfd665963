use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;

use mirrorset_ecs::{ChangeKind, Entity, Registry, Source, SourceKind, SourceReader, World};

use super::Delta;
use super::mentions::Mentions;
use super::message::ValueChanges;
use crate::error::DataError;
use crate::kind::NO_OWNER;
use crate::schema::{Audit, Entry, Schema};

/// Makes the deltas for one [`Replica`](super::Replica), or for several that start together.
///
/// Like any reader it has its own position, so a slow replica gets fewer, larger deltas.
///
/// ```
/// use mirrorset_ecs::{Registry, World};
/// use mirrorset_history::{DeltaReader, RegisterHistory, Replica};
///
/// let mut registry = Registry::new();
/// registry.keep::<u32>("fuel")?.saved();
/// let (mut server, mut client) = (World::new(), World::new());
/// let mut reader = DeltaReader::new(&mut server, &registry);
/// let mut replica = Replica::new();
///
/// let ship = server.spawn((5_u32,));
/// let packet = serde_json::to_vec(&reader.read(&server)?)?;
/// replica.apply(&mut client, &registry, &serde_json::from_slice(&packet)?)?;
/// assert_eq!(client.get(replica.local(ship).unwrap()), Some(&5_u32));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DeltaReader {
    schema: Schema,
    audit: Audit,
    census: SourceReader,
    /// For each entry of the schema, if it is sent.
    readers: Vec<Option<SourceReader>>,
    unsent: Unsent,
    mentions: Mentions,
    sequence: u64,
}

/// Changes stay here until a delta has been made of them, so that a failed read loses none.
#[derive(Default)]
struct Unsent {
    despawned: BTreeSet<Entity>,
    spawned: BTreeSet<Entity>,
    /// For each entry of the schema.
    changed: Vec<BTreeSet<Entity>>,
}

impl DeltaReader {
    /// Starts following a world's entities, saved components and resources, and kept relations.
    /// Types that are registered later are unknown to it.
    pub fn new(world: &mut World, registry: &Registry) -> Self {
        let schema = Schema::new(registry);
        let mut follow = |entry: &Entry| {
            (entry.codec().is_some() || entry.links().is_some()).then(|| world.source_reader(entry.source))
        };
        let readers: Vec<_> = schema.entries().iter().map(&mut follow).collect();
        Self {
            audit: Audit::default(),
            census: world.source_reader(Source::entities()),
            unsent: Unsent { changed: vec![BTreeSet::new(); readers.len()], ..Unsent::default() },
            mentions: Mentions::default(),
            sequence: 0,
            schema,
            readers,
        }
    }

    /// What has changed since the last delta; at first, everything. Costs what it holds.
    ///
    /// # Errors
    ///
    /// As [`SavedWorld::of`](crate::SavedWorld::of), or [`DataError::History`] for another world. The
    /// changes then stay unread.
    pub fn read(&mut self, world: &World) -> Result<Delta, DataError> {
        self.collect(world)?;
        self.audit.check_saving(world, &self.schema)?;
        let mut delta = Delta {
            version: Delta::FORMAT_VERSION,
            sequence: self.sequence,
            despawned: self.unsent.despawned.iter().copied().collect(),
            spawned: self.unsent.spawned.iter().copied().collect(),
            components: Vec::new(),
            resources: Vec::new(),
            relations: Vec::new(),
            checksum: None,
        };
        for (position, (entry, changed)) in self.schema.entries().iter().zip(&self.unsent.changed).enumerate() {
            if let Some(links) = entry.links() {
                let living = changed.iter().filter(|&&child| world.contains(child));
                let moves: Vec<_> = living.map(|&child| (child, links.place_of(world, child))).collect();
                delta.relations.extend((!moves.is_empty()).then(|| (entry.name.clone(), moves)));
            } else if let Some(changes) = encode(world, entry, position, changed, &mut self.mentions)? {
                let is_resource = entry.source.kind() == SourceKind::Resource;
                if is_resource { &mut delta.resources } else { &mut delta.components }.push(changes);
            }
        }
        delta.checksum = delta.due_checksum();
        self.unsent.despawned.clear();
        self.unsent.spawned.clear();
        self.unsent.changed.iter_mut().for_each(BTreeSet::clear);
        self.sequence += u64::from(!delta.is_empty());
        Ok(delta)
    }

    fn collect(&mut self, world: &World) -> Result<(), DataError> {
        let Unsent { despawned, spawned, changed } = &mut self.unsent;
        for (entity, kind) in self.census.try_read(world)? {
            match kind {
                ChangeKind::Added => {
                    spawned.insert(entity);
                    for (entry, owner) in self.mentions.holders_of(entity) {
                        changed[entry].insert(owner);
                    }
                }
                ChangeKind::Removed if !spawned.remove(&entity) => drop(despawned.insert(entity)),
                ChangeKind::Removed | ChangeKind::Changed => {}
            }
        }
        for (reader, changed) in self.readers.iter_mut().zip(changed) {
            let Some(reader) = reader else { continue };
            let is_resource = reader.source().kind() == SourceKind::Resource;
            changed.extend(reader.try_read(world)?.map(|(owner, _)| if is_resource { NO_OWNER } else { owner }));
        }
        Ok(())
    }
}

fn encode(
    world: &World,
    entry: &Entry,
    position: usize,
    changed: &BTreeSet<Entity>,
    mentions: &mut Mentions,
) -> Result<Option<ValueChanges>, DataError> {
    let Some(codec) = entry.codec() else { return Ok(None) };
    let (mut set, mut removed) = (Vec::new(), Vec::new());
    for &owner in changed {
        let targets = RefCell::new(Vec::new());
        let map_link = |target| {
            targets.borrow_mut().push(target);
            if world.contains(target) { target } else { Entity::DANGLING }
        };
        match entry.encode(world, owner, &map_link)? {
            Some(value) => set.push((owner, value)),
            None if owner == NO_OWNER || world.contains(owner) => removed.push(owner),
            None => {}
        }
        mentions.set((position, owner), targets.into_inner());
    }
    let any = !set.is_empty() || !removed.is_empty();
    Ok(any.then(|| ValueChanges { name: entry.name.clone(), version: codec.version(), set, removed }))
}

impl fmt::Debug for DeltaReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeltaReader").field("sequence", &self.sequence).finish_non_exhaustive()
    }
}
