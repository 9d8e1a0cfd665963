use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use disqualified::ShortName;

use crate::inbox::ViewNode;

type Spawn = dyn Fn(&mut World, ViewNode) -> Entity + Send + Sync;

/// The bundle that a node's entity is spawned with.
///
/// A kind equals only its own clones. For [`with_kind`](mirrorset::prelude::Template::with_kind), make each once.
#[derive(Clone)]
pub struct NodeKind {
    bundle: ShortName<'static>,
    spawn: Arc<Spawn>,
}

impl NodeKind {
    /// Each node gets a clone of the bundle.
    pub fn new(bundle: impl Bundle + Clone) -> Self {
        Self::with(move || bundle.clone())
    }

    /// Each node gets a new bundle, which need not be `Clone`.
    pub fn with<B: Bundle>(bundle: impl Fn() -> B + Send + Sync + 'static) -> Self {
        Self { bundle: ShortName::of::<B>(), spawn: Arc::new(move |world, node| world.spawn((bundle(), node)).id()) }
    }

    pub(crate) fn name(&self) -> ShortName<'static> {
        self.bundle
    }

    pub(crate) fn spawn(&self, world: &mut World, node: ViewNode) -> Entity {
        (self.spawn)(world, node)
    }
}

impl PartialEq for NodeKind {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.spawn, &other.spawn)
    }
}

impl fmt::Debug for NodeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.bundle)
    }
}
