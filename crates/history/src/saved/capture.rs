//! From a world to a saved one.

use mirrorset_ecs::{ChildOf, Entity, Registry, SourceKind, World, WorldError};

use super::SavedWorld;
use super::contents::Named;
use crate::codec::FIRST_VERSION;
use crate::error::DataError;
use crate::json::MapLink;
use crate::kind::NO_OWNER;
use crate::schema::{Audit, Entry, Schema};

impl SavedWorld {
    /// Saves a world's entities, and its saved components, resources and relations. Costs its size.
    ///
    /// A link to an entity that is not alive is saved as [`Entity::DANGLING`].
    ///
    /// # Errors
    ///
    /// [`DataError::History`] or [`DataError::NoSavedForm`] for a type that would be lost, and
    /// [`DataError::BadValue`] for a value that fails to serialise or nests too deep.
    pub fn of(world: &World, registry: &Registry) -> Result<Self, DataError> {
        let schema = Schema::new(registry);
        Audit::default().check_saving(world, &schema)?;
        let map_link = |target| if world.contains(target) { target } else { Entity::DANGLING };
        let mut saved = Self::of_entities(world, &schema, world.entities().collect(), &map_link)?;
        saved.resources = saved.encode(world, schema.of_kind(SourceKind::Resource), NO_OWNER, &map_link)?;
        Ok(saved)
    }

    /// Saves `root` and all below it in [`ChildOf`], as a prefab. Costs the size of the subtree.
    ///
    /// It holds no resources, and no relations to entities outside. Links to those are saved as
    /// [`Entity::DANGLING`].
    ///
    /// # Errors
    ///
    /// [`DataError::History`] if `root` is not alive, or as [`SavedWorld::of`].
    pub fn of_subtree(world: &World, registry: &Registry, root: Entity) -> Result<Self, DataError> {
        let ids = subtree(world, root)?;
        let map_link = |target| if ids.binary_search(&target).is_ok() { target } else { Entity::DANGLING };
        Self::of_entities(world, &Schema::new(registry), ids.clone(), &map_link)
    }

    /// `ids` are alive, and in order.
    pub(super) fn of_entities(
        world: &World,
        schema: &Schema,
        ids: Vec<Entity>,
        map_link: MapLink<'_>,
    ) -> Result<Self, DataError> {
        for (source, _) in world.sources().filter(|&(source, count)| count > 0 && source.kind() == SourceKind::Relation)
        {
            schema.get(source)?;
        }
        let mut saved = Self::default();
        for &entity in &ids {
            let mut entries =
                world.components_of(entity).map(|source| schema.get(source)).collect::<Result<Vec<_>, _>>()?;
            entries.sort_by_key(|entry| &entry.name);
            entries.iter().try_for_each(|entry| entry.check_saving())?;
            let components = saved.encode(world, entries.into_iter(), entity, map_link)?;
            saved.components.push(components);
        }
        for entry in schema.entries() {
            let Some(links) = entry.links() else { continue };
            let families = links.families(world, ids.iter().copied(), |child| ids.binary_search(child).is_ok());
            if !families.is_empty() {
                saved.relations.push((entry.name.clone().into(), families));
            }
        }
        Ok(Self { ids, ..saved })
    }

    /// One owner's values of these types, whose versions it notes.
    fn encode<'s>(
        &mut self,
        world: &World,
        entries: impl Iterator<Item = &'s Entry>,
        owner: Entity,
        map_link: MapLink<'_>,
    ) -> Result<Named, DataError> {
        let mut named = Named::new();
        for entry in entries {
            let Some((value, codec)) = entry.encode(world, owner, map_link)?.zip(entry.codec()) else { continue };
            if codec.version() != FIRST_VERSION && !self.versions.contains_key(&entry.name) {
                self.versions.insert(entry.name.clone(), codec.version());
            }
            named.push((entry.name.clone().into(), value));
        }
        Ok(named)
    }
}

/// In id order.
pub(super) fn subtree(world: &World, root: Entity) -> Result<Vec<Entity>, WorldError> {
    if !world.contains(root) {
        return Err(WorldError::NoSuchEntity(root));
    }
    let mut ids: Vec<_> = world.hierarchy::<ChildOf>().descendants(root).chain([root]).collect();
    ids.sort_unstable();
    Ok(ids)
}
