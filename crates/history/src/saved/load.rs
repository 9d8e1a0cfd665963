//! From a saved world to a live one.

use std::collections::HashMap;

use mirrorset_ecs::{ChildOf, Entity, Registry, Source, SourceKind, World};

use super::SavedWorld;
use crate::codec::{Batch, FIRST_VERSION};
use crate::error::DataError;
use crate::kind::{Family, Links, NO_OWNER, Place};
use crate::schema::{Audit, Schema, bad_value};
use crate::staging;

/// A world's memory follows its highest slot. So a file keeps its ids only while they span no more
/// slots than this many, and [`SLOTS_PER_ENTITY`] for each entity.
const FREE_SLOTS: usize = 65_536;
const SLOTS_PER_ENTITY: usize = 16;

/// Which entity each id in a file became.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadedWorld {
    /// In order of the id in the file.
    pairs: Vec<(Entity, Entity)>,
    roots: Vec<Entity>,
}

impl LoadedWorld {
    /// The entity that has this id in the file. Costs O(log n).
    pub fn get(&self, saved: Entity) -> Option<Entity> {
        self.pairs.binary_search_by_key(&saved, |&(saved, _)| saved).ok().map(|position| self.pairs[position].1)
    }

    /// Each id in the file, in order, with its entity.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, Entity)> {
        self.pairs.iter().copied()
    }

    /// The entities that have no parent in [`ChildOf`]. A saved subtree has one.
    pub fn roots(&self) -> &[Entity] {
        &self.roots
    }
}

/// A whole file, read and checked, under the ids that it will have.
struct Staged {
    ids: Vec<Entity>,
    batches: Vec<(Source, Box<dyn Batch>)>,
    relations: Vec<(Links, Vec<Family>)>,
}

impl SavedWorld {
    /// Adds the file's entities to a world, and sets the resources that it has. Costs its size.
    ///
    /// In a world that has never had an entity, they keep their ids, unless those are very sparse.
    /// Otherwise they get new ones, and the links among them follow. No id is rewound, so a load can
    /// be undone.
    ///
    /// # Errors
    ///
    /// [`DataError::UnknownType`], [`DataError::UnknownVersion`], [`DataError::NoSavedForm`],
    /// [`DataError::BadValue`] or [`DataError::Malformed`], with the world unchanged.
    pub fn load(&self, world: &mut World, registry: &Registry) -> Result<LoadedWorld, DataError> {
        let slots = self.ids.last().map_or(0, |last| last.index() as usize);
        if world.is_unused() && slots < FREE_SLOTS + SLOTS_PER_ENTITY * self.ids.len() {
            let staged = self.stage(registry, self.ids.clone(), |_| Entity::DANGLING)?;
            if world.spawn_exactly(&self.ids) {
                return Ok(self.add(world, staged));
            }
        }
        self.load_as_new(world, registry, |_| Entity::DANGLING)
    }

    /// Makes a world equal to the file by changing only what differs. Costs the size of both.
    ///
    /// This is for a file that was saved from this world: a living entity whose id is in the file is
    /// taken to be that entity, and keeps its nodes, and its components that are not saved. All other
    /// entities are despawned, and the file's missing ones get new ids. It can be undone.
    ///
    /// # Errors
    ///
    /// As [`SavedWorld::load`], or as [`SavedWorld::of`] for a type in the world that would be lost.
    pub fn revert(&self, world: &mut World, registry: &Registry) -> Result<LoadedWorld, DataError> {
        let schema = Schema::new(registry);
        Audit::default().check_saving(world, &schema)?;
        let survivors: Vec<_> = self.ids.iter().map(|&id| world.contains(id).then_some(id)).collect();
        let doomed: Vec<_> = world.entities().filter(|&entity| self.position(entity).is_none()).collect();
        let missing = survivors.iter().filter(|survivor| survivor.is_none()).count();
        let Staged { ids, mut batches, relations } = world.spawn_prepared(missing, |new| {
            let mut new = new.iter().copied();
            let ids = survivors.iter().filter_map(|survivor| survivor.or_else(|| new.next()));
            self.stage(registry, ids.collect(), |_| Entity::DANGLING)
        })?;

        for links in schema.entries().iter().filter_map(|entry| entry.links()) {
            let in_file = relations.iter().find(|(other, _)| other.source == links.source);
            links.make_only(world, in_file.map_or(&[], |(_, families)| families));
        }
        doomed.into_iter().for_each(|entity| world.despawn_alone(entity));
        for entry in schema.entries() {
            let in_file = batches.iter().position(|&(source, _)| source == entry.source);
            let empty = || entry.codec().and_then(|codec| codec.batch(codec.version()));
            if let Some(batch) = in_file.map(|position| batches.swap_remove(position).1).or_else(empty) {
                batch.make_only(world);
            }
        }
        Ok(self.loaded(world, ids))
    }

    /// `outside` says what becomes of a link to an entity that the file lacks.
    pub(super) fn load_as_new(
        &self,
        world: &mut World,
        registry: &Registry,
        outside: fn(Entity) -> Entity,
    ) -> Result<LoadedWorld, DataError> {
        let staged = world.spawn_prepared(self.ids.len(), |ids| self.stage(registry, ids.to_vec(), outside))?;
        Ok(self.add(world, staged))
    }

    fn add(&self, world: &mut World, staged: Staged) -> LoadedWorld {
        staged.batches.into_iter().for_each(|(_, batch)| batch.insert(world, &[]));
        for (links, families) in staged.relations {
            for (parent, children) in families {
                children.into_iter().for_each(|child| links.place(world, child, Place { parent, before: None }));
            }
        }
        self.loaded(world, staged.ids)
    }

    fn loaded(&self, world: &World, ids: Vec<Entity>) -> LoadedWorld {
        let roots =
            ids.iter().copied().filter(|&entity| world.hierarchy::<ChildOf>().parent(entity).is_none()).collect();
        LoadedWorld { pairs: self.ids.iter().copied().zip(ids).collect(), roots }
    }

    fn stage(&self, registry: &Registry, ids: Vec<Entity>, outside: fn(Entity) -> Entity) -> Result<Staged, DataError> {
        let map_link = |target| self.position(target).map_or_else(|| outside(target), |position| ids[position]);
        let mut types = Types { registry, spellings: HashMap::new() };
        let versions = self.type_versions(registry)?;
        let mut positions = HashMap::new();
        let mut batches = Vec::new();
        let resources = [(SourceKind::Resource, NO_OWNER, NO_OWNER, &self.resources)];
        let entities = (0..ids.len()).map(|at| (SourceKind::Component, self.ids[at], ids[at], &self.components[at]));
        for (kind, saved_id, owner, values) in resources.into_iter().chain(entities) {
            for (name, value) in values {
                let position = match positions.get(&(kind, name)) {
                    Some(&position) => position,
                    None => {
                        let entry = types.find(kind, name)?;
                        let batch = staging::batch(
                            &entry,
                            name,
                            versions.get(&entry.source).map_or(FIRST_VERSION, |&(_, version)| version),
                        )?;
                        let position = batch.is_some().then_some(batches.len());
                        batches.extend(batch.map(|batch| (entry.source, batch)));
                        *positions.entry((kind, name)).or_insert(position)
                    }
                };
                if let Some(position) = position {
                    batches[position]
                        .1
                        .decode(owner, value, &map_link)
                        .map_err(|cause| bad_value(name, saved_id, cause))?;
                }
            }
        }
        let mut relations = Vec::new();
        for (name, families) in &self.relations {
            let family =
                |(parent, children): &Family| (map_link(*parent), children.iter().copied().map(map_link).collect());
            let links = types.find(SourceKind::Relation, name)?.links();
            relations.extend(links.map(|links| (links, families.iter().map(family).collect())));
        }
        Ok(Staged { ids, batches, relations })
    }

    /// The version that the file states for each type, with the name under which it does.
    fn type_versions(&self, registry: &Registry) -> Result<HashMap<Source, (&str, u32)>, DataError> {
        let mut versions = HashMap::new();
        for (name, &version) in &self.versions {
            let Some(registration) = registry.find(name) else { continue };
            if let Some((other, earlier)) = versions.insert(registration.source(), (name.as_str(), version))
                && earlier != version
            {
                return Err(DataError::Malformed(format!(
                    "{other:?} and {name:?} name the same type, but have the versions {earlier} and {version}; use only one"
                )));
            }
        }
        Ok(versions)
    }
}

/// Finds each type of a file once.
struct Types<'a> {
    registry: &'a Registry,
    spellings: HashMap<Source, &'a str>,
}

impl<'a> Types<'a> {
    /// With two names for one type, an entity could have two values of it, or two parents.
    fn find(&mut self, kind: SourceKind, name: &'a str) -> Result<crate::schema::Entry, DataError> {
        let entry = staging::find(self.registry, kind, name)?;
        match self.spellings.insert(entry.source, name) {
            Some(other) => {
                Err(DataError::Malformed(format!("{other:?} and {name:?} name the same type; use only one")))
            }
            None => Ok(entry),
        }
    }
}
