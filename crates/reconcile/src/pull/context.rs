//! What a handler can see and do.

use std::any::{Any, TypeId, type_name};
use std::error::Error;
use std::fmt;
use std::rc::Rc;

use mirrorset_ecs::{Bundle, Commands, Component, Entity, World};
use mirrorset_live::{ListExtent, Rows};

use super::departed::Departed;
use super::hooks::Remains;
use crate::host::NodeId;
use crate::outcome::Problem;
use crate::select::ListFinder;
use crate::text::short_type_name;
use crate::tree::{Flag, InstanceId, Life, Position, StateId, Tree, unshared};

/// What a handler asks of the view.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Requests {
    pub(super) bubble: bool,
    pub(super) release: bool,
    pub(super) discard_drafts: bool,
}

type WorldEdit = dyn FnOnce(&mut World) -> Result<(), Box<dyn Error + Send + Sync>>;
type StateEdit = dyn FnOnce(&mut Rc<dyn Any>);

/// A change that a handler has asked for, which is made after its commands.
pub(super) enum Edit {
    World(Box<WorldEdit>),
    State(StateId, Box<StateEdit>),
    Refused(Problem),
}

/// A handler's access to the world. It reads at once; its changes are made as soon as it returns, so
/// the next handler sees them.
pub struct Context<'a> {
    pub(super) world: &'a World,
    pub(super) commands: &'a mut Commands,
    pub(super) tree: &'a Tree,
    pub(super) departed: &'a Departed,
    pub(super) lists: &'a dyn ListFinder,
    /// The node that has the handler, and the instance that the event began in.
    pub(super) at: Position,
    pub(super) target: InstanceId,
    /// Stands for both, in the hook of a node that has gone.
    pub(super) remains: Option<&'a Remains>,
    /// The event is from a state that a restore has replaced.
    pub(super) is_outdated: bool,
    pub(super) requests: Requests,
    pub(super) edits: Vec<Edit>,
}

impl<'a> Context<'a> {
    /// The entity whose node has the handler. It is [`Entity::DANGLING`] if the rule has no entity,
    /// or if the entity was despawned and its node is exiting.
    pub fn entity(&self) -> Entity {
        self.entity_at(self.at.instance).unwrap_or(Entity::DANGLING)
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

    /// The nearest [local state](crate::Template::local) of the type `T`.
    pub fn local<T: 'static>(&self) -> Option<&'a T> {
        match self.remains {
            Some(remains) => remains.states.iter().find_map(|state| state.downcast_ref()),
            None => self.tree.local(self.at),
        }
    }

    /// Edits the nearest [local state](crate::Template::local) of the type `T`. If there is none, the pull reports it. For
    /// a node that has gone, it does nothing.
    pub fn update_local<T: Clone + 'static>(&mut self, edit: impl FnOnce(&mut T) + 'static) {
        match self.tree.find_state(self.at, TypeId::of::<T>()) {
            Some(state) => self.edits.push(Edit::State(state, Box::new(|value| edit(unshared(value))))),
            None if self.remains.is_some() => {}
            None => self.edits.push(Edit::Refused(Problem::NoState(short_type_name(type_name::<T>())))),
        }
    }

    /// The nearest [live list](crate::Template::each), as of the last push: its length, and the rows at any position.
    pub fn rows(&self) -> Option<Rows<'a>> {
        self.lists.rows(self.tree.find_state(self.at, TypeId::of::<ListExtent>())?)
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

    /// Runs `edit` with the whole world and [`Context::entity`], after the handler's commands. The pull reports its error.
    ///
    /// It is the way to any change that names the entity, and to one that needs more than commands, such as a transaction
    /// of an undo history.
    ///
    /// ```
    /// # use mirrorset_ecs::{ChildOf, World};
    /// # use mirrorset_reconcile::{Signal, Template, mock::MockHost};
    /// # let trash = World::new().spawn(());
    /// let row: Template<MockHost> = Template::new("row").on(Signal::<()>::new("delete"), move |cx, ()| {
    ///     cx.edit(move |world, entity| Ok(world.set_parent::<ChildOf>(entity, trash)?));
    /// });
    /// ```
    pub fn edit(
        &mut self,
        edit: impl FnOnce(&mut World, Entity) -> Result<(), Box<dyn Error + Send + Sync>> + 'static,
    ) {
        let entity = self.entity();
        self.edits.push(Edit::World(Box::new(move |world| edit(world, entity))));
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
        let entity = self.remains.map_or(self.tree[self.at.instance].entity, |remains| remains.entity);
        let is_parted = |instance: InstanceId| self.entity_at(instance) != self.tree[instance].entity;
        entity.is_some_and(|entity| !self.world.contains(entity))
            || self.remains.is_none() && (is_parted(self.at.instance) || is_parted(self.target))
    }

    fn entity_at(&self, instance: InstanceId) -> Option<Entity> {
        if let Some(remains) = self.remains {
            return remains.entity;
        }
        let record = &self.tree[instance];
        record.living_entity().filter(|&entity| record.life != Life::Exiting || self.world.contains(entity))
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("entity", &self.entity()).finish_non_exhaustive()
    }
}
