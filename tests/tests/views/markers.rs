//! Query and input markers that are mistaken for data.

use mirrorset::prelude::*;
use mirrorset::reconcile::Problem;

use crate::units::*;

type Node = Template<MockHost>;

struct Target;

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        None
    }
}

/// Every way to read `T` as a component or a resource.
fn rules_that_read<T: Send + Sync + 'static>() -> Vec<Rule<MockHost>> {
    let node = || Node::new("node");
    let templates = [
        node().bind(VALUE, |_: &T| 1),
        node().child(node().bind_query::<(&Unit, Option<&T>), _>(VALUE, |_| 1)),
        node().bind_query::<Has<T>, _>(VALUE, u32::from),
        node().bind_query::<Res<T>, _>(VALUE, |_| 1),
        node().bind_query::<Via<Target, &T>, _>(VALUE, |_| 1),
        node().bind_query::<Count<With<T>>, _>(VALUE, |_| 1),
        node().sync(VALUE, |_: &T| 1, |_, _| ()),
        node().sync_resource(VALUE, |_: &T| 1, |_, _| ()),
        node().when::<&T>(|_| true, node()),
        node().list(|_: &T| &[1][..], |&item: &u32| item, node()),
        Node::with_kind::<&T>(|_| "node"),
    ];
    let selections = [
        Rule::new::<With<T>>(node()),
        units(node()).filter(|_: &T| true),
        units(node()).sort(|_: &T| 1),
        units(node()).window_query::<Res<T>>(|_| 0..1),
    ];
    templates.into_iter().map(units).chain(selections).collect()
}

#[track_caller]
fn assert_refused<T: Send + Sync + 'static>(marker: &str) {
    let mut world = World::new();
    world.spawn((Unit(0),));
    let mut view = view_of(&mut world, []);
    for (number, rule) in rules_that_read::<T>().into_iter().enumerate() {
        let error = view.add(&mut world, rule.named("mistaken")).expect_err(&format!("rule {number} with {marker}"));
        assert!(matches!(&error.faults[0].problem, Problem::NotData(name) if name.contains(marker)), "{error}");
        assert_eq!(error.faults[0].rule.as_deref(), Some("mistaken"));
    }
    assert_eq!(view.push(&world).unwrap().operations, 0);
}

#[test]
fn binding_that_can_never_run_is_reported() {
    assert_refused::<Has<Unit>>("Has");
    assert_refused::<With<Unit>>("With");
    assert_refused::<Without<Unit>>("Without");
    assert_refused::<Or<(With<Unit>, With<Open>)>>("Or");
    assert_refused::<Parent<ChildOf>>("Parent");
    assert_refused::<Res<Unit>>("Res");
    assert_refused::<Via<Target, Has<Unit>>>("Via");
    assert_refused::<Count<With<Unit>>>("Count");
    assert_refused::<Item<u32>>("Item");
    assert_refused::<Exiting>("Exiting");
}

#[test]
fn users_type_with_a_markers_name_is_data() {
    struct Count;
    struct Item<T>(T);

    let mut world = World::new();
    let rules = rules_that_read::<Count>().into_iter().chain(rules_that_read::<Item<u32>>());
    let mut view = view_of(
        &mut world,
        rules.chain([Rule::new::<Entity>(Node::new("item").bind(VALUE, |item: &Item<u32>| item.0))]),
    );
    world.spawn((Count, Item(7_u32)));
    view.push(&world).unwrap();
    assert_eq!(view.property("item", VALUE), Some(&7));
}
