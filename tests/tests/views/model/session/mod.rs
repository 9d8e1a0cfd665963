//! Plays a history to a view and to the model, and compares the two after each healthy push.

mod checks;
mod deeds;
mod frames;

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::ecs::Registry;
use mirrorset::history::{Checkpoints, Snapshot};
use mirrorset::prelude::*;
use mirrorset::reconcile::remote::Server;

use super::compare::{Sightings, Verdict, ensure, print};
use super::connection::{Connection, Local};
use super::host::{Name, Strict};
use super::instances::{Model, Unspecified};
use super::moves::Moves;
use super::reports::Report;
use super::rules::{HEARD, rules};
use super::state::{Scroll, Serial, new_world, registry};
use super::steps::{Setup, Step, entity_of};

/// Tells `story`, if there is one, what each step did.
pub fn run(setup: Setup, steps: &[Step], story: Option<&mut Vec<String>>) -> Verdict {
    let play = if setup.is_remote { Session::<Server<Strict>>::play } else { Session::<Local>::play };
    catch_unwind(AssertUnwindSafe(|| play(setup, steps, story))).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(format!("a panic: {}", message.unwrap_or("with no message")))
    })
}

struct Session<'a, C: Connection> {
    world: World,
    view: View<C::Host>,
    connection: C,
    story: Option<&'a mut Vec<String>>,

    spawned: u16,
    registry: Registry,
    snapshot: Option<Snapshot>,
    checkpoints: Checkpoints,

    model: Model,
    /// False from when the model loses track until the view has recovered.
    is_tracking: bool,
    sightings: Sightings,
    moves: Moves,
    /// What the host has done since the last pull, each with whether a restore has overruled it.
    reports: Vec<(Report, bool)>,
    dragged: Vec<Name>,
    /// Since the last push.
    has_restored: bool,
    has_rewound: bool,
    /// A push has yet to reach the remote host.
    is_behind: bool,
}

impl<'a, C: Connection> Session<'a, C> {
    fn play(setup: Setup, steps: &[Step], story: Option<&'a mut Vec<String>>) -> Verdict {
        let mut session = Self::new(setup, story);
        for step in steps {
            let verdict = session.step(step);
            let host = session.host();
            host.breach.take().map_or(verdict, Err).map_err(|failure| format!("{failure}\n{}", print(host)))?;
        }
        session.close()
    }

    fn new(setup: Setup, story: Option<&'a mut Vec<String>>) -> Self {
        // An earlier history may have ended before its handlers were counted.
        HEARD.take();
        let (mut world, registry) = (new_world(), registry());
        let (connection, host) = C::open(Strict::new(setup.order, setup.lends));
        let mut view = View::new(&mut world, host);
        rules().for_each(|rule| view.add(&mut world, rule).expect("the rules are sound"));
        Self {
            checkpoints: Checkpoints::new(&mut world, &registry, 4),
            world,
            view,
            connection,
            story,
            spawned: 0,
            registry,
            snapshot: None,
            model: Model::default(),
            is_tracking: true,
            sightings: Sightings::default(),
            moves: Moves::default(),
            reports: Vec::new(),
            dragged: Vec::new(),
            has_restored: false,
            has_rewound: false,
            is_behind: false,
        }
    }

    fn host(&mut self) -> &mut Strict {
        self.connection.host(&mut self.view)
    }

    fn tell(&mut self, line: impl FnOnce() -> String) {
        if let Some(story) = &mut self.story {
            story.push(line());
        }
    }

    fn lose_track(&mut self, reason: Unspecified) {
        self.host().tolerates_waste = true;
        // A remote host's refusals come late, so its view goes on from a tree that is not there.
        self.host().tolerates_ignorance |= C::IS_REMOTE;
        if std::mem::take(&mut self.is_tracking) {
            self.tell(|| format!("  (the model loses track: {reason})"));
        }
    }

    /// Advances the model, if it is keeping track.
    fn follow(&mut self, advance: impl FnOnce(&mut Model, &World) -> Result<(), Unspecified>) {
        if self.is_tracking {
            advance(&mut self.model, &self.world).unwrap_or_else(|reason| self.lose_track(reason));
        }
    }

    fn step(&mut self, step: &Step) -> Verdict {
        if !matches!(step, Step::Host(..)) {
            self.tell(|| format!("{step:?}"));
        }
        match *step {
            Step::Spawn(actor) if entity_of(&self.world, actor).is_none() => {
                self.spawned += 1;
                self.world.spawn((Serial { actor, number: self.spawned },));
            }
            Step::Spawn(_) => {}
            Step::Change(actor, ref change) => {
                entity_of(&self.world, actor).and_then(|entity| change.apply(&mut self.world, entity));
            }
            Step::Doors(doors) => self.world.insert_resource(doors),
            Step::Scroll(top) => self.world.insert_resource(Scroll(top)),
            Step::Snapshot => self.snapshot = Some(Snapshot::take(&self.world, &self.registry).expect("all is kept")),
            Step::Restore => self.restore(),
            Step::Checkpoint => _ = self.checkpoints.save(&mut self.world).expect("all is kept"),
            Step::Rewind(number) => self.rewind(number),
            Step::Release(actor) => return self.release(entity_of(&self.world, actor)),
            Step::Remount(actor) => self.remount(entity_of(&self.world, actor)),
            Step::Host(pick, deed) => _ = self.act(pick, deed),
            Step::Pull(weather) => return self.pull(weather),
            Step::Push(weather) => return self.push(weather),
        }
        Ok(())
    }

    fn restore(&mut self) {
        let Some(snapshot) = &self.snapshot else { return };
        snapshot.restore(&mut self.world).expect("no id is reserved");
        self.checkpoints = Checkpoints::new(&mut self.world, &self.registry, 4);
        self.reports.iter_mut().for_each(|(_, is_outdated)| *is_outdated = true);
        self.has_restored = true;
        self.note_rewind();
    }

    fn note_rewind(&mut self) {
        self.has_rewound = true;
        self.follow(Model::note_absences);
    }

    fn rewind(&mut self, number: u8) {
        let saved = Vec::from_iter(self.checkpoints.iter());
        let Some(&checkpoint) = saved.iter().cycle().nth(number.into()) else { return };
        self.checkpoints.rewind(&mut self.world, checkpoint).expect("it is remembered");
        self.note_rewind();
    }

    fn release(&mut self, entity: Option<Entity>) -> Verdict {
        let Some(entity) = entity else { return Ok(()) };
        let was_exiting = self.view.release(entity);
        let is_right = was_exiting == self.model.release(entity) || self.model.just_hidden.contains(&entity);
        ensure!(is_right || !self.is_tracking, "`release` gave {was_exiting}");
        Ok(())
    }

    fn remount(&mut self, entity: Option<Entity>) {
        let Some(entity) = entity else { return };
        self.view.remount(entity);
        self.model.unmounted.retain(|_, &mut unmounted| unmounted != entity);
    }

    fn close(mut self) -> Verdict {
        self.lose_track("the history is over");
        let host = self.connection.close(self.view).map_err(|error| format!("`close` failed: {error}"))?;
        ensure!(host.objects.is_empty(), "`close` left {} nodes", host.objects.len());
        host.breach.map_or(Ok(()), |breach| Err(format!("in `close`, {breach}")))
    }
}
