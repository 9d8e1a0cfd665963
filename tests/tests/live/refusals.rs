//! Declarations that cannot work say why.

use crate::files::*;
use crate::values::derive;

#[test]
fn mistaken_declarations_are_refused_by_name() {
    derive!(Lonely: () => u64 = Formula::global(|size: &Size| size.0));
    derive!(Nosy: Entity => u64 = Formula::each(|state: LocalState<u64>| *state));
    let node = || Template::new("node");
    let list = List::of::<With<Name>>;
    let templates = [
        node().bind_fn(NUMBER, |lonely: Derived<Lonely>| *lonely),
        node().each(list(), node().bind_fn(NUMBER, |nosy: Derived<Nosy>| *nosy)),
        node().bind_fn(NUMBER, |bytes: Derived<Bytes>| *bytes),
        node().child(node().local(1_u64)).bind_fn(NUMBER, |state: LocalState<u64>| *state),
        node().local(1_u64).each(list().filter(|least: LocalState<u64>, size: &Size| size.0 > *least), node()),
        node().each(list().window(|pane: &Pane| 0..pane.top), node()),
        node().each(
            list().group_by(|size: &Size| size.0),
            node().bind_fn(NUMBER, |group: Group<u32>| u64::from(group.key)),
        ),
        node().bind_fn(NUMBER, |row: &ListRow| row.depth as u64),
        node().each(list(), node().when_present::<&Size>(node().subrows())),
        node().keep_alive(|| true, (FLAG, true), node().container("inside")),
        Template::recursive(|itself| node().child(node().child(itself))),
    ];
    let mut world = World::new();
    let mut view = view_of(&mut world, []);
    let errors =
        templates.map(|template| view.add(&mut world, Rule::once(template)).unwrap_err().faults[0].problem.to_string());
    insta::assert_snapshot!(errors.join("\n"));
    assert_eq!(pushed(&mut view, &world), "");
}

#[test]
fn list_without_an_owner_cannot_read_one() {
    let error = ListReader::new(&mut World::new(), pane_list(1)).unwrap_err();
    assert!(matches!(error, LiveError::NoEntity { input, .. } if input == "&Pane"));
}

#[test]
fn change_to_state_that_no_node_has_is_reported() {
    let mut world = World::new();
    let mut view =
        once(&mut world, Template::new("button").on(CLICK, |cx, ()| cx.update_local(|count: &mut u8| *count += 1)));
    view.fire("button", CLICK, ());
    assert!(matches!(&view.pull(&mut world).unwrap_err().faults[0].problem, Problem::NoState(state) if state == "u8"));
}

#[test]
fn recursion_stops_at_a_cycle_of_links_and_at_its_limit() {
    let mut world = World::new();
    let friends = numbered(&mut world, None, 3);
    friends.iter().for_each(|&it| world.insert(it, (EntitySet::from_iter(friends.iter().copied()),)).unwrap());
    let person = Template::recursive(|person| {
        row().each(List::in_set::<With<Name>, _>(|friends: &EntitySet| friends.clone()), person)
    });
    let mut view = view_of(&mut world, []);
    let handle = view.insert(&mut world, Rule::new::<With<Name>>(person)).unwrap();
    assert!(
        view.push(&world).unwrap_err().faults.iter().all(|fault| matches!(fault.problem, Problem::EndlessRecursion))
    );
    assert_eq!(view.node_count(), 3 * (1 + 3 + 6 + 6));
    view.remove(handle);

    let endless =
        Template::recursive(|next| Template::new("link").list_query::<(), _, _>(|()| vec![0], |&key| key, next));
    view.add(&mut world, Rule::once(endless)).unwrap();
    assert_eq!((view.push(&world).unwrap_err().faults.len(), view.node_count()), (1, 1_025));
}

#[test]
fn branch_that_a_template_recurses_through_can_hold_no_slot() {
    let node: Node = Template::recursive(|itself| {
        row().when_present::<With<Size>>(Template::new("branch").slot::<ChildOf>().child(itself))
    });
    let mut world = World::new();
    let error = view_of(&mut world, []).add(&mut world, Rule::new::<With<Name>>(node)).unwrap_err();
    assert!(matches!(error.faults[0].problem, Problem::RepeatedName(_)));
}
