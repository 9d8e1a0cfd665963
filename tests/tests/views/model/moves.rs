//! The model of nodes that the host has moved: when each must stay there, and when it must return.

use std::collections::BTreeMap;

use mirrorset::reconcile::NodeId;

use super::compare::{Sightings, Verdict, ensure};
use super::drawing::{Drawing, Order};
use super::host::{Name, Strict};

/// A moved node's place in the drawing.
struct Place {
    node: NodeId,
    parent: Option<NodeId>,
    /// The others in its run, each with whether it comes earlier, if that is promised.
    siblings: BTreeMap<Name, Option<bool>>,
}

impl Place {
    fn of(name: Name, drawing: &Drawing, sightings: &Sightings) -> Option<Self> {
        let node = drawing.find(name)?;
        let run = drawing.nodes.iter().filter(|it| (it.parent, it.run) == (node.parent, node.run) && it.name != name);
        let siblings = run.map(|sibling| match (sibling.order, node.order) {
            (Order::Key(a, a_tie), Order::Key(b, b_tie)) => (sibling.name, Some((a, a_tie) < (b, b_tie))),
            (Order::Mounted(_), _) => (sibling.name, Some(false)),
            _ => (sibling.name, None),
        });
        Some(Self {
            node: sightings.node(Some(name))?,
            parent: sightings.node(node.parent),
            siblings: siblings.collect(),
        })
    }

    /// Insertions and removals do not count.
    fn may_be_reordered(&self, now: &Self) -> bool {
        self.siblings.iter().any(|(name, was)| now.siblings.get(name).is_some_and(|is| is.is_none() || is != was))
    }
}

#[derive(Default)]
pub struct Moves {
    places: BTreeMap<Name, Place>,
    /// A moved node is in one that belongs below a moved node, so the view may need either back.
    is_tangled: bool,
}

impl Moves {
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn note(&mut self, name: Name, host: &Strict, drawing: &Drawing, sightings: &Sightings) {
        self.places.extend(Place::of(name, drawing, sightings).map(|place| (name, place)));
        self.is_tangled |= self.find_tangle(host, drawing);
    }

    pub fn contains(&self, name: Name) -> bool {
        self.places.contains_key(&name)
    }

    /// Comes after the model's push and before the view's, while the nodes are still where the host put them.
    pub fn foresee(&mut self, host: &Strict, drawing: &Drawing) {
        self.is_tangled |= self.find_tangle(host, drawing);
    }

    /// Checks the nodes that the view lists as moved.
    pub fn check(&self, listed: &[NodeId], host: &Strict, drawing: &Drawing, sightings: &Sightings) -> Verdict {
        let is_known = |node: &NodeId| self.places.values().any(|place| place.node == *node);
        ensure!(listed.iter().all(is_known), "the view lists a node as moved that is not");
        for (&name, was) in &self.places {
            let Some(now) = Place::of(name, drawing, sightings).filter(|now| now.node == was.node) else { continue };
            let stays = listed.contains(&now.node);
            if now.parent != was.parent {
                ensure!(!stays, "{name:?} has a new parent, and should have left where the host put it");
            } else if !self.is_tangled && !was.may_be_reordered(&now) {
                ensure!(stays, "{name:?} should have stayed where the host put it");
            }
            ensure!(!stays || host.object(now.node).is_moved, "{name:?} is listed as moved, but the view placed it");
        }
        Ok(())
    }

    /// Goes on from the nodes that the view lists as moved.
    pub fn adopt(listed: &[NodeId], host: &Strict, drawing: &Drawing, sightings: &Sightings) -> Self {
        let mut moves = Self::default();
        let names = listed.iter().filter_map(|&node| host.objects.get(node)?.name);
        names.for_each(|name| moves.note(name, host, drawing, sightings));
        moves
    }

    fn find_tangle(&self, host: &Strict, drawing: &Drawing) -> bool {
        let holders = self.places.values().filter_map(|place| host.object(host.objects.parent(place.node)?).name);
        let mut above = holders.flat_map(|holder| std::iter::successors(Some(holder), |&it| drawing.find(it)?.parent));
        above.any(|name| self.places.contains_key(&name))
    }
}
