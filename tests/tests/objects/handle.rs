use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use mirrorset::ecs::Registry;
use mirrorset::history::Snapshot;
use mirrorset::prelude::*;

#[test]
fn threads_spawn_and_link_while_the_world_runs() {
    let mut world = World::new();
    let window = world.spawn(("window",));
    let (handle, mut inbox) = world.handle();
    let loaders = [0, 1, 2, 3].map(|loader: usize| {
        let handle = handle.clone();
        thread::spawn(move || {
            for number in 0..1000 {
                let reserved = handle.reserve();
                let group = move |commands: &mut Commands| {
                    let monster = reserved.entity();
                    commands.spawn_reserved(reserved, ((loader, number),));
                    commands.set_parent::<ChildOf>(monster, window);
                };
                handle.queue(group).unwrap();
            }
        })
    });
    while !loaders.iter().all(|loader| loader.is_finished()) || !inbox.is_empty() {
        let local = world.spawn(("local",));
        inbox.apply(&mut world).unwrap();
        world.despawn(local).unwrap();
        assert_eq!(world.hierarchy::<ChildOf>().children(window).count(), world.len() - 1, "a group is never split");
    }
    let mut next = [0; 4];
    for monster in world.hierarchy::<ChildOf>().children(window) {
        let &(loader, number) = world.get::<(usize, i32)>(monster).unwrap();
        assert_eq!(number, next[loader]);
        next[loader] += 1;
    }
    assert_eq!(next, [1000; 4]);
}

#[test]
fn rejected_edits_are_reported_at_the_sync_point() {
    let mut world = World::new();
    let (handle, mut inbox) = world.handle();
    let [a, b] = [1, 2].map(|number| handle.spawn((number,)).unwrap());
    handle.set_parent::<ChildOf>(a, b).unwrap();
    handle.set_parent::<ChildOf>(b, a).unwrap();
    handle.remove_parent::<ChildOf>(a).unwrap();
    handle.insert(a, ("named",)).unwrap();
    assert!(world.is_empty());

    let error = inbox.apply(&mut world).unwrap_err();
    insta::assert_snapshot!(error, @"`set_parent` was rejected: entity 1v1 cannot go under 0v1: it would be its own ancestor");
    assert_eq!((world.get(a), world.hierarchy::<ChildOf>().parent(a)), (Some(&"named"), None));
}

#[test]
fn what_arrives_during_apply_waits_for_the_next() {
    let mut world = World::new();
    let (handle, mut inbox) = world.handle();
    let inner = handle.clone();
    handle.queue(move |_| _ = inner.spawn((1,))).unwrap();
    for expected in [0, 1] {
        inbox.apply(&mut world).unwrap();
        assert_eq!(world.len(), expected);
    }
}

#[test]
fn churn_through_a_handle_reuses_slots() {
    let mut world = World::new();
    let (handle, mut inbox) = world.handle();
    for _ in 0..1000 {
        let entity = handle.spawn((1,)).unwrap();
        drop(handle.reserve());
        handle.despawn(entity).unwrap();
        inbox.apply(&mut world).unwrap();
        assert!(entity.index() < 8, "{entity}");
    }
}

#[test]
fn panic_in_one_group_leaves_the_rest_queued() {
    let mut world = World::new();
    let (handle, mut inbox) = world.handle();
    let before = handle.spawn((1,)).unwrap();
    handle.queue(|_| panic!("a faulty group")).unwrap();
    let after = handle.spawn((2,)).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| inbox.apply(&mut world))).is_err());
    inbox.apply(&mut world).unwrap();
    assert!(world.entities().eq([before, after]));
}

#[test]
fn group_that_panics_halfway_applies_nothing() {
    let mut world = World::new();
    let (handle, mut inbox) = world.handle();
    let half_made = |commands: &mut Commands| {
        commands.spawn(("a troll without its parent",));
        panic!("a faulty group");
    };
    handle.queue(half_made).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| inbox.apply(&mut world))).is_err());
    inbox.apply(&mut world).unwrap();
    assert!(world.is_empty());
}

#[test]
fn group_that_gives_up_clears_only_its_own_commands() {
    let mut world = World::new();
    let (handle, mut inbox) = world.handle();
    let troll = handle.spawn(("troll",)).unwrap();
    let give_up = |commands: &mut Commands| {
        commands.spawn(("goblin",));
        commands.clear();
    };
    handle.queue(give_up).unwrap();
    inbox.apply(&mut world).unwrap();
    assert!(world.entities().eq([troll]));
}

#[test]
fn panic_in_a_command_leaves_the_rest_queued_in_order() {
    let mut world = World::new();
    let (handle, mut inbox) = world.handle();
    let faulty = |commands: &mut Commands| {
        commands.run("boom", |_| panic!("a faulty command"));
        commands.insert_resource(1_u32);
        commands.insert_resource(1_u8);
    };
    handle.queue(faulty).unwrap();
    handle.queue(|commands| commands.insert_resource(2_u32)).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| inbox.apply(&mut world))).is_err());
    inbox.apply(&mut world).unwrap();
    assert_eq!((world.resource(), world.resource()), (Some(&1_u8), Some(&2_u32)));
}

#[test]
fn another_world_gets_nothing() {
    let (mut world, mut other) = (World::new(), World::new());
    let (handle, mut inbox) = world.handle();
    let entity = handle.spawn((1,)).unwrap();
    assert_eq!(inbox.apply(&mut other).unwrap_err().rejected[0].cause, WorldError::WrongWorld);

    let mut commands = other.commands();
    commands.spawn_reserved(handle.reserve(), (2,));
    assert_eq!(commands.apply(&mut other).unwrap_err().rejected[0].cause, WorldError::WrongWorld);

    inbox.apply(&mut world).unwrap();
    assert!(other.is_empty() && world.entities().eq([entity]));
}

#[test]
fn handle_learns_that_its_inbox_is_gone() {
    let (handle, inbox) = World::new().handle();
    drop(inbox);
    insta::assert_snapshot!(handle.spawn((1,)).unwrap_err(), @"the world's inbox was dropped, so nothing would apply this");
}

#[test]
fn restore_is_refused_while_a_handle_holds_an_id() {
    let mut world = World::new();
    let (handle, mut inbox) = world.handle();
    let empty = Snapshot::take(&world, &Registry::new()).unwrap();
    handle.spawn(()).unwrap();
    assert!(empty.restore(&mut world).is_err());

    inbox.apply(&mut world).unwrap();
    empty.restore(&mut world).unwrap();
    assert_ne!(handle.spawn(()).unwrap(), world.spawn(()));
    inbox.apply(&mut world).unwrap();
    assert_eq!(world.len(), 2);
}
