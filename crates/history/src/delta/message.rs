use mirrorset_ecs::Entity;
use serde::{Deserialize, Serialize};

use crate::json::Value;
use crate::kind::Move;

/// The net changes to a world between two reads of a [`DeltaReader`](super::DeltaReader), under
/// that world's ids. Send it in any serde format.
///
/// One whose format is newer than [`Delta::FORMAT_VERSION`] fails to deserialise, with an error that says so.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Delta {
    /// Comes first, since a newer delta may differ in all that follows.
    pub(super) version: u64,
    pub(super) sequence: u64,
    /// An id that was reissued is in both lists.
    pub(super) despawned: Vec<Entity>,
    pub(super) spawned: Vec<Entity>,
    pub(super) components: Vec<ValueChanges>,
    pub(super) resources: Vec<ValueChanges>,
    pub(super) relations: Vec<(String, Vec<Move>)>,
    /// Of all the other fields. Version 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) checksum: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ValueChanges {
    pub(super) name: String,
    pub(super) version: u32,
    pub(super) set: Vec<(Entity, Value)>,
    pub(super) removed: Vec<Entity>,
}

impl Delta {
    /// The version of the serialised form that this release writes. It applies this one and all before it.
    pub const FORMAT_VERSION: u64 = 2;

    /// Its number. A reader's first delta is 0, and holds the whole world.
    pub fn sequence(&self) -> u64 {
        self.sequence
    }

    /// How many spawns, despawns, values and moves it holds.
    pub fn len(&self) -> usize {
        let values =
            self.components.iter().chain(&self.resources).map(|changes| changes.set.len() + changes.removed.len());
        let moves = self.relations.iter().map(|(_, moves)| moves.len());
        self.despawned.len() + self.spawned.len() + values.chain(moves).sum::<usize>()
    }

    /// Whether nothing changed. An empty delta takes no number, so it need not be sent.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
