//! What a handler can see and do.

use std::fmt;

use mirrorset_ecs::{Bundle, Commands, Component, Entity, World};

use crate::departed::Departed;
use crate::host::NodeId;
use crate::stage::{Origin, Presence, RowId, Stage};

/// What a handler asks of the view.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Requests {
    pub(crate) bubble: bool,
    pub(crate) release: bool,
    pub(crate) discard_drafts: bool,
}

/// A handler's access to the world. It reads at once; its changes are made as soon as it returns, so
/// the next handler sees them.
pub struct Context<'a> {
    pub(crate) world: &'a World,
    pub(crate) commands: &'a mut Commands,
    pub(crate) stage: &'a Stage,
    pub(crate) departed: Option<&'a Departed>,
    pub(crate) row: RowId,
    pub(crate) target: RowId,
    /// The event is from a state that a restore has replaced.
    pub(crate) is_outdated: bool,
    pub(crate) requests: Requests,
}

impl<'a> Context<'a> {
    /// The entity whose node has the handler. It is [`Entity::DANGLING`] if the rule has no entity,
    /// or if the entity was despawned and its node is exiting.
    pub fn entity(&self) -> Entity {
        self.entity_at(self.row)
    }

    /// The entity whose node the event began at, which differs once it has bubbled.
    pub fn target(&self) -> Entity {
        self.entity_at(self.target)
    }

    /// The entity of a node that a payload names, even if that node has just been destroyed or that
    /// entity despawned. It is `None` once a restore may have given the id to another entity.
    pub fn entity_of(&self, node: NodeId) -> Option<Entity> {
        let (entity, may_be_reissued) = match self.stage.origin_of(node).map(Origin::row) {
            Some(row) => (self.stage.row(row).entity, self.stage.is_orphaned(row)),
            None => self.departed?.entity_of(self.world, node)?,
        };
        let is_a_stranger = may_be_reissued && (self.is_outdated || self.world.contains(entity));
        (entity != Entity::DANGLING && !is_a_stranger).then_some(entity)
    }

    /// The item of the nearest keyed list of `T` around the node that the event began at.
    pub fn item<T: 'static>(&self) -> Option<&'a T> {
        self.stage.item(self.target)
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
    pub(crate) fn is_bereft(&self) -> bool {
        [self.row, self.target].into_iter().any(|row| self.entity_at(row) != self.stage.row(row).entity)
    }

    fn entity_at(&self, row: RowId) -> Entity {
        let root = self.stage.row(self.stage.root_row(row));
        let is_despawned = root.orphaned || root.presence == Presence::Exiting && !self.world.contains(root.entity);
        if is_despawned { Entity::DANGLING } else { root.entity }
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("entity", &self.entity()).finish_non_exhaustive()
    }
}
