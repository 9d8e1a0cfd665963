use mirrorset_ecs::Entity;

use super::Input;
use crate::graph::{Counts, Target};
use crate::tree::{InstanceId, Tree};

/// What inputs read of the view, and what they tell it.
#[expect(missing_debug_implementations, reason = "public only to a sealed trait")]
pub struct Scope<'w> {
    pub(crate) tree: &'w Tree,
    pub(super) counts: &'w Counts,
    /// `None` for a rule's filters and sort keys, which are read before there is an instance.
    pub(crate) instance: Option<InstanceId>,
    /// What has been reached through links since this was last cleared.
    pub(crate) reached: &'w mut Vec<Target>,
}

impl<'w> Scope<'w> {
    #[inline]
    pub(crate) fn new(tree: &'w Tree, counts: &'w Counts, reached: &'w mut Vec<Target>) -> Self {
        reached.clear();
        Self { tree, counts, instance: None, reached }
    }

    /// Reads an input for an entity, or for none.
    #[inline(always)]
    pub(crate) fn read<I: Input>(&mut self, columns: &I::Columns<'w>, entity: Option<Entity>) -> Option<I::Value<'w>> {
        I::read(columns, self, entity.unwrap_or(Entity::DANGLING))
    }
}
