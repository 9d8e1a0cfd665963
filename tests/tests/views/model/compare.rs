//! Compares the host's tree with the model's drawing, and with the tree at the last comparison.

use std::collections::BTreeMap;

use mirrorset::reconcile::{ChildOrder, NodeId, PushId};

use super::drawing::{Drawing, Node, Order, Reference};
use super::host::{Name, Part, Strict};

pub type Verdict<T = ()> = Result<T, String>;

/// Fails with a message, unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
pub(super) use ensure;

/// A node that a comparison has found.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub node: NodeId,
    kind: u8,
    mounted_in: u32,
    parent: Option<NodeId>,
    position: usize,
}

/// The nodes of a tree, by name.
#[derive(Default)]
pub struct Sightings {
    pub by_name: BTreeMap<Name, Sighting>,
    push: PushId,
}

impl Sightings {
    /// Fails unless the host has exactly the drawing's nodes.
    pub fn of(host: &Strict, drawing: &Drawing) -> Verdict<Self> {
        let mut found = Vec::with_capacity(drawing.nodes.len());
        for (position, (_, node, object)) in host.objects.walk().enumerate() {
            let name = object.name.ok_or("a node has no name")?;
            let mounted_in = drawing.find(name).ok_or_else(|| format!("{name:?} should not be shown"))?.mounted_in;
            let (kind, parent) = (object.kind, host.objects.parent(node));
            found.push((name, Sighting { node, kind, mounted_in, parent, position }));
        }
        let (count, by_name) = (found.len(), BTreeMap::from_iter(found));
        ensure!(by_name.len() == count, "a node is shown twice");
        if by_name.len() < drawing.nodes.len() {
            return Err(format!(
                "missing: {:?}",
                Vec::from_iter(drawing.names().filter(|it| !by_name.contains_key(it)))
            ));
        }
        ensure!(host.objects.len() == count, "{} nodes are outside the tree", host.objects.len() - count);
        Ok(Self { by_name, push: host.push })
    }

    pub fn node(&self, name: Option<Name>) -> Option<NodeId> {
        name.map(|name| self.by_name[&name].node)
    }

    /// Forgets the nodes that a push may replace.
    pub fn keep_survivors(&mut self, drawing: &Drawing) {
        self.by_name.retain(|&name, seen| {
            drawing.find(name).is_some_and(|node| (node.kind, node.mounted_in) == (seen.kind, seen.mounted_in))
        });
    }
}

pub struct Comparison<'a> {
    pub host: &'a Strict,
    pub drawing: &'a Drawing,
    /// Only the survivors.
    pub before: &'a Sightings,
    pub now: &'a Sightings,
    /// The nodes that stay where the host put them.
    pub moved: &'a [NodeId],
}

impl Comparison<'_> {
    pub fn check(&self) -> Verdict {
        let mut standing = Vec::with_capacity(self.drawing.nodes.len());
        // Both are sorted by name.
        for (node, seen) in self.drawing.nodes.iter().zip(self.now.by_name.values()) {
            let before = self.before.by_name.get(&node.name);
            self.check_node(node, seen, before)?;
            if !self.moved.contains(&seen.node) {
                ensure!(seen.parent == self.now.node(node.parent), "{:?} should be in {:?}", node.name, node.parent);
                standing.push(Sibling { node, seen, before: before.filter(|before| before.parent == seen.parent) });
            }
        }
        if self.host.order == ChildOrder::Unordered {
            return Ok(());
        }
        standing.sort_unstable_by_key(|sibling| (sibling.seen.parent, sibling.seen.position));
        standing.chunk_by(|a, b| a.seen.parent == b.seen.parent).try_for_each(|siblings| self.check_order(siblings))
    }

    fn check_node(&self, node: &Node, seen: &Sighting, before: Option<&Sighting>) -> Verdict {
        let (name, object) = (node.name, self.host.object(seen.node));
        ensure!(before.is_none_or(|before| before.node == seen.node), "{name:?} should have kept its node");
        let found = (object.kind, object.values, object.is_listening, object.is_watched);
        let wanted = (node.kind, node.values, node.listens(), matches!(name.1, Part::Input(_)));
        ensure!(found == wanted, "the kind, values, listener and watch of {name:?} are {found:?}, not {wanted:?}");
        let exists = |peer| self.host.objects.contains(peer);
        let is_right = match node.peer {
            Reference::To(peer) => object.peer == self.now.node(peer),
            // It may follow its target to a new node.
            Reference::Frozen => object.peer.is_none_or(exists),
        };
        let peer = object.peer.map(|peer| self.host.objects.get(peer).map(|object| object.name));
        ensure!(is_right, "{name:?} refers to {peer:?}, not {:?}", node.peer);
        Ok(())
    }

    fn check_order(&self, siblings: &[Sibling<'_>]) -> Verdict {
        for (position, first) in siblings.iter().enumerate() {
            if let Some(second) = siblings[position + 1..].iter().find(|second| self.must_precede(second, first)) {
                return Err(format!("{:?} should stand before {:?}", second.node.name, first.node.name));
            }
        }
        // An append-only host also has to move what follows a newcomer.
        let is_at_ease = self.host.order == ChildOrder::Positional || siblings.iter().all(|it| it.before.is_some());
        let kept_their_order = siblings.iter().filter_map(|it| it.before).is_sorted_by_key(|before| before.position);
        let was_moved =
            |it: &&Sibling<'_>| it.before.is_some() && self.host.object(it.seen.node).placed_in > self.before.push;
        match siblings.iter().find(was_moved).filter(|_| is_at_ease && kept_their_order && !self.host.tolerates_waste) {
            Some(sibling) => Err(format!("{:?} was moved for nothing", sibling.node.name)),
            None => Ok(()),
        }
    }

    fn must_precede(&self, a: &Sibling<'_>, b: &Sibling<'_>) -> bool {
        match (a.node.order, b.node.order, a.before.zip(b.before)) {
            _ if a.node.run != b.node.run => a.node.run < b.node.run,
            (Order::Key(a, a_tie), Order::Key(b, b_tie), _) => (a, a_tie) < (b, b_tie),
            (Order::Mounted(Some(a)), Order::Mounted(Some(b)), _) => a < b,
            (Order::Mounted(_), _, Some((a, b))) => a.position < b.position && !self.host.tolerates_waste,
            _ => false,
        }
    }
}

struct Sibling<'a> {
    node: &'a Node,
    seen: &'a Sighting,
    /// Only if it had the same parent.
    before: Option<&'a Sighting>,
}

/// The host's tree, for a failure's message.
pub fn print(host: &Strict) -> String {
    let lines = host.objects.walk().map(|(depth, _, object)| {
        let name = object.name.map_or("?".to_owned(), |name| format!("{name:?}"));
        format!("  {}{name} {:?}\n", "  ".repeat(depth), Vec::from_iter(object.values.iter().flatten()))
    });
    lines.collect()
}
