//! The inspected program's schedule and views, whatever their hosts.

use mirrorset_ecs::{Entity, World};
use mirrorset_reconcile::{
    BindingStats, Explanation, Host, NodeId, NodeOrigin, PropertyOrigin, Trace, View, ViewError,
};
use mirrorset_schedule::{Schedule, Stored};

/// A [`View`] of any host.
pub trait AnyView: ViewCalls + 'static {}

impl<H: Host> AnyView for View<H> {}

/// The calls of [`View`] that the inspector makes. Nothing outside can name it, which seals [`AnyView`].
pub trait ViewCalls {
    fn catch_up(&mut self, world: &World) -> Result<(), ViewError>;

    /// Starts a trace if there is none.
    fn traced(&mut self, limit: usize) -> Trace;

    fn untrace(&mut self);

    fn size(&self) -> usize;

    fn first_children(&self, parent: Option<NodeId>, limit: usize) -> Vec<NodeId>;

    fn origin(&self, node: NodeId) -> Option<NodeOrigin>;

    fn property_origins(&self, node: NodeId) -> Vec<PropertyOrigin>;

    fn explanation(&self, world: &World, entity: Entity) -> Result<Explanation, ViewError>;

    fn bindings(&self) -> Vec<BindingStats>;
}

impl<H: Host> ViewCalls for View<H> {
    fn catch_up(&mut self, world: &World) -> Result<(), ViewError> {
        self.push(world).map(drop)
    }

    fn traced(&mut self, limit: usize) -> Trace {
        self.take_trace().unwrap_or_else(|| {
            self.start_trace(limit);
            Trace::default()
        })
    }

    fn untrace(&mut self) {
        self.stop_trace();
    }

    fn size(&self) -> usize {
        self.node_count()
    }

    fn first_children(&self, parent: Option<NodeId>, limit: usize) -> Vec<NodeId> {
        self.child_nodes(parent).take(limit).collect()
    }

    fn origin(&self, node: NodeId) -> Option<NodeOrigin> {
        self.origin_of(node)
    }

    fn property_origins(&self, node: NodeId) -> Vec<PropertyOrigin> {
        self.properties_of(node).collect()
    }

    fn explanation(&self, world: &World, entity: Entity) -> Result<Explanation, ViewError> {
        self.explain(world, entity)
    }

    fn bindings(&self) -> Vec<BindingStats> {
        self.binding_stats().collect()
    }
}

type FindView = Box<dyn Fn(&mut Schedule) -> Option<&mut dyn AnyView>>;

/// A view that a schedule holds.
pub(crate) struct StoredView {
    name: String,
    find: FindView,
}

impl StoredView {
    pub(crate) fn new<H: Host>(name: String, key: Stored<View<H>>) -> Self {
        let find: FindView = Box::new(move |schedule| schedule.get_mut(key).map(|view| view as &mut dyn AnyView));
        Self { name, find }
    }
}

/// What a program lends the inspector for a frame, besides its world.
pub(crate) enum Program<'a, 'v> {
    Scheduled(&'a mut Schedule, &'a [StoredView]),
    OwnLoop(&'a mut [(&'v str, &'v mut dyn AnyView)]),
}

impl Program<'_, '_> {
    pub(crate) fn schedule(&mut self) -> Option<&mut Schedule> {
        match self {
            Self::Scheduled(schedule, _) => Some(&mut **schedule),
            Self::OwnLoop(_) => None,
        }
    }

    /// Visits each view, with its position and name.
    pub(crate) fn for_each_view(&mut self, mut visit: impl FnMut(usize, &str, &mut dyn AnyView)) {
        match self {
            Self::Scheduled(schedule, views) => {
                for (position, stored) in views.iter().enumerate() {
                    if let Some(view) = (stored.find)(schedule) {
                        visit(position, &stored.name, view);
                    }
                }
            }
            Self::OwnLoop(views) => {
                for (position, (name, view)) in views.iter_mut().enumerate() {
                    visit(position, name, &mut **view);
                }
            }
        }
    }

    pub(crate) fn view(&mut self, position: usize) -> Option<&dyn AnyView> {
        match self {
            Self::Scheduled(schedule, views) => Some(&*(views.get(position)?.find)(schedule)?),
            Self::OwnLoop(views) => Some(&*views.get(position)?.1),
        }
    }
}
