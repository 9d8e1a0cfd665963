use std::thread;

use mirrorset::objects::{Edit, GraphError, Writer};

use crate::{children, graph_of};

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
    // More rounds than there are batches: a refused one must come back too.
    for _ in 0..100 {
        writer.remove_parent(child).unwrap();
        assert_eq!(writer.pending(), [Edit::RemoveParent { child }]);
        assert_eq!(writer.flush(), Err(GraphError::Closed));
    }
}
