//! Copies of a subtree within its own world.

use mirrorset_ecs::{Entity, Registry, World};

use super::SavedWorld;
use super::capture::subtree;
use crate::error::DataError;
use crate::kind::Place;
use crate::schema::Schema;

/// Copies `root` and all below it in [`ChildOf`](mirrorset_ecs::ChildOf), with their saved
/// components, and returns the copy of `root`. Costs the size of the subtree.
///
/// Links within the subtree point at the copies, and links to the outside point where they did. A
/// copy whose original has a parent outside, in any kept relation, stands just after its original.
///
/// # Errors
///
/// As [`SavedWorld::of_subtree`], with the world unchanged.
pub fn duplicate(world: &mut World, registry: &Registry, root: Entity) -> Result<Entity, DataError> {
    let schema = Schema::new(registry);
    let saved = SavedWorld::of_entities(world, &schema, subtree(world, root)?, &|target| target)?;
    let loaded = saved.load_as_new(world, registry, |outside| outside)?;
    for links in schema.entries().iter().filter_map(|entry| entry.links()) {
        for (original, copy) in loaded.iter() {
            let is_outside = |place: &Place| loaded.get(place.parent).is_none();
            if let Some(place) = links.place_of(world, original).filter(is_outside) {
                links.place(world, copy, place);
            }
        }
    }
    Ok(loaded.get(root).expect("the root is in its subtree"))
}
