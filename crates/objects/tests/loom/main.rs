//! Runs the crate's synchronisation under loom, which tries each interleaving and each stale read.
//!
//! The modules below are the crate's own source files. Only `primitives` differs. A lost wake-up
//! shows as a deadlock, which fails the model.

#![expect(dead_code, reason = "the models leave out the statistics")]

mod primitives;

#[path = "../../src/sync/queue.rs"]
mod queue;
#[path = "../../src/sync/reply.rs"]
mod reply;
#[path = "../../src/sync/signal.rs"]
mod signal;
#[path = "../../src/sync/stock.rs"]
mod stock;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use loom::sync::atomic::{AtomicBool, AtomicUsize};
use loom::thread::spawn;

use queue::Queue;
use reply::{Reply, Responder};
use signal::Signal;
use stock::Stock;

/// Tries every schedule with up to two preemptions, or `LOOM_MAX_PREEMPTIONS`.
fn model(scenario: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(2);
    builder.check(scenario);
}

#[test]
fn sleeper_misses_neither_of_two_notices() {
    model(|| {
        let shared = Arc::new((Signal::default(), AtomicUsize::new(0)));
        for shared in [shared.clone(), shared.clone()] {
            spawn(move || {
                shared.1.fetch_add(1, Relaxed);
                shared.0.notify();
            });
        }
        shared.0.wait_for(|| (shared.1.load(Relaxed) == 2).then_some(()));
    });
}

#[test]
fn one_notice_wakes_every_sleeper() {
    model(|| {
        let shared = Arc::new((Signal::default(), AtomicBool::new(false)));
        let sleepers = [shared.clone(), shared.clone()]
            .map(|shared| spawn(move || shared.0.wait_for(|| shared.1.load(Relaxed).then_some(()))));
        shared.1.store(true, Relaxed);
        shared.0.notify();
        sleepers.into_iter().for_each(|sleeper| sleeper.join().unwrap());
    });
}

#[test]
fn sender_behind_a_full_queue_gets_through_in_order() {
    fn overfill<const CAPACITY: usize>() {
        let (queue, receiver) = Queue::open(CAPACITY);
        spawn(move || {
            (0..CAPACITY + 2).for_each(|number| queue.send(number).unwrap());
            queue.close();
        });
        assert!(receiver.eq(0..CAPACITY + 2));
    }
    model(overfill::<1>);
    // The smallest queue that does not give notice after every message.
    model(overfill::<4>);
}

#[test]
fn two_senders_share_one_entry() {
    model(|| {
        let (queue, mut receiver) = Queue::open(1);
        for (queue, number) in [(queue.clone(), 1), (queue, 2)] {
            spawn(move || queue.send(number).unwrap());
        }
        assert_eq!(receiver.by_ref().take(2).sum::<u32>(), 3);
    });
}

#[test]
fn send_that_races_with_close_is_received_or_refused() {
    model(|| {
        let (queue, receiver) = Queue::open(1);
        let sender = spawn({
            let queue = queue.clone();
            move || (0..2).filter(|&number| queue.send(number).is_ok()).count()
        });
        spawn(move || queue.close());
        assert_eq!(receiver.count(), sender.join().unwrap());
    });
}

#[test]
fn reused_reply_gives_each_question_its_own_answer() {
    model(|| {
        let (queue, receiver) = Queue::<(u32, Responder<u32>)>::open(1);
        spawn(move || receiver.for_each(|(number, responder)| responder.answer(number * 10)));
        let mut reply = Reply::new();
        for number in [1, 2] {
            assert_eq!(reply.ask(|responder| queue.send((number, responder)).unwrap()), Some(number * 10));
        }
        queue.close();
    });
}

#[test]
fn reader_that_races_with_close_is_answered_if_admitted() {
    model(|| {
        let (queue, receiver) = Queue::<Responder<u32>>::open(1);
        spawn(move || receiver.for_each(|responder| responder.answer(7)));
        spawn({
            let queue = queue.clone();
            move || queue.close()
        });
        let mut admitted = false;
        let answer = Reply::new().ask(|responder| admitted = queue.send(responder).is_ok());
        assert_eq!(answer, admitted.then_some(7));
    });
}

#[test]
fn reader_is_released_when_the_receiver_dies() {
    model(|| {
        let (queue, receiver) = Queue::<Responder<u32>>::open(1);
        spawn(move || drop(receiver));
        assert_eq!(Reply::new().ask(|responder| _ = queue.send(responder)), None);
    });
}

#[test]
fn three_borrowers_take_turns_with_one_buffer() {
    model(|| {
        let stock = Stock::new(1, || 0);
        let others = [stock.clone(), stock.clone()].map(|stock| spawn(move || *stock.lend() += 1));
        *stock.lend() += 1;
        others.into_iter().for_each(|other| other.join().unwrap());
        assert_eq!((*stock.lend(), stock.peak()), (3, 1));
    });
}
