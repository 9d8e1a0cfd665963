use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use mirrorset_ecs::{ChangeKind, Commands, Entity, Source, SourceReader, World, WorldId};

use super::restores::Restores;
use crate::binding::{Binding, Deferral};
use crate::courier::{Topic, Triggers};
use crate::departed::Departed;
use crate::host::Host;
use crate::rule::{Members, Nests, Rule};
use crate::shape::Shaper;
use crate::stage::{Origin, Stage};
use crate::template::{Handler, SlotKey};
use crate::watch::{Agenda, DueRows, Watchers, reader_from_now};

/// What a template says about one part, beyond its place.
pub(crate) struct PartLogic<K> {
    /// `None` if it is no node, or its kind comes from data.
    pub(super) kind: Option<K>,
    /// Positions in [`Engine::bindings`].
    pub(crate) bindings: Range<usize>,
    pub(super) handlers: Vec<Rc<Handler>>,
}

/// A binding or shaper at work on one part of one block.
pub(crate) struct Worker<T: ?Sized> {
    pub(crate) logic: Box<T>,
    pub(super) block: usize,
    pub(super) part: u32,
    pub(super) due: DueRows,
}

pub(crate) struct Bound<H: Host> {
    pub(crate) worker: Worker<dyn Binding<H>>,
    pub(super) runs_in_exit: bool,
    pub(super) refers_to_nodes: bool,
}

pub(super) struct Shaped<K> {
    pub(super) worker: Worker<dyn Shaper<K>>,
    pub(super) nested: usize,
}

pub(super) struct Container {
    pub(super) spot: u32,
    /// The containers that its rule and the portals around it are inside, once a template has declared it.
    pub(super) declared_inside: Option<Vec<&'static str>>,
}

/// All of a view but its host.
pub(crate) struct Engine<H: Host> {
    pub(super) world: WorldId,
    pub(crate) rules: Vec<Rule<H>>,
    /// One for each rule.
    pub(crate) members: Vec<Members>,
    pub(super) nests: Nests,
    pub(super) containers: IndexMap<&'static str, Container>,
    /// The slots that templates have declared, as against those that nested rules were given.
    pub(super) declared_slots: Vec<SlotKey>,
    /// By block, then part.
    pub(super) parts: Vec<Vec<PartLogic<H::Kind>>>,
    /// Each before those of the blocks that it mounts.
    pub(super) shapers: Vec<Shaped<H::Kind>>,
    /// Each part's together, in the order declared.
    pub(crate) bindings: Vec<Bound<H>>,
    pub(super) kinds: HashMap<u32, H::Kind>,
    pub(crate) stage: Stage,
    pub(super) watchers: Watchers,
    pub(super) agenda: Agenda,
    /// Hears of despawns, which alone tell an entity from a stranger that has its id.
    despawns: SourceReader,
    despawned: Vec<Entity>,
    pub(super) restores: Restores,
    pub(super) commands: Commands,
    pub(super) deferral: Option<Box<dyn Deferral>>,
    /// Kept only if there are handlers to ask for them.
    pub(super) departed: Option<Departed>,
    pub(super) pushes: u64,
    /// Whether the next push has work even if the world has not changed.
    pub(super) pending: bool,
    pub(super) has_new_rules: bool,
}

impl<H: Host> Engine<H> {
    pub(super) fn new(world: &mut World) -> Self {
        Self {
            world: world.id(),
            rules: Vec::new(),
            members: Vec::new(),
            nests: Nests::default(),
            containers: IndexMap::new(),
            declared_slots: Vec::new(),
            parts: Vec::new(),
            shapers: Vec::new(),
            bindings: Vec::new(),
            kinds: HashMap::new(),
            stage: Stage::default(),
            watchers: Watchers::default(),
            agenda: Agenda::default(),
            despawns: reader_from_now(world, Source::entities()),
            despawned: Vec::new(),
            restores: Restores::new(world),
            commands: world.commands(),
            deferral: None,
            departed: None,
            pushes: 0,
            pending: false,
            has_new_rules: false,
        }
    }

    #[inline]
    pub(crate) fn logic(&self, origin: Origin) -> &PartLogic<H::Kind> {
        &self.parts[origin.block as usize][origin.part as usize]
    }

    /// Makes the next push show the world's values in place of a node's drafts.
    pub(super) fn discard_drafts(&mut self, origin: Origin) {
        self.overrule(origin, |binding| binding.draft(origin.row).is_some());
    }

    /// Makes the next push write the world's values for the chosen bindings of a node.
    pub(super) fn overrule(&mut self, origin: Origin, is_chosen: impl Fn(&dyn Binding<H>) -> bool) {
        let bindings = self.logic(origin).bindings.clone();
        for worker in self.bindings[bindings].iter_mut().map(|bound| &mut bound.worker) {
            if is_chosen(&*worker.logic) {
                worker.logic.overrule(origin.row);
                worker.due.again.push(origin.row);
                self.pending = true;
            }
        }
    }

    #[inline]
    pub(super) fn observe_despawns(&mut self, world: &World, triggers: &mut Option<Box<dyn Triggers>>) {
        if self.despawns.is_idle(world) {
            return;
        }
        let changes = self.despawns.read(world);
        self.despawned.clear();
        self.despawned.extend(changes.take_while(|&(_, kind)| kind == ChangeKind::Removed).map(|(entity, _)| entity));
        self.pending |= !self.despawned.is_empty();
        for (rule, members) in self.members.iter_mut().enumerate() {
            members.note_despawns(&mut self.stage, &self.despawned);
            if let Some(triggers) = triggers {
                self.despawned
                    .iter()
                    .for_each(|&entity| triggers.note(Topic::Structure { rule }, entity, Source::entities()));
            }
        }
    }
}
