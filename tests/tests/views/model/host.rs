//! A host that checks every call against the protocol, and that can misbehave in every way that a host may.

use std::collections::HashSet;
use std::fmt;
use std::panic::resume_unwind;

use mirrorset::reconcile::{
    ChildOrder, Event, Get, Host, HostError, HostResult, Listen, NodeId, NodeTree, Property, PushId, ReportQueue, Set,
    Sink, properties,
};

use super::state::Serial;

/// What a planned panic carries.
pub struct Planned;

/// Which node of which template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Frame,
    Left,
    Right,
    Harbour,
    Overlay,
    Footer,
    Folder,
    Shelf(u8),
    Book(u8, u8),
    Ribbon(u8, u8),
    Contents,
    Tail,
    Tip,
    Plate,
    Mirror,
    Page,
    Input(usize),
    Popup,
    Boat,
    Cabin,
    File,
    Rank,
    Token,
    Badge,
}

/// Tells a node from all others, and never changes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub Serial, pub Part);

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == Serial::default() { self.1.fmt(f) } else { write!(f, "{:?}.{:?}", self.0, self.1) }
    }
}

properties! {
    pub struct Named: Name;
    pub struct Peer: NodeId;
}

/// The properties that hold numbers, in the order in which every template declares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Value,
    Leaving,
    Text,
}

impl Property for Key {
    type Value = u8;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Poked;

/// What a handler is to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Poke {
    Despawn,
    Release,
    Increment,
    DiscardDrafts,
}

impl Event for Poked {
    type Payload = Poke;
}

#[derive(Default)]
pub struct Object {
    pub kind: u8,
    pub name: Option<Name>,
    pub values: [Option<u8>; 3],
    pub peer: Option<NodeId>,
    pub is_watched: bool,
    pub is_listening: bool,
    is_placed: bool,
    is_edited: bool,
    pub is_moved: bool,
    created_in: PushId,
    /// The last push that placed it.
    pub placed_in: PushId,
    /// The last call about one of its keys: the push, and the key's position in the template.
    last_key: (PushId, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Phase {
    Create,
    Properties,
    Place,
    Destroy,
    Panicked,
}

/// What goes wrong with the coming calls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Trouble {
    #[default]
    None,
    /// Each call takes the lowest bit, and is refused if that is set.
    Refusals(u32),
    /// This many calls succeed, and the next panics.
    Panic(u8),
}

pub struct Strict {
    pub objects: NodeTree<Object>,
    pub order: ChildOrder,
    pub trouble: Trouble,
    /// The view may be mending or catching up, and so make calls that turn out to be needless.
    pub tolerates_waste: bool,
    /// The view may not know the tree, and so ask for the impossible.
    pub tolerates_ignorance: bool,
    /// Whether a call failed, or a destroy took along a node that the host had moved.
    pub has_surprised: bool,
    /// The first breach of the protocol.
    pub breach: Option<String>,
    pub push: PushId,
    lends: bool,
    phase: Option<Phase>,
    issued: HashSet<NodeId>,
    indexes: HashSet<u32>,
    reports: ReportQueue,
}

impl Strict {
    pub fn new(order: ChildOrder, lends: bool) -> Self {
        Self {
            objects: NodeTree::new(),
            order,
            trouble: Trouble::None,
            tolerates_waste: false,
            tolerates_ignorance: false,
            has_surprised: false,
            breach: None,
            push: PushId::default(),
            lends,
            phase: None,
            issued: HashSet::new(),
            indexes: HashSet::new(),
            reports: ReportQueue::new(),
        }
    }

    pub fn sink(&self) -> Sink<'_> {
        self.reports.sink(self.push)
    }

    pub fn object(&self, node: NodeId) -> &Object {
        self.objects.get(node).expect("the node exists")
    }

    fn object_mut(&mut self, node: NodeId) -> &mut Object {
        self.objects.get_mut(node).expect("the node exists")
    }

    /// A node and all below it, parents first.
    pub fn subtree(&self, top: NodeId) -> Vec<NodeId> {
        let (mut nodes, mut next) = (vec![top], 0);
        while let Some(&node) = nodes.get(next) {
            nodes.extend(self.objects.children(Some(node)));
            next += 1;
        }
        nodes
    }

    fn is_in_tree(&self, node: NodeId) -> bool {
        std::iter::successors(Some(node), |&node| self.objects.parent(node)).all(|node| self.object(node).is_placed)
    }

    /// The user types. Says whether the view will hear of it.
    pub fn edit(&mut self, node: NodeId, text: u8) -> bool {
        let object = self.object_mut(node);
        let is_an_edit = object.is_watched && object.values[Key::Text as usize].is_some_and(|held| held != text);
        if is_an_edit {
            (object.values[Key::Text as usize], object.is_edited) = (Some(text), true);
            self.sink().changed(node, &Key::Text, &text);
        }
        is_an_edit
    }

    /// Makes a node the first child of `parent`, and says whether it could.
    pub fn drag(&mut self, node: NodeId, parent: NodeId) -> bool {
        let first = self.objects.children(Some(parent)).find(|&child| child != node);
        let is_done = self.objects.place(node, Some(parent), first).is_ok();
        if is_done {
            self.object_mut(node).is_moved = true;
            (self.tolerates_waste, self.tolerates_ignorance) = (true, true);
            self.sink().reparented(node);
        }
        is_done
    }

    /// Takes a subtree out of the tree. It reports every node, or only those whose loss the view cannot infer.
    pub fn lose(&mut self, top: NodeId, names_each: bool) {
        self.objects.remove_parent(top);
        self.object_mut(top).is_placed = false;
        self.tolerates_ignorance = true;
        let is_named = |&node: &NodeId| names_each || node == top || self.object(node).is_moved;
        self.subtree(top).into_iter().rev().filter(is_named).for_each(|node| self.sink().lost(node));
    }

    fn require(&mut self, holds: bool, node: Option<NodeId>, rule: &str) {
        if !holds && self.breach.is_none() {
            let name = node.and_then(|node| self.objects.get(node)?.name);
            self.breach = Some(format!("the protocol is broken at {name:?}: {rule}"));
        }
    }

    fn require_need(&mut self, is_needed: bool, node: NodeId, rule: &str) {
        self.require(is_needed || self.tolerates_waste, Some(node), rule);
    }

    /// Begins every call, which names these nodes.
    fn admit(&mut self, phase: Phase, nodes: [Option<NodeId>; 3]) -> HostResult {
        self.require(self.phase.is_some_and(|now| now <= phase), nodes[0], "calls come in the order of their phases");
        self.phase = Some(phase);
        let are_known = nodes.into_iter().flatten().all(|node| self.objects.contains(node));
        self.require(are_known, nodes[0], "a call names only nodes that exist");
        let is_refused = match &mut self.trouble {
            Trouble::None => false,
            Trouble::Refusals(bits) => std::mem::replace(bits, bits.rotate_right(1)) & 1 == 1,
            Trouble::Panic(0) => {
                (self.trouble, self.phase) = (Trouble::None, Some(Phase::Panicked));
                resume_unwind(Box::new(Planned))
            }
            Trouble::Panic(calls) => {
                *calls -= 1;
                false
            }
        };
        self.has_surprised |= is_refused;
        if is_refused || !are_known { Err(HostError::new("refused")) } else { Ok(()) }
    }

    /// Begins a call about the key at this position in its template.
    fn admit_key(&mut self, node: NodeId, position: usize) -> Result<&mut Object, HostError> {
        self.admit(Phase::Properties, [Some(node), None, None])?;
        let now = (self.push, position);
        let last = std::mem::replace(&mut self.object_mut(node).last_key, now);
        self.require(last <= now, Some(node), "a node's keys come in the order declared, and references last");
        Ok(self.object_mut(node))
    }

    fn write(&mut self, node: NodeId, key: Key, value: Option<u8>) -> HostResult {
        let object = self.admit_key(node, 1 + key as usize)?;
        // The view does not take in every edit, so it may not know that the host holds this value.
        let is_edited = key == Key::Text && std::mem::take(&mut object.is_edited);
        let old = std::mem::replace(&mut object.values[key as usize], value);
        self.require_need(old != value || is_edited, node, "a write changes the value");
        Ok(())
    }

    fn refer(&mut self, node: NodeId, peer: Option<NodeId>) -> HostResult {
        let old = std::mem::replace(&mut self.admit_key(node, usize::MAX)?.peer, peer);
        self.require_need(old != peer, node, "a write changes the reference");
        Ok(())
    }
}

impl Host for Strict {
    type Kind = u8;

    fn create(&mut self, node: NodeId, &kind: &u8, parent: Option<NodeId>) -> HostResult {
        self.admit(Phase::Create, [parent, None, None])?;
        let (is_new, has_own_index) = (self.issued.insert(node), self.indexes.insert(node.index()));
        self.require(is_new, None, "an id is never reused");
        self.require(has_own_index && node.index() > 0, None, "each living node has an index of its own, above zero");
        self.objects.insert(node, Object { kind, created_in: self.push, ..Object::default() });
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        self.admit(Phase::Place, [Some(node), parent, before])?;
        self.require(before.is_none() || self.order == ChildOrder::Positional, Some(node), "this host only appends");
        let (push, object) = (self.push, self.object(node));
        let is_new = |node| self.object(node).created_in == push;
        let needs = [
            (object.name.is_some(), "properties come before the place"),
            (object.placed_in < push, "a node is placed once in a push"),
            (
                self.order != ChildOrder::Unordered || !object.is_placed || self.objects.parent(node) != parent,
                "order means nothing to this host",
            ),
            (
                !(is_new(node) && parent.is_some_and(|parent| is_new(parent) && self.is_in_tree(parent))),
                "a new subtree is put together before it joins the tree",
            ),
        ];
        needs.into_iter().for_each(|(is_needed, rule)| self.require_need(is_needed, node, rule));
        if let Err(error) = self.objects.place(node, parent, before) {
            self.require(self.tolerates_ignorance, Some(node), &error.to_string());
            self.has_surprised = true;
            return Err(error);
        }
        let object = self.object_mut(node);
        (object.is_placed, object.is_moved, object.placed_in) = (true, false, push);
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.admit(Phase::Destroy, [Some(node), None, None])?;
        let is_old = self.object(node).created_in.max(self.object(node).placed_in) < self.push;
        self.require_need(is_old, node, "no node is created or placed only to be destroyed");
        for child in Vec::from_iter(self.objects.children(Some(node))) {
            self.require(self.object(child).is_moved, Some(node), "children are destroyed first");
            self.lose(child, false);
            self.has_surprised = true;
        }
        self.objects.remove(node);
        self.indexes.remove(&node.index());
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        self.reports.drain_into(sink);
    }

    fn child_order(&self) -> ChildOrder {
        self.order
    }

    fn begin(&mut self, push: PushId) {
        self.require(self.phase.is_none() && push >= self.push, None, "pushes are begun one at a time, in order");
        (self.phase, self.push) = (Some(Phase::Create), push);
    }

    fn commit(&mut self) -> HostResult {
        let was_begun = self.phase.take().is_some();
        self.require(was_begun, None, "a commit follows a begin");
        Ok(())
    }
}

impl Set<Named> for Strict {
    fn set(&mut self, node: NodeId, _: &Named, &name: &Name) -> HostResult {
        let old = self.admit_key(node, 0)?.name.replace(name);
        self.require(old.is_none_or(|old| old == name), Some(node), "a node never passes to another entity or item");
        self.require_need(old.is_none(), node, "a name is set once");
        Ok(())
    }

    fn clear(&mut self, node: NodeId, _: &Named) -> HostResult {
        self.require(false, Some(node), "a node keeps its name");
        Ok(())
    }
}

impl Set<Key> for Strict {
    fn set(&mut self, node: NodeId, &key: &Key, &value: &u8) -> HostResult {
        self.write(node, key, Some(value))
    }

    fn clear(&mut self, node: NodeId, &key: &Key) -> HostResult {
        self.write(node, key, None)
    }

    fn held(&self, node: NodeId, &key: &Key) -> Option<&u8> {
        self.objects.get(node).filter(|_| self.lends)?.values[key as usize].as_ref()
    }
}

impl Set<Peer> for Strict {
    fn set(&mut self, node: NodeId, _: &Peer, &peer: &NodeId) -> HostResult {
        self.refer(node, Some(peer))
    }

    fn clear(&mut self, node: NodeId, _: &Peer) -> HostResult {
        self.refer(node, None)
    }
}

impl Get<Key> for Strict {
    fn watch(&mut self, node: NodeId, &key: &Key) -> HostResult {
        let was_watched = std::mem::replace(&mut self.admit_key(node, 1 + key as usize)?.is_watched, true);
        self.require(!was_watched, Some(node), "a key is watched once");
        Ok(())
    }

    fn get(&self, node: NodeId, &key: &Key) -> Option<u8> {
        self.objects.get(node)?.values[key as usize]
    }
}

impl Listen<Poked> for Strict {
    fn listen(&mut self, node: NodeId, _: &Poked) -> HostResult {
        let was_listening = std::mem::replace(&mut self.admit_key(node, usize::MAX - 1)?.is_listening, true);
        self.require(!was_listening, Some(node), "an event is listened for once");
        Ok(())
    }
}
