use std::collections::VecDeque;

use super::error::RewindError;
use super::order::{Seat, arrange, is_ordered};
use super::shadow::{Report, Shadows};
use crate::change::{ChangeKind, Severed};
use crate::entity::{Entity, Reserves, Timeline};
use crate::panics::DeferredPanic;
use crate::reader::SourceReader;
use crate::storage::Source;
use crate::world::World;

/// How to get from one mark back to the one before.
#[derive(Debug)]
struct Leg {
    born: Vec<Entity>,
    died: Vec<Entity>,
    /// The free list was its first `free_floor` ids, and then `free_top`.
    free_floor: usize,
    free_top: Vec<Entity>,
    reserves: Reserves,
    seats: Vec<Seat>,
    reports: Vec<Report>,
}

/// The way back through a world's recent [outlines](super::Outline), in legs that each cost what
/// changed along them.
///
/// A column in a group also costs a comparison for each row that is outside the group.
#[derive(Debug)]
pub struct Trail {
    /// `None` during a change, so that a panic leaves a trail that follows nothing.
    timeline: Option<Timeline>,
    census: SourceReader,
    /// The allocator at the last mark.
    free: Vec<Entity>,
    reserves: Reserves,
    shadows: Shadows,
    legs: VecDeque<Leg>,
}

impl Trail {
    /// Starts a trail here, which follows the row order of `sources`. Costs the size of the world.
    pub fn new(world: &mut World, sources: impl IntoIterator<Item = Source>) -> Self {
        let mut trail = Self {
            timeline: Some(world.timeline()),
            census: world.source_reader(Source::entities()),
            free: world.allocator.free.clone(),
            reserves: world.allocator.reserves(),
            shadows: Shadows::new(world, sources.into_iter().filter(is_ordered)),
            legs: VecDeque::new(),
        };
        drop(trail.read_census(world));
        trail
    }

    /// Whether the world is this trail's, and nothing else has restored it.
    pub fn follows(&self, world: &World) -> bool {
        self.timeline == Some(world.timeline())
    }

    /// Ends the present leg, and starts another.
    ///
    /// `reports` must cover the leg's changes to the followed sources, or a rewind can leave rows in
    /// another order. Whoever keeps the old values reads those changes anyway.
    ///
    /// # Errors
    ///
    /// [`RewindError::OtherTimeline`] unless the trail [follows](Trail::follows) the world.
    pub fn mark(&mut self, world: &World, reports: Vec<Report>) -> Result<(), RewindError> {
        if !self.follows(world) {
            return Err(RewindError::OtherTimeline);
        }
        self.timeline = None;
        let (mut born, mut died) = (Vec::new(), Vec::new());
        self.read_census(world).for_each(|(entity, kind)| match kind {
            ChangeKind::Added => born.push(entity),
            ChangeKind::Removed => died.push(entity),
            ChangeKind::Changed => {}
        });
        // The free list is a stack of unique ids, so below an id that has stayed, all have.
        let free = &world.allocator.free;
        let free_floor = self.free.iter().zip(free).rposition(|(then, now)| then == now).map_or(0, |last| last + 1);
        let free_top = self.free.splice(free_floor.., free[free_floor..].iter().copied()).collect();
        let reserves = std::mem::replace(&mut self.reserves, world.allocator.reserves());
        let seats = self.shadows.catch_up(&world.store, &reports);
        self.legs.push_back(Leg { born, died, free_floor, free_top, reserves, seats, reports });
        self.timeline = Some(world.timeline());
        Ok(())
    }

    /// Forgets the oldest leg.
    pub fn forget_oldest(&mut self) {
        self.legs.pop_front();
    }

    /// Ends the present leg as [`Trail::mark`] does, and goes back over it and `earlier` more.
    ///
    /// For each leg, newest first, the entities born in it are despawned without their descendants,
    /// those that died in it are spawned empty, and `fill` puts back the values and links that
    /// were reported.
    ///
    /// # Errors
    ///
    /// [`RewindError::OtherTimeline`], with nothing changed, or [`RewindError::IdsReserved`], with
    /// the present leg ended. The world has gone back one leg for each call of `fill`, which is none
    /// unless another thread reserved an id meanwhile.
    ///
    /// # Panics
    ///
    /// If there are too few legs, or `fill` spawns, despawns or restores. After any panic the trail
    /// no longer follows the world.
    pub fn rewind(
        &mut self,
        world: &mut World,
        reports: Vec<Report>,
        earlier: usize,
        mut fill: impl FnMut(&mut World),
    ) -> Result<(), RewindError> {
        self.mark(world, reports)?;
        assert!(earlier < self.legs.len(), "the trail is not that long");
        self.timeline = None;
        let (mut seats, mut reports, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        for _ in 0..=earlier {
            let leg = self.legs.pop_back().expect("there are enough legs");
            if !self.restore_entities(world, &leg) {
                self.legs.push_back(leg);
                outcome = Err(RewindError::IdsReserved);
                break;
            }
            let timeline = world.timeline();
            fill(world);
            assert!(
                world.timeline() == timeline && self.read_census(world).next().is_none(),
                "`fill` must leave the entities as they are"
            );
            seats.extend(leg.seats);
            reports.extend(leg.reports);
            self.reserves = leg.reserves;
        }
        // A row's oldest seat is the one that it had at the mark, so that one goes last.
        let latest = self.shadows.catch_up(&world.store, &reports);
        let moved = arrange(&mut world.store, latest.into_iter().chain(seats));
        self.shadows.note_moved(&world.store, &moved);
        self.timeline = Some(world.timeline());
        outcome
    }

    /// Returns false, with nothing changed, if an id is reserved.
    fn restore_entities(&mut self, world: &mut World, leg: &Leg) -> bool {
        let slots = world.allocator.pool().slots();
        let then_alive = world.len() + leg.died.len() - leg.born.len();
        if !world.allocator.start_rewind(world.len(), &leg.reserves, then_alive + leg.free_floor + leg.free_top.len()) {
            return false;
        }
        let taken_back = (leg.free_top.iter().copied())
            .chain(leg.reserves.next_ids())
            .chain(leg.died.iter().filter_map(|entity| entity.successor()))
            .chain((leg.reserves.slots..slots).map(Entity::first_in));
        let mut taken_back: Vec<_> = taken_back.collect();
        taken_back.sort_unstable();
        world.lineage.fork(taken_back.iter().copied());

        let mut panics = DeferredPanic::default();
        world.erase(&leg.born, &mut panics);
        if !taken_back.is_empty() {
            panics.run(|| world.sever_ids(Severed::From(&taken_back)));
        }
        world.allocator.finish_rewind(&leg.reserves, leg.free_floor, &leg.free_top);
        self.free.splice(leg.free_floor.., leg.free_top.iter().copied());
        leg.died.iter().for_each(|&entity| world.spawn_reserved(entity, ()));
        drop(self.read_census(world));
        panics.resume();
        true
    }

    fn read_census<'a>(&'a mut self, world: &'a World) -> impl Iterator<Item = (Entity, ChangeKind)> {
        self.census.read(world)
    }
}
