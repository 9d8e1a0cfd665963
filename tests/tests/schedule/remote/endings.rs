use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use insta::assert_snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::remote::{Remote, RemoteError, Server};
use mirrorset::reconcile::{Inspect, Rule, Template};

use super::fixture::*;
use crate::support::*;

#[test]
fn host_panic_reaches_a_waiting_push_and_the_next_pull() {
    let (mut world, (mut remote, thread)) = (World::new(), threaded(Strict::default));
    remote.set_lag_limit(0);
    let mut view = view_over(&mut world, remote);
    view.add(&mut world, Rule::once(Template::new("bomb"))).unwrap();
    for error in [view.push(&world).unwrap_err(), view.pull(&mut world).unwrap_err()] {
        assert!(error.to_string().contains("the remote host panicked: ") && error.to_string().contains("it went off"));
    }
    assert!(matches!(view.host().wait_until_applied(), Err(RemoteError::Panicked(Some(_)))));
    assert!(thread.join().is_err());
}

#[test]
fn server_that_outlives_a_panic_still_ends_the_connection() {
    let (resume, stall) = std::sync::mpsc::channel::<()>();
    let survive = move |mut server: Server<Strict>| {
        assert!(catch_unwind(AssertUnwindSafe(|| server.run())).is_err());
        stall.recv_timeout(PATIENCE).unwrap();
        server.apply()
    };
    let (remote, thread) = Remote::spawn(Strict::default, survive).unwrap();
    let reason = RemoteError::Panicked(Some("in a call".into()));
    assert_eq!(remote.call::<()>(|_| panic!("in a call")), Err(reason.clone()));
    resume.send(()).unwrap();
    assert_eq!(thread.join().unwrap(), Err(reason));
}

#[test]
fn server_that_quits_releases_a_waiting_push() {
    let (mut world, (remote, thread)) = (World::new(), Remote::spawn(Strict::default, drop).unwrap());
    let mut view = view_over(&mut world, remote);
    let spawn_and_push = |_| {
        world.spawn((Health(0),));
        view.push(&world).map(drop)
    };
    assert_snapshot!((0..3).try_for_each(spawn_and_push).unwrap_err(), @"commit failed: the other end of the remote host has shut down");
    thread.join().unwrap();
}

#[test]
fn last_reports_come_before_the_news_that_the_server_has_gone() {
    let mut rig = Rig::new();
    rig.server.host_mut().click(rig.node, 9);
    rig.server.apply().unwrap();
    assert_eq!(rig.server.into_host().node_count(), 2);
    assert_eq!(rig.view.pull(&mut rig.world).unwrap_err().faults.len(), 1);
    assert_eq!(rig.world.get::<Clicks>(rig.unit).unwrap().0, [9]);
    assert_eq!(rig.view.host().status(), Err(RemoteError::Closed));
}

#[test]
fn input_just_before_the_server_goes_is_not_lost() {
    let endings: [fn(Server<Strict>); 2] = [drop, |server| drop(server.into_host())];
    for end in endings {
        let mut rig = Rig::new();
        rig.server.host_mut().click(rig.node, 9);
        end(rig.server);
        assert_eq!(rig.view.pull(&mut rig.world).unwrap_err().faults.len(), 1);
        assert_eq!(rig.world.get::<Clicks>(rig.unit).unwrap().0, [9]);
    }
}

#[test]
fn server_applies_all_that_a_closed_view_sent() {
    let mut rig = Rig::new();
    rig.write(2);
    drop(rig.view.close().unwrap());
    assert_eq!((rig.server.apply(), rig.server.apply()), (Ok(2), Err(RemoteError::Closed)));
    assert_eq!(rig.server.host().node_count(), 0);
}

#[test]
fn panic_beside_the_world_wakes_the_server() {
    let (mut server, remote) = Server::new(Strict::default());
    let worker = thread::spawn(move || {
        let mut world = World::new();
        let mut view = view_over(&mut world, remote);
        world.spawn((Health(1),));
        view.push(&world).unwrap();
        panic!("in a system");
    });
    assert_eq!((server.run(), server.host().node_count()), (RemoteError::Panicked(None), 2));
    assert!(worker.join().is_err());
}

#[test]
fn remote_never_waits_for_its_own_thread() {
    let mut rig = Rig::new();
    (2..10).for_each(|level| rig.write(level));
    assert_eq!(rig.view.host().wait_until_applied(), Err(RemoteError::SameThread));
    assert_eq!(rig.server.apply(), Ok(8));
}

#[test]
fn host_that_cannot_be_made_is_an_error() {
    let error = Remote::<Strict>::spawn(|| panic!("no display"), drop).unwrap_err();
    assert_snapshot!(error, @"the remote host panicked while it was being made: no display");
}
