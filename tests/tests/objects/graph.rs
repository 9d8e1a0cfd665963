use std::thread;

use mirrorset::objects::{Edit, GraphError, Rejections};
use mirrorset_tests::measure_allocations;

use crate::{causes, chain, children, cramped_graph, graph_of, wait_until};

#[test]
fn children_keep_their_order_across_pools() {
    let (graph, _pool, [window]) = graph_of();
    let (mut names, mut numbers) = (graph.pool(), graph.pool());
    let (a, b, c) = (names.insert("a"), numbers.insert(2), names.insert("c"));
    for child in [a, b, c, a] {
        graph.add_child(window, child).unwrap();
    }
    assert_eq!(children(&graph, window), [b, c, a]);
}

#[test]
fn refusals_name_the_write_and_the_cause() {
    let (graph, mut pool, [a, b, dead]) = graph_of();
    pool.remove(dead);
    graph.set_parent(a, a).unwrap();
    graph.remove_child(a, b).unwrap();
    graph.remove_parent(dead).unwrap();
    graph.remove_parent(b).unwrap();
    let report: Vec<_> = graph.take_rejections().iter().map(ToString::to_string).collect();
    insta::assert_snapshot!(report.join("\n"), @"
    `set_parent(0:0v1, 0:0v1)` was rejected: object 0:0v1 cannot go under 0:0v1: it would be its own ancestor
    `remove_child(0:0v1, 0:1v1)` was rejected: object 0:1v1 is not a child of 0:0v1
    `remove_parent(0:2v1)` was rejected: object 0:2v1 is not alive
    ");
    assert_eq!(causes(&graph), []);
}

#[test]
fn awaited_write_reports_only_to_its_caller() {
    let (graph, _pool, [a, b]) = graph_of();
    assert_eq!(graph.apply(Edit::SetParent { child: a, parent: b }), Ok(()));
    assert_eq!(graph.apply(Edit::SetParent { child: b, parent: a }), Err(GraphError::Cycle { child: b, parent: a }));
    assert_eq!(causes(&graph), []);
}

#[test]
fn refusals_beyond_the_limit_are_counted() {
    let (graph, _pool, [a]) = graph_of();
    let mut writer = graph.writer();
    (0..Rejections::LIMIT + 5).for_each(|_| writer.set_parent(a, a).unwrap());
    drop(writer);
    let rejections = graph.take_rejections();
    assert_eq!((rejections.len(), rejections.omitted()), (Rejections::LIMIT, 5));
}

#[test]
fn full_queue_holds_senders_back_and_loses_nothing() {
    let graph = cramped_graph();
    let mut pool = graph.pool();
    let (top, bottom) = chain(&mut pool, 5000);
    let stalls = graph.stats().stalls;
    let mut sent = 0;
    wait_until(|| {
        (0..10).for_each(|_| graph.set_parent(top, bottom).unwrap());
        sent += 10;
        graph.stats().stalls > stalls
    });
    assert_eq!(causes(&graph).len(), sent);
    assert!(graph.peak().queue > 1, "the peak counts the sender that waited");
}

#[test]
fn every_write_accepted_around_a_close_is_applied() {
    for _ in 0..50 {
        let graph = cramped_graph();
        let mut pool = graph.pool();
        let object = pool.insert(());
        let accepted: usize = thread::scope(|scope| {
            let send = || (0..).take_while(|_| graph.remove_parent(object).is_ok()).count();
            let senders = [scope.spawn(send), scope.spawn(send), scope.spawn(send)];
            wait_until(|| graph.stats().applied > 10);
            graph.close();
            senders.map(|sender| sender.join().unwrap()).iter().sum()
        });
        assert_eq!(graph.stats().applied, accepted as u64);
    }
}

#[test]
fn closed_graph_gives_errors_and_pools_work_on() {
    let (graph, mut pool, [a, b]) = graph_of();
    graph.clone().close();
    assert!(graph.is_closed() && !graph.contains(a));
    assert_eq!(graph.set_parent(a, b), Err(GraphError::Closed));
    assert_eq!(graph.children(a).unwrap_err(), GraphError::Closed);
    assert!(graph.close().is_empty());

    let late = pool.insert(());
    assert!(pool.contains(late) && pool.remove(a).is_some());
}

#[test]
fn child_list_returns_to_the_pool_when_dropped() {
    let (graph, _pool, [parent, child]) = graph_of();
    graph.add_child(parent, child).unwrap();
    let reads = || (0..100).for_each(|_| assert_eq!(*graph.children(parent).unwrap(), [child]));
    assert_eq!(measure_allocations(reads).count_total, 0);
    assert_eq!(graph.peak().child_lists, 1);
}

#[test]
fn held_child_lists_block_nobody_and_outlive_the_graph() {
    let graph = cramped_graph();
    let mut pool = graph.pool();
    let parent = pool.insert(());
    let mut grow = |_| {
        graph.add_child(parent, pool.insert(())).unwrap();
        graph.children(parent).unwrap()
    };
    let lists: Vec<_> = (0..5).map(&mut grow).collect();
    drop((graph, pool));
    assert!(lists.iter().map(|list| list.len()).eq(1..=5));
}

#[test]
fn deep_chain_is_checked_and_dropped_without_recursion() {
    let (graph, mut pool, []) = graph_of();
    let (top, bottom) = chain(&mut pool, 100_000);
    graph.set_parent(top, bottom).unwrap();
    assert_eq!(causes(&graph), [GraphError::Cycle { child: top, parent: bottom }]);
    drop(pool);
    assert!(!graph.contains(bottom) && graph.wait_until_applied().is_ok());
}
