use mirrorset::ecs::Bundle;
use mirrorset::reconcile::{ChildOrder, Host, HostResult, NodeId, Prop, Set, Sink, Template};

use super::{Icon, Label, Node, Part, digest_nodes, unit};
use crate::components::Health;
use crate::workloads::sync::library::Placement;
use crate::workloads::sync::ours::{PLACEMENT, Scene};
use crate::workloads::sync::store::{Store, Style};

const NUMBER: Prop<u32> = Prop::new("number");

/// An unordered host whose nodes are the parts of units.
pub struct Units<S: Style>(S::Store<Node<S::Key>>);

impl<S: Style> Default for Units<S> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<S: Style> Scene for Units<S> {
    type Style = S;
    type Edited = Health;

    fn components(row: usize) -> impl Bundle {
        unit(row)
    }

    fn template() -> Template<Self> {
        Template::new(Part::Root)
            .bind(PLACEMENT, |placement: &Placement| *placement)
            .child(Template::new(Part::Body))
            .child(Template::new(Part::Bar).child(Template::new(Part::Fill).bind(NUMBER, |health: &Health| health.0)))
            .child(Template::new(Part::Label).bind(NUMBER, |label: &Label| label.0))
            .child(Template::new(Part::Icon).bind(NUMBER, |icon: &Icon| icon.0))
    }

    fn digest(&self) -> u64 {
        digest_nodes(self.0.nodes(), |key| self.0.at(key))
    }
}

impl<S: Style> Host for Units<S> {
    type Kind = Part;

    #[inline]
    fn create(&mut self, node: NodeId, &part: &Part, _: Option<NodeId>) -> HostResult {
        self.0.create(node, Node::new(part, None));
        Ok(())
    }

    #[inline]
    fn place(&mut self, node: NodeId, parent: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        self.0.node_mut(node).parent = parent.map(|parent| self.0.key(parent));
        Ok(())
    }

    #[inline]
    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.0.destroy(node);
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}

    #[inline]
    fn child_order(&self) -> ChildOrder {
        ChildOrder::Unordered
    }

    #[inline]
    fn prefetch(&self, node: NodeId) {
        self.0.prefetch(node);
    }
}

/// Makes a field of the nodes a property.
macro_rules! impl_set {
    ($field:ident: $Value:ty) => {
        impl<S: Style> Set<Prop<$Value>> for Units<S> {
            #[inline]
            fn set(&mut self, node: NodeId, _: &Prop<$Value>, value: &$Value) -> HostResult {
                self.0.node_mut(node).$field = *value;
                Ok(())
            }

            fn clear(&mut self, node: NodeId, key: &Prop<$Value>) -> HostResult {
                self.set(node, key, &<$Value>::default())
            }

            #[inline]
            fn held(&self, node: NodeId, _: &Prop<$Value>) -> Option<&$Value> {
                self.0.lend(node).map(|node| &node.$field)
            }
        }
    };
}

impl_set!(placement: Placement);
impl_set!(number: u32);
