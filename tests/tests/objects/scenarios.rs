use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use mirrorset::objects::GraphError;

use crate::{causes, chain, children, graph_of, wait_until};

#[test]
fn crossed_parenting_accepts_one() {
    let (graph, mut ours, []) = graph_of();
    let mut theirs = graph.pool();
    for _ in 0..200 {
        let (a, b) = (ours.insert(()), theirs.insert(()));
        let start = Barrier::new(2);
        thread::scope(|scope| {
            for (child, parent) in [(a, b), (b, a)] {
                let (graph, start) = (&graph, &start);
                scope.spawn(move || {
                    start.wait();
                    graph.set_parent(child, parent).unwrap();
                });
            }
        });
        let (above, below) = if graph.parent(a) == Ok(None) { (a, b) } else { (b, a) };
        assert_eq!((graph.parent(above), graph.parent(below)), (Ok(None), Ok(Some(above))));
        assert_eq!(causes(&graph), [GraphError::Cycle { child: above, parent: below }]);
    }
}

#[test]
fn quick_remove_then_add_is_kept() {
    let (graph, _pool, [parent, child]) = graph_of();
    let mut writer = graph.writer();
    graph.add_child(parent, child).unwrap();
    for _ in 0..500 {
        graph.remove_child(parent, child).unwrap();
        graph.add_child(parent, child).unwrap();
        assert_eq!(children(&graph, parent), [child]);

        writer.remove_child(parent, child).unwrap();
        writer.add_child(parent, child).unwrap();
        writer.flush().unwrap();
        assert_eq!(graph.parent(child), Ok(Some(parent)));
    }
    assert_eq!(causes(&graph), []);
}

#[test]
fn dead_object_has_no_edges() {
    let (graph, mut pool, [parent, elder, dead, younger, first, second]) = graph_of();
    for (parent, child) in [(parent, elder), (parent, dead), (parent, younger), (dead, first), (dead, second)] {
        graph.add_child(parent, child).unwrap();
    }
    pool.remove(dead);
    let newcomer = pool.insert(());
    assert_eq!(newcomer.index(), dead.index());

    assert!(!pool.contains(dead) && !graph.contains(dead));
    assert!(pool.contains(newcomer) && graph.contains(newcomer));
    assert_eq!(graph.parent(dead), Err(GraphError::NoSuchObject(dead)));
    assert_eq!(children(&graph, parent), [elder, younger]);
    assert_eq!((graph.parent(first), graph.parent(second)), (Ok(None), Ok(None)));

    graph.add_child(dead, first).unwrap();
    graph.add_child(parent, dead).unwrap();
    assert_eq!(causes(&graph), [GraphError::NoSuchObject(dead); 2]);
    assert_eq!((graph.parent(newcomer), children(&graph, newcomer)), (Ok(None), vec![]));
}

#[test]
fn idle_graph_thread_sleeps() {
    let (graph, _pool, [parent, child]) = graph_of();
    graph.wait_until_applied().unwrap();
    // A notice for work that is already done may still be on its way.
    wait_until(|| {
        let before = graph.stats();
        thread::sleep(Duration::from_millis(20));
        before.asleep && graph.stats() == before
    });
    let idle = graph.stats();
    thread::sleep(Duration::from_millis(200));
    assert_eq!(graph.stats(), idle);

    graph.add_child(parent, child).unwrap();
    wait_until(|| graph.stats().applied == 1);
    assert_eq!(graph.stats().wake_ups, idle.wake_ups + 1);
}

#[test]
fn shutdown_drains_the_queue() {
    let (graph, mut pool, [parent, child]) = graph_of();
    let (top, bottom) = chain(&mut pool, 20_000);
    for _ in 0..100 {
        graph.set_parent(top, bottom).unwrap();
    }
    graph.add_child(parent, child).unwrap();

    thread::scope(|scope| {
        let reader = scope.spawn(|| graph.parent(child));
        wait_until(|| graph.peak().reads == 1);
        assert_eq!(graph.close().len(), 100);
        let answer = reader.join().unwrap();
        assert!(answer == Ok(Some(parent)) || answer == Err(GraphError::Closed), "{answer:?}");
    });
    assert_eq!((graph.stats().applied, graph.stats().rejected), (20_000, 100));
}
