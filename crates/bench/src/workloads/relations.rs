//! Reparenting from several threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use mirrorset::ecs::forest::Forest;
use mirrorset::objects::{Capacity, Graph, ObjectId, Pool, Writer};
use parking_lot::Mutex;

use crate::harness::{Contender, OURS, Workload, digest, seeded};

const NODES: usize = 100_000;
const THREADS: usize = 2;
/// Enough that refilling the caches after another contender is a small part of a round.
const MOVES_EACH: usize = 500_000;
/// The first nodes are parents, which all threads share. The rest are leaves, split between the threads.
const PARENTS: usize = 1000;

pub fn workloads() -> Vec<Workload> {
    let workload = |name, about, clock| {
        Workload::new(name, about, move || {
            // Room for a whole round, as `Graph::peak` would advise for such bursts.
            let roomy = |queue, batches| {
                let mut capacity = Capacity::default();
                (capacity.queue, capacity.batches) = (queue, batches);
                capacity
            };
            let moves = THREADS * MOVES_EACH;
            let batches = THREADS * MOVES_EACH.div_ceil(Writer::BATCH_LEN);
            vec![
                enter(OURS, clock, Queued::<true>::new(roomy(batches, batches))),
                enter("mirrorset_default_capacity", clock, Queued::<true>::new(Capacity::default())),
                enter("mirrorset_unbatched", clock, Queued::<false>::new(roomy(moves, 0))),
                enter("mutex", clock, Locked::<1>::default()),
                enter("mutex_batched", clock, Locked::<{ Writer::BATCH_LEN }>::default()),
            ]
        })
    };
    vec![
        workload("relations_submit", "two threads reparent leaves: a move's time in its producer", Clock::Producer),
        workload(
            "relations_apply",
            "two threads reparent leaves: the time until all is applied, per move",
            Clock::Wall,
        ),
    ]
}

#[derive(Clone, Copy)]
enum Clock {
    Producer,
    Wall,
}

trait SharedForest: Sync + 'static {
    type Id: Copy + Sync;

    fn id(&self, node: usize) -> Self::Id;
    /// Submits each move of a child to a parent.
    fn submit(&self, moves: &[(Self::Id, Self::Id)]);
    fn wait_until_applied(&self);
    fn parent(&self, node: usize) -> Option<usize>;
}

fn enter<F: SharedForest>(name: &'static str, clock: Clock, forest: F) -> Contender {
    let mut rng = seeded();
    let round = move |forest: &mut F| {
        let scripts: [Vec<_>; THREADS] = std::array::from_fn(|thread| {
            let leaves = (NODES - PARENTS) / THREADS;
            let first = PARENTS + thread * leaves;
            let draw = |_| (forest.id(first + rng.usize(..leaves)), forest.id(rng.usize(..PARENTS)));
            (0..MOVES_EACH).map(draw).collect()
        });
        let spans = submit_together(forest, &scripts);
        forest.wait_until_applied();
        let elapsed = match clock {
            Clock::Producer => spans.iter().map(|&(start, end)| end - start).sum(),
            Clock::Wall => spans.iter().map(|(start, _)| start.elapsed()).max().expect("there are threads"),
        };
        elapsed.as_nanos() as f64 / (THREADS * MOVES_EACH) as f64
    };
    Contender::new(name, forest, round, |forest| digest((0..NODES).map(|node| (node, forest.parent(node)))))
}

/// Runs each script on a thread of its own. Returns when each began and ended.
fn submit_together<F: SharedForest>(
    forest: &F,
    scripts: &[Vec<(F::Id, F::Id)>; THREADS],
) -> [(Instant, Instant); THREADS] {
    let ready = AtomicUsize::new(0);
    let produce = |moves| {
        // Spinning, since a thread woken from a barrier may start after the other has finished.
        ready.fetch_add(1, Ordering::Relaxed);
        while ready.load(Ordering::Relaxed) < THREADS {
            std::hint::spin_loop();
        }
        let start = Instant::now();
        forest.submit(moves);
        (start, Instant::now())
    };
    thread::scope(|scope| {
        let threads = scripts.each_ref().map(|moves| scope.spawn(|| produce(moves)));
        threads.map(|thread| thread.join().expect("no producer panics"))
    })
}

struct Queued<const BATCHED: bool> {
    pool: Pool<usize>,
    ids: Vec<ObjectId>,
}

impl<const BATCHED: bool> Queued<BATCHED> {
    fn new(capacity: Capacity) -> Self {
        let mut pool = Graph::with_capacity(capacity).expect("a thread can start").pool();
        let ids = (0..NODES).map(|node| pool.insert(node)).collect();
        pool.graph().wait_until_applied().expect("the graph is open");
        Self { pool, ids }
    }
}

impl<const BATCHED: bool> SharedForest for Queued<BATCHED> {
    type Id = ObjectId;

    fn id(&self, node: usize) -> ObjectId {
        self.ids[node]
    }

    fn submit(&self, moves: &[(ObjectId, ObjectId)]) {
        let graph = self.pool.graph();
        let sent = if BATCHED {
            let mut writer = graph.writer();
            moves.iter().try_for_each(|&(child, parent)| writer.set_parent(child, parent))
        } else {
            moves.iter().try_for_each(|&(child, parent)| graph.set_parent(child, parent))
        };
        sent.expect("the graph is open");
    }

    fn wait_until_applied(&self) {
        self.pool.graph().wait_until_applied().expect("the graph is open");
    }

    fn parent(&self, node: usize) -> Option<usize> {
        let parent = self.pool.graph().parent(self.ids[node]).expect("the object is alive")?;
        self.pool.get(parent).copied()
    }
}

/// The same forest behind a mutex, on bare node numbers: it does not check that they are alive.
#[derive(Default)]
struct Locked<const MOVES_PER_LOCK: usize>(Mutex<Forest>);

impl<const MOVES_PER_LOCK: usize> SharedForest for Locked<MOVES_PER_LOCK> {
    type Id = u32;

    fn id(&self, node: usize) -> u32 {
        node as u32
    }

    fn submit(&self, moves: &[(u32, u32)]) {
        for batch in moves.chunks(MOVES_PER_LOCK) {
            let mut forest = self.0.lock();
            for &(child, parent) in batch {
                forest.link(child, parent, None).expect("a leaf forms no cycle");
            }
        }
    }

    fn wait_until_applied(&self) {}

    fn parent(&self, node: usize) -> Option<usize> {
        self.0.lock().parent(node as u32).map(|parent| parent as usize)
    }
}
