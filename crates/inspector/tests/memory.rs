//! Counts the whole process's memory, and so is a program of its own.

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "inspector/support.rs"]
mod support;

use std::alloc::System;

use mirrorset::prelude::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use support::{Game, Health, heal};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn memory_is_flat_with_a_page_open_an_edit_to_undo_and_time_travel() {
    let mut game = Game::with(|builder| builder.time_travel(20));
    let mut sparks = Vec::new();
    let replace_sparks = move |world: &mut World| {
        sparks.drain(..).for_each(|spark| world.despawn(spark).unwrap());
        sparks.extend((0..5).map(|_| world.spawn((Health(1),))));
    };
    game.schedule.add(replace_sparks).unwrap().add(heal).unwrap();
    game.click("Spawn");
    let mut heap_after = |frames| {
        (0..frames).for_each(|_| game.frame());
        let stats = ALLOCATOR.stats();
        stats.bytes_allocated - stats.bytes_deallocated
    };
    let (early, late) = (heap_after(300), heap_after(600));
    assert!(late < early + 10_000, "{early} bytes grew to {late}");
}
