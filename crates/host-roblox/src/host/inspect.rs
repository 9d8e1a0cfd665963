use mirrorset_reconcile::{Description, Inspect, NodeId};

use super::RobloxHost;
use crate::class::Kind;
use crate::value::target_of;

impl<K: Kind> Inspect for RobloxHost<K> {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        let parent = self.referent_or_mount(parent).and_then(|parent| self.tree.get(parent));
        parent.iter().flat_map(|parent| parent.children()).filter_map(|&child| self.node(child)).collect()
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        let instance = self.instance(node)?;
        let mut description =
            Description::new(&format_args!("{}", instance.class)).property(&format_args!("Name"), &instance.name);
        for (name, value) in &instance.properties {
            let key = format_args!("{name}");
            description = match target_of(value).map(|target| (self.node(target), self.tree.get(target))) {
                Some((Some(node), _)) => description.reference(&key, node),
                // Referents are random, so two data models can agree only on the target's name.
                Some((None, target)) => description.property(&key, &target.ok().map(|target| &target.name)),
                None => description.property(&key, value),
            };
        }
        let listeners = self.nodes.get(node)?.listeners.iter();
        Some(listeners.fold(description, |description, (_, event)| description.listener(&format_args!("{event}"))))
    }

    fn node_count(&self) -> usize {
        self.nodes.len()
    }
}
