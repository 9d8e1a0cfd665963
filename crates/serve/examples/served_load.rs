//! Measures a frame and the heap with many pages open: `cargo run --release --example served_load`.
//!
//! The pages are sockets in a second process, which acknowledge each patch.

#[path = "../tests/support/mod.rs"]
mod support;

use std::alloc::System;
use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

use mirrorset_serve::Site;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use support::{Note, Page, Program, applied};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const FRAMES: usize = 201;
/// Idle frames are timed in runs of this many, since one can be shorter than the clock's tick.
const RUN: u32 = 100;

fn main() -> Result<(), Box<dyn Error>> {
    if let [address, count] = std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        be_pages(address, count.parse()?);
        return Ok(());
    }
    println!("| Pages | Idle frame, µs | Frame with a change, µs | Heap for each page, kB |\n|--:|--:|--:|--:|");
    [0, 1, 100, 1_000].into_iter().try_for_each(measure)
}

fn be_pages(address: &str, count: usize) {
    let mut pages: Vec<_> = (0..count).map(|_| Page::connect(address)).collect();
    for _ in 0..=FRAMES {
        for page in &mut pages {
            page.patch();
            page.send([applied()]);
        }
    }
    // Until the server goes.
    pages.iter_mut().for_each(|page| drop(page.0.read()));
}

fn measure(count: usize) -> Result<(), Box<dyn Error>> {
    let heap = || ALLOCATOR.stats().bytes_allocated - ALLOCATOR.stats().bytes_deallocated;
    let mut program = Program::start(Site::new().page_limit(count));
    let before = heap();
    let mut pages = Command::new(std::env::current_exe()?).args([program.server.url(), &count.to_string()]).spawn()?;
    let is_quiet =
        |program: &Program| program.server.views().iter().filter(|view| view.host().is_caught_up()).count() == count;
    let (mut idle, mut busy) = (Vec::with_capacity(FRAMES), Vec::with_capacity(FRAMES));
    for frame in 0..FRAMES {
        program.run_until(is_quiet);
        idle.push(time(|| (0..RUN).for_each(|_| program.frame())) / RUN);
        program.world.get_mut::<Note>(program.note).ok_or("the note has gone")?.title = format!("frame {frame}");
        busy.push(time(|| program.frame()));
    }
    program.run_until(is_quiet);
    let samples = 2 * FRAMES * size_of::<Duration>();
    let each = heap()
        .saturating_sub(before + samples)
        .checked_div(count)
        .map_or(String::new(), |it| format!("{:.1}", it as f64 / 1e3));
    println!("| {count} | {:.3} | {:.3} | {each} |", median(idle), median(busy));
    drop(program);
    pages.wait()?;
    Ok(())
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// In microseconds.
fn median(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e6
}
