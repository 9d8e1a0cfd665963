//! Counts the allocations of the whole process, the graph's thread included. That takes a test
//! binary with its own allocator and only one test.

use std::alloc::System;

use mirrorset_objects::{Capacity, Graph};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Loads a scene and plays it. Returns the peak use, and the allocations made while playing.
fn play(capacity: Capacity) -> (Capacity, usize) {
    let graph = Graph::with_capacity(capacity).unwrap();
    let (mut pool, mut writer) = (graph.pool(), graph.writer());
    let rooms: Vec<_> = (0..40).map(|_| pool.insert(())).collect();
    let mut monsters: Vec<_> = (0..2000).map(|_| pool.insert(())).collect();
    let mut lists = Vec::with_capacity(rooms.len());
    // A pool's own list of vacant slots is not the graph's to set aside.
    pool.remove(monsters.pop().unwrap());
    graph.wait_until_applied().unwrap();

    let playing = Region::new(ALLOCATOR);
    for (frame, &room) in rooms.iter().enumerate() {
        pool.remove(monsters[frame]);
        monsters[frame] = pool.insert(());
        monsters.iter().for_each(|&monster| writer.set_parent(monster, room).unwrap());
        writer.flush().unwrap();
        graph.remove_child(room, monsters[0]).unwrap();
        lists.extend(rooms.iter().map(|&room| graph.children(room).unwrap()));
        assert_eq!(lists[frame].len(), monsters.len() - 1);
        lists.clear();
        assert!(graph.take_rejections().is_empty());
    }
    let made = playing.change();
    (graph.peak(), made.allocations + made.reallocations)
}

#[test]
fn run_that_starts_with_the_last_peak_allocates_nothing() {
    let (peak, allocations) = play(Capacity::default());
    assert!(allocations > 0, "the scene must outgrow the default capacity");
    assert_eq!((peak.objects, peak.child_lists, peak.children, peak.reads), (2040, 40, 1998, 1));
    assert_eq!(play(peak).1, 0);
}
