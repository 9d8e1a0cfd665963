//! Random histories, against a plain list of edges.

use std::collections::HashSet;
use std::iter::successors;

use mirrorset::objects::{Edit, Graph, GraphError, ObjectId};
use mirrorset_tests::seeded;
use proptest::prelude::*;

use crate::causes;

#[derive(Default)]
struct Model {
    alive: HashSet<ObjectId>,
    /// Child and parent, oldest first.
    edges: Vec<(ObjectId, ObjectId)>,
}

impl Model {
    fn parent(&self, child: ObjectId) -> Result<Option<ObjectId>, GraphError> {
        self.alive.get(&child).ok_or(GraphError::NoSuchObject(child))?;
        Ok(self.edges.iter().find(|edge| edge.0 == child).map(|edge| edge.1))
    }

    fn children(&self, parent: ObjectId) -> Result<Vec<ObjectId>, GraphError> {
        self.parent(parent)?;
        Ok(self.edges.iter().filter(|edge| edge.1 == parent).map(|edge| edge.0).collect())
    }

    fn apply(&mut self, edit: Edit, child: ObjectId) -> Result<(), GraphError> {
        let old_parent = self.parent(child)?;
        let mut new_edge = None;
        if let Edit::SetParent { parent, .. } = edit {
            self.parent(parent)?;
            if successors(Some(parent), |&above| self.parent(above).unwrap()).any(|above| above == child) {
                return Err(GraphError::Cycle { child, parent });
            }
            new_edge = Some((child, parent));
        } else if let Edit::RemoveChild { parent, .. } = edit {
            self.parent(parent)?;
            if old_parent != Some(parent) {
                return Err(GraphError::NotAChild { parent, child });
            }
        }
        self.edges.retain(|edge| edge.0 != child);
        self.edges.extend(new_edge);
        Ok(())
    }

    fn remove(&mut self, is_dead: impl Fn(ObjectId) -> bool) {
        self.alive.retain(|&object| !is_dead(object));
        self.edges.retain(|&(child, parent)| !is_dead(child) && !is_dead(parent));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn graph_agrees_with_a_list_of_edges(steps in prop::collection::vec((0..40, 0..12usize, 0..12usize), 0..200)) {
        let graph = Graph::new().unwrap();
        let mut pools = [graph.pool(), graph.pool()];
        let mut issued: Vec<_> = (0..12).map(|number| pools[number % 2].insert(())).collect();
        let mut model = Model { alive: issued.iter().copied().collect(), edges: Vec::new() };
        let mut rejected = Vec::new();

        for (action, a, b) in steps {
            let [child, parent] = [a, b].map(|age| issued[issued.len() - 1 - age]);
            let edit = match action {
                0 => {
                    model.remove(|object| object.pool() == pools[a % 2].id());
                    pools[a % 2] = graph.pool();
                    continue;
                }
                1..4 => {
                    model.remove(|object| object == child);
                    pools.iter_mut().for_each(|pool| _ = pool.remove(child));
                    continue;
                }
                4..10 => {
                    let object = pools[a % 2].insert(());
                    issued.push(object);
                    prop_assert!(model.alive.insert(object));
                    continue;
                }
                10..12 => Edit::RemoveParent { child },
                12..16 => Edit::RemoveChild { parent, child },
                _ => Edit::SetParent { child, parent },
            };
            if action % 2 == 0 { graph.queue(edit) } else { graph.writer().queue(edit) }.unwrap();
            rejected.extend(model.apply(edit, child).err());
        }

        prop_assert_eq!(causes(&graph), rejected);
        for object in issued {
            prop_assert_eq!(graph.parent(object), model.parent(object));
            prop_assert_eq!(graph.children(object).map(|list| list.to_vec()), model.children(object));
            prop_assert_eq!(pools.iter().any(|pool| pool.contains(object)), model.alive.contains(&object));
        }
    }
}
