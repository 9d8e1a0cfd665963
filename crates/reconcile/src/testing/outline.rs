//! Just enough of a host's tree for the recorder to name its nodes by path.

use std::collections::HashMap;

use mirrorset_ecs::forest::Forest;

use crate::host::NodeId;
use crate::text::path_segment;

/// A longer path keeps only its end, or a deep tree's patch would be quadratic.
const LONGEST_PATH: usize = 12;

#[derive(Clone, Default)]
struct Labels {
    kind: String,
    name: Option<String>,
    /// The parent that it was created for, until it is placed.
    intended_parent: u32,
}

/// Nodes by [`NodeId::index`], under a root at zero.
#[derive(Default)]
pub(super) struct Outline {
    labels: Vec<Labels>,
    links: Forest,
    /// The segments worked out since the tree last changed.
    segments: HashMap<u32, String>,
}

fn index_of(node: Option<NodeId>) -> u32 {
    node.map_or(0, NodeId::index)
}

impl Outline {
    pub(super) fn create(&mut self, node: NodeId, kind: String, parent: Option<NodeId>) {
        let index = node.index() as usize;
        self.labels.resize(self.labels.len().max(index + 1), Labels::default());
        self.labels[index] = Labels { kind, name: None, intended_parent: index_of(parent) };
    }

    pub(super) fn rename(&mut self, node: NodeId, name: Option<&str>) {
        if let Some(labels) = self.labels.get_mut(node.index() as usize) {
            labels.name = name.map(str::to_owned);
        }
    }

    pub(super) fn is_placed(&self, node: NodeId) -> bool {
        self.links.parent(node.index()).is_some()
    }

    /// A host that moves nodes itself can accept a place that makes no sense here. That is ignored.
    pub(super) fn place(&mut self, node: NodeId, parent: Option<NodeId>, before: Option<NodeId>) {
        _ = self.links.link(node.index(), index_of(parent), before.map(NodeId::index));
    }

    pub(super) fn remove(&mut self, node: NodeId) {
        self.links.unlink(node.index());
        while let Some(child) = self.links.first_child(node.index()) {
            self.links.unlink(child);
        }
    }

    /// To be called when the tree has changed.
    pub(super) fn forget_paths(&mut self) {
        self.segments.clear();
    }

    pub(super) fn path(&mut self, node: NodeId) -> String {
        let (mut segments, mut index) = (Vec::new(), node.index());
        while let Some(labels) = self.labels.get(index as usize).filter(|_| index != 0) {
            if segments.len() == LONGEST_PATH {
                segments.push("...".to_owned());
                break;
            }
            let parent = self.links.parent(index).unwrap_or(labels.intended_parent);
            segments.push(self.segment_at(index));
            index = parent;
        }
        segments.reverse();
        segments.join("/")
    }

    pub(super) fn segment(&mut self, node: NodeId) -> String {
        self.segment_at(node.index())
    }

    /// Numbers all the siblings at once, so that a patch costs each parent's children only once.
    fn segment_at(&mut self, index: u32) -> String {
        let label = |index: u32| {
            self.labels.get(index as usize).map_or("", |labels| labels.name.as_deref().unwrap_or(&labels.kind))
        };
        if let Some(parent) = self.links.parent(index).filter(|_| !self.segments.contains_key(&index)) {
            let mut seen = HashMap::<&str, usize>::new();
            for sibling in self.links.children(parent) {
                let earlier = seen.entry(label(sibling)).or_default();
                self.segments.insert(sibling, path_segment(label(sibling), *earlier));
                *earlier += 1;
            }
        }
        self.segments.get(&index).cloned().unwrap_or_else(|| path_segment(label(index), 0))
    }
}
