//! Undo and redo.

use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mirrorset_ecs::rewind::{IdKeeper, Timeline};
use mirrorset_ecs::{ChangeKind, Entity, Registry, Source, SourceKind, SourceReader, World};

use crate::error::HistoryError;
use crate::kind::Writes;
use crate::recorder::{Former, Recorder};

const DEFAULT_LIMIT: usize = 100;

/// The way back from one edit. Taking it is recorded like any edit, which gives the way forward again.
struct Step {
    label: String,
    born: Vec<Entity>,
    /// In id order. Their slots stay vacant while the step exists.
    died: Vec<Entity>,
    former: Former,
}

/// A bounded history of edits to one world. Each call costs what the edit changed.
///
/// An edit is whatever happens to the world between [`begin`](Undo::begin) and
/// [`commit`](Undo::commit), over any number of frames. Changes outside a transaction are not
/// recorded, and stay unless a step overwrites them.
///
/// Undo brings entities back under their own ids, and never gives an id to another entity. A restore
/// does, so it empties the history.
///
/// The slots of the entities that a step despawned stay vacant until the step is forgotten. A step adapts to what has
/// happened outside transactions:
///
/// | Meanwhile | Undo and redo |
/// |---|---|
/// | a value that the step holds was written | overwrite it |
/// | an entity was despawned | pass over it |
/// | a sibling was removed | put the child last |
/// | the parent was despawned, or the link would make a cycle | make the child a root |
/// | a child was added to an entity that the step despawns | despawn it too, and bring it back with its parent |
///
/// ```
/// use mirrorset_ecs::{Registry, World};
/// use mirrorset_history::{RegisterHistory, Undo};
///
/// let mut registry = Registry::new();
/// registry.keep::<String>("name")?;
/// let mut world = World::new();
/// let tree = world.spawn((String::from("oak"),));
/// let mut undo = Undo::new(&mut world, &registry);
///
/// undo.begin(&mut world, "Delete")?;
/// world.despawn(tree)?;
/// undo.commit(&mut world)?;
///
/// assert_eq!(undo.undo(&mut world)?, Some("Delete"));
/// assert_eq!(world.get::<String>(tree).unwrap(), "oak");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Every call that takes a world fails with [`HistoryError::Unregistered`] if that holds a type which
/// is neither kept nor left out, and with [`HistoryError::World`] if it is another world. An open
/// transaction then stays open.
pub struct Undo {
    recorder: Recorder,
    census: SourceReader,
    /// A reader of each left-out component, if entities that have only those are spared.
    left_out: Vec<SourceReader>,
    keeper: IdKeeper,
    /// `None` during a change, so that after a panic of user code the history starts afresh.
    timeline: Option<Timeline>,
    /// The label of the open transaction.
    open: Option<String>,
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
    limit: usize,
}

impl Undo {
    /// An empty history of up to 100 steps. Costs the size of the world, once. Types that are
    /// registered later are unknown to it.
    pub fn new(world: &mut World, registry: &Registry) -> Self {
        Self {
            recorder: Recorder::new(world, registry),
            census: world.source_reader(Source::entities()),
            left_out: Vec::new(),
            keeper: IdKeeper::new(),
            timeline: Some(world.timeline()),
            open: None,
            done: VecDeque::new(),
            undone: VecDeque::new(),
            limit: DEFAULT_LIMIT,
        }
    }

    /// Sets how many steps can be undone. A commit forgets the oldest beyond that.
    #[must_use]
    pub fn with_limit(self, steps: usize) -> Self {
        Self { limit: steps, ..self }
    }

    /// Treats each type that the registry lacks as left out, where it would be an error. That suits a tool which edits a
    /// world that is not its own.
    #[must_use]
    pub fn leaving_out_unregistered(mut self) -> Self {
        self.recorder.audit = None;
        self
    }

    /// Leaves out of the steps to come each entity that has only left-out components, and no link in a kept
    /// relation: a tooltip, say, or a particle. Undo and redo neither despawn it nor bring it back.
    ///
    /// Writes to left-out components are then tracked, though never cloned.
    ///
    /// # Errors
    ///
    /// [`HistoryError::TransactionOpen`].
    pub fn spare_left_out_entities(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.prepare_closed(world)?;
        let left_out = self.recorder.schema.of_kind(SourceKind::Component).filter(|entry| entry.kind().is_none());
        self.left_out = left_out.map(|entry| world.source_reader(entry.source)).collect();
        Ok(())
    }

    /// Opens a transaction.
    ///
    /// # Errors
    ///
    /// [`HistoryError::TransactionOpen`], or [`HistoryError::Rewind`] if another history has one open.
    pub fn begin(&mut self, world: &mut World, label: impl Into<String>) -> Result<(), HistoryError> {
        self.prepare_closed(world)?;
        self.start_recording(world)?;
        self.open = Some(label.into());
        self.timeline = Some(world.timeline());
        Ok(())
    }

    /// Makes the open transaction one step, and forgets what could be redone. Returns false, and does
    /// neither, if it left everything as it was.
    ///
    /// # Errors
    ///
    /// [`HistoryError::NoTransaction`].
    pub fn commit(&mut self, world: &mut World) -> Result<bool, HistoryError> {
        let step = self.close(world)?;
        let changed = !(step.born.is_empty() && step.died.is_empty() && step.former.is_empty());
        if changed {
            self.done.push_back(step);
            let excess = self.done.len().saturating_sub(self.limit);
            for forgotten in self.undone.drain(..).chain(self.done.drain(..excess)) {
                self.keeper.release(world, &forgotten.died);
            }
        }
        self.timeline = Some(world.timeline());
        Ok(changed)
    }

    /// Takes back the open transaction, and leaves the history as it was before.
    ///
    /// # Errors
    ///
    /// [`HistoryError::NoTransaction`].
    pub fn cancel(&mut self, world: &mut World) -> Result<(), HistoryError> {
        let step = self.close(world)?;
        self.start_recording(world)?;
        let way_forward = self.take_step(world, step);
        self.keeper.release(world, &way_forward.died);
        self.timeline = Some(world.timeline());
        Ok(())
    }

    /// Runs `edit` as one transaction, which is committed if it succeeds and cancelled if it fails.
    ///
    /// # Errors
    ///
    /// What `edit` returns, or as [`Undo::begin`].
    pub fn record<T, E: From<HistoryError>>(
        &mut self,
        world: &mut World,
        label: impl Into<String>,
        edit: impl FnOnce(&mut World) -> Result<T, E>,
    ) -> Result<T, E> {
        self.begin(world, label)?;
        let outcome = edit(world);
        match outcome {
            Ok(_) => drop(self.commit(world)?),
            Err(_) => self.cancel(world)?,
        }
        outcome
    }

    /// Lends `work` the history that the world holds as a resource, and the world. That is how a view's handler, which has
    /// only the world, makes or undoes a step. The registry must leave the resource out.
    ///
    /// # Errors
    ///
    /// What `work` returns, or [`HistoryError::NoUndo`].
    pub fn in_resource<T, E: From<HistoryError>>(
        world: &mut World,
        work: impl FnOnce(&mut Self, &mut World) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut undo = world.remove_resource::<Self>().ok_or(HistoryError::NoUndo)?;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut undo, world)));
        world.insert_resource(undo);
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Takes back the latest step, and gives its label. `None` if there is no step.
    ///
    /// # Errors
    ///
    /// As [`Undo::begin`].
    pub fn undo(&mut self, world: &mut World) -> Result<Option<&str>, HistoryError> {
        self.travel(world, |undo| (&mut undo.done, &mut undo.undone))
    }

    /// Makes the latest undone step again, and gives its label. `None` if there is no such step.
    ///
    /// # Errors
    ///
    /// As [`Undo::begin`].
    pub fn redo(&mut self, world: &mut World) -> Result<Option<&str>, HistoryError> {
        self.travel(world, |undo| (&mut undo.undone, &mut undo.done))
    }

    /// Forgets every step, and any open transaction, whose changes stay.
    ///
    /// # Errors
    ///
    /// [`HistoryError::Unregistered`], or [`HistoryError::World`] for another world.
    pub fn clear(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.recorder.check(world)?;
        self.forget_all(world);
        Ok(())
    }

    /// The label of the open transaction.
    pub fn open_label(&self) -> Option<&str> {
        self.open.as_deref()
    }

    /// The labels of the steps that can be undone, the next one first.
    pub fn undo_labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.done.iter().rev().map(|step| step.label.as_str())
    }

    /// The labels of the steps that can be redone, the next one first.
    pub fn redo_labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.undone.iter().rev().map(|step| step.label.as_str())
    }

    /// Takes the last step of one stack, and puts the way back from it on the other.
    fn travel(
        &mut self,
        world: &mut World,
        stacks: fn(&mut Self) -> (&mut VecDeque<Step>, &mut VecDeque<Step>),
    ) -> Result<Option<&str>, HistoryError> {
        self.prepare_closed(world)?;
        if stacks(self).0.is_empty() {
            return Ok(None);
        }
        self.start_recording(world)?;
        let step = stacks(self).0.pop_back().expect("the stack is not empty");
        let way_back = self.take_step(world, step);
        self.timeline = Some(world.timeline());
        let (_, to) = stacks(self);
        to.push_back(way_back);
        Ok(to.back().map(|step| step.label.as_str()))
    }

    /// Recording must have started. Returns the way back.
    fn take_step(&mut self, world: &mut World, step: Step) -> Step {
        for &entity in &step.died {
            self.keeper.revive(world, entity);
        }
        step.former.put_back(world);
        for &entity in &step.born {
            // It may be gone already, by a change that was not recorded.
            let _gone = world.despawn(entity);
        }
        self.finish_recording(world, step.label)
    }

    fn start_recording(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.keeper.open(world)?;
        self.timeline = None;
        self.recorder.skip(world);
        drop(self.census.try_read(world)?);
        self.left_out.iter_mut().for_each(|reader| drop(reader.read(world)));
        Ok(())
    }

    fn finish_recording(&mut self, world: &mut World, label: String) -> Step {
        let changes = self.census.try_read(world).expect("the recorder has checked the world");
        let those = |wanted| changes.clone().filter(move |&(_, kind)| kind == wanted).map(|(entity, _)| entity);
        let (mut born, mut died): (Vec<_>, Vec<_>) =
            (those(ChangeKind::Added).collect(), those(ChangeKind::Removed).collect());
        drop(changes);
        let former = self.recorder.take(world, Writes::Effective);
        let spared = self.only_left_out(world, &former);
        born.retain(|entity| !spared.contains(entity));
        died.retain(|entity| !spared.contains(entity));
        died.sort_unstable();
        self.keeper.close(world, |entity| died.binary_search(&entity).is_ok());
        Step { label, born, died, former }
    }

    /// The entities that gained or lost a left-out component, and nothing that is kept. A spawn or a despawn
    /// changes all that an entity has.
    fn only_left_out(&mut self, world: &World, former: &Former) -> HashSet<Entity> {
        let changes = self.left_out.iter_mut().flat_map(|reader| reader.read(world));
        let mut entities: HashSet<_> =
            changes.filter(|&(_, kind)| kind != ChangeKind::Changed).map(|(entity, _)| entity).collect();
        if !entities.is_empty() {
            former.holders(world).for_each(|holder| _ = entities.remove(&holder));
        }
        entities
    }

    fn close(&mut self, world: &mut World) -> Result<Step, HistoryError> {
        self.prepare(world)?;
        let label = self.open.take().ok_or(HistoryError::NoTransaction)?;
        self.timeline = None;
        Ok(self.finish_recording(world, label))
    }

    fn prepare_closed(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.prepare(world)?;
        self.open.clone().map_or(Ok(()), |label| Err(HistoryError::TransactionOpen(label)))
    }

    fn prepare(&mut self, world: &mut World) -> Result<(), HistoryError> {
        self.recorder.check(world)?;
        if self.timeline != Some(world.timeline()) {
            self.forget_all(world);
            self.recorder.restart(world);
            self.timeline = Some(world.timeline());
        }
        Ok(())
    }

    fn forget_all(&mut self, world: &mut World) {
        self.keeper.release_all(world);
        self.open = None;
        self.done.clear();
        self.undone.clear();
    }
}

impl fmt::Debug for Undo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Undo")
            .field("open", &self.open)
            .field("done", &self.done.len())
            .field("undone", &self.undone.len())
            .finish_non_exhaustive()
    }
}
