//! Sort keys, each in a column of its own type.

use std::any::Any;
use std::cmp::Ordering;
use std::rc::Rc;

use mirrorset_ecs::Entity;

use super::forest::Node;
use super::row_fn::{Due, OwnerScope, Pass, Step, StepPlan};
use crate::collections::PerRow;

/// One sort key as a list's description holds it.
pub(super) trait KeyPlan {
    fn start(&self) -> Box<dyn KeyColumn>;
}

/// One sort key of each of a list's nodes.
pub(super) trait KeyColumn {
    fn index(&self) -> usize;

    fn read_owner(&mut self, owner: &mut OwnerScope<'_>, dues: &mut [Due]);

    /// Reads the keys of these nodes' entities.
    fn update(&mut self, pass: &mut Pass<'_>, nodes: &[Node], entities: &[Entity]);

    fn forget(&mut self, node: Node);

    fn compare(&self, a: Node, b: Node) -> Ordering;

    fn copy(&self, node: Node) -> Rc<dyn AnyKey>;
}

impl<K: Ord + Clone + 'static> KeyPlan for StepPlan<K> {
    fn start(&self) -> Box<dyn KeyColumn> {
        Box::new(Column { step: Self::start(self), keys: PerRow::default() })
    }
}

struct Column<K> {
    step: Step<K>,
    keys: PerRow<Option<K>>,
}

impl<K> Column<K> {
    #[inline]
    fn key(&self, node: Node) -> Option<&K> {
        self.keys.get(node.row())?.as_ref()
    }
}

#[inline]
fn missing_last<K: Ord>(a: Option<&K>, b: Option<&K>) -> Ordering {
    a.zip(b).map_or_else(|| a.is_none().cmp(&b.is_none()), |(a, b)| a.cmp(b))
}

impl<K: Ord + Clone + 'static> KeyColumn for Column<K> {
    fn index(&self) -> usize {
        self.step.index
    }

    fn read_owner(&mut self, owner: &mut OwnerScope<'_>, dues: &mut [Due]) {
        self.step.read_owner(owner, dues);
    }

    fn update(&mut self, pass: &mut Pass<'_>, nodes: &[Node], entities: &[Entity]) {
        for (&node, key) in nodes.iter().zip(self.step.evaluate(pass, entities)) {
            *self.keys.at(node.row()) = key;
        }
    }

    fn forget(&mut self, node: Node) {
        self.keys.reset(node.row());
    }

    fn compare(&self, a: Node, b: Node) -> Ordering {
        missing_last(self.key(a), self.key(b))
    }

    fn copy(&self, node: Node) -> Rc<dyn AnyKey> {
        Rc::new(self.key(node).cloned())
    }
}

pub(super) trait AnyKey: Any {
    fn compare(&self, other: &dyn Any) -> Ordering;
}

impl<K: Ord + 'static> AnyKey for Option<K> {
    fn compare(&self, other: &dyn Any) -> Ordering {
        missing_last(self.as_ref(), other.downcast_ref::<Self>().expect("one key has one type").as_ref())
    }
}

/// A copy of an entity's sort keys, which orders as they did.
#[doc(hidden)]
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "not part of the API")]
pub struct Rank {
    pub(super) keys: Rc<[Rc<dyn AnyKey>]>,
    pub(super) entity: Entity,
}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        let mut orders = self.keys.iter().zip(other.keys.iter()).map(|(a, b)| a.compare(&**b));
        orders.find(|order| order.is_ne()).unwrap_or(self.entity.cmp(&other.entity))
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Rank {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Rank {}
