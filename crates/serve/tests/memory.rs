//! Tests that count the whole process's memory and threads, and so run one at a time.

mod support;

use std::alloc::System;
use std::sync::Mutex;

use mirrorset_serve::Site;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use support::{Note, Program, applied};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;
static TURN: Mutex<()> = Mutex::new(());

fn heap() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// Those that the server has started. Where the system does not list them, one.
fn network_threads() -> usize {
    let is_ours = |task: &std::fs::DirEntry| {
        std::fs::read_to_string(task.path().join("comm"))
            .is_ok_and(|it| it.starts_with("mirrorset") || it.starts_with("tokio"))
    };
    std::fs::read_dir("/proc/self/task").map_or(1, |tasks| tasks.flatten().filter(is_ours).count())
}

fn retitle(program: &mut Program, title: String) {
    program.world.get_mut::<Note>(program.note).unwrap().title = title;
}

fn catch_up(program: &mut Program, page: usize) {
    while !program.server.views()[page].host().is_caught_up() {
        program.server.wait(None);
        program.server.pull(&mut program.world);
    }
}

#[test]
fn slow_page_does_not_slow_the_program() {
    let _turn = TURN.lock();
    let mut program = Program::start(Site::new().rate_limit(u32::MAX));
    let (mut quick, mut slow) = (program.open(), program.open());
    let mut early = 0;
    for frame in 1..=10_000 {
        quick.send([applied()]);
        catch_up(&mut program, 0);
        retitle(&mut program, format!("frame {frame}"));
        program.frame();
        assert_eq!(quick.patch(), format!("frame {frame}"));
        if frame == 1_000 {
            early = heap();
        }
    }
    assert!(heap() < early + 20_000, "it grew from {early} to {} bytes", heap());
    slow.send([applied()]);
    catch_up(&mut program, 1);
    program.frame();
    assert_eq!(slow.patch(), "frame 10000");
}

#[test]
fn closed_page_frees_its_view() {
    let _turn = TURN.lock();
    let mut program = Program::start(Site::new());
    let mut early = 0;
    for round in 1..=100 {
        let pages = [(); 10].map(|()| program.open());
        // A reader that had been left behind would keep this for ever.
        retitle(&mut program, format!("round {round}"));
        drop(pages);
        program.run_until(|program| program.server.views().is_empty());
        if round == 10 {
            early = heap();
        }
    }
    assert!(heap() < early + 45_000, "over 900 pages it grew from {early} to {} bytes", heap());
    assert_eq!(network_threads(), 1);
}

#[test]
fn frame_with_no_page_allocates_nothing() {
    let _turn = TURN.lock();
    let mut program = Program::with(Site::new().mount::<()>(support::notes).unwrap().0);
    // The test runner's own threads may allocate meanwhile, but not in every frame.
    let before = ALLOCATOR.stats().allocations;
    (0..100_000).for_each(|_| program.frame());
    assert!(ALLOCATOR.stats().allocations - before < 1_000);
}
