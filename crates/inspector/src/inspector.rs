//! The program's side: one call a frame.

use std::fmt;
use std::time::Duration;

use mirrorset_ecs::World;
use mirrorset_schedule::{Schedule, ScheduleError};
use mirrorset_serve::Server;

use crate::options::Options;
use crate::playback::Playback;
use crate::program::{AnyView, Program};
use crate::screen::Screen;
use crate::session::{Session, Turn};

/// Shows one world, with its schedule and views. Call [`Inspector::run`] or [`Inspector::frame`] once a frame.
///
/// It changes the world only when its user asks, and puts nothing of its own there. With no page open and no
/// [time travel](crate::Builder::time_travel), it follows nothing, and a frame costs one look at an empty queue.
/// Given another world, it starts afresh.
pub struct Inspector<S = Server> {
    screen: S,
    /// The world that the pages show.
    model: World,
    options: Options,
    playback: Playback,
    session: Option<Session>,
}

impl<S: Screen> Inspector<S> {
    pub(crate) fn new(screen: S, model: World, options: Options) -> Self {
        Self { screen, model, options, playback: Playback::default(), session: None }
    }

    /// Takes the place of [`Schedule::run`]: runs a frame unless the user has paused the schedule, and then serves the pages.
    ///
    /// # Errors
    ///
    /// As [`Schedule::run`]. The pages are served all the same.
    pub fn run(&mut self, world: &mut World, schedule: &mut Schedule, delta: Duration) -> Result<(), ScheduleError> {
        let Self { screen, model, options, playback, session } = self;
        let outcome = playback.advance((&mut *world, &mut *schedule), options, delta);
        let options = &*options;
        let program = Program::Scheduled(schedule, &options.views);
        serve(screen, session, Turn { world, program, options, playback, model }, outcome == Ok(true));
        outcome.map(drop)
    }

    /// Serves the pages of a program that has no schedule. Call it after the views' pushes, with each view after its name, in
    /// the same order every time.
    pub fn frame<'v>(&mut self, world: &mut World, views: &mut [(&'v str, &'v mut dyn AnyView)]) {
        let Self { screen, model, options, playback, session } = self;
        playback.frame += 1;
        serve(screen, session, Turn { world, program: Program::OwnLoop(views), options, playback, model }, true);
    }

    /// Whether the user has paused the schedule, for a program that does more in a frame than run it.
    pub fn is_paused(&self) -> bool {
        self.playback.is_paused
    }

    /// Where it is shown. A [`Server`] can [wait](Server::wait) for a page to speak.
    pub fn screen(&self) -> &S {
        &self.screen
    }

    /// The same, to drive.
    pub fn screen_mut(&mut self) -> &mut S {
        &mut self.screen
    }
}

fn serve(screen: &mut impl Screen, session: &mut Option<Session>, mut turn: Turn<'_, '_>, has_run: bool) {
    if screen.pull_pages(turn.model) {
        if let Some(former) = session.take_if(|session| session.world != turn.world.id()) {
            former.clear(turn.model);
        }
        if let Some(session) = session.as_mut().filter(|_| has_run) {
            session.record_frame(&mut turn);
        }
        session.get_or_insert_with(|| Session::open(&mut turn)).update(&mut turn);
        screen.push_pages(turn.model);
    } else if session.take().is_some() {
        turn.program.for_each_view(|_, _, view| view.untrace());
        *turn.model = World::new();
    }
}

impl<S> fmt::Debug for Inspector<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").field("is_open", &self.session.is_some()).finish_non_exhaustive()
    }
}
