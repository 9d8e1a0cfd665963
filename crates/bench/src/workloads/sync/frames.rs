//! The frames that each library plays. Rows are drawn, and their ids looked up, off the clock.

use std::collections::HashSet;
use std::hint::black_box;
use std::mem;

use super::library::{Library, Moving, Placement};
use super::ours::{Mirrorset, Points, Scene};
use super::store::{Store, Style};
use crate::components::{ENTITIES, Velocity};
use crate::harness::{Contender, OURS, Rng, digest, heap, mean, seeded, time};

/// A library, with the id of each row.
pub struct Game<L: Library> {
    pub library: L,
    pub ids: Vec<L::Id>,
}

impl<L: Library> Game<L> {
    fn populated(mut library: L, count: usize) -> Self {
        let mut ids = Vec::new();
        library.spawn(&Vec::from_iter(0..count), &mut ids);
        Self { library, ids }
    }

    pub fn mirrored(count: usize) -> Self {
        let mut game = Self::populated(L::new(), count);
        game.library.mirror();
        game
    }

    fn ids_of(&self, rows: &[usize]) -> Vec<L::Id> {
        rows.iter().map(|&row| self.ids[row]).collect()
    }

    fn random_ids(&self, rng: &mut Rng, count: usize) -> Vec<L::Id> {
        (0..count).map(|_| self.ids[rng.usize(..self.ids.len())]).collect()
    }

    /// Runs a frame that replaces `count` random rows. It is given them, their ids, and a list for the new ids.
    fn replacing<R>(
        &mut self,
        rng: &mut Rng,
        count: usize,
        frame: impl FnOnce(&mut L, &[usize], &[L::Id], &mut Vec<L::Id>) -> R,
    ) -> R {
        let rows = distinct_rows(rng, count, self.ids.len());
        let (doomed, mut spawned) = (self.ids_of(&rows), Vec::with_capacity(count));
        let result = frame(&mut self.library, &rows, &doomed, &mut spawned);
        rows.into_iter().zip(spawned).for_each(|(row, id)| self.ids[row] = id);
        result
    }

    fn digest(&mut self) -> u64 {
        self.library.digest()
    }
}

/// Which rows have a velocity.
struct Movers(Vec<bool>);

impl Movers {
    /// A mirrored world in which a random `percent` of the rows move.
    fn game<L: Moving>(count: usize, percent: usize) -> (Game<L>, Self) {
        let mut movers = Self(Vec::from_iter((0..count).map(|row| row % 100 < percent)));
        seeded().shuffle(&mut movers.0);
        let mut game = Game::populated(L::for_movers(), count);
        movers.launch(&mut game.library, &Vec::from_iter(0..count), &game.ids);
        game.library.mirror();
        (game, movers)
    }

    fn launch<L: Moving>(&self, library: &mut L, rows: &[usize], ids: &[L::Id]) {
        let movers = rows.iter().zip(ids).filter(|&(&row, _)| self.0[row]);
        library.set_velocities(movers.map(|(&row, &id)| (id, Velocity::of_row(row))));
    }
}

pub fn distinct_rows(rng: &mut Rng, count: usize, among: usize) -> Vec<usize> {
    let mut taken = HashSet::with_capacity(count);
    std::iter::repeat_with(|| rng.usize(..among)).filter(|&row| taken.insert(row)).take(count).collect()
}

/// As many frames as make a round long enough to time, when each touches `percent` of the entities.
pub fn frames_for(percent: usize) -> usize {
    (100 / percent).max(4)
}

pub fn busy<L: Library>(name: &'static str, moves: usize) -> Contender {
    busy_among::<L>(name, moves, ENTITIES)
}

pub fn busy_among<L: Library>(name: &'static str, moves: usize, count: usize) -> Contender {
    let mut rng = seeded();
    let mut frame = move |game: &mut Game<L>| {
        let moved = game.random_ids(&mut rng, moves);
        game.replacing(&mut rng, moves / 10, |library, rows, doomed, spawned| {
            time(1, || {
                library.edit(&moved);
                library.spawn(rows, spawned);
                library.despawn(doomed);
                library.mirror();
            })
        })
    };
    Contender::new(name, Game::mirrored(count), move |game| mean(200, || frame(game)), Game::digest)
}

pub fn idle<L: Library>(name: &'static str) -> Contender {
    const FRAMES: usize = 200;
    let round = |game: &mut Game<L>| time(FRAMES, || (0..FRAMES).for_each(|_| black_box(&mut game.library).mirror()));
    Contender::new(name, Game::mirrored(ENTITIES), round, Game::digest)
}

pub fn mount<L: Library>(name: &'static str, count: usize) -> Contender {
    let round = move |library: &mut L| {
        *library = L::new();
        *library = Game::populated(L::new(), count).library;
        time(1, || library.mirror())
    };
    Contender::new(name, L::new(), round, L::digest)
}

pub fn clear<L: Library>(name: &'static str, count: usize) -> Contender {
    let round = move |library: &mut L| {
        *library = L::new();
        let ids;
        Game { library: *library, ids } = Game::mirrored(count);
        time(1, || {
            library.despawn(&ids);
            library.mirror();
        })
    };
    Contender::new(name, L::new(), round, L::digest)
}

pub fn churn<L: Library>(name: &'static str) -> Contender {
    let mut rng = seeded();
    let mut frame = move |game: &mut Game<L>| {
        game.replacing(&mut rng, ENTITIES / 10, |library, rows, doomed, spawned| {
            time(1, || {
                library.despawn(doomed);
                library.spawn(rows, spawned);
                library.mirror();
            })
        })
    };
    Contender::new(name, Game::mirrored(ENTITIES), move |game| mean(4, || frame(game)), Game::digest)
}

/// A query moves `percent` of the entities, in a world that has been through `age` frames of churn.
pub fn moving<L: Moving>(name: &'static str, percent: usize, age: usize) -> Contender {
    let (mut game, movers) = Movers::game::<L>(ENTITIES, percent);
    let mut rng = seeded();
    for _ in 0..age {
        game.replacing(&mut rng, ENTITIES / 10, |library, rows, doomed, spawned| {
            library.despawn(doomed);
            library.spawn(rows, spawned);
            movers.launch(library, rows, spawned);
            library.mirror();
        });
    }
    let frames = frames_for(percent);
    let round = move |library: &mut L| {
        time(frames, || {
            for _ in 0..frames {
                library.advance();
                library.mirror();
            }
        })
    };
    Contender::new(name, game.library, round, L::digest)
}

/// A tenth move by a query, a hundredth are edited by id, and a thousandth are replaced.
pub fn skirmish<L: Moving>(name: &'static str, count: usize) -> Contender {
    let (game, movers) = Movers::game::<L>(count, 10);
    let mut rng = seeded();
    let mut frame = move |game: &mut Game<L>| {
        let hurt = game.random_ids(&mut rng, count / 100);
        game.replacing(&mut rng, count / 1000, |library, rows, doomed, spawned| {
            time(1, || {
                library.advance();
                library.edit(&hurt);
                library.despawn(doomed);
                library.spawn(rows, spawned);
                movers.launch(library, rows, spawned);
                library.mirror();
            })
        })
    };
    Contender::new(name, game, move |game| mean(100, || frame(game)), Game::digest)
}

pub fn scale<S: Style>(name: &'static str, count: usize) -> Contender {
    const FRAMES: usize = 1000;
    let game = Game::<Mirrorset<Points<S>>>::mirrored(count);
    let moved = game.ids_of(&distinct_rows(&mut seeded(), 100, count));
    let round = move |library: &mut Mirrorset<Points<S>>| {
        time(FRAMES, || {
            for _ in 0..FRAMES {
                library.edit(&moved);
                library.mirror();
            }
        })
    };
    // The worlds differ in size, so only the movement can be compared.
    let movement = |library: &mut Mirrorset<Points<S>>| {
        digest(library.view.host().store.nodes().map(Placement::edits).filter(|&edits| edits > 0))
    };
    Contender::new(name, game.library, round, movement)
}

/// What dropping a mounted view frees for each entity, while its world and its host live on.
pub fn view_bytes<H: Scene>(count: usize) -> Contender {
    let round = move |host: &mut H| {
        let Mirrorset { world: _world, mut view } = Game::<Mirrorset<H>>::mirrored(count).library;
        *host = mem::take(view.host_mut());
        heap::bytes_freed(view) as f64 / count as f64
    };
    Contender::new(OURS, H::default(), round, |host| host.digest())
}
