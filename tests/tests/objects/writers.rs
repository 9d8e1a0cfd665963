use std::thread;

use mirrorset::objects::{Edit, GraphError, Writer};

use crate::{children, graph_of, wait_until};

#[test]
fn batch_is_sent_when_full_flushed_or_dropped() {
    let (graph, mut pool, [parent]) = graph_of();
    let mut writer = graph.writer();
    let mut add = |writer: &mut Writer, count| {
        (0..count).for_each(|_| writer.add_child(parent, pool.insert(())).unwrap());
        children(&graph, parent).len()
    };
    assert_eq!(add(&mut writer, Writer::BATCH_LEN - 1), 0);
    assert_eq!(add(&mut writer, 2), Writer::BATCH_LEN);
    writer.flush().unwrap();
    assert_eq!(add(&mut writer, 1), Writer::BATCH_LEN + 1);
    drop(writer);
    assert_eq!(children(&graph, parent).len(), Writer::BATCH_LEN + 2);
}

#[test]
fn no_read_lands_inside_a_batch() {
    let (graph, _pool, [parent, child]) = graph_of();
    graph.add_child(parent, child).unwrap();
    let mut writer = graph.writer();
    let toggler = thread::spawn(move || {
        for _ in 0..50_000 {
            writer.remove_parent(child).unwrap();
            writer.set_parent(child, parent).unwrap();
        }
    });
    while !toggler.is_finished() {
        assert_eq!(graph.parent(child), Ok(Some(parent)));
    }
    toggler.join().unwrap();
}

#[test]
fn flush_after_close_says_so() {
    let (graph, _pool, [child]) = graph_of();
    let mut writer = graph.writer();
    graph.close();
    // More rounds than there are batches: a rejected one must come back too.
    for _ in 0..100 {
        writer.remove_parent(child).unwrap();
        assert_eq!(writer.pending(), [Edit::RemoveParent { child }]);
        assert_eq!(writer.flush(), Err(GraphError::Closed));
    }
}

#[test]
fn a_batch_that_misses_the_close_is_listed_as_refused() {
    let (graph, _pool, [parent, child]) = graph_of();
    let (mut flushed, mut dropped) = (graph.writer(), graph.writer());
    flushed.set_parent(child, parent).unwrap();
    dropped.remove_parent(child).unwrap();
    assert!(graph.close().is_empty());

    assert_eq!(flushed.flush(), Err(GraphError::Closed));
    drop((flushed, dropped));
    let rejected = Vec::from_iter(graph.take_rejections().iter().map(|rejection| (rejection.edit, rejection.cause)));
    let edits = [Edit::SetParent { child, parent }, Edit::RemoveParent { child }];
    assert_eq!(rejected, edits.map(|edit| (edit, GraphError::Closed)));
    assert!(graph.take_rejections().is_empty());
}

#[test]
fn every_batched_write_is_applied_or_refused_when_a_close_races_it() {
    let (graph, _pool, [child]) = graph_of();
    let write_until_closed = || {
        let mut writer = graph.writer();
        (1..).find(|_| writer.remove_parent(child).is_err()).unwrap()
    };
    thread::scope(|scope| {
        let writers = [(); 3].map(|()| scope.spawn(write_until_closed));
        wait_until(|| graph.stats().applied > 0);
        let at_close = graph.close().len();
        let written: usize = writers.into_iter().map(|writer| writer.join().unwrap()).sum();
        assert_eq!(graph.stats().applied as usize + at_close + graph.take_rejections().len(), written);
    });
}
