use super::{Instance, MockTree};
use crate::host::{
    AnyData, ChildOrder, Data, Description, Event, Get, Host, HostError, HostResult, Inspect, Listen, NodeId, Property,
    PushId, Set, Sink,
};

/// A [`Host`] over a [`MockTree`], for nodes of the kind `K`. It refuses calls that break the
/// protocol, such as one about a node that it was never given.
pub struct MockHost<K = &'static str> {
    tree: MockTree<K>,
    order: ChildOrder,
    begun: PushId,
}

/// A [`MockHost`], or a wrapper round one.
pub trait Mocked: Host {
    /// The mock's tree.
    fn tree(&self) -> &MockTree<Self::Kind>;

    /// The mock's tree, to change as the host or its user would.
    fn tree_mut(&mut self) -> &mut MockTree<Self::Kind>;
}

impl<K: Data> MockHost<K> {
    /// An empty host with positional children.
    pub fn new() -> Self {
        Self::with_order(ChildOrder::Positional)
    }

    /// An empty host that has only this much say over order, as the host it stands in for has.
    pub fn with_order(order: ChildOrder) -> Self {
        Self { tree: MockTree::new(), order, begun: PushId::default() }
    }

    /// The tree.
    pub fn tree(&self) -> &MockTree<K> {
        &self.tree
    }

    /// The tree, to change as the host or its user would.
    pub fn tree_mut(&mut self) -> &mut MockTree<K> {
        &mut self.tree
    }

    /// The instance may have been destroyed from outside, which the view has yet to hear.
    fn known(&self, node: NodeId) -> Result<Instance, HostError> {
        self.tree.nodes.get(node).copied().ok_or_else(|| HostError::new(format!("{node:?} does not exist")))
    }

    fn known_or_root(&self, node: Option<NodeId>) -> Result<Instance, HostError> {
        node.map_or(Ok(self.tree.root()), |node| self.known(node))
    }
}

impl<K: Data> Host for MockHost<K> {
    type Kind = K;

    fn create(&mut self, node: NodeId, kind: &K, parent: Option<NodeId>) -> HostResult {
        self.known_or_root(parent)?;
        if self.tree.nodes.contains(node) {
            return Err(HostError::new(format!("{node:?} exists already")));
        }
        let instance = self.tree.add(Some(kind.clone()), Some(node));
        self.tree.nodes.insert(node, instance);
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        if before.is_some() && self.order != ChildOrder::Positional {
            return Err(HostError::new("this host can only append"));
        }
        let (instance, before) = (self.known(node)?, before.map(|before| self.known(before)).transpose()?);
        self.tree.link(instance, self.known_or_root(parent)?, before).map_err(HostError::new)
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        let instance = self.known(node)?;
        if let Some(object) = self.tree.objects.get_mut(instance.0) {
            (object.node, object.watched, object.listened) = Default::default();
        }
        if !self.tree.give_back(node, instance) {
            self.tree.destroy(instance);
        }
        self.tree.nodes.remove(node);
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.tree.reports.drain_into(sink);
    }

    fn child_order(&self) -> ChildOrder {
        self.order
    }

    fn begin(&mut self, push: PushId) {
        self.begun = push;
    }

    fn commit(&mut self) -> HostResult {
        self.tree.applied = self.begun;
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<K: Data, P: Property> Set<P> for MockHost<K> {
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult {
        let instance = self.known(node)?;
        self.tree.keep_original(node, instance, key);
        self.tree.store(instance, key, Some(value.clone()));
        Ok(())
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        let instance = self.known(node)?;
        if !self.tree.restore(node, instance, |written| written.equals(key)) {
            self.tree.store(instance, key, None);
        }
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<K: Data, P: Property> Get<P> for MockHost<K> {
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult {
        let instance = self.known(node)?;
        self.tree.objects.get_mut(instance.0).into_iter().for_each(|object| object.watched.push(key.boxed()));
        Ok(())
    }

    fn get(&self, node: NodeId, key: &P) -> Option<P::Value> {
        self.tree.get(self.tree.instance(node)?, key.clone()).cloned()
    }
}

#[diagnostic::do_not_recommend]
impl<K: Data, E: Event> Listen<E> for MockHost<K> {
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult {
        let instance = self.known(node)?;
        self.tree.objects.get_mut(instance.0).into_iter().for_each(|object| object.listened.push(key.boxed()));
        Ok(())
    }
}

impl<K: Data> Inspect for MockHost<K> {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        let children = self.known_or_root(parent).into_iter().flat_map(|parent| self.tree.children(parent));
        children.filter_map(|child| self.tree.node(child)).collect()
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        let object = self.tree.objects.get(self.tree.instance(node)?.0)?;
        let described = object.properties.iter().fold(Description::new(object.kind.as_ref()?), |described, entry| {
            match entry.value.downcast() {
                Some(&target) => described.reference(&entry.key, target),
                None => described.property(&entry.key, &entry.value),
            }
        });
        Some(object.listened.iter().fold(described, |described, key| described.listener(key)))
    }

    fn node_count(&self) -> usize {
        self.tree.nodes.len()
    }
}

impl<K: Data> Mocked for MockHost<K> {
    fn tree(&self) -> &MockTree<K> {
        &self.tree
    }

    fn tree_mut(&mut self) -> &mut MockTree<K> {
        &mut self.tree
    }
}

impl<K: Data> Default for MockHost<K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Data> std::fmt::Debug for MockHost<K> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.tree.fmt(f)
    }
}
