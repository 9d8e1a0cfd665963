//! A view's nodes as the entities of a bevy world.

mod inspect;
mod properties;
mod reports;
mod structure;

use std::any::TypeId;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use disqualified::ShortName;
use mirrorset::prelude as ms;
use mirrorset::reconcile::{NodeId, NodeTree};

use crate::error::NodeError;
use crate::inbox::{Inbox, ViewNode};
use crate::kind::NodeKind;
use properties::AnyBinding;
use reports::Watcher;

/// A template for [`BevyHost`].
pub type NodeTemplate = ms::Template<BevyHost>;

/// A node whose entity is spawned with a clone of this bundle.
pub fn node(bundle: impl Bundle + Clone) -> NodeTemplate {
    NodeTemplate::new(NodeKind::new(bundle))
}

/// Keeps a view's nodes as bevy entities, below one root entity.
///
/// In an app, a [`ViewRoot`](crate::ViewRoot) makes the host, and the app's world is lent to it for each call.
/// [`BevyHost::new`] makes one with a world of its own, for tests.
pub struct BevyHost {
    world: World,
    root: Entity,
    /// Moving a child in bevy's `Children` costs its siblings, so moves are made here and copied once a push. Once
    /// disturbances are dealt with, each child here is a child in bevy too.
    nodes: NodeTree<Record>,
    /// The parents whose order has yet to be copied.
    reordered: BTreeSet<Option<NodeId>>,
    inbox: Arc<Inbox>,
    /// One for each type of component that is bound both ways.
    watchers: Vec<(TypeId, Watcher)>,
}

struct Record {
    entity: Entity,
    kind: ShortName<'static>,
    /// Its parent in bevy, as far as the view has been told.
    parent: Option<Entity>,
    bindings: Vec<Box<dyn AnyBinding>>,
}

impl BevyHost {
    /// A host in a new world, which holds only its root.
    pub fn new() -> Self {
        let mut world = World::new();
        let root = world.spawn_empty().id();
        Self { world, ..Self::under(root) }
    }

    /// A host for a world that will be lent to it.
    pub(crate) fn under(root: Entity) -> Self {
        Self {
            world: World::new(),
            root,
            nodes: NodeTree::new(),
            reordered: BTreeSet::new(),
            inbox: Arc::default(),
            watchers: Vec::new(),
        }
    }

    /// The world that the nodes are in.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change as a bevy system would.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The parent of the view's topmost nodes.
    pub fn root(&self) -> Entity {
        self.root
    }

    /// A node's entity.
    pub fn entity(&self, node: NodeId) -> Option<Entity> {
        Some(self.nodes.get(node)?.entity)
    }

    /// An entity's node, if this host made it.
    pub fn node(&self, entity: Entity) -> Option<NodeId> {
        self.world.get::<ViewNode>(entity)?.id_in(&self.inbox)
    }

    /// An observer may despawn an entity at any change to it, so each change looks it up anew.
    fn entity_mut(&mut self, node: NodeId) -> Result<(EntityWorldMut<'_>, &mut Record), NodeError> {
        let record = self.nodes.get_mut(node).ok_or(NodeError::Despawned)?;
        Ok((self.world.get_entity_mut(record.entity).map_err(|_| NodeError::Despawned)?, record))
    }

    /// Adds an observer, unless any host has added it to this world.
    fn observe<M, O: bevy_ecs::observer::IntoObserver<M> + 'static>(&mut self, observer: O) {
        #[derive(Resource, Default)]
        struct Observers(BTreeSet<TypeId>);

        if self.world.get_resource_or_init::<Observers>().0.insert(TypeId::of::<O>()) {
            self.world.add_observer(observer);
        }
    }
}

impl Default for BevyHost {
    fn default() -> Self {
        Self::new()
    }
}

impl AsMut<Self> for BevyHost {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl fmt::Debug for BevyHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BevyHost").field("root", &self.root).field("nodes", &self.nodes.len()).finish_non_exhaustive()
    }
}
