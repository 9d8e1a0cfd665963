use std::collections::BTreeMap;
use std::fmt;

use mirrorset_ecs::Entity;

use crate::json::{Key, Value};
use crate::kind::Family;

/// What the `"format"` key holds.
pub(super) const FORMAT_NAME: &str = "mirrorset-world";

/// Values under the names of their types.
pub(super) type Named = Vec<(Key, Value)>;

/// A world, or a subtree of one, as it stands in a file. It can be loaded any number of times.
///
/// ```
/// use mirrorset_ecs::{Registry, World};
/// use mirrorset_history::{RegisterHistory, SavedWorld};
///
/// let mut registry = Registry::new();
/// registry.keep::<String>("name")?.saved();
/// let mut world = World::new();
/// let tree = world.spawn((String::from("oak"),));
/// let json = SavedWorld::of(&world, &registry)?.to_json();
///
/// let mut other = World::new();
/// SavedWorld::from_json(json)?.load(&mut other, &registry)?;
/// assert_eq!(other.get::<String>(tree).unwrap(), "oak");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct SavedWorld {
    /// Of each type that is past its first.
    pub(super) versions: BTreeMap<String, u32>,
    pub(super) resources: Named,
    /// In rising slots.
    pub(super) ids: Vec<Entity>,
    /// For each of `ids`.
    pub(super) components: Vec<Named>,
    /// Each is a forest over `ids`.
    pub(super) relations: Vec<(Key, Vec<Family>)>,
}

impl SavedWorld {
    /// The version of the file format that this release writes. It reads this one and all before it.
    pub const FORMAT_VERSION: u64 = 1;

    /// The entities, by the ids that they had when saved, in id order.
    pub fn entities(&self) -> &[Entity] {
        &self.ids
    }

    pub(super) fn position(&self, id: Entity) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }
}

impl fmt::Debug for SavedWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedWorld").field("entities", &self.ids.len()).finish_non_exhaustive()
    }
}
