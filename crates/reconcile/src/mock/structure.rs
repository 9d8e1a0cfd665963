//! Changes to the shape of the tree, and what a view hears of them.

use std::cell::LazyCell;

use indexmap::IndexMap;
use mirrorset_ecs::forest::LinkError;

use super::{Instance, MockError, MockTree};
use crate::host::Data;

impl<K: Data> MockTree<K> {
    /// Makes an instance that is not yet in the tree.
    pub fn create(&mut self, kind: K) -> Instance {
        self.add(Some(kind), None)
    }

    /// Copies an instance, its properties and its subtree. The copy is not yet in the tree. A
    /// property that holds an [`Instance`] within the subtree holds that instance's copy.
    ///
    /// # Errors
    ///
    /// If it has been destroyed, or is the root.
    pub fn clone_subtree(&mut self, prefab: Instance) -> Result<Instance, MockError> {
        self.check_movable(prefab)?;
        let mut copies = IndexMap::new();
        for original in self.subtree(prefab) {
            let copy = self.add(self.objects[original.0].kind.clone(), None);
            if let Some(&parent) = self.parent(original).and_then(|parent| copies.get(&parent)) {
                self.link(copy, parent, None)?;
            }
            copies.insert(original, copy);
        }
        for (original, copy) in &copies {
            let mut properties = self.objects[original.0].properties.clone();
            for target in properties.iter_mut().filter_map(|entry| entry.value.downcast_mut::<Instance>()) {
                *target = copies.get(target).copied().unwrap_or(*target);
            }
            self.objects[copy.0].properties = properties;
        }
        Ok(copies[&prefab])
    }

    /// Makes an instance the last child of `parent`. A view's node is reported as reparented, or as
    /// lost if that takes it out of the tree. Under a view, this costs the depth of `parent` and the
    /// host's own instances that move.
    ///
    /// # Errors
    ///
    /// If either has been destroyed, or the move would make a cycle.
    pub fn set_parent(&mut self, instance: Instance, parent: Instance) -> Result<(), MockError> {
        self.link(instance, parent, None)?;
        self.report_move(instance);
        Ok(())
    }

    /// Puts an instance just before `sibling`, and reports it as [`MockTree::set_parent`] does.
    ///
    /// # Errors
    ///
    /// If either has been destroyed, `sibling` has no parent, or the move would make a cycle.
    pub fn insert_before(&mut self, instance: Instance, sibling: Instance) -> Result<(), MockError> {
        self.check_movable(sibling)?;
        self.link(instance, self.parent(sibling).ok_or(MockError::Link(LinkError::NotASibling))?, Some(sibling))?;
        self.report_move(instance);
        Ok(())
    }

    /// Takes an instance out of the tree, without destroying it. A view's node is reported as lost.
    ///
    /// # Errors
    ///
    /// If it has been destroyed, or is the root.
    pub fn remove_parent(&mut self, instance: Instance) -> Result<(), MockError> {
        self.check_movable(instance)?;
        self.links.unlink(instance.index());
        self.report_move(instance);
        Ok(())
    }

    /// Destroys an instance and its subtree, and says whether it still existed. A view's nodes among
    /// them are reported as lost.
    pub fn destroy(&mut self, instance: Instance) -> bool {
        if self.check_movable(instance).is_err() {
            return false;
        }
        for doomed in self.subtree(instance) {
            self.links.unlink(doomed.index());
            if let Some(node) = self.objects.remove(doomed.0).and_then(|object| object.node) {
                self.sink().lost(node);
            }
        }
        true
    }

    pub(super) fn link(
        &mut self,
        instance: Instance,
        parent: Instance,
        before: Option<Instance>,
    ) -> Result<(), MockError> {
        self.check_movable(instance)?;
        if !before.into_iter().chain([parent]).all(|other| self.contains(other)) {
            return Err(MockError::Destroyed);
        }
        self.links
            .link(instance.index(), parent.index(), before.map(Instance::index))
            .map(drop)
            .map_err(MockError::Link)
    }

    fn subtree(&self, top: Instance) -> Vec<Instance> {
        std::iter::once(top).chain(self.descendants(top)).collect()
    }

    fn report_move(&self, instance: Instance) {
        if self.nodes.is_empty() {
            return;
        }
        let (mut sink, in_tree) = (self.sink(), LazyCell::new(|| self.is_descendant_of(instance, self.root())));
        // The host's own instance carries the topmost of the view's nodes below it, out or back in.
        let mut moved = vec![instance];
        while let Some(instance) = moved.pop() {
            match self.node(instance) {
                Some(node) if *in_tree => sink.reparented(node),
                Some(node) => sink.lost(node),
                None => moved.extend(self.children(instance).rev()),
            }
        }
    }

    fn check_movable(&self, instance: Instance) -> Result<(), MockError> {
        match self.objects.get(instance.0) {
            None => Err(MockError::Destroyed),
            Some(_) if instance == self.root() => Err(MockError::Root),
            Some(_) => Ok(()),
        }
    }
}
