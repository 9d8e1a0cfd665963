use crate::entity::Timeline;
use crate::world::World;

/// The resource that an [`Outline`](super::Outline) leaves in a world that it restores. It is no part
/// of the world's state, so history neither keeps it nor asks for it to be registered.
#[derive(Debug)]
pub struct Restored(pub(super) Timeline);

impl World {
    /// The timeline that began when a snapshot was last restored, if one has been.
    ///
    /// A rewind to a checkpoint does not count: it corrects the recent past, and a replay leads back
    /// to the present, where a snapshot replaces the present.
    #[doc(hidden)]
    pub fn last_restore(&self) -> Option<Timeline> {
        self.resource::<Restored>().map(|restored| restored.0)
    }
}
