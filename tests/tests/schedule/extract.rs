use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread;

use insta::assert_snapshot;
use mirrorset::ecs::Query;
use mirrorset::prelude::*;
use mirrorset::schedule::{Disconnected, FrameReceiver, IntoSystem, Pacing, Pipeline, Schedule, Stage, frame_channel};
use mirrorset_tests::measure_allocations;

use crate::support::*;

fn collect(frames: &mut FrameReceiver<u32>) -> Vec<u32> {
    std::iter::from_fn(|| frames.recv().ok().copied()).collect()
}

#[test]
fn render_overlaps_the_next_update() {
    let meeting = Meeting::of(2);
    let in_renderer = meeting.clone();
    let render = move |frames: &mut FrameReceiver<u32>| {
        let frame = frames.recv().unwrap();
        in_renderer.attend();
        *frame
    };
    let mut pipeline = Pipeline::spawn(Pacing::BackPressure, render).unwrap();
    pipeline.extract(|frame| *frame = 1).unwrap();
    // The renderer may be gone by the time that this frame is full.
    _ = pipeline.extract(|frame| {
        *frame = 2;
        meeting.attend();
    });
    assert_eq!(pipeline.close(), Ok(1));
}

#[test]
fn extract_system_sends_every_frame_under_back_pressure() {
    let (mut sender, mut receiver) = frame_channel(Pacing::BackPressure);
    let renderer = thread::spawn(move || collect(&mut receiver));
    let (mut schedule, mut world) = (Schedule::new(), World::new());
    world.spawn((Health(0),));
    let extract = move |world: &mut World| {
        sender.send(|frame| *frame = world.query::<&Health>().iter().map(|health| health.0).sum())
    };
    schedule.add(extract.in_stage(Stage::LAST)).unwrap();
    schedule.add(|units: Query<&mut Health>| units.for_each(|mut health| health.0 += 1)).unwrap();
    run_clean(&mut schedule, &mut world, 200);
    drop(schedule);
    assert_eq!(renderer.join().unwrap(), (1..=200).collect::<Vec<_>>());
}

#[test]
fn stalled_renderer_gets_the_latest_frame_and_never_holds_the_update_up() {
    let (resume, stall) = mpsc::channel();
    let render = move |frames: &mut FrameReceiver<u32>| stall.recv_timeout(PATIENCE).map(|()| collect(frames));
    let mut pipeline = Pipeline::spawn(Pacing::LatestWins, render).unwrap();
    (1..=100).for_each(|number| pipeline.extract(|frame| *frame = number).unwrap());
    resume.send(()).unwrap();
    assert_eq!((pipeline.skipped(), pipeline.close()), (99, Ok(Ok(vec![100]))));
}

#[test]
fn buffers_are_recycled() {
    let (mut sender, mut receiver) = frame_channel::<Vec<u32>>(Pacing::BackPressure);
    let mut pass_frames = |count| {
        for _ in 0..count {
            let fill = |frame: &mut Vec<u32>| {
                frame.clear();
                frame.extend(0..1000);
            };
            sender.send(fill).unwrap();
            assert_eq!(receiver.recv().unwrap().len(), 1000);
        }
    };
    pass_frames(3);
    assert_eq!(measure_allocations(|| pass_frames(100)).count_total, 0);
}

#[test]
fn renderer_panic_reaches_a_waiting_update() {
    let render = |frames: &mut FrameReceiver<u32>| assert!(frames.recv().is_err(), "lost the device");
    let mut pipeline = Pipeline::spawn(Pacing::BackPressure, render).unwrap();
    let error = (0..3).try_for_each(|_| pipeline.extract(|_| {})).unwrap_err();
    assert_snapshot!(error, @"the other side of the pipeline panicked: lost the device");
    assert_eq!(pipeline.close(), Err(error));
}

#[test]
fn renderer_that_quits_stops_the_update_and_keeps_its_result() {
    let mut pipeline = Pipeline::<u32, _>::spawn(Pacing::BackPressure, |_| "window closed").unwrap();
    assert_eq!((0..2).try_for_each(|_| pipeline.extract(|_| {})), Err(Disconnected::Closed));
    assert_eq!(pipeline.close(), Ok("window closed"));
}

#[test]
fn update_panic_reaches_the_renderer_after_the_last_whole_frame() {
    let (log, sink) = Log::new();
    let render = move |frames: &mut FrameReceiver<u32>| (0..2).for_each(|_| sink.push(frames.recv().copied()));
    let mut pipeline = Pipeline::spawn(Pacing::BackPressure, render).unwrap();
    let update = move || {
        pipeline.extract(|frame| *frame = 1)?;
        pipeline.extract(|_| panic!("halfway through a frame"))
    };
    assert!(catch_unwind(AssertUnwindSafe(update)).is_err());
    assert_eq!(log.take(), [Ok(1), Err(Disconnected::Panicked(None))]);
}

#[test]
fn polling_renderer_can_draw_a_frame_again() {
    let (mut sender, mut receiver) = frame_channel(Pacing::LatestWins);
    assert_eq!(receiver.try_recv(), Ok(None));
    sender.send(|frame| *frame = 4).unwrap();
    assert_eq!(receiver.try_recv(), Ok(Some(&mut 4)));
    assert_eq!(receiver.try_recv(), Ok(None));
    drop(sender);
    assert_eq!(receiver.try_recv(), Err(Disconnected::Closed));
    assert_eq!(*receiver.current(), 4);
}
