use std::sync::mpsc;

use insta::assert_snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::remote::{Remote, Server};
use mirrorset::reconcile::testing::check_oracle;
use mirrorset::reconcile::{ChildOrder, Inspect};
use mirrorset_tests::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

use super::fixture::*;
use crate::support::*;

#[test]
fn late_error_names_the_entity_and_operation_and_the_node_is_made_anew() {
    let mut rig = Rig::new();
    rig.server.host_mut().refuses = vec![rig.server.host().calls + 1];
    rig.write(2);
    rig.server.apply().unwrap();
    let error = rig.view.pull(&mut rig.world).unwrap_err();
    assert_eq!(error.faults[0].entity, Some(rig.unit));
    assert_snapshot!(error.faults[0].problem, @"an earlier operation failed: set level: out of memory");

    rig.view.push(&rig.world).unwrap();
    assert_eq!(rig.round(), 0);
    assert_eq!(rig.server.host().mock.tree().to_string(), "unit level=2\n  badge\n");
}

#[test]
fn refused_destroy_is_reported_once_and_retried_until_it_works() {
    let mut rig = Rig::new();
    rig.server.host_mut().refuses_destroys = true;
    rig.world.despawn(rig.unit).unwrap();
    rig.view.push(&rig.world).unwrap();
    rig.server.apply().unwrap();
    assert_snapshot!(rig.view.pull(&mut rig.world).unwrap_err(), @"an earlier operation failed: destroy: still in use");
    assert_eq!((rig.round(), rig.server.host().node_count()), (0, 2));

    // The newcomer's nodes get the indices of those that the host still has.
    rig.world.spawn((Health(8),));
    rig.view.push(&rig.world).unwrap();
    rig.server.apply().unwrap();
    assert!(rig.view.pull(&mut rig.world).is_err());
    rig.server.host_mut().refuses_destroys = false;
    assert!(rig.round() > 0 && rig.round() == 0);
    assert_eq!(
        (rig.server.host().mock.tree().to_string().as_str(), rig.server.host().node_count()),
        ("unit level=8\n  badge\n", 2)
    );
}

#[test]
fn child_that_cannot_leave_a_doomed_parent_is_made_anew_in_one_round() {
    let mut rig = Rig::new();
    let child = rig.world.spawn((Health(5),));
    rig.world.set_parent::<ChildOf>(child, rig.unit).unwrap();
    rig.view.push(&rig.world).unwrap();
    rig.round();

    rig.server.host_mut().refuses = vec![rig.server.host().calls + 1];
    rig.world.remove_parent::<ChildOf>(child);
    rig.world.despawn(rig.unit).unwrap();
    rig.view.push(&rig.world).unwrap();
    rig.server.apply().unwrap();
    assert!(rig.view.pull(&mut rig.world).unwrap_err().faults.iter().all(|fault| fault.entity == Some(child)));
    rig.view.push(&rig.world).unwrap();
    assert_eq!(rig.round(), 0);
    assert_eq!(rig.server.host().mock.tree().to_string(), "unit level=5\n  badge\n");
}

#[derive(Clone, Debug)]
enum Step {
    Spawn,
    Despawn(usize),
    Write(usize, u32),
    Reparent(usize, usize),
    MoveBefore(usize, usize),
    HostEdit(usize, u32),
    Push,
    Serve,
    Pull,
}

fn step() -> impl Strategy<Value = Step> {
    let unit = || 0..12_usize;
    prop_oneof![
        3 => Just(Step::Spawn),
        1 => unit().prop_map(Step::Despawn),
        2 => (unit(), 0..9_u32).prop_map(|(unit, level)| Step::Write(unit, level)),
        3 => (unit(), unit()).prop_map(|(child, parent)| Step::Reparent(child, parent)),
        2 => (unit(), unit()).prop_map(|(child, sibling)| Step::MoveBefore(child, sibling)),
        2 => (unit(), 0..9_u32).prop_map(|(unit, level)| Step::HostEdit(unit, level)),
        4 => Just(Step::Push),
        2 => Just(Step::Serve),
        2 => Just(Step::Pull),
    ]
}

type Errand = Box<dyn FnOnce(&mut Server<Strict>) + Send>;

/// The server only runs errands until the history ends, so the steps alone decide how far it lags.
fn check_history(steps: Vec<Step>, order: ChildOrder, refuses: Vec<usize>) {
    let ((errands, to_run), (done, finished)) = (mpsc::channel::<Errand>(), mpsc::channel());
    let serve = move |mut server: Server<Strict>| {
        server.host_mut().refuses = refuses;
        for errand in to_run {
            errand(&mut server);
            done.send(()).unwrap();
        }
        server.host_mut().refuses.clear();
        server.run()
    };
    let (mut remote, _thread) = Remote::spawn(move || Strict::with_order(order), serve).unwrap();
    remote.set_lag_limit(usize::MAX);
    let on_server = move |errand: Errand| errands.send(errand).map(|()| finished.recv().unwrap()).unwrap();
    let mut world = World::new();
    let mut view = view_over(&mut world, remote);
    for step in steps {
        let units: Vec<_> = world.entities().collect();
        let pick = |number: usize| units.get(number % units.len().max(1)).copied().unwrap_or(Entity::DANGLING);
        match step {
            Step::Spawn => _ = world.spawn((Health(0), Score(1))),
            Step::Despawn(unit) => _ = world.despawn(pick(unit)),
            Step::Write(unit, level) => _ = world.insert(pick(unit), (Health(level), Score(level))),
            Step::Reparent(child, parent) => _ = world.set_parent::<ChildOf>(pick(child), pick(parent)),
            Step::MoveBefore(child, sibling) => _ = world.insert_before::<ChildOf>(pick(child), pick(sibling)),
            Step::HostEdit(unit, level) => {
                let node = view.node_of(pick(unit));
                on_server(Box::new(move |server| {
                    if let Some(node) = node.filter(|&node| server.host().describe(node).is_some()) {
                        server.host_mut().edit(node, level);
                    }
                }));
            }
            Step::Push => _ = view.push(&world).unwrap(),
            Step::Serve => on_server(Box::new(|server| _ = server.apply().unwrap())),
            Step::Pull => _ = view.pull(&mut world),
        }
    }
    drop(on_server);
    view.host_mut().set_lag_limit(0);
    view.host().wait_until_applied().unwrap();
    assert!((0..3).any(|_| view.settle(&mut world).is_ok()), "a healthy host still causes faults");
    assert_eq!(view.drafts().count(), 0);
    let (mut fresh, _thread) = threaded(move || Strict::with_order(order));
    fresh.set_lag_limit(0);
    check_oracle(&mut view, &mut world, fresh).unwrap();
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn oracle_holds_whatever_the_lag_and_the_refusals(
        steps in vec(step(), 0..120),
        order in prop::sample::select(&[ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered][..]),
        refuses in vec(1..150_usize, 0..12),
    ) {
        check_history(steps, order, refuses);
    }
}
