//! What holds once a commit has ended. Debug builds check it for each instance that the commit has worked on.

use super::{Direction, Flag, InstanceId, Life, Nodes, Order, Placement, Tree};

impl Tree {
    /// Costs the instance's parts, and not its members.
    pub(crate) fn assert_invariants(&self, instance: InstanceId) {
        let (table, record) = (&self[instance.plan], &self[instance]);
        let (is_mounted, has_nodes) = (record.life != Life::Unmounted, record.nodes != Nodes::None);

        // The sets of rows and the index follow the records.
        assert_eq!(table.mounted.contains(instance.row), is_mounted);
        assert_eq!(table.with_nodes.contains(instance.row), has_nodes);
        if is_mounted && !table.plan.repeats && !record.is(Flag::Orphaned) {
            assert_eq!(self.find(instance.plan, record.entity), Some(instance));
        }

        // An instance shares its owner's life unless it is kept, and has nodes only while it is visible.
        assert!(
            !is_mounted
                || record.is(Flag::Kept)
                || self.owner(instance).is_none_or(|owner| self[owner].life == record.life)
        );
        assert!(!has_nodes || is_mounted && record.is(Flag::Visible));
        assert!(!record.is(Flag::Visited) && !record.is(Flag::Unassembled));

        // Every mounted instance is wanted somewhere. It is in the actual order just if it is placed, and there too.
        let [wanted, actual] = [Order::Wanted, Order::Actual].map(|order| self.site_of(order, instance));
        assert_eq!(wanted.is_some(), is_mounted && !table.plan.is_unlinked);
        assert_ne!(record.placement, Placement::Reordered);
        assert_eq!(actual, wanted.filter(|_| record.placement == Placement::Placed));
        for (order, site) in [(Order::Wanted, wanted), (Order::Actual, actual)] {
            let next = self.neighbour(order, instance, Direction::Forward);
            assert!(site.is_none_or(|site| self.step(order, site, next, Direction::Backward) == Some(instance)));
        }

        // A node can be found by its id. It is under the node that it is wanted under, or it is still queued.
        for at in table.plan.all_parts().map(|part| instance.at(part)) {
            let Some(node) = self.node(at) else { continue };
            assert_eq!(self.locate(node), Some(at));
            match self.placement(at) {
                Placement::Placed => assert_eq!(self.host_parent(at), self.parent_node(at)),
                _ => assert!(record.is(Flag::Queued)),
            }
        }
    }
}
