//! Pools, the graph that they share, and the world's handle for other threads.

mod entities;
mod graph;
mod handle;
mod model;
mod pools;
mod scenarios;
mod stress;
mod writers;

use mirrorset::objects::{Capacity, Graph, GraphError, ObjectId, Pool};

/// A graph, a pool and `N` unlinked objects.
fn graph_of<const N: usize>() -> (Graph, Pool<()>, [ObjectId; N]) {
    let graph = Graph::new().unwrap();
    let mut pool = graph.pool();
    let objects = std::array::from_fn(|_| pool.insert(()));
    (graph, pool, objects)
}

/// A graph with one of everything, so that senders often wait.
fn cramped_graph() -> Graph {
    let mut capacity = Capacity::default();
    (capacity.queue, capacity.batches, capacity.reads, capacity.child_lists) = (0, 0, 0, 0);
    Graph::with_capacity(capacity).unwrap()
}

/// The top and bottom of a new chain. Linking the top under the bottom takes a long time to reject.
fn chain(pool: &mut Pool<()>, depth: usize) -> (ObjectId, ObjectId) {
    let top = pool.insert(());
    let bottom = (1..depth).fold(top, |parent, _| {
        let child = pool.insert(());
        pool.graph().add_child(parent, child).unwrap();
        child
    });
    (top, bottom)
}

fn children(graph: &Graph, parent: ObjectId) -> Vec<ObjectId> {
    graph.children(parent).unwrap().to_vec()
}

fn causes(graph: &Graph) -> Vec<GraphError> {
    graph.take_rejections().iter().map(|rejection| rejection.cause).collect()
}

fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !condition() {
        assert!(start.elapsed().as_secs() < 60, "the condition never held");
        std::thread::yield_now();
    }
}
