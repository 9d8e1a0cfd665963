//! A host that lends its values, and fails on any call that breaks the protocol or changes nothing.

use mirrorset::prelude::*;
use mirrorset::reconcile::{ChildOrder, Host, HostResult, NodeId, NodeMap, PushId, Set, Sink};

/// Tells a node from all others, and never changes.
pub const NAME: Prop<String> = Prop::new("name");
pub const VALUE: Prop<u8> = Prop::new("value");

#[derive(Default)]
pub struct Object {
    pub name: String,
    pub value: Option<u8>,
    pub children: Vec<NodeId>,
    /// `None` until it is placed.
    parent: Option<Option<NodeId>>,
    created_in: PushId,
    placed_in: PushId,
}

pub struct Strict {
    pub objects: NodeMap<Object>,
    pub root: Object,
    order: ChildOrder,
    open: Option<PushId>,
}

impl Strict {
    pub fn new(order: ChildOrder) -> Self {
        Self { objects: NodeMap::new(), root: Object::default(), order, open: None }
    }

    fn push(&self) -> PushId {
        self.open.expect("calls come between `begin` and `commit`")
    }

    fn object(&mut self, node: Option<NodeId>) -> &mut Object {
        self.push();
        node.map_or(&mut self.root, |node| self.objects.get_mut(node).expect("the node exists"))
    }

    fn detach(&mut self, node: NodeId) {
        if let Some(parent) = self.object(Some(node)).parent {
            self.object(parent).children.retain(|&child| child != node);
        }
    }
}

impl Host for Strict {
    type Kind = u8;

    fn create(&mut self, node: NodeId, _: &u8, parent: Option<NodeId>) -> HostResult {
        self.object(parent);
        assert!(self.objects.insert(node, Object { created_in: self.push(), ..Object::default() }).is_none());
        Ok(())
    }

    fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) -> HostResult {
        let (push, order) = (self.push(), self.order);
        assert!(before.is_none() || order == ChildOrder::Positional);
        let mut above = std::iter::successors(parent, |&above| self.objects.get(above)?.parent?);
        assert!(above.all(|above| above != node), "it would be inside itself");
        let object = self.object(Some(node));
        assert!(!object.name.is_empty(), "properties come before the place");
        assert!(order != ChildOrder::Unordered || object.parent != Some(parent), "order means nothing");
        assert_ne!(std::mem::replace(&mut object.placed_in, push), push, "{} is placed twice", object.name);
        self.detach(node);
        self.object(Some(node)).parent = Some(parent);
        let siblings = &mut self.object(parent).children;
        let position = before.map(|before| siblings.iter().position(|&sibling| sibling == before).expect("a sibling"));
        siblings.insert(position.unwrap_or(siblings.len()), node);
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.detach(node);
        let object = self.objects.remove(node).unwrap();
        assert!(object.children.is_empty(), "{} goes before its children", object.name);
        assert!(object.created_in < self.push(), "{} was created only to be destroyed", object.name);
        assert!(object.placed_in < self.push(), "{} was placed only to be destroyed", object.name);
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}

    fn child_order(&self) -> ChildOrder {
        self.order
    }

    fn begin(&mut self, push: PushId) {
        assert_eq!(self.open.replace(push), None);
    }

    fn commit(&mut self) -> HostResult {
        assert!(self.open.take().is_some());
        Ok(())
    }
}

impl Set<Prop<String>> for Strict {
    fn set(&mut self, node: NodeId, _: &Prop<String>, name: &String) -> HostResult {
        assert_eq!(std::mem::replace(&mut self.object(Some(node)).name, name.clone()), "");
        Ok(())
    }

    fn clear(&mut self, _: NodeId, _: &Prop<String>) -> HostResult {
        unreachable!("a node keeps its name")
    }
}

impl Set<Prop<u8>> for Strict {
    fn set(&mut self, node: NodeId, _: &Prop<u8>, &value: &u8) -> HostResult {
        assert_ne!(self.object(Some(node)).value.replace(value), Some(value));
        Ok(())
    }

    fn clear(&mut self, node: NodeId, _: &Prop<u8>) -> HostResult {
        assert!(self.object(Some(node)).value.take().is_some());
        Ok(())
    }

    fn held(&self, node: NodeId, _: &Prop<u8>) -> Option<&u8> {
        self.objects.get(node)?.value.as_ref()
    }
}
