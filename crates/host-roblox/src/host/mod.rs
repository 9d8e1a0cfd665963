//! The host: its data model here, and each of its jobs in a file.

mod game;
mod inspect;
mod outside;
mod properties;
mod services;
mod structure;

use std::any::Any;
use std::collections::HashMap;
use std::marker::PhantomData;
use std::path::Path;

use mirrorset_reconcile::{NodeId, NodeMap, PushId, ReportQueue, Sink};
use rbx_dom_weak::types::{Ref, Variant};
use rbx_dom_weak::{Instance, InstanceBuilder, Ustr, WeakDom};

use crate::class::Class;
use crate::error::ModelError;
use crate::file::{self, FileError};
use crate::pivot::Pivots;
use crate::tree::Tree;

/// A Roblox data model, as the host of a view.
///
/// Appending a child takes constant time. Any other change to a parent's children costs their number
/// once in a push, however many changes there are.
///
/// `K` is the vocabulary of kinds. With [`game::Class`](mirrorset_reconcile::mock::game::Class) this is a
/// [`GameHost`](mirrorset_reconcile::mock::game::GameHost).
#[derive(Debug)]
pub struct RobloxHost<K = Class> {
    tree: Tree,
    mount: Ref,
    nodes: NodeMap<Node>,
    owners: HashMap<Ref, NodeId>,
    pivots: Pivots,
    /// Services that have come to the root while another node there had their class.
    second_services: Vec<NodeId>,
    reports: ReportQueue,
    applied: PushId,
    kind: PhantomData<fn(K)>,
}

#[derive(Debug)]
struct Node {
    instance: Ref,
    role: Role,
    /// For an existing instance that was found by its name, the node that it was found in.
    found_in: Option<NodeId>,
    is_placed: bool,
    /// Whether the root may hold no other instance of its class.
    is_service: bool,
    /// What the view's writes replaced, which clearing brings back. A new instance has only those that it was made with.
    originals: Vec<(Slot, Option<Variant>)>,
    watched: Vec<Box<dyn Any + Send>>,
    /// Each event's key, with how it prints.
    listeners: Vec<(Box<dyn Any + Send>, String)>,
}

impl Node {
    fn new(instance: Ref, role: Role) -> Self {
        let (originals, watched, listeners) = Default::default();
        Self { instance, role, found_in: None, is_placed: false, is_service: false, originals, watched, listeners }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    New,
    Copy,
    Existing,
}

/// Where an instance keeps a value.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Slot {
    Name,
    Property(Ustr),
    Attribute(String),
}

impl<K> RobloxHost<K> {
    /// An empty data model.
    pub fn new() -> Self {
        Self::from_dom(WeakDom::new(InstanceBuilder::new("DataModel")))
    }

    /// A data model that keeps what `dom` holds. The view's top nodes go after the root's children.
    pub fn from_dom(dom: WeakDom) -> Self {
        Self {
            mount: dom.root_ref(),
            tree: Tree::new(dom),
            nodes: NodeMap::new(),
            owners: HashMap::new(),
            pivots: Pivots::default(),
            second_services: Vec::new(),
            reports: ReportQueue::new(),
            applied: PushId::default(),
            kind: PhantomData,
        }
    }

    /// As [`RobloxHost::from_dom`], for a place or model file.
    ///
    /// # Errors
    ///
    /// As [`load`](crate::load).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        file::load(path).map(Self::from_dom)
    }

    /// Puts the view's top nodes under the instance that these names lead to from the root, such as
    /// `["Workspace"]`. Call it before the view is made.
    ///
    /// # Errors
    ///
    /// If there is no such instance.
    pub fn under<'a>(mut self, path: impl IntoIterator<Item = &'a str>) -> Result<Self, ModelError> {
        self.mount = path.into_iter().try_fold(self.dom().root_ref(), |parent, name| self.free_child(parent, name))?;
        Ok(self)
    }

    /// The data model as the last push left it.
    pub fn dom(&self) -> &WeakDom {
        self.tree.dom()
    }

    /// The data model, with the view's instances still in it.
    pub fn into_dom(self) -> WeakDom {
        self.tree.into_dom()
    }

    /// Writes the whole data model to a file.
    ///
    /// # Errors
    ///
    /// As [`save`](crate::save).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        file::save(self.dom(), path)
    }

    /// A node's instance.
    pub fn instance(&self, node: NodeId) -> Option<&Instance> {
        self.dom().get_by_ref(self.nodes.get(node)?.instance)
    }

    /// An instance's node, if it has one.
    pub fn node(&self, instance: Ref) -> Option<NodeId> {
        self.owners.get(&instance).copied()
    }

    fn state(&self, node: NodeId) -> Result<&Node, ModelError> {
        self.nodes.get(node).ok_or(ModelError::Missing)
    }

    fn state_mut(&mut self, node: NodeId) -> Result<&mut Node, ModelError> {
        self.nodes.get_mut(node).ok_or(ModelError::Missing)
    }

    fn referent(&self, node: NodeId) -> Result<Ref, ModelError> {
        Ok(self.state(node)?.instance)
    }

    fn referent_or_mount(&self, node: Option<NodeId>) -> Result<Ref, ModelError> {
        node.map_or(Ok(self.mount), |node| self.referent(node))
    }

    /// The first child with this name that is not a node.
    fn free_child(&self, parent: Ref, name: &str) -> Result<Ref, ModelError> {
        let is_meant = |&child: &Ref| self.node(child).is_none() && self.tree.get(child).is_ok_and(|c| c.name == name);
        match self.tree.children(parent).find(is_meant) {
            Some(child) => Ok(child),
            None => Err(ModelError::NoSuchChild { parent: self.tree.get(parent)?.name.clone(), name: name.to_owned() }),
        }
    }

    fn report(&self) -> Sink<'_> {
        self.reports.sink(self.applied)
    }
}

impl<K> Default for RobloxHost<K> {
    fn default() -> Self {
        Self::new()
    }
}
