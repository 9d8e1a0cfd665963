//! A `WeakDom` whose children can be put in any order, in time linear in the work.
//!
//! A `WeakDom` can only append a child, and scans the siblings to remove one. So a parent that needs
//! more than that is *opened*: its children move to a linked list, where each edit takes constant time,
//! until [`Tree::close`] appends them again.

use std::collections::HashMap;
use std::mem;

use rbx_dom_weak::types::Ref;
use rbx_dom_weak::{Instance, InstanceBuilder, WeakDom};

use crate::error::ModelError;

/// One scan is far cheaper than opening a parent, so this many are allowed between two closes.
const FREE_SCANS: u32 = 16;
/// A scan of this many siblings is not counted.
const FEW_SIBLINGS: usize = 32;

/// A child of an open parent. Each list is a ring, in which the parent's own entry is `Ref::none()`.
#[derive(Clone, Copy, Debug)]
struct Neighbours {
    previous: Ref,
    next: Ref,
}

type Ring = HashMap<Ref, Neighbours>;

#[derive(Debug)]
pub(crate) struct Tree {
    dom: WeakDom,
    open: HashMap<Ref, Ring>,
    /// The parents of the instances in rings, which the `WeakDom` takes for orphans.
    open_parents: HashMap<Ref, Ref>,
    scans: u32,
}

impl Tree {
    pub(crate) fn new(dom: WeakDom) -> Self {
        Self { dom, open: HashMap::new(), open_parents: HashMap::new(), scans: 0 }
    }

    /// Its links are right only while no parent is open.
    pub(crate) fn dom(&self) -> &WeakDom {
        &self.dom
    }

    pub(crate) fn into_dom(mut self) -> WeakDom {
        self.close();
        self.dom
    }

    pub(crate) fn get(&self, instance: Ref) -> Result<&Instance, ModelError> {
        self.dom.get_by_ref(instance).ok_or(ModelError::Missing)
    }

    pub(crate) fn get_mut(&mut self, instance: Ref) -> Result<&mut Instance, ModelError> {
        self.dom.get_by_ref_mut(instance).ok_or(ModelError::Missing)
    }

    /// Adds an instance without a parent.
    pub(crate) fn create(&mut self, builder: InstanceBuilder) -> Ref {
        self.dom.insert(Ref::none(), builder)
    }

    pub(crate) fn parent(&self, instance: Ref) -> Option<Ref> {
        let linked = self.dom.get_by_ref(instance).map(Instance::parent).filter(Ref::is_some);
        linked.or_else(|| self.open_parents.get(&instance).copied())
    }

    /// An instance and its ancestors.
    pub(crate) fn lineage(&self, instance: Ref) -> impl Iterator<Item = Ref> {
        std::iter::successors(Some(instance), |&below| self.parent(below))
    }

    pub(crate) fn children(&self, parent: Ref) -> impl Iterator<Item = Ref> {
        let linked = self.dom.get_by_ref(parent).into_iter().flat_map(Instance::children).copied();
        linked.chain(self.open.get(&parent).into_iter().flat_map(in_order))
    }

    /// An instance and its descendants, parents first, without the subtrees that fail the test.
    pub(crate) fn subtree(&self, top: Ref, enters: impl Fn(Ref) -> bool) -> Vec<Ref> {
        let (mut found, mut position) = (vec![top], 0);
        while let Some(&parent) = found.get(position) {
            found.extend(self.children(parent).filter(|&child| enters(child)));
            position += 1;
        }
        found
    }

    pub(crate) fn place(&mut self, child: Ref, parent: Ref, before: Option<Ref>) -> Result<(), ModelError> {
        self.get(child).and(self.get(parent))?;
        if before.is_some_and(|before| before == child || self.parent(before) != Some(parent)) {
            return Err(ModelError::NotASibling);
        }
        let could_hold_parent = self.parent(child) != Some(parent) && self.children(child).next().is_some();
        if child == parent || could_hold_parent && self.lineage(parent).any(|above| above == child) {
            return Err(ModelError::Cycle);
        }
        self.detach(child);
        if before.is_none() && !self.open.contains_key(&parent) {
            self.dom.transfer_within(child, parent);
        } else {
            link(self.open(parent), child, before.unwrap_or_else(Ref::none));
            self.open_parents.insert(child, parent);
        }
        Ok(())
    }

    /// Destroys a subtree, and returns its instances, parents first.
    pub(crate) fn destroy(&mut self, top: Ref) -> Vec<Ref> {
        let doomed = self.subtree(top, |_| true);
        self.detach(top);
        for &instance in &doomed {
            self.open.remove(&instance);
            if self.open_parents.remove(&instance).is_some() || instance == top {
                self.dom.destroy(instance);
            }
        }
        doomed
    }

    /// Gives each open parent its children back.
    pub(crate) fn close(&mut self) {
        for (parent, ring) in mem::take(&mut self.open) {
            in_order(&ring).for_each(|child| self.dom.transfer_within(child, parent));
        }
        self.open_parents = HashMap::new();
        self.scans = 0;
    }

    pub(crate) fn detach(&mut self, child: Ref) {
        let Some(parent) = self.parent(child) else { return };
        if !self.open.contains_key(&parent) {
            let few = self.get(parent).is_ok_and(|parent| parent.children().len() <= FEW_SIBLINGS);
            if few || self.scans < FREE_SCANS {
                self.scans += u32::from(!few);
                return self.dom.transfer_within(child, Ref::none());
            }
        }
        unlink(self.open(parent), child);
        self.open_parents.remove(&child);
    }

    fn open(&mut self, parent: Ref) -> &mut Ring {
        self.open.entry(parent).or_insert_with(|| {
            let mut ring = Ring::from([(Ref::none(), Neighbours { previous: Ref::none(), next: Ref::none() })]);
            for child in take_children(&mut self.dom, parent) {
                link(&mut ring, child, Ref::none());
                self.open_parents.insert(child, parent);
            }
            ring
        })
    }
}

fn in_order(ring: &Ring) -> impl Iterator<Item = Ref> {
    let after = |child: &Ref| Some(ring[child].next).filter(Ref::is_some);
    std::iter::successors(after(&Ref::none()), after)
}

fn link(ring: &mut Ring, child: Ref, next: Ref) {
    let previous = ring[&next].previous;
    ring.insert(child, Neighbours { previous, next });
    join(ring, previous, child);
    join(ring, child, next);
}

fn unlink(ring: &mut Ring, child: Ref) {
    let Neighbours { previous, next } = ring.remove(&child).expect("an open parent's ring has all its children");
    join(ring, previous, next);
}

fn join(ring: &mut Ring, previous: Ref, next: Ref) {
    ring.entry(previous).and_modify(|neighbours| neighbours.next = next);
    ring.entry(next).and_modify(|neighbours| neighbours.previous = previous);
}

/// Orphans all of a parent's children in linear time.
///
/// No call empties a list of children. So the parent is swapped for a childless twin with the same
/// referent and parent, made in another `WeakDom`; each child then leaves a list that is already empty.
fn take_children(dom: &mut WeakDom, parent: Ref) -> Vec<Ref> {
    let instance = dom.get_by_ref_mut(parent).expect("only parents that exist are opened");
    let twin = InstanceBuilder::new(instance.class).with_referent(parent);
    let mut workshop = WeakDom::new(match instance.parent() {
        above if above.is_some() => InstanceBuilder::empty().with_referent(above).with_child(twin),
        _ => twin,
    });
    let old = workshop.get_by_ref_mut(parent).expect("it was just made");
    mem::swap(instance, old);
    mem::swap(&mut instance.name, &mut old.name);
    mem::swap(&mut instance.properties, &mut old.properties);
    old.children().iter().for_each(|&child| dom.transfer_within(child, Ref::none()));
    old.children().to_vec()
}
