use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc;
use std::time::Duration;

use mirrorset::ecs::Query;
use mirrorset::prelude::*;
use mirrorset::reconcile::ChildOrder;
use mirrorset::reconcile::mock::MockHost;
use mirrorset::reconcile::remote::{Remote, Server};
use mirrorset::reconcile::testing::{Conformance, Recorder};
use mirrorset::schedule::{IntoSystem, Schedule, Stage};
use mirrorset_tests::measure_allocations;

use super::fixture::*;
use crate::support::*;

#[test]
fn remote_host_conforms() {
    for order in [ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered] {
        Conformance::new(move || threaded(move || Strict::with_order(order)).0, "list", "item", LEVEL, [1, 2])
            .step(|remote| remote.wait_until_applied().unwrap())
            .event(CLICK, |remote, node| remote.call(move |host| host.click(node, 0)).unwrap())
            .edit(LEVEL, [3, 4], |remote, node, &level| remote.call(move |host| host.edit(node, level)).unwrap())
            .loss(|remote, node| remote.call(move |host| host.lose(node)).unwrap())
            .run();
    }
}

#[test]
fn host_gets_the_same_calls_and_causes_as_a_local_one() {
    let (mut world, (mut server, remote)) = (World::new(), Server::new(Recorder::new(MockHost::new())));
    let (mut far, mut near) = (view_over(&mut world, remote), view_over(&mut world, Recorder::new(MockHost::new())));
    let units = world.spawn_batch((0..4).map(|level| (Health(level), Score(level))));
    let frames: [&dyn Fn(&mut World); 4] = [
        &|_| {},
        &|world| world.set_parent::<ChildOf>(units[0], units[3]).unwrap(),
        &|world| _ = world.remove::<Score>(units[1]),
        &|world| world.despawn(units[3]).unwrap(),
    ];
    for frame in frames {
        frame(&mut world);
        assert_eq!(far.push(&world).unwrap(), near.push(&world).unwrap());
        assert_eq!(server.apply(), Ok(1));
        assert_eq!(format!("{:?}", server.host_mut().take_patch()), format!("{:?}", near.take_patch()));
    }
}

#[test]
fn host_edit_reaches_the_world_and_is_not_echoed() {
    let mut rig = Rig::new();
    for level in 2..50 {
        rig.server.host_mut().edit(rig.node, level);
        assert_eq!((rig.round(), rig.levels()), (0, (level, level)));
    }
}

#[test]
fn write_in_flight_survives_an_older_edit() {
    let mut rig = Rig::new();
    rig.write(100);
    rig.server.host_mut().edit(rig.node, 5);
    assert_eq!((rig.round(), rig.levels()), (0, (100, 100)));
}

#[test]
fn edit_between_two_writes_loses_and_one_after_them_wins() {
    let mut rig = Rig::new();
    rig.write(10);
    rig.server.apply().unwrap();
    rig.server.host_mut().edit(rig.node, 11);
    rig.write(20);
    assert_eq!((rig.round(), rig.levels()), (0, (20, 20)));

    rig.write(30);
    rig.server.apply().unwrap();
    rig.server.host_mut().edit(rig.node, 31);
    assert_eq!((rig.round(), rig.levels()), (0, (31, 31)));
}

#[test]
fn what_a_lossy_host_stored_is_not_taken_for_an_edit() {
    let mut rig = Rig::new();
    rig.server.host_mut().ceiling = Some(50);
    rig.write(80);
    rig.round();
    rig.server.host_mut().edit(rig.node, 50);
    assert_eq!((rig.round(), rig.levels()), (0, (80, 50)));
}

#[test]
fn event_in_flight_never_reaches_the_next_owner_of_the_slot() {
    let mut rig = Rig::new();
    rig.server.host_mut().click(rig.node, 1);
    rig.world.despawn(rig.unit).unwrap();
    rig.view.push(&rig.world).unwrap();
    let newcomer = rig.world.spawn((Health(1), Clicks::default()));
    rig.view.push(&rig.world).unwrap();
    assert_eq!(rig.view.host().lag(), 2);
    rig.round();
    assert_eq!((rig.view.host().lag(), rig.world.get::<Clicks>(newcomer).unwrap().0.len()), (0, 0));
}

#[test]
fn every_event_arrives_in_order_while_both_threads_run() {
    const CLICKS: u32 = 2000;
    let (start, started) = mpsc::channel();
    let click_away = move |mut server: Server<Strict>| {
        let node = started.recv().unwrap();
        for payload in 0..CLICKS {
            server.apply().unwrap();
            server.host_mut().click(node, payload);
        }
        server.run();
        server.host().level(node)
    };
    let (mut world, (remote, thread)) = (World::new(), Remote::spawn(Strict::default, click_away).unwrap());
    let mut view = view_over(&mut world, remote);
    let unit = world.spawn((Health(0), Clicks::default()));
    view.push(&world).unwrap();
    start.send(view.node_of(unit).unwrap()).unwrap();
    let mut frames = 0;
    while world.get::<Clicks>(unit).unwrap().0.len() < CLICKS as usize {
        view.pull(&mut world).unwrap();
        frames += 1;
        world.get_mut::<Health>(unit).unwrap().0 = frames;
        view.push(&world).unwrap();
        assert!(view.host().lag() <= 2 && frames < 10 * CLICKS);
    }
    drop(view);
    assert_eq!(world.get::<Clicks>(unit).unwrap().0, Vec::from_iter(0..CLICKS));
    assert_eq!(thread.join().unwrap(), frames);
}

#[test]
fn waiting_server_sends_reports_and_times_out() {
    let mut rig = Rig::new();
    rig.server.host_mut().click(rig.node, 7);
    assert_eq!(rig.server.wait(Duration::from_millis(1)), Ok(0));
    assert_eq!(rig.view.pull(&mut rig.world).unwrap().handlers, 1);
}

#[test]
fn patches_are_recycled() {
    let mut rig = Rig::new();
    let units = rig.world.spawn_batch((0..500).map(|_| (Health(0), Score(0))));
    let mut allocations = 0;
    for frame in 0..8 {
        units.iter().for_each(|&unit| rig.world.get_mut::<Score>(unit).unwrap().0 = frame);
        allocations = measure_allocations(|| assert!(rig.view.push(&rig.world).unwrap().operations >= 500)).count_total;
        rig.round();
    }
    assert_eq!(allocations, 0);
}

#[test]
fn pull_and_push_are_exclusive_systems_around_parallel_ones() {
    let (mut world, (mut remote, _thread)) = (World::new(), threaded(Strict::default));
    remote.set_lag_limit(0);
    let view = Rc::new(RefCell::new(view_over(&mut world, remote)));
    let (puller, pusher) = (Rc::clone(&view), Rc::clone(&view));
    let pull = move |world: &mut World| puller.borrow_mut().pull(world).map(drop);
    let push = move |world: &mut World| pusher.borrow_mut().push(world).map(drop);
    let score = |units: Query<(&Health, &mut Score)>| units.for_each(|(health, mut score)| score.0 = 10 * health.0);
    let mut schedule = Schedule::new();
    schedule.set_executor(four_threads()).add(push.in_stage(Stage::LAST)).unwrap();
    schedule.add(score).unwrap().add(pull.in_stage(Stage::FIRST)).unwrap();

    let unit = world.spawn((Health(1), Score(0)));
    run_clean(&mut schedule, &mut world, 1);
    let node = view.borrow().node_of(unit).unwrap();
    view.borrow().host().call(move |host| host.edit(node, 4)).unwrap();
    run_clean(&mut schedule, &mut world, 1);
    assert_eq!(
        view.borrow().host().call(|host| host.mock.tree().to_string()).unwrap(),
        "unit level=4\n  badge level=40\n"
    );
}
