//! Builds the components of a load in a world of their own, so that a failure touches nothing.

mod gaia_sky;

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;

use indexmap::IndexMap;
use mirrorset_ecs::{Entity, World};

use super::commit::Placement;
use super::graph::{Graph, NodeId};
use super::names::Claim;
use super::record::{Member, Record, Word};
use super::warnings::Warnings;
use crate::components::{ArchetypeName, Extras};
use crate::error::{Fault, SceneError, SceneErrorKind, quoted};
use crate::fold::fold;
use crate::json::Value;
use crate::schema::{Part, Schema, put};

pub(super) struct Stage<'a> {
    schema: &'a Schema,
    world: &'a World,
    pub(super) graph: Graph<'a>,
    pub(super) warnings: Warnings,
    /// Holds what is to be written. A node's stand-in has the node's number as its slot.
    staged: World,
    stand_ins: Vec<Entity>,
    /// The keys to go into [`Extras`].
    kept: Vec<(NodeId, Member<'a>)>,
    unknown_archetypes: HashMap<Cow<'a, str>, ArchetypeName>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(schema: &'a Schema, world: &'a World, warnings: Warnings) -> Self {
        Self {
            schema,
            world,
            graph: Graph::new(schema, world),
            warnings,
            staged: World::new(),
            stand_ins: Vec::new(),
            kept: Vec::new(),
            unknown_archetypes: HashMap::new(),
        }
    }

    pub(super) fn create(&mut self, file: usize, object: Value<'a>) -> Result<NodeId, Fault> {
        let record = Record::read(self.schema, object)?;
        let node = self.graph.add(record.names.first().map(|name| name.text));
        let stand_in = self.stand_in(node);
        self.schema.base.give(&mut self.staged, stand_in);
        if let Some(archetype) = record.archetype {
            self.give_archetype(file, stand_in, archetype);
        }
        self.rename(node, &record);
        self.apply(file, node, &record).map(|()| node)
    }

    pub(super) fn update(&mut self, file: usize, patch: Value<'a>) -> Result<(), Fault> {
        let record = Record::read(self.schema, patch)?;
        let unknown = |offset, message: String| Fault::new(SceneErrorKind::UnknownName, offset, message);
        let name = record.names.first().ok_or_else(|| unknown(patch.offset(), "an update needs a \"name\"".into()))?;
        let Some(node) = self.graph.find_to_update(name.text) else {
            let message = format!("this updates {}, but no object has that name", quoted(name.text));
            if !self.schema.warns_of_unknown_names {
                return Err(unknown(name.offset, message));
            }
            self.warnings.add(file, name.offset, format!("{message}, so it is skipped"));
            return Ok(());
        };
        if let Some(archetype) = record.archetype
            && self.archetype_of(node).is_none_or(|present| fold(present.as_str()) != fold(archetype.text))
        {
            let message = format!("an update cannot change the archetype of {}", quoted(name.text));
            return Err(Fault::new(SceneErrorKind::WrongValue, archetype.offset, message));
        }
        if record.names.len() > 1 {
            self.rename(node, &record);
        }
        self.apply(file, node, &record)
    }

    /// Gathers each node's kept keys onto what it had. Of two values for a key, the later wins.
    pub(super) fn gather_extras(&mut self) -> Result<(), SceneError> {
        let mut kept = std::mem::take(&mut self.kept);
        kept.sort_by_key(|&(node, _)| node);
        for members in kept.chunk_by(|a, b| a.0 == b.0) {
            let node = members[0].0;
            let before = self.graph.nodes[node].existing.and_then(|entity| self.world.get::<Extras>(entity));
            let before = before.into_iter().flat_map(|extras| extras.as_value().keyed());
            let all = before.map(|(key, value)| Member { key, value }).chain(members.iter().map(|&(_, member)| member));
            let latest: IndexMap<_, _> = all.map(|member| (fold(member.spelling()), member)).collect();
            let extras = Extras::new(latest.values().map(|member| (member.key, member.value)))?;
            put(&mut self.staged, self.stand_ins[node], extras);
        }
        Ok(())
    }

    /// What is left to write, free of the borrow of the world.
    pub(super) fn finish(self) -> (World, Vec<Placement>, Warnings) {
        (self.staged, self.graph.nodes.into_iter().map(Placement::from).collect(), self.warnings)
    }

    fn apply(&mut self, file: usize, node: NodeId, record: &Record<'a>) -> Result<(), Fault> {
        let stand_in = self.stand_in(node);
        if let Some(parent) = record.parent {
            self.graph.nodes[node].asked = Some((file, parent));
        }
        for &(key, member) in &record.known {
            if let Some(entity) = self.graph.nodes[node].existing.filter(|_| key.part != Part::Whole) {
                (key.carrier.lend)((self.world, entity), (&mut self.staged, stand_in));
            }
            let skipped = Cell::new(false);
            (key.apply)(&mut self.staged, stand_in, member.value.noting_skips(&skipped))
                .map_err(|error| error.within(member.value, record.describe(member)))?;
            if skipped.get() {
                self.kept.push((node, member));
            }
        }
        self.kept.extend(record.unknown.iter().map(|&member| (node, member)));
        if self.schema.is_gaia_sky {
            self.read_gaia_sky_keys(file, node, record);
        }
        Ok(())
    }

    fn rename(&mut self, node: NodeId, record: &Record<'a>) {
        let Some(name) = record.name() else { return };
        let stand_in = self.stand_in(node);
        put(&mut self.staged, stand_in, name);
        let claim = Claim::of(self.schema, self.archetype_of(node));
        record.names.iter().for_each(|name| self.graph.call(node, name.text, claim));
    }

    fn give_archetype(&mut self, file: usize, stand_in: Entity, Word { text, offset }: Word<'a>) {
        if let Some(archetype) = self.schema.find_archetype(text) {
            return archetype.give(&mut self.staged, stand_in);
        }
        let name = self.unknown_archetypes.entry(fold(text)).or_insert_with(|| {
            let message =
                format!("the archetype {} is unknown; its objects start from the base components", quoted(text));
            self.warnings.add(file, offset, message);
            ArchetypeName(text.into())
        });
        put(&mut self.staged, stand_in, name.clone());
    }

    fn archetype_of(&self, node: NodeId) -> Option<&ArchetypeName> {
        match self.graph.nodes[node].existing {
            Some(entity) => self.world.get(entity),
            None => self.staged.get(*self.stand_ins.get(node)?),
        }
    }

    fn stand_in(&mut self, node: NodeId) -> Entity {
        while self.stand_ins.len() <= node {
            self.stand_ins.push(self.staged.spawn(()));
        }
        self.stand_ins[node]
    }
}
