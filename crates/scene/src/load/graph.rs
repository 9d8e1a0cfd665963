//! Who is who in a load: names, parents, and which objects are in the world already.

use std::collections::HashMap;

use mirrorset_ecs::{ChildOf, Entity, World};

use super::names::{Claim, Names};
use super::record::{Word, label};
use super::warnings::Warnings;
use crate::components::{Name, SceneRoot};
use crate::error::{Fault, SceneErrorKind, quoted};
use crate::schema::Schema;

/// The position of an object in [`Graph::nodes`].
pub(super) type NodeId = usize;

pub(super) const ROOT: NodeId = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Node<'a> {
    name: Option<&'a str>,
    /// Its entity, if it is in the world already.
    pub(super) existing: Option<Entity>,
    /// The parent that a file last asked for, and the number of that file.
    pub(super) asked: Option<(usize, Word<'a>)>,
    /// Known once parents are resolved.
    pub(super) parent: Option<NodeId>,
}

#[derive(Clone, Copy)]
enum Named {
    Node(NodeId),
    InWorld(Entity),
}

/// The root, the new objects, and those entities of the world that the load touches.
pub(super) struct Graph<'a> {
    schema: &'a Schema,
    world: &'a World,
    pub(super) nodes: Vec<Node<'a>>,
    names: Names<'a, Named>,
    adopted: HashMap<Entity, NodeId>,
}

/// A fault, and the number of its file.
pub(super) type FileFault = (usize, Fault);

impl<'a> Graph<'a> {
    pub(super) fn new(schema: &'a Schema, world: &'a World) -> Self {
        let root = world.query::<Entity>().with::<SceneRoot>().into_iter().min();
        let mut graph = Self {
            schema,
            world,
            nodes: vec![Node { name: Some(SceneRoot::NAME), existing: root, ..Node::default() }],
            names: Names::new(),
            adopted: root.map(|root| (root, ROOT)).into_iter().collect(),
        };
        graph.call(ROOT, SceneRoot::NAME, Claim::Full);
        let mut named: Vec<_> = world.query::<(Entity, &Name)>().into_iter().collect();
        named.sort_unstable_by_key(|&(entity, _)| entity);
        for (entity, name) in named {
            let claim = Claim::of(schema, world.get(entity));
            name.all().for_each(|name| graph.names.add(name, Named::InWorld(entity), claim));
        }
        graph
    }

    pub(super) fn add(&mut self, name: Option<&'a str>) -> NodeId {
        self.nodes.push(Node { name, ..Node::default() });
        self.nodes.len() - 1
    }

    /// Lets a node be found by a name.
    pub(super) fn call(&mut self, node: NodeId, name: &'a str, claim: Claim) {
        self.names.add(name, Named::Node(node), claim);
    }

    pub(super) fn find_to_update(&mut self, name: &str) -> Option<NodeId> {
        self.names.to_update(name).map(|named| self.node_of(named))
    }

    fn node_of(&mut self, named: Named) -> NodeId {
        match named {
            Named::Node(node) => node,
            Named::InWorld(entity) => self.adopt(entity),
        }
    }

    fn adopt(&mut self, entity: Entity) -> NodeId {
        *self.adopted.entry(entity).or_insert_with(|| {
            let name = self.world.get::<Name>(entity).map(Name::as_str);
            self.nodes.push(Node { name, existing: Some(entity), ..Node::default() });
            self.nodes.len() - 1
        })
    }

    /// Finds every node's parent. Ancestors in the world become nodes too, since an update can
    /// close a cycle through them.
    pub(super) fn resolve_parents(&mut self, warnings: &mut Warnings) -> Result<(), FileFault> {
        let mut next = 0;
        while let Some(&Node { existing, asked, .. }) = self.nodes.get(next) {
            let found = asked.and_then(|(_, parent)| self.names.as_parent(parent.text));
            if let Some((file, parent)) = asked.filter(|_| found.is_none()) {
                self.forgo_parent(next, file, parent, warnings)?;
            }
            self.nodes[next].parent = match (found, existing) {
                (Some(parent), _) => Some(self.node_of(parent)),
                (None, Some(entity)) => self.world.hierarchy::<ChildOf>().parent(entity).map(|above| self.adopt(above)),
                (None, None) => (next != ROOT && asked.is_none()).then_some(ROOT),
            };
            next += 1;
        }
        self.check_cycles()
    }

    fn forgo_parent(
        &mut self,
        node: NodeId,
        file: usize,
        parent: Word<'_>,
        warnings: &mut Warnings,
    ) -> Result<(), FileFault> {
        let Node { name, existing, asked, .. } = &mut self.nodes[node];
        let message = format!("the parent of {} is {}, but no object has that name", label(*name), quoted(parent.text));
        if !self.schema.warns_of_unknown_names {
            return Err((file, Fault::new(SceneErrorKind::UnknownName, parent.offset, message)));
        }
        let outcome = if existing.is_some() { "stays where it is" } else { "is left outside the tree" };
        warnings.add(file, parent.offset, format!("{message}, so it {outcome}"));
        *asked = None;
        Ok(())
    }

    fn check_cycles(&self) -> Result<(), FileFault> {
        let mut first_climb = vec![None; self.nodes.len()];
        for start in 0..self.nodes.len() {
            for node in self.upwards(start) {
                match first_climb[node] {
                    None => first_climb[node] = Some(start),
                    Some(climb) if climb == start => return Err(self.cycle_through(node)),
                    Some(_) => break,
                }
            }
        }
        Ok(())
    }

    fn cycle_through(&self, member: NodeId) -> FileFault {
        const SHOWN: usize = 8;
        let asked = self.upwards(member).find_map(|node| Some((node, self.nodes[node].asked?)));
        let (start, (file, parent)) = asked.expect("the world has no cycle, so a file closes this one");
        let name = |node: NodeId| label(self.nodes[node].name);
        let others = self.upwards(start).skip(1).take_while(|&node| node != start);
        let mut path: Vec<_> = std::iter::once(start).chain(others).take(SHOWN + 1).map(name).collect();
        if let Some(hidden) = path.get_mut(SHOWN) {
            "...".clone_into(hidden);
        }
        let message = format!("{0} would be its own ancestor: {1} under {0}", name(start), path.join(" under "));
        (file, Fault::new(SceneErrorKind::Cycle, parent.offset, message))
    }

    fn upwards(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&below| self.nodes[below].parent)
    }
}
