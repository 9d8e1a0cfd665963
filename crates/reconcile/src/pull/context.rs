//! What a handler can see and do.

use std::fmt;

use mirrorset_ecs::{Bundle, Commands, Component, Entity, World};

use super::departed::Departed;
use crate::host::NodeId;
use crate::tree::{Flag, InstanceId, Life, Tree};

/// What a handler asks of the view.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Requests {
    pub(super) bubble: bool,
    pub(super) release: bool,
    pub(super) discard_drafts: bool,
}

/// A handler's access to the world. It reads at once; its changes are made as soon as it returns, so
/// the next handler sees them.
pub struct Context<'a> {
    pub(super) world: &'a World,
    pub(super) commands: &'a mut Commands,
    pub(super) tree: &'a Tree,
    pub(super) departed: &'a Departed,
    pub(super) instance: InstanceId,
    pub(super) target: InstanceId,
    /// The event is from a state that a restore has replaced.
    pub(super) is_outdated: bool,
    pub(super) requests: Requests,
}

impl<'a> Context<'a> {
    /// The entity whose node has the handler. It is [`Entity::DANGLING`] if the rule has no entity,
    /// or if the entity was despawned and its node is exiting.
    pub fn entity(&self) -> Entity {
        self.entity_at(self.instance).unwrap_or(Entity::DANGLING)
    }

    /// The entity whose node the event began at, which differs once it has bubbled.
    pub fn target(&self) -> Entity {
        self.entity_at(self.target).unwrap_or(Entity::DANGLING)
    }

    /// The entity of a node that a payload names, even if that node has just been destroyed or that
    /// entity despawned. It is `None` once a restore may have given the id to another entity.
    pub fn entity_of(&self, node: NodeId) -> Option<Entity> {
        let (entity, may_be_reissued) = match self.tree.locate(node).map(|at| &self.tree[at.instance]) {
            Some(record) => (record.entity?, record.is(Flag::Orphaned)),
            None => self.departed.entity_of(self.world, node)?,
        };
        let is_another = may_be_reissued && (self.is_outdated || self.world.contains(entity));
        (!is_another).then_some(entity)
    }

    /// The item of the nearest keyed list of `T` around the node that the event began at.
    pub fn item<T: 'static>(&self) -> Option<&'a T> {
        self.tree.item(self.target)
    }

    /// The world, to read.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// A component of [`Context::entity`].
    pub fn get<T: Component>(&self) -> Option<&'a T> {
        self.world.get(self.entity())
    }

    /// A resource, if the world has it.
    pub fn resource<T: Component>(&self) -> Option<&'a T> {
        self.world.resource()
    }

    /// The queue for any change to the world.
    pub fn commands(&mut self) -> &mut Commands {
        self.commands
    }

    /// Despawns [`Context::entity`], if it is still alive.
    pub fn despawn(&mut self) {
        self.commands.despawn_if_alive(self.entity());
    }

    /// Gives [`Context::entity`] a tuple of components.
    pub fn insert(&mut self, components: impl Bundle) {
        self.commands.insert(self.entity(), components);
    }

    /// Takes a component from [`Context::entity`].
    pub fn remove<T: Component>(&mut self) {
        self.commands.remove::<T>(self.entity());
    }

    /// Edits a component of [`Context::entity`].
    pub fn update<T: Component>(&mut self, edit: impl FnOnce(&mut T) + Send + 'static) {
        self.commands.update(self.entity(), edit);
    }

    /// Stores the world's one `T`, overwriting any that it has.
    pub fn insert_resource<T: Component>(&mut self, resource: T) {
        self.commands.insert_resource(resource);
    }

    /// Edits a resource. If there is none, the pull reports it.
    pub fn update_resource<T: Component>(&mut self, edit: impl FnOnce(&mut T) + Send + 'static) {
        self.commands.update_resource(edit);
    }

    /// Passes the event on to the nearest node above that handles it.
    pub fn bubble(&mut self) {
        self.requests.bubble = true;
    }

    /// Ends the node's exit, if it is in one.
    pub fn release(&mut self) {
        self.requests.release = true;
    }

    /// Makes the node's two-way properties show the world's values again, as when a field loses focus.
    pub fn discard_drafts(&mut self) {
        self.requests.discard_drafts = true;
    }

    /// Whether the event began or is handled at a node that has outlived its entity.
    pub(super) fn has_outlived_entity(&self) -> bool {
        [self.instance, self.target].into_iter().any(|it| self.entity_at(it) != self.tree[it].entity)
    }

    fn entity_at(&self, instance: InstanceId) -> Option<Entity> {
        let record = &self.tree[instance];
        record.living_entity().filter(|&entity| record.life != Life::Exiting || self.world.contains(entity))
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("entity", &self.entity()).finish_non_exhaustive()
    }
}
