use std::fmt;
use std::marker::PhantomData;

use mirrorset_ecs::{Entity, With, World, WorldError};

use super::sight::Seen;

/// Marks an entity that a camera sees. [`Octree::mark_visible`](crate::Octree::mark_visible) writes it.
///
/// A view whose rule is `With<Visible>` mounts just what is seen. A second camera or octree needs a
/// `Tag` of its own.
pub struct Visible<Tag = ()> {
    opacity: f32,
    tag: PhantomData<fn() -> Tag>,
}

impl<Tag> Visible<Tag> {
    /// As [`Seen::opacity`].
    pub fn opacity(&self) -> f32 {
        self.opacity
    }
}

impl<Tag> Clone for Visible<Tag> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Tag> Copy for Visible<Tag> {}

impl<Tag> PartialEq for Visible<Tag> {
    fn eq(&self, other: &Self) -> bool {
        self.opacity == other.opacity
    }
}

impl<Tag> fmt::Debug for Visible<Tag> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Visible").field("opacity", &self.opacity).finish()
    }
}

/// Makes the marks in the world equal `seen`. The world is the only record of what was marked, so
/// this stays right after a restore.
pub(super) fn mark<Tag: 'static>(world: &mut World, mut seen: Vec<Seen>) -> Result<(), WorldError> {
    seen.sort_unstable_by_key(|seen| seen.entity);
    let marked = world.query::<(Entity, With<Visible<Tag>>)>().into_iter().map(|(entity, ())| entity);
    let gone: Vec<_> = marked.filter(|entity| seen.binary_search_by_key(entity, |seen| seen.entity).is_err()).collect();

    world.remove_batch::<Visible<Tag>>(gone);
    for Seen { entity, opacity } in seen {
        let mark = Visible::<Tag> { opacity, tag: PhantomData };
        if world.get(entity) != Some(&mark) {
            world.insert(entity, (mark,))?;
        }
    }
    Ok(())
}
