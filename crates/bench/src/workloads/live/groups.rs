//! Each team's sum and top three, kept in a table while rows change their scores and teams.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use differential_dataflow::input::InputSession;
use mirrorset::live::{Aggregate, Derive, DerivedReader, Formula, Sum};
use mirrorset::prelude::{Entity, World};
use timely::communication::Allocator;
use timely::dataflow::ProbeHandle;
use timely::worker::Worker;

use crate::harness::{Contender, OURS, digest, mean, seeded, time};

const ROWS: u32 = 100_000;
const TEAMS: u32 = 1_000;
const CHANGES: usize = 100;

#[derive(Clone, Copy)]
struct Player {
    row: u32,
    team: u32,
    score: u32,
}

/// A score, best first, and its row.
type Standing = (Reverse<u32>, u32);
type Summary = (u64, [Option<Standing>; 3]);

trait Library: 'static {
    fn new(players: &[Player]) -> Self;
    /// Applies the changes, and brings the table up to date.
    fn change(&mut self, players: &[Player]);
    fn table(&self) -> Vec<Summary>;
}

pub fn contenders() -> Vec<Contender> {
    vec![Contender::deferred(OURS, enter::<Mirrorset>), Contender::deferred("differential", enter::<Differential>)]
}

fn enter<L: Library>(name: &'static str) -> Contender {
    let mut rng = seeded();
    let mut players =
        Vec::from_iter((0..ROWS).map(|row| Player { row, team: rng.u32(..TEAMS), score: rng.u32(..10_000) }));
    let library = L::new(&players);
    let mut change = move || {
        let player = &mut players[rng.usize(..ROWS as usize)];
        match rng.bool() {
            true => player.team = rng.u32(..TEAMS),
            false => player.score = rng.u32(..10_000),
        }
        *player
    };
    let round = move |library: &mut L| {
        mean(20, || {
            let changes = Vec::from_iter((0..CHANGES).map(|_| change()));
            time(1, || library.change(&changes))
        })
    };
    Contender::new(name, library, round, |library| digest(library.table().into_iter().enumerate()))
}

fn top_three(mut standings: impl Iterator<Item = Standing>) -> [Option<Standing>; 3] {
    [(); 3].map(|()| standings.next())
}

#[derive(PartialEq)]
struct TopThree(Standing);

impl Aggregate for TopThree {
    type State = BTreeSet<Standing>;
    type Output = [Option<Standing>; 3];

    fn add_to(&self, standings: &mut Self::State) {
        standings.insert(self.0);
    }

    fn remove_from(&self, standings: &mut Self::State) {
        standings.remove(&self.0);
    }

    fn output(standings: &Self::State) -> Self::Output {
        top_three(standings.iter().copied())
    }
}

struct Summaries;

impl Derive for Summaries {
    type Key = u32;
    type Value = Summary;

    fn formula() -> Formula<u32, Summary> {
        Formula::grouped(|it: &Player| (it.team, (Sum(u64::from(it.score)), TopThree((Reverse(it.score), it.row)))))
    }
}

struct Mirrorset {
    world: World,
    entities: Vec<Entity>,
    summaries: DerivedReader<Summaries>,
    table: Vec<Summary>,
}

impl Library for Mirrorset {
    fn new(players: &[Player]) -> Self {
        let mut world = World::new();
        let entities = world.spawn_batch(players.iter().map(|&player| (player,)));
        let (summaries, table) = (DerivedReader::new(&mut world).unwrap(), vec![Summary::default(); TEAMS as usize]);
        let mut library = Self { world, entities, summaries, table };
        library.change(&[]);
        library
    }

    fn change(&mut self, players: &[Player]) {
        players.iter().for_each(|&player| *self.world.get_mut(self.entities[player.row as usize]).unwrap() = player);
        let changed = self.summaries.changes(&self.world).unwrap_or_else(|| (0..TEAMS).collect());
        let summaries = self.summaries.read(&self.world);
        changed.into_iter().for_each(|team| self.table[team as usize] = summaries.get(&team).unwrap());
    }

    fn table(&self) -> Vec<Summary> {
        self.table.clone()
    }
}

struct Differential {
    input: InputSession<u64, (u32, Standing), isize>,
    probe: ProbeHandle<u64>,
    worker: Worker,
    /// An update must name the value that it takes back.
    players: Vec<Player>,
    table: Rc<RefCell<Vec<Summary>>>,
}

impl Differential {
    fn update(&mut self, Player { row, team, score }: Player, count: isize) {
        self.input.update((team, (Reverse(score), row)), count);
    }
}

impl Library for Differential {
    fn new(players: &[Player]) -> Self {
        let mut worker = Worker::new(Default::default(), Allocator::Thread(Default::default()), None);
        let (mut input, table) = (InputSession::new(), Rc::new(RefCell::new(vec![Summary::default(); TEAMS as usize])));
        let output = table.clone();
        let probe = worker.dataflow(|scope| {
            let summaries = input.to_collection(scope).reduce(|_: &u32, standings: &[(&Standing, isize)], summary| {
                let sum = standings.iter().map(|(standing, _)| u64::from(standing.0.0)).sum::<u64>();
                summary.push(((sum, top_three(standings.iter().map(|&(&standing, _)| standing))), 1_isize));
            });
            let store = move |&((team, summary), _, count): &((u32, Summary), u64, isize)| {
                if count > 0 {
                    output.borrow_mut()[team as usize] = summary;
                }
            };
            summaries.inspect(store).probe().0
        });
        let mut library = Self { input, probe, worker, players: players.to_vec(), table };
        players.iter().for_each(|&player| library.update(player, 1));
        library.change(&[]);
        library
    }

    fn change(&mut self, players: &[Player]) {
        for &player in players {
            let former = std::mem::replace(&mut self.players[player.row as usize], player);
            self.update(former, -1);
            self.update(player, 1);
        }
        self.input.advance_to(self.input.time() + 1);
        self.input.flush();
        self.worker.step_while(|| self.probe.less_than(self.input.time()));
    }

    fn table(&self) -> Vec<Summary> {
        self.table.borrow().clone()
    }
}
