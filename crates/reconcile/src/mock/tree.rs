use std::cell::LazyCell;
use std::error::Error;
use std::fmt;

use indexmap::IndexMap;
use mirrorset_ecs::forest::{Forest, LinkError};
use slotmap::{Key, SlotMap};

use super::events::Inbox;
use super::properties::Entry;
use crate::host::{AnyData, Data, NodeId, NodeMap, PushId, ReportQueue, Sink};

slotmap::new_key_type! {
    pub(super) struct InstanceKey;
}

/// One object of a [`MockTree`]. Once that is destroyed, the handle reaches nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance(pub(super) InstanceKey);

impl Instance {
    fn index(self) -> u32 {
        self.0.data().as_ffi() as u32
    }
}

/// Why a [`MockTree`] refused a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MockError {
    /// An instance has been destroyed.
    Destroyed,
    /// The move would break the tree.
    Link(LinkError),
    /// The root cannot be moved or destroyed, and has no siblings.
    Root,
}

impl fmt::Display for MockError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Destroyed => f.write_str("the instance has been destroyed"),
            Self::Link(error) => error.fmt(f),
            Self::Root => f.write_str("the root cannot be moved or destroyed"),
        }
    }
}

impl Error for MockError {}

pub(super) struct Object<K> {
    /// `None` for the root.
    pub(super) kind: Option<K>,
    /// The view's name for it, if a view made it.
    pub(super) node: Option<NodeId>,
    pub(super) properties: Vec<Entry>,
    pub(super) watched: Vec<Box<dyn AnyData>>,
    pub(super) listened: Vec<Box<dyn AnyData>>,
    pub(super) inboxes: Vec<Inbox>,
}

/// A tree of instances, each with a kind, typed properties and ordered children. `Display` prints
/// what is under the root: indented, without ids, and the same on every run.
pub struct MockTree<K = &'static str> {
    pub(super) objects: SlotMap<InstanceKey, Object<K>>,
    /// The instance at each index of the forest.
    instances: Vec<Instance>,
    links: Forest,
    root: Instance,
    /// Kept until the view destroys a node, even if its instance went first.
    pub(super) nodes: NodeMap<Instance>,
    pub(super) reports: ReportQueue,
    pub(super) applied: PushId,
}

impl<K: Data> MockTree<K> {
    /// A tree with only its root.
    pub fn new() -> Self {
        let (objects, instances, links, nodes, reports, applied) = Default::default();
        let mut tree = Self { objects, instances, links, root: Instance(InstanceKey::null()), nodes, reports, applied };
        tree.root = tree.add(None, None);
        tree
    }

    /// The instance that all others in the tree are below. It has no kind.
    pub fn root(&self) -> Instance {
        self.root
    }

    /// Makes an instance that is not yet in the tree.
    pub fn create(&mut self, kind: K) -> Instance {
        self.add(Some(kind), None)
    }

    /// Copies an instance, its properties and its subtree. The copy is not yet in the tree. A
    /// property that holds an [`Instance`] within the subtree holds that instance's copy.
    ///
    /// # Errors
    ///
    /// If it has been destroyed, or is the root.
    pub fn clone_subtree(&mut self, prefab: Instance) -> Result<Instance, MockError> {
        self.check_movable(prefab)?;
        let mut copies = IndexMap::new();
        for original in self.subtree(prefab) {
            let copy = self.add(self.objects[original.0].kind.clone(), None);
            if let Some(&parent) = self.parent(original).and_then(|parent| copies.get(&parent)) {
                self.link(copy, parent, None)?;
            }
            copies.insert(original, copy);
        }
        for (original, copy) in &copies {
            let mut properties = self.objects[original.0].properties.clone();
            for target in properties.iter_mut().filter_map(|entry| entry.value.downcast_mut::<Instance>()) {
                *target = copies.get(target).copied().unwrap_or(*target);
            }
            self.objects[copy.0].properties = properties;
        }
        Ok(copies[&prefab])
    }

    /// Makes an instance the last child of `parent`. A view's node is reported as reparented, or as
    /// lost if that takes it out of the tree. Under a view, this costs the depth of `parent` and the
    /// host's own instances that move.
    ///
    /// # Errors
    ///
    /// If either has been destroyed, or the move would make a cycle.
    pub fn set_parent(&mut self, instance: Instance, parent: Instance) -> Result<(), MockError> {
        self.link(instance, parent, None)?;
        self.report_move(instance);
        Ok(())
    }

    /// Puts an instance just before `sibling`, and reports it as [`MockTree::set_parent`] does.
    ///
    /// # Errors
    ///
    /// If either has been destroyed, `sibling` has no parent, or the move would make a cycle.
    pub fn insert_before(&mut self, instance: Instance, sibling: Instance) -> Result<(), MockError> {
        self.check_movable(sibling)?;
        self.link(instance, self.parent(sibling).ok_or(MockError::Link(LinkError::NotASibling))?, Some(sibling))?;
        self.report_move(instance);
        Ok(())
    }

    /// Takes an instance out of the tree, without destroying it. A view's node is reported as lost.
    ///
    /// # Errors
    ///
    /// If it has been destroyed, or is the root.
    pub fn remove_parent(&mut self, instance: Instance) -> Result<(), MockError> {
        self.check_movable(instance)?;
        self.links.unlink(instance.index());
        self.report_move(instance);
        Ok(())
    }

    /// Destroys an instance and its subtree, and says whether it still existed. A view's nodes among
    /// them are reported as lost.
    pub fn destroy(&mut self, instance: Instance) -> bool {
        if self.check_movable(instance).is_err() {
            return false;
        }
        for doomed in self.subtree(instance) {
            self.links.unlink(doomed.index());
            if let Some(node) = self.objects.remove(doomed.0).and_then(|object| object.node) {
                self.sink().lost(node);
            }
        }
        true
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

    /// The view's name for an instance, if a view made it.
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

    pub(super) fn link(
        &mut self,
        instance: Instance,
        parent: Instance,
        before: Option<Instance>,
    ) -> Result<(), MockError> {
        self.check_movable(instance)?;
        if !before.into_iter().chain([parent]).all(|other| self.contains(other)) {
            return Err(MockError::Destroyed);
        }
        self.links
            .link(instance.index(), parent.index(), before.map(Instance::index))
            .map(drop)
            .map_err(MockError::Link)
    }

    fn subtree(&self, top: Instance) -> Vec<Instance> {
        std::iter::once(top).chain(self.descendants(top)).collect()
    }

    fn report_move(&self, instance: Instance) {
        if self.nodes.is_empty() {
            return;
        }
        let (mut sink, in_tree) = (self.sink(), LazyCell::new(|| self.is_descendant_of(instance, self.root)));
        // The host's own instance carries the topmost of the view's nodes below it, out or back in.
        let mut moved = vec![instance];
        while let Some(instance) = moved.pop() {
            match self.node(instance) {
                Some(node) if *in_tree => sink.reparented(node),
                Some(node) => sink.lost(node),
                None => moved.extend(self.children(instance).rev()),
            }
        }
    }

    fn check_movable(&self, instance: Instance) -> Result<(), MockError> {
        match self.objects.get(instance.0) {
            None => Err(MockError::Destroyed),
            Some(_) if instance == self.root => Err(MockError::Root),
            Some(_) => Ok(()),
        }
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
