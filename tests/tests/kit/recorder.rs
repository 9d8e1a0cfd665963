//! Patches, and the causes of their operations.

use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;
use mirrorset::reconcile::mock::NAME;
use mirrorset::reconcile::testing::{Faulty, OperationKind, Recorder};

use crate::fixture::{SIZE, Size, Task, task, to_do_list, two_tasks, view_of};

#[test]
fn each_operation_names_its_node_and_its_cause() {
    let (mut world, mut view, [wash, cook]) = two_tasks(Recorder::new(MockHost::new()));
    let mut frames = vec![view.take_patch().explained()];
    let edits: [&dyn Fn(&mut World); 4] = [
        &|world| world.insert(wash, (Size(3.0),)).unwrap(),
        &|world| world.insert(wash, (Task("dry".into()),)).unwrap(),
        &|world| _ = world.remove::<Size>(cook),
        &|world| world.despawn(cook).unwrap(),
    ];
    for edit in edits {
        edit(&mut world);
        view.push(&world).unwrap();
        frames.push(view.take_patch().explained());
    }
    insta::assert_snapshot!(frames.join("\n"));
}

#[test]
fn patch_holds_all_that_was_sent_since_the_last_was_taken() {
    let (mut world, mut view) = to_do_list(Recorder::new(MockHost::new()));
    let mut sent = 0;
    for name in ["wash", "cook"] {
        world.spawn(task(name, 1.0));
        sent += view.push(&world).unwrap().operations;
    }
    let patch = view.take_patch();
    assert_eq!((patch.len(), patch.count(OperationKind::Create)), (sent, 5));
    for operation in patch.operations() {
        assert_eq!(view.tree().node(view.find(operation.path.as_str())), Some(operation.node));
    }
    view.push(&world).unwrap();
    assert!(view.take_patch().is_empty());
}

#[test]
fn patch_does_not_depend_on_ids() {
    let patches = [0, 7].map(|earlier| {
        let (mut world, mut view) = to_do_list(Recorder::new(MockHost::new()));
        let gone = world.spawn_batch((0..earlier).map(|_| task("gone", 0.0)));
        view.push(&world).unwrap();
        gone.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        view.push(&world).unwrap();
        view.take_patch();
        world.spawn(task("wash", 1.0));
        view.push(&world).unwrap();
        view.take_patch().to_string()
    });
    assert_eq!(patches[0], patches[1]);
}

#[test]
fn causes_reach_through_links_resources_and_counts() {
    struct Leader(Entity);
    struct Zoom(f32);

    impl Link for Leader {
        fn target(&self) -> Option<Entity> {
            Some(self.0)
        }
    }

    let row = Template::new("row")
        .bind(NAME, |task: &Task| task.0.clone())
        .bind_query::<(Via<Leader, &Size>, Res<Zoom>), _>(SIZE, |(size, zoom)| size.0 * zoom.0)
        .bind_query::<Count<With<Size>>, _>(Prop::new("of"), |count| count)
        .bind_node::<&Leader, _>(Prop::<NodeId>::new("after"), |leader| Some(NodeRef::root(leader.0)));
    let (mut world, mut view) = view_of(Recorder::new(MockHost::new()), Rule::new::<With<Task>>(row));
    let [wash, dry] = ["wash", "dry"].map(|name| world.spawn(task(name, 1.0)));
    world.insert_resource(Zoom(1.0));
    view.push(&world).unwrap();
    view.take_patch();
    let edits: [&dyn Fn(&mut World); 5] = [
        &|world| world.insert(dry, (Leader(wash),)).unwrap(),
        &|world| world.insert(wash, (Size(2.0),)).unwrap(),
        &|world| world.insert_resource(Zoom(2.0)),
        &|world| _ = world.spawn((Size(0.0),)),
        &|world| _ = world.remove::<Task>(wash),
    ];
    let frames = edits.map(|edit| {
        edit(&mut world);
        view.push(&world).unwrap();
        view.take_patch().explained()
    });
    insta::assert_snapshot!(frames.join("\n"));
}

#[test]
fn refused_operation_is_marked_and_its_retry_has_no_changed_input() {
    let (mut world, mut view, [_, cook]) = two_tasks(Recorder::new(Faulty::new(MockHost::new())));
    view.take_patch();
    view.host_mut().inner_mut().fail_call(0);
    world.insert(cook, (Size(4.0),)).unwrap();
    view.push(&world).unwrap_err();
    view.push(&world).unwrap();
    let patch = view.take_patch();
    assert_eq!(patch.to_string(), "set list/cook size=4.0 (failed)\nset list/cook size=4.0\n");
    let retry = patch.operations()[1].cause.as_ref().unwrap();
    assert_eq!((&*retry.rule, retry.entity, retry.changed.len()), ("tasks", Some(cook), 0));
}
