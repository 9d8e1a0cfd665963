//! Rules that are taken out of a view.

use mirrorset::reconcile::testing::Faulty;
use mirrorset_tests::measure_allocations;

use crate::files::*;

#[test]
fn removed_rule_leaves_nothing_behind() {
    let mut world = World::new();
    let root = file(&mut world, None, "root", 0);
    let files = numbered(&mut world, Some(root), 2);
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::once(Template::new("page").container("main"))).unwrap();
    let total = Template::new("total").bind_fn(NUMBER, |bytes: Derived<Bytes>| *bytes).on_unmount(|_| {});
    let folder =
        Template::new("folder").local(0).on(CLICK, |_, ()| {}).each(List::children::<ChildOf, With<Size>>(), total);
    let rule = Rule::new::<With<Name>>(folder.portal("main", Template::new("tip"))).nested::<ChildOf>().inside("main");
    let mut cycles = |world: &mut World, count| {
        for _ in 0..count {
            let handle = view.insert(world, rule.clone()).unwrap();
            view.push(world).unwrap();
            assert_eq!(view.node_count(), 9);
            assert!(view.remove(handle).is_some() && view.remove(handle).is_none());
            view.settle(world).unwrap();
            assert_eq!(view.tree().instance_count(), 1);
        }
    };
    cycles(&mut world, 20);
    let growth = measure_allocations(|| cycles(&mut world, 10_000)).bytes_current;
    assert!(growth < 1_024, "{growth} bytes");

    // A column that has a reader lists what it loses.
    let churn = |world: &mut World| {
        (0..1_000).for_each(|_| _ = (world.remove::<Size>(files[0]), world.insert(files[0], (Size(1),))));
    };
    assert!(measure_allocations(|| churn(&mut world)).bytes_current <= 0);
    assert_eq!(view.push(&world).unwrap(), Default::default());
}

#[test]
fn other_rules_leave_the_slots_and_containers_of_a_removed_one() {
    struct Folder;
    let mut world = World::new();
    let folder = world.spawn((Folder,));
    let inner = file(&mut world, Some(folder), "inner", 0);
    let mut view = view_of(&mut world, []);
    let frame = || Rule::once(Template::new("frame").stack("main"));
    let first_frame = view.insert(&mut world, frame()).unwrap();
    let folders = Rule::new::<With<Folder>>(Template::new("folder").slot::<ChildOf>()).inside("main");
    let folders = view.insert(&mut world, folders).unwrap();
    view.add(&mut world, Rule::new::<With<Name>>(row()).nested::<ChildOf>().inside("main")).unwrap();
    view.push(&world).unwrap();
    let node = view.node_of(inner);

    view.remove(folders);
    assert_oracle(&mut view, &mut world);
    assert_eq!((view.tree().to_string().as_str(), view.node_of(inner)), ("frame\n  row text=\"inner\"\n", node));

    view.remove(first_frame);
    assert!(matches!(view.push(&world).unwrap_err().faults[0].problem, Problem::UnknownContainer(_)));
    assert_eq!(view.node_count(), 0);
    view.add(&mut world, frame()).unwrap();
    assert_oracle(&mut view, &mut world);
    assert_eq!(view.tree().to_string(), "frame\n  row text=\"inner\"\n");
}

#[test]
fn node_of_a_removed_rule_is_destroyed_once_the_host_agrees_and_its_id_never_returns() {
    let mut world = World::new();
    let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
    let mut seen = Vec::new();
    for round in 0..6 {
        let button = Template::new("button").on(CLICK, |_, ()| panic!("its rule has gone"));
        let handle = view.insert(&mut world, Rule::once(button)).unwrap();
        view.push(&world).unwrap();
        seen.push(view.tree().node(view.find("button")).unwrap());
        view.fire("button", CLICK, ());
        view.remove(handle);
        view.pull(&mut world).unwrap();
        view.host_mut().fail_calls(move |_| round % 2 == 0);
        assert_eq!(view.push(&world).is_err(), round % 2 == 0);
        view.host_mut().heal();
    }
    assert_eq!(view.tree().to_string(), "");
    assert!((1..seen.len()).all(|at| !seen[..at].contains(&seen[at])), "{seen:?}");
}

#[test]
fn handle_names_nothing_in_another_view() {
    let mut world = World::new();
    let [mut first, mut second] = [(); 2].map(|()| view_of(&mut world, []));
    let [handle, _] =
        [&mut first, &mut second].map(|view| view.insert(&mut world, Rule::once(Template::new("a"))).unwrap());
    assert!(second.remove(handle).is_none());
    first.rebuild(&mut world, Host::default()).unwrap();
    assert!(first.remove(handle).is_some());
}
