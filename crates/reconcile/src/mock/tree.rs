use mirrorset_ecs::forest::Forest;
use slotmap::{Key, SlotMap};

use super::adoption::Originals;
use super::object::{Instance, InstanceKey, Object};
use crate::host::{Data, NodeId, NodeMap, PushId, ReportQueue, Sink};

/// A tree of instances, each with a kind, typed properties and ordered children. `Display` prints
/// what is under the root: indented, without ids, and the same on every run.
///
/// Following a link takes constant time, a walk costs what it visits, and a property costs the
/// instance's properties.
///
/// ```
/// use mirrorset_reconcile::mock::{MockTree, NAME};
///
/// let mut tree = MockTree::new();
/// let ship = tree.create("ship");
/// tree.set(ship, NAME, "Argo")?;
/// tree.set_parent(ship, tree.root())?;
/// assert_eq!(tree.find("Argo"), Some(ship));
/// assert_eq!(tree.to_string(), "ship \"Argo\"\n");
/// # Ok::<(), mirrorset_reconcile::mock::MockError>(())
/// ```
pub struct MockTree<K = &'static str> {
    pub(super) objects: SlotMap<InstanceKey, Object<K>>,
    /// The instance at each index of the forest.
    instances: Vec<Instance>,
    pub(super) links: Forest,
    root: Instance,
    /// Kept until the view destroys a node, even if its instance went first.
    pub(super) nodes: NodeMap<Instance>,
    pub(super) originals: Originals,
    pub(super) reports: ReportQueue,
    pub(super) applied: PushId,
}

impl<K: Data> MockTree<K> {
    /// A tree with only its root.
    pub fn new() -> Self {
        let (objects, instances, links, nodes, originals, reports, applied) = Default::default();
        let root = Instance(InstanceKey::null());
        let mut tree = Self { objects, instances, links, root, nodes, originals, reports, applied };
        tree.root = tree.add(None, None);
        tree
    }

    /// The instance that all others in the tree are below. It has no kind.
    pub fn root(&self) -> Instance {
        self.root
    }

    /// Whether an instance has not been destroyed.
    pub fn contains(&self, instance: Instance) -> bool {
        self.objects.contains_key(instance.0)
    }

    /// How many instances exist, in the tree or not, besides the root.
    pub fn instance_count(&self) -> usize {
        self.objects.len() - 1
    }

    /// An instance's kind.
    pub fn kind(&self, instance: Instance) -> Option<&K> {
        self.objects.get(instance.0)?.kind.as_ref()
    }

    /// An instance's parent.
    pub fn parent(&self, instance: Instance) -> Option<Instance> {
        self.ancestors(instance).next()
    }

    /// An instance's children, in order.
    pub fn children(&self, instance: Instance) -> impl DoubleEndedIterator<Item = Instance> {
        self.links.children(self.index_of(instance)).map(|index| self.instances[index as usize])
    }

    /// An instance's parent, then its parent, and so on.
    pub fn ancestors(&self, instance: Instance) -> impl Iterator<Item = Instance> {
        self.links.ancestors(self.index_of(instance)).map(|index| self.instances[index as usize])
    }

    /// Everything below an instance, in the order printed.
    pub fn descendants(&self, instance: Instance) -> impl Iterator<Item = Instance> {
        self.links.descendants(self.index_of(instance)).map(|index| self.instances[index as usize])
    }

    /// Whether `instance` is anywhere below `ancestor`.
    pub fn is_descendant_of(&self, instance: Instance, ancestor: Instance) -> bool {
        self.ancestors(instance).any(|above| above == ancestor)
    }

    /// The instance of a view's node.
    pub fn instance(&self, node: NodeId) -> Option<Instance> {
        self.nodes.get(node).copied().filter(|&instance| self.contains(instance))
    }

    /// The view's name for an instance, if a view made or adopted it.
    pub fn node(&self, instance: Instance) -> Option<NodeId> {
        self.objects.get(instance.0)?.node
    }

    /// Gives an instance the focus, or takes it from all.
    pub fn focus(&mut self, instance: Option<Instance>) {
        self.sink().pinned(instance.and_then(|instance| self.node(instance)));
    }

    /// Reports anything to the view, as of the last push.
    pub fn sink(&self) -> Sink<'_> {
        self.reports.sink(self.applied)
    }

    pub(super) fn add(&mut self, kind: Option<K>, node: Option<NodeId>) -> Instance {
        let (properties, watched, listened, inboxes) = Default::default();
        let instance = Instance(self.objects.insert(Object { kind, node, properties, watched, listened, inboxes }));
        let index = instance.index() as usize;
        self.instances.resize(self.instances.len().max(index + 1), instance);
        self.instances[index] = instance;
        instance
    }

    /// A destroyed instance stands for an index that is never linked.
    fn index_of(&self, instance: Instance) -> u32 {
        if self.contains(instance) { instance.index() } else { u32::MAX }
    }
}

impl<K: Data> Default for MockTree<K> {
    fn default() -> Self {
        Self::new()
    }
}
