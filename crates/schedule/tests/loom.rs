//! Runs the crate's own synchronisation under loom, which tries its interleavings.
//! A model fails if it deadlocks, or if two threads race for a cell.
//!
//! The real source files are compiled here over loom's primitives, so no build flag is needed.

use loom::cell::UnsafeCell;
use loom::{sync, thread};

#[expect(dead_code, reason = "only the countdown is synchronisation")]
#[path = "../src/run/graph.rs"]
mod graph;
#[path = "../src/extract/handover.rs"]
mod handover;

use graph::Graph;
use handover::{Disconnected, FrameReceiver, Pacing, frame_channel};

const FRAMES: [u32; 3] = [1, 2, 3];

/// Tries every run with up to four preemptions, or as many as `LOOM_MAX_PREEMPTIONS` says.
fn model(run: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(4);
    builder.check(run);
}

fn receive_all(mut receiver: FrameReceiver<u32>) -> Vec<u32> {
    let frames = std::iter::from_fn(|| receiver.recv().ok().copied()).collect();
    assert_eq!(receiver.recv(), Err(Disconnected::Closed));
    frames
}

/// Sends [`FRAMES`], and returns those that arrived and the count of those skipped.
fn send_all(pacing: Pacing) -> (Vec<u32>, u64) {
    let (mut sender, receiver) = frame_channel(pacing);
    let renderer = thread::spawn(|| receive_all(receiver));
    for number in FRAMES {
        sender.send(|frame| *frame = number).unwrap();
    }
    let skipped = sender.skipped();
    drop(sender);
    (renderer.join().unwrap(), skipped)
}

#[test]
fn back_pressure_delivers_every_frame_in_order() {
    model(|| assert_eq!(send_all(Pacing::BackPressure), (FRAMES.to_vec(), 0)));
}

#[test]
fn latest_wins_delivers_the_last_frame_and_counts_the_rest() {
    model(|| {
        let (received, skipped) = send_all(Pacing::LatestWins);
        assert!(received.is_sorted_by(|a, b| a < b));
        assert_eq!(received.last(), FRAMES.last());
        assert_eq!(received.len() + skipped as usize, FRAMES.len());
    });
}

#[test]
fn leaving_receiver_wakes_a_waiting_sender() {
    model(|| {
        let (mut sender, mut receiver) = frame_channel(Pacing::BackPressure);
        let renderer = thread::spawn(move || assert_eq!(receiver.recv(), Ok(&mut 1)));
        let sent = FRAMES.into_iter().try_for_each(|number| sender.send(|frame| *frame = number));
        assert_eq!(sent, Err(Disconnected::Closed));
        renderer.join().unwrap();
    });
}

#[test]
fn reason_for_a_panic_outlasts_the_drop_that_follows() {
    model(|| {
        let reason = || Disconnected::Panicked(Some("lost the device".into()));
        let (mut sender, receiver) = frame_channel(Pacing::BackPressure);
        let renderer = thread::spawn(move || receiver.close(reason()));
        assert_eq!(FRAMES.into_iter().try_for_each(|number| sender.send(|frame| *frame = number)), Err(reason()));
        renderer.join().unwrap();
        assert_eq!(sender.send(|_| {}), Err(reason()));
    });
}

#[test]
fn polling_receiver_wakes_a_waiting_sender() {
    model(|| {
        let (mut sender, mut receiver) = frame_channel(Pacing::BackPressure);
        sender.send(|frame| *frame = 1).unwrap();
        let updater = thread::spawn(move || sender.send(|frame| *frame = 2));
        assert_eq!(receiver.try_recv(), Ok(Some(&mut 1)));
        assert_eq!(updater.join().unwrap(), Ok(()));
        assert_eq!(*receiver.current(), 1);
        assert_eq!(receive_all(receiver), [2]);
    });
}

#[test]
fn follower_is_released_once_and_after_all_its_leaders() {
    const FOLLOWER: usize = 3;
    static GRAPH: std::sync::LazyLock<Graph> = std::sync::LazyLock::new(|| Graph::new(4, |_, later| later == FOLLOWER));
    model(|| {
        // Loom reports a race if two accesses to a cell are unordered, so they need not dereference it.
        let run = sync::Arc::new((GRAPH.start(), [(); FOLLOWER].map(UnsafeCell::new)));
        let leaders = [0, 1, 2].map(|leader| {
            let run = sync::Arc::clone(&run);
            thread::spawn(move || {
                let (countdown, outputs) = &*run;
                outputs[leader].with_mut(|_| {});
                let mut released = Vec::new();
                countdown.finish(leader, |follower| {
                    outputs.iter().for_each(|output| output.with(|_| {}));
                    released.push(follower);
                });
                released
            })
        });
        assert_eq!(leaders.map(|leader| leader.join().unwrap()).concat(), [FOLLOWER]);
    });
}
