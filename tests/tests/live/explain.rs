//! Asking a view why.

use mirrorset::reconcile::Reason;

use crate::files::*;

#[test]
fn explain_names_the_reason() {
    let mut world = World::new();
    let [closed, shown, beyond] =
        [("closed", 90), ("shown", 80), ("beyond", 70)].map(|(name, size)| file(&mut world, None, name, size));
    let (inside, empty, nameless) =
        (file(&mut world, Some(closed), "inside", 5), file(&mut world, None, "empty", 0), world.spawn((Size(1),)));
    let below_empty = file(&mut world, Some(empty), "below", 1);
    world.spawn((Pane::default(),));
    let list = pane_list(2).filter(|size: &Size| size.0 > 0);
    let view = view_of(&mut world, [Rule::new::<With<Pane>>(Template::new("pane").each(list, row())).named("panes")]);
    let answer = |entity| view.explain(&world, entity).unwrap().appearances.pop().unwrap().node;

    assert_eq!(answer(shown), Ok(view.nodes_of(shown).next().unwrap()));
    assert_eq!(answer(nameless).unwrap_err().to_string(), "it does not match `With<Name>`; it lacks Name");
    assert_eq!(answer(empty), Err(Reason::Absent(Absence::FailsTest(0))));
    assert_eq!(answer(below_empty), Err(Reason::Absent(Absence::AncestorFailsTest(empty))));
    assert_eq!(answer(inside), Err(Reason::Absent(Absence::AncestorClosed(closed))));
    insta::assert_snapshot!(view.explain(&world, beyond).unwrap(), @r#"
    rule "panes" does not show it: it does not match `With<Pane>`; it lacks Pane
    a list in rule "panes" does not show it: position 2 is outside the window
    "#);
}

#[test]
fn explain_covers_rules_too() {
    let mut world = World::new();
    let entity = file(&mut world, None, "a", 3);
    let rule = |name| Rule::new::<With<Name>>(row()).named(name);
    let mut view = view_of(
        &mut world,
        [
            Rule::new::<(With<Name>, Without<Size>)>(row()).named("query"),
            rule("filter").filter(|_: &Name| true).filter(|size: &Size| size.0 > 5),
            rule("key").sort(|pane: &Pane| pane.top),
            rule("window").window(1..2),
            Rule::once(Template::new("page").when_present::<Res<Pane>>(Template::new("drawer").container("drawer"))),
            rule("container").inside("drawer"),
            rule("lost").on_lost(Lost::StayUnmounted),
        ],
    );
    let instance = view.find(entity);
    view.tree_mut().destroy(instance);
    view.settle(&mut world).unwrap();
    insta::assert_snapshot!(view.explain(&world, entity).unwrap(), @r#"
    rule "query" does not show it: it does not match `(With<Name>, Without<Size>)`; it has Name, Size
    rule "filter" does not show it: it fails test 2
    rule "key" does not show it: it lacks the input of the sort key
    rule "window" does not show it: position 0 is outside the window
    rule "container" does not show it: its container or slot is not shown, or its kind is missing
    rule "lost" does not show it: the host lost its nodes, and it stays unmounted until `View::remount`
    "#);
}

#[test]
fn explain_says_what_made_a_property_what_it_is() {
    let mut world = World::new();
    let entity = file(&mut world, None, "a", 3);
    let label = |name: &Name, size: &Size| format!("{} {}", name.0, size.0);
    let total = Template::new("total").bind_fn(NUMBER, |bytes: Derived<Bytes>| *bytes);
    let template =
        Template::new("row").set(FLAG, true).bind_fn(NAME, label).on(CLICK, |_, ()| {}).when_present::<&Size>(total);
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::new::<With<Name>>(template).named("files")).unwrap();
    view.push(&world).unwrap();
    view.record_causes();
    resize(&mut world, entity, 4);
    view.push(&world).unwrap();
    insta::assert_snapshot!(view.explain(&world, entity).unwrap(), @r#"
    rule "files" shows it
      row flag reads nothing of the world
      row text reads Name, Size; last sent when Size changed
      total n reads Size, ChildOf; last sent when Size, ChildOf changed
    "#);
}
