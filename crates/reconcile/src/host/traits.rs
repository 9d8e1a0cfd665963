use std::fmt;
use std::sync::Arc;

use mirrorset_ecs::{Entity, Source};

use super::{Data, Event, HostResult, NodeId, Property, PushId, Sink};
use crate::text::short_type_name;

/// How much say a host gives over the order of children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChildOrder {
    /// A child can go before any sibling.
    Positional,
    /// A child can only go last. The view reorders by appending a suffix again.
    AppendOnly,
    /// Order means nothing, so the view sends no move among siblings.
    Unordered,
}

/// A tree of objects that a view keeps in step with a world.
///
/// A parent of `None` is the host's root. Within a push the view creates nodes, parents first; sets
/// their properties; places them; and destroys nodes last, children first.
///
/// A call that fails must have had no effect: the view makes it again at the next push.
///
/// [`NodeTree`](crate::NodeTree) shows a whole host, and [`Conformance`](crate::testing::Conformance) checks one.
pub trait Host: 'static {
    /// What sort of object a node is.
    type Kind: Data;

    /// Makes a node that is not yet in the tree. It will be placed under `parent`, which exists.
    ///
    /// # Errors
    ///
    /// If the host cannot make such a node.
    fn create(&mut self, node: NodeId, kind: &Self::Kind, parent: Option<NodeId>) -> HostResult;

    /// Puts a node, with its subtree, under `parent`: before its child `before`, or last.
    ///
    /// # Errors
    ///
    /// If the node cannot go there.
    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult;

    /// Frees a node and its listeners. Called for every node, also one that the host reported lost.
    ///
    /// # Errors
    ///
    /// If the node cannot go yet.
    fn destroy(&mut self, node: NodeId) -> HostResult;

    /// Tells the view all that has happened since the last poll, oldest first.
    fn poll(&mut self, sink: &mut Sink<'_>);

    /// What [`Host::place`] can do. The answer must not change.
    fn child_order(&self) -> ChildOrder {
        ChildOrder::Positional
    }

    /// Comes before the first operation of a push. A push with nothing to send does not call it, unless
    /// it is the first since a restore.
    fn begin(&mut self, _push: PushId) {}

    /// Comes after the last operation of a push.
    ///
    /// # Errors
    ///
    /// If buffered work could not be done. The view sends nothing again for this: keep the work, or
    /// name its nodes with [`Sink::failed`].
    fn commit(&mut self) -> HostResult {
        Ok(())
    }

    /// A hint that a call about this node may come soon. A host with very many nodes can start to
    /// fetch its data, as [`NodeMap::prefetch`](super::NodeMap::prefetch) does. The call may be the one that creates it.
    #[inline]
    fn prefetch(&self, _node: NodeId) {}

    /// Whether to call [`Host::explain`], which costs time. The answer must not change.
    fn wants_causes(&self) -> bool {
        false
    }

    /// Says why the next operation is sent.
    fn explain(&mut self, _cause: &Cause) {}
}

/// A host whose nodes have the property `P`.
#[diagnostic::on_unimplemented(
    message = "the host `{Self}` does not have this property",
    label = "this key cannot be set on that host",
    note = "use one of the host's own keys, or implement `Set` of this key's type for it",
    note = "if the host is a type parameter, give it that bound"
)]
pub trait Set<P: Property>: Host {
    /// Writes a value.
    ///
    /// # Errors
    ///
    /// If the node cannot hold it.
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult;

    /// Returns the property to what it is on a new node.
    ///
    /// # Errors
    ///
    /// If the node has no such property.
    fn clear(&mut self, node: NodeId, key: &P) -> HostResult;

    /// Lends the value that a node holds, if the host keeps it just as it was set.
    ///
    /// A one-way binding then compares new values with this one, and keeps no copy of what it sent.
    /// That saves memory and time. A host that converts, rounds or buffers values leaves this at `None`.
    /// One that lends only some values may be sent one of the others twice.
    #[inline]
    fn held(&self, _node: NodeId, _key: &P) -> Option<&P::Value> {
        None
    }
}

/// A host that can itself change the property `P`, and says so: what a two-way binding needs.
#[diagnostic::on_unimplemented(
    message = "the host `{Self}` does not report changes to this property",
    label = "this key cannot be bound both ways",
    note = "bind it one way with `bind`, or implement `Get` of this key's type for the host",
    note = "if the host is a type parameter, give it that bound"
)]
pub trait Get<P: Property>: Set<P> {
    /// From now on, report the host's own changes to this property with [`Sink::changed`].
    ///
    /// # Errors
    ///
    /// If the node has no such property.
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult;

    /// What the host really holds, asked just after a write. A host that does not know yet answers
    /// `None`, and later calls [`Sink::stored`].
    fn get(&self, node: NodeId, key: &P) -> Option<P::Value>;
}

/// A host whose nodes have the event `E`.
#[diagnostic::on_unimplemented(
    message = "the host `{Self}` does not have this event",
    label = "this key cannot be listened for on that host",
    note = "use one of the host's own events, or implement `Listen` of this key's type for it",
    note = "if the host is a type parameter, give it that bound"
)]
pub trait Listen<E: Event>: Host {
    /// From now until the node is destroyed, report this event with [`Sink::event`].
    ///
    /// # Errors
    ///
    /// If the node has no such event.
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult;
}

/// A host with objects of its own that a view can take as nodes. `N` is what the host calls one: a handle, say.
#[diagnostic::on_unimplemented(
    message = "the host `{Self}` does not name its own objects by `{N}`",
    label = "that host cannot adopt by this",
    note = "use the host's own type of handle, or implement `Adopt` of this type for it",
    note = "if the host is a type parameter, give it that bound"
)]
pub trait Adopt<N: Data>: Host {
    /// Makes an object that exists a node, in place of [`Host::create`]. The view never places it.
    ///
    /// [`Set::clear`] then returns a property to what it was before the view first wrote it. [`Host::destroy`] does so
    /// for all of them, stops the node's reports, and leaves the object where it is. That call comes at the start of
    /// its push, before those for the nodes below, so that another node can adopt the object at once.
    ///
    /// # Errors
    ///
    /// If there is no such object, or it is a node already.
    fn adopt(&mut self, node: NodeId, object: &N) -> HostResult;
}

/// Why a view sent an operation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// The name of the rule that the node belongs to.
    pub rule: Arc<str>,
    /// The node's entity, unless the rule has none.
    pub entity: Option<Entity>,
    /// The inputs whose change led to it. Empty for a retry, for a node that makes way for
    /// another, and for a reference whose target came or went.
    pub changed: Vec<Source>,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rule {:?}", self.rule)?;
        if let Some(entity) = self.entity {
            write!(f, ", entity {entity}")?;
        }
        for (position, source) in self.changed.iter().enumerate() {
            let lead = if position == 0 { ", changed" } else { " and" };
            write!(f, "{lead} {}", short_type_name(source.type_name()))?;
        }
        Ok(())
    }
}
