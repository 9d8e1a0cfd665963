//! A host that notes each call which breaks the protocol or changes nothing, and fails when it is told to.

use mirrorset::prelude::*;
use mirrorset::reconcile::{ChildOrder, Get, Host, HostError, HostResult, Listen, NodeId, NodeMap, Set, Signal, Sink};

pub const LEVEL: Prop<u8> = Prop::new("level");
pub const KNOB: Prop<u8> = Prop::new("knob");
pub const DIAL: Prop<u8> = Prop::new("dial");
pub const PRESS: Signal<()> = Signal::new("press");

/// Calls count from the start of a push.
#[derive(Clone, Copy, Debug)]
pub enum Trouble {
    Refusals { first: usize, every: usize },
    Panic(usize),
}

pub enum Report {
    Value(Prop<u8>, u8),
    Press,
}

#[derive(Default)]
struct Node {
    is_placed: bool,
    parent: Option<NodeId>,
    child: Option<NodeId>,
    values: [Option<u8>; 3],
    /// After a refused `watch`, a two-way binding writes whatever the host is thought to hold.
    was_unwatched: bool,
}

#[derive(Default)]
pub struct Panel {
    nodes: NodeMap<Node>,
    lends: bool,
    is_ordered: bool,
    reports: Vec<(NodeId, Report)>,
    trouble: Option<Trouble>,
    /// The last node whose level was written in this push.
    last_level: Option<NodeId>,
    pub calls: usize,
    pub refusals: usize,
    pub has_panicked: bool,
    /// Whether it has ever been asked for a node while it was in trouble.
    may_have_spare_ids: bool,
    /// A failed assertion in a call would pass for the host's own panic.
    pub violations: Vec<String>,
}

fn slot(key: Prop<u8>) -> usize {
    [LEVEL, KNOB, DIAL].iter().position(|&known| known == key).unwrap()
}

impl Panel {
    pub fn new(lends: bool, is_ordered: bool) -> Self {
        Self { lends, is_ordered, ..Self::default() }
    }

    /// Comes before each push.
    pub fn expect(&mut self, trouble: Option<Trouble>) {
        (self.trouble, self.calls, self.refusals, self.has_panicked) = (trouble, 0, 0, false);
        self.last_level = None;
    }

    pub fn report(&mut self, node: NodeId, report: Report) {
        if let Report::Value(key, value) = report {
            self.nodes.get_mut(node).unwrap().values[slot(key)] = Some(value);
        }
        self.reports.push((node, report));
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn value(&self, node: NodeId, key: Prop<u8>) -> Option<u8> {
        self.nodes.get(node).unwrap().values[slot(key)]
    }

    pub fn child_of(&self, node: NodeId) -> NodeId {
        self.nodes.get(node).unwrap().child.unwrap()
    }

    pub fn is_in_root(&self, node: NodeId) -> bool {
        self.nodes.get(node).is_some_and(|node| node.is_placed && node.parent.is_none())
    }

    /// Counts a call, and says whether to make it. `is_due` says whether the view was right to ask.
    fn admit(&mut self, name: &str, node: NodeId, is_due: bool) -> HostResult {
        if !is_due || self.has_panicked {
            self.violations.push(format!("{name} {node:?}"));
            return Err(HostError::new("it breaks the protocol"));
        }
        let call = self.calls;
        self.calls += 1;
        match self.trouble {
            Some(Trouble::Refusals { first, every }) if call >= first && (call - first).is_multiple_of(every) => {
                self.refusals += 1;
                Err(HostError::new("refused"))
            }
            Some(Trouble::Panic(at)) if at == call => {
                self.has_panicked = true;
                super::fail()
            }
            _ => Ok(()),
        }
    }

    fn write(&mut self, node: NodeId, key: Prop<u8>, value: Option<u8>) -> HostResult {
        let is_due = self.nodes.get(node).is_some_and(|held| held.was_unwatched || held.values[slot(key)] != value);
        // Rows go in order, and so do their ids until a refusal gives a node a spare one.
        let is_in_order = key != LEVEL || self.may_have_spare_ids || self.last_level.replace(node) < Some(node);
        self.admit("write", node, is_due && is_in_order)?;
        self.nodes.get_mut(node).unwrap().values[slot(key)] = value;
        Ok(())
    }
}

impl Host for Panel {
    type Kind = ();

    fn create(&mut self, node: NodeId, (): &(), parent: Option<NodeId>) -> HostResult {
        self.may_have_spare_ids |= self.trouble.is_some();
        self.admit("create", node, !self.nodes.contains(node) && parent.is_none_or(|it| self.nodes.contains(it)))?;
        self.nodes.insert(node, Node::default());
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        self.admit("place", node, self.nodes.get(node).is_some_and(|node| !node.is_placed))?;
        let placed = self.nodes.get_mut(node).unwrap();
        (placed.is_placed, placed.parent) = (true, parent);
        parent.into_iter().for_each(|parent| self.nodes.get_mut(parent).unwrap().child = Some(node));
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.admit("destroy", node, self.nodes.get(node).is_some_and(|node| node.child.is_none()))?;
        let parent = self.nodes.remove(node).unwrap().parent;
        parent.into_iter().for_each(|parent| self.nodes.get_mut(parent).unwrap().child = None);
        Ok(())
    }

    fn poll(&mut self, sink: &mut Sink<'_>) {
        for (node, report) in self.reports.drain(..) {
            match report {
                Report::Value(key, value) => sink.changed(node, &key, &value),
                Report::Press => sink.event(node, &PRESS, &()),
            }
        }
    }

    fn child_order(&self) -> ChildOrder {
        if self.is_ordered { ChildOrder::Positional } else { ChildOrder::Unordered }
    }
}

impl Set<Prop<u8>> for Panel {
    fn set(&mut self, node: NodeId, &key: &Prop<u8>, &value: &u8) -> HostResult {
        self.write(node, key, Some(value))
    }

    fn clear(&mut self, node: NodeId, &key: &Prop<u8>) -> HostResult {
        self.write(node, key, None)
    }

    fn held(&self, node: NodeId, &key: &Prop<u8>) -> Option<&u8> {
        self.nodes.get(node).filter(|_| self.lends)?.values[slot(key)].as_ref()
    }
}

impl Get<Prop<u8>> for Panel {
    fn watch(&mut self, node: NodeId, _: &Prop<u8>) -> HostResult {
        let is_troubled = self.trouble.is_some();
        self.nodes.get_mut(node).into_iter().for_each(|node| node.was_unwatched |= is_troubled);
        self.admit("watch", node, self.nodes.contains(node))
    }

    fn get(&self, node: NodeId, &key: &Prop<u8>) -> Option<u8> {
        self.value(node, key)
    }
}

impl Listen<Signal<()>> for Panel {
    fn listen(&mut self, node: NodeId, _: &Signal<()>) -> HostResult {
        self.admit("listen", node, self.nodes.contains(node))
    }
}
