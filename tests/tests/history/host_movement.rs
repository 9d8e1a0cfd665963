//! What becomes of a host's changes that have not been pulled when the world goes back.

use mirrorset::history::*;
use mirrorset::prelude::*;
use mirrorset::reconcile::mock::MockHost;
use mirrorset::reconcile::testing::Faulty;
use mirrorset::reconcile::{Prop, Rule, Signal, Template, View};

use crate::fixture::*;

const POSE: Prop<Pose> = Prop::new("pose");
const HIT: Signal<()> = Signal::new("hit");

struct Game {
    world: World,
    view: View<Faulty<MockHost>>,
    ship: Entity,
}

impl Game {
    /// One for each kind of two-way binding, with a host whose reports come `delay` polls late.
    fn each(delay: usize) -> [Self; 2] {
        let local = Template::new("ship").sync(POSE, |at: &Transform| at.pose(), |at, pose| at.set_pose(pose));
        [local, Template::new("ship").sync_world_transform(POSE)].map(|template| {
            let mut world = World::new();
            let ship = world.spawn((Transform::IDENTITY,));
            let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
            view.add(&mut world, Rule::new::<With<Transform>>(template.on(HIT, |cx, ()| cx.despawn()))).unwrap();
            view.settle(&mut world).unwrap();
            view.host_mut().delay_reports(delay);
            Self { world, view, ship }
        })
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::take(&self.world, &registry()).unwrap()
    }

    fn host_moves_to(&mut self, x: f32) {
        self.view.edit(self.ship, POSE, Pose::from_translation(Vec3::X * x));
    }

    fn pull(&mut self) {
        self.view.pull(&mut self.world).unwrap();
    }

    fn push(&mut self) {
        self.view.push(&self.world).unwrap();
    }

    fn run_frames(&mut self) {
        for _ in 0..8 {
            self.pull();
            self.push();
        }
    }

    /// Where the world and the host have the ship.
    fn places(&self) -> [f32; 2] {
        let hosts = self.view.property(self.ship, POSE).unwrap();
        [self.world.get::<Transform>(self.ship).unwrap().translation.x, hosts.translation.x]
    }
}

#[test]
fn a_restore_overrules_movement_that_was_not_pulled() {
    for (delay, push_first) in [(0, false), (0, true), (3, false), (3, true)] {
        for mut game in Game::each(delay) {
            let snapshot = game.snapshot();
            game.host_moves_to(5.0);
            snapshot.restore(&mut game.world).unwrap();
            if push_first {
                game.push();
            }
            game.run_frames();
            assert_eq!(game.places(), [0.0; 2], "delay {delay}, push first: {push_first}");

            game.host_moves_to(5.0);
            game.run_frames();
            assert_eq!(game.places(), [5.0; 2], "delay {delay}, push first: {push_first}");
        }
    }
}

#[test]
fn movement_after_the_restore_was_pushed_is_heard() {
    // A slow host that also moved before would get the correction late, and that write would win.
    for (delay, moved_before) in [(0, true), (0, false), (3, false)] {
        for mut game in Game::each(delay) {
            if moved_before {
                game.host_moves_to(5.0);
            }
            game.snapshot().restore(&mut game.world).unwrap();
            game.push();
            game.host_moves_to(7.0);
            game.run_frames();
            assert_eq!(game.places(), [7.0; 2], "delay {delay}, moved before: {moved_before}");
        }
    }
}

#[test]
fn events_outlast_a_restore_and_wait_for_a_pull() {
    for mut game in Game::each(0) {
        game.view.fire(game.ship, HIT, ());
        game.snapshot().restore(&mut game.world).unwrap();
        game.push();
        assert!(game.world.contains(game.ship));
        game.pull();
        assert!(!game.world.contains(game.ship));
    }
}

#[test]
fn a_game_that_restores_after_every_pull_hears_its_host() {
    for mut game in Game::each(0) {
        for x in [1.0, 2.0, 3.0] {
            game.host_moves_to(x);
            game.pull();
            game.snapshot().restore(&mut game.world).unwrap();
            game.push();
            assert_eq!(game.places(), [x; 2]);
        }
    }
}

#[test]
fn a_game_that_rewinds_every_frame_hears_its_host() {
    for (delay, push_first) in [(0, false), (0, true), (3, false), (3, true)] {
        for mut game in Game::each(delay) {
            let mut checkpoints = Checkpoints::new(&mut game.world, &registry(), 8);
            for frame in 1..=9_u8 {
                let checkpoint = checkpoints.save(&mut game.world).unwrap();
                game.host_moves_to(frame.into());
                checkpoints.rewind(&mut game.world, checkpoint).unwrap();
                if push_first {
                    game.push();
                }
                game.pull();
                game.push();
            }
            assert_eq!(game.places(), [9.0 - delay as f32, 9.0], "push first: {push_first}");
        }
    }
}
