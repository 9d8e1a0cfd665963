//! A sorted list of 10,000 UI rows, kept by a view and by hand-written bevy systems. Times whole frames of an app
//! without layout or rendering, which would cost each contender the same.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use mirrorset_host_bevy::prelude::*;

const ROWS: u32 = 10_000;
const FRAMES: u32 = 301;

/// What a row says.
#[derive(Component, Clone)]
struct Health(u32);

/// What the rows are sorted by.
#[derive(Component, Clone)]
struct Score(u32);

#[derive(Component)]
struct List;

/// Scattered, and distinct for all the numbers used.
fn scatter(number: u32) -> u32 {
    number.wrapping_mul(0x9e37_79b1)
}

mod by_hand {
    use super::*;

    #[derive(Component)]
    struct Row(Entity);

    #[derive(Component)]
    struct RowOf(Entity);

    pub fn plugin(app: &mut App) {
        app.add_observer(add_row).add_observer(remove_row).add_systems(Update, (update_rows, sort_rows));
        app.world_mut().spawn((List, Node::default()));
    }

    fn add_row(added: On<Add<Score>>, list: Single<Entity, With<List>>, mut commands: Commands) {
        let row = commands.spawn((Text::default(), RowOf(added.entity), ChildOf(*list))).id();
        commands.entity(added.entity).insert(Row(row));
    }

    fn remove_row(removed: On<Remove<Score>>, rows: Query<&Row>, mut commands: Commands) {
        rows.get(removed.entity).into_iter().for_each(|row| commands.entity(row.0).despawn());
    }

    fn update_rows(players: Query<(&Health, &Row), Changed<Health>>, mut texts: Query<&mut Text>) {
        for (health, row) in &players {
            texts.get_mut(row.0).unwrap().0 = health.0.to_string();
        }
    }

    fn sort_rows(
        changed: Query<(), Changed<Score>>,
        mut list: Single<&mut Children, With<List>>,
        (rows, scores): (Query<&RowOf>, Query<&Score>),
    ) {
        if !changed.is_empty() {
            list.sort_by_cached_key(|&row| scores.get(rows.get(row).unwrap().0).unwrap().0);
        }
    }
}

fn declared(app: &mut App) {
    let rules = || {
        let row = node(Text::default()).bind(field!(Text, 0), |health: &Health| health.0.to_string());
        [Rule::new::<ms::With<Score>>(row).sort(|score: &Score| score.0)]
    };
    app.add_plugins(MirrorsetPlugin).mirror::<Health>().mirror::<Score>();
    app.world_mut().spawn((List, Node::default(), ViewRoot::new(rules)));
}

/// Changes the players before a frame.
type Workload = fn(&mut World, &[Entity], u32);

fn pick(players: &[Entity], frame: u32) -> Entity {
    players[(scatter(frame) % ROWS) as usize]
}

const WORKLOADS: [(&str, Workload); 4] = [
    ("idle", |_, _, _| {}),
    ("one row changes", |world, players, frame| world.get_mut::<Health>(pick(players, frame)).unwrap().0 += 1),
    ("one row moves", |world, players, frame| {
        world.get_mut::<Score>(pick(players, frame)).unwrap().0 = scatter(ROWS + frame);
    }),
    ("every row moves", |world, players, _| {
        for &player in players {
            let mut score = world.get_mut::<Score>(player).unwrap();
            score.0 = scatter(score.0);
        }
    }),
];

struct Contender {
    app: App,
    players: Vec<Entity>,
    times: Vec<Duration>,
}

impl Contender {
    fn new(plugin: fn(&mut App)) -> Self {
        let mut app = App::new();
        plugin(&mut app);
        let players = (0..ROWS).map(|row| app.world_mut().spawn((Health(row), Score(scatter(row)))).id()).collect();
        app.update();
        Self { app, players, times: Vec::new() }
    }

    fn run(&mut self, workload: Workload, frame: u32) {
        workload(self.app.world_mut(), &self.players, frame);
        let start = Instant::now();
        self.app.update();
        self.times.push(start.elapsed());
    }

    fn median_microseconds(&mut self) -> f64 {
        self.times.sort_unstable();
        self.times[self.times.len() / 2].as_secs_f64() * 1e6
    }

    fn shown(&mut self) -> Vec<String> {
        let world = self.app.world_mut();
        let rows = world.query_filtered::<&Children, With<List>>().single(world).unwrap();
        rows.iter().map(|row| world.get::<Text>(row).unwrap().0.clone()).collect()
    }
}

fn main() {
    println!("{:16} {:>12} {:>12}", "", "Mirrorset", "by hand");
    for (name, workload) in WORKLOADS {
        let [mut ours, mut theirs] = [declared, by_hand::plugin].map(Contender::new);
        // In turns, so that a busy machine slows both.
        for frame in 0..FRAMES {
            ours.run(workload, frame);
            theirs.run(workload, frame);
        }
        assert!(ours.shown().len() == ROWS as usize && ours.shown() == theirs.shown(), "the lists differ");
        let (ours, theirs) = (ours.median_microseconds(), theirs.median_microseconds());
        println!("{name:16} {ours:9.1} µs {theirs:9.1} µs  {:.2}x", theirs / ours);
    }
}
