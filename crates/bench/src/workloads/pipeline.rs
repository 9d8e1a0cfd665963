//! Updating one frame while another renders.

use std::time::Duration;

use mirrorset::ecs::{Query, World};
use mirrorset::schedule::{FrameReceiver, Pacing, Pipeline, Schedule};

use crate::components::Position;
use crate::harness::{Contender, OURS, Workload, digest, time};

const BODIES: usize = 10_000;
/// Nothing overlaps the first update or the last render, so the ratio is at most `2n / (n + 1)`.
const FRAMES: usize = 100;

pub fn workloads() -> Vec<Workload> {
    let about = "a frame of 10,000 bodies, whose update and render take equal work";
    let contenders = || vec![enter(OURS, Game::play_pipelined), enter("serial", Game::play_serial)];
    vec![Workload::new("pipeline", about, contenders).rounds(10)]
}

fn enter(name: &'static str, play: fn(&mut Game)) -> Contender {
    Contender::new(name, Game::new(), move |game| time(FRAMES, || play(game)), |game| digest([game.picture]))
}

struct Game {
    world: World,
    schedule: Schedule,
    /// A checksum of every frame that was drawn, in order.
    picture: u64,
}

impl Game {
    fn new() -> Self {
        let mut world = World::new();
        world.spawn_batch((0..BODIES).map(|row| (Position::of_row(row),)));
        let mut schedule = Schedule::new();
        schedule.add(orbit).expect("one system conflicts with nothing");
        Self { world, schedule, picture: 0 }
    }

    fn update(&mut self) {
        self.schedule.run(&mut self.world, Duration::ZERO).expect("one system has an order");
    }

    /// Draws straight from the world, and so pays for no copy.
    fn play_serial(&mut self) {
        for _ in 0..FRAMES {
            self.update();
            self.picture = self.world.query::<&Position>().iter().fold(self.picture, draw);
        }
    }

    /// Starts and ends its thread on the clock.
    fn play_pipelined(&mut self) {
        let mut picture = self.picture;
        let render = move |frames: &mut FrameReceiver<Vec<Position>>| {
            while let Ok(frame) = frames.recv() {
                picture = frame.iter().fold(picture, draw);
            }
            picture
        };
        let mut pipeline = Pipeline::spawn(Pacing::BackPressure, render).expect("a thread can start");
        for _ in 0..FRAMES {
            self.update();
            let positions = self.world.query::<&Position>().into_slices().expect("one column lines up with itself");
            pipeline.extract(|frame| positions.clone_into(frame)).expect("the renderer is running");
        }
        self.picture = pipeline.close().expect("the renderer does not panic");
    }
}

fn orbit(bodies: Query<&mut Position>) {
    bodies.for_each(|mut position| *position = turn(*position));
}

fn draw(picture: u64, position: &Position) -> u64 {
    picture.rotate_left(5) ^ u64::from(turn(*position).bits()[0])
}

/// The work for one body. Both halves of a frame call this one copy, so they cost the same.
#[inline(never)]
fn turn(Position([x, y, z]): Position) -> Position {
    let (x, y) = (0..64).fold((x, y), |(x, y), _| (0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y));
    Position([x, y, z])
}
