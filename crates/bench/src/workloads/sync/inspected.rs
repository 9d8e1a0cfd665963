//! The frame of `sync_1pct` under the inspector: `inspector_*`.

use mirrorset::host_dom::{Attr, Resized, StrictMockDom};
use mirrorset::inspector::{Inspector, Screen};
use mirrorset::prelude::{Entity, Vec2, View};
use mirrorset::reconcile::testing::By;
use mirrorset::serve::Server;

use super::frames::busy_among;
use super::library::Library;
use super::ours::{Mirrorset, Points};
use super::store::Plain;
use crate::components::ENTITIES;
use crate::harness::{Contender, OURS, Workload};

type Game = Mirrorset<Points<Plain>>;

pub fn workloads() -> Vec<Workload> {
    let contenders = |count| {
        move || {
            vec![
                Contender::deferred(OURS, move |name| busy_among::<Game>(name, 1000, count)),
                Contender::deferred("no_page", move |name| busy_among::<Inspected<Server>>(name, 1000, count)),
                Contender::deferred("one_page", move |name| {
                    busy_among::<Inspected<View<StrictMockDom>>>(name, 1000, count)
                }),
            ]
        }
    };
    vec![
        Workload::new(
            "inspector_100k",
            "sync_1pct alone, and inspected with no page and with one",
            contenders(ENTITIES),
        ),
        Workload::new("inspector_1m", "the same frame among a million", contenders(1_000_000)),
    ]
}

trait Start: Screen + Sized + 'static {
    fn start(game: &mut Game) -> Inspector<Self>;
}

impl Start for Server {
    fn start(_: &mut Game) -> Inspector<Self> {
        Inspector::builder().listen().unwrap()
    }
}

/// The first tab, 900 pixels tall. This mock encodes each patch as a served page's host does, and sends nothing.
impl Start for View<StrictMockDom> {
    fn start(game: &mut Game) -> Inspector<Self> {
        let mut inspector = Inspector::builder().show_in(StrictMockDom::new()).unwrap();
        inspector.frame(&mut game.world, &mut [("points", &mut game.view)]);
        inspector.screen_mut().fire(By::property(Attr("aria-label"), "Entity tree"), Resized, Vec2::new(400.0, 900.0));
        inspector
    }
}

struct Inspected<S> {
    game: Game,
    inspector: Inspector<S>,
}

impl<S: Start> Library for Inspected<S> {
    type Id = Entity;

    fn new() -> Self {
        let mut game = Game::new();
        Self { inspector: S::start(&mut game), game }
    }

    fn spawn(&mut self, rows: &[usize], ids: &mut Vec<Entity>) {
        self.game.spawn(rows, ids);
    }

    fn despawn(&mut self, ids: &[Entity]) {
        self.game.despawn(ids);
    }

    fn edit(&mut self, ids: &[Entity]) {
        self.game.edit(ids);
    }

    fn mirror(&mut self) {
        self.game.mirror();
        self.inspector.frame(&mut self.game.world, &mut [("points", &mut self.game.view)]);
    }

    fn digest(&mut self) -> u64 {
        self.game.digest()
    }
}
