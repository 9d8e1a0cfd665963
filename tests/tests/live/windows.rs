//! Windows over long lists.

use mirrorset_tests::measure_allocations;

use crate::files::*;

#[test]
fn closing_a_huge_branch_costs_the_window() {
    let mut world = World::new();
    let huge = file(&mut world, None, "huge", 0);
    numbered(&mut world, Some(huge), 100_000);
    (0..100).for_each(|number| _ = file(&mut world, None, &format!("after{number:02}"), 0));
    let pane = world.spawn((Pane { open: [huge].into_iter().collect(), top: 10, ..Pane::default() },));
    let mut view = view_of(&mut world, [panes(50)]);

    for (length, first) in [(101, "after09"), (100_101, "99990")] {
        edit_pane(&mut world, pane, |pane| _ = pane.open.toggle(huge));
        let allocations = measure_allocations(|| assert_eq!(view.push(&world).unwrap().evaluations, 51));
        assert!(allocations.bytes_total < 400_000, "{allocations:?}");
        assert_eq!(view.property(pane, NUMBER), Some(&length));
        assert_eq!(view.property("pane/row", NAME).unwrap(), first);
        assert_eq!(view.take_patch().len(), 1 + 50 * 4);
    }

    edit_pane(&mut world, pane, |pane| pane.top = 70_000);
    assert_eq!(view.push(&world).unwrap().evaluations, 51);
    edit_pane(&mut world, pane, |pane| pane.top += 1);
    assert_eq!(view.push(&world).unwrap().operations, 4);
    assert_eq!(view.property("pane/row", NAME).unwrap(), "29999");
}

#[test]
fn window_can_hold_its_anchor() {
    let mut world = World::new();
    let files = numbered(&mut world, None, 20);
    let pane = world.spawn((Pane { top: 10, ..Pane::default() },));
    let list = Template::new("pane").each(pane_list(3), row());
    let list = list.anchored(|cx, top| cx.update(move |pane: &mut Pane| pane.top = top));
    let mut view = view_of(&mut world, [Rule::new::<With<Pane>>(list)]);
    let mut top_after_settling = |world: &mut World, shown: &str| {
        view.push(world).unwrap();
        assert_eq!(names(&view, pane), shown);
        assert_oracle(&mut view, world);
        world.get::<Pane>(pane).unwrap().top
    };

    (0..5).for_each(|_| _ = file(&mut world, None, "new", 100));
    assert_eq!(top_after_settling(&mut world, "9 8 7"), 15);
    world.despawn_batch(&files[12..]);
    assert_eq!(top_after_settling(&mut world, "9 8 7"), 7);
    // A row that moves away takes the window nowhere.
    resize(&mut world, files[9], 1_000);
    assert_eq!(top_after_settling(&mut world, "10 8 7"), 7);
    // At the top, new rows come into view.
    edit_pane(&mut world, pane, |pane| pane.top = 0);
    assert_eq!(top_after_settling(&mut world, "9 new new"), 0);
    file(&mut world, None, "first", 2_000);
    assert_eq!(top_after_settling(&mut world, "first 9 new"), 0);
}

#[test]
fn focused_row_stays_live_outside_the_window() {
    struct Top(usize);
    let field = || Template::new("row").sync(NAME, |name: &Name| name.0.clone(), |name, text| name.0 = text);
    let list = List::of::<With<Name>>().window(|In(top): In<Res<Top>>| top.0..top.0 + 2);
    let rule = Rule::new::<With<Name>>(field()).window_query::<Res<Top>>(|top| top.0..top.0 + 2).keep_focused();
    for rules in [
        vec![Rule::once(Template::new("list").each(list, field()))],
        vec![Rule::once(Template::new("list").container("rows")), rule.inside("rows")],
    ] {
        let mut world = World::new();
        let files = numbered(&mut world, None, 30);
        world.insert_resource(Top(10));
        let mut view = view_of(&mut world, rules);
        let typed_in = view.find("list/row");
        view.tree_mut().focus(Some(typed_in));

        for (top, text, shown) in
            [(10, "a", "a 11"), (20, "ab", "ab 20 21"), (0, "abc", "0 1 abc"), (9, "abcd", "9 abcd")]
        {
            view.edit(typed_in, NAME, text);
            world.insert_resource(Top(top));
            assert_oracle(&mut view, &mut world);
            assert_eq!(names(&view, "list"), shown);
            assert_eq!(
                (world.get::<Name>(files[10]).unwrap().0.as_str(), view.take_patch().count(OperationKind::Move)),
                (text, 0)
            );
        }
        world.insert_resource(Top(20));
        view.settle(&mut world).unwrap();
        view.tree_mut().focus(None);
        view.settle(&mut world).unwrap();
        assert_eq!(names(&view, "list"), "20 21");
    }
}

#[test]
fn anchor_that_moves_and_returns_between_two_pulls_stays() {
    let mut world = World::new();
    numbered(&mut world, None, 20);
    let pane = world.spawn((Pane { top: 10, ..Pane::default() },));
    let list = Template::new("pane").each(pane_list(3), row());
    let list = list.anchored(|cx, top| cx.update(move |pane: &mut Pane| pane.top = top));
    let mut view = view_of(&mut world, [Rule::new::<With<Pane>>(list)]);
    let guest = file(&mut world, None, "guest", 100);
    view.push(&world).unwrap();
    world.despawn(guest).unwrap();
    view.push(&world).unwrap();
    assert_oracle(&mut view, &mut world);
    assert_eq!((names(&view, pane).as_str(), world.get::<Pane>(pane).unwrap().top), ("9 8 7", 10));
}

#[test]
fn focus_in_a_portal_holds_the_row_that_opened_it() {
    struct Top(usize);
    let item = || row().portal("dialogs", Template::new("editor"));
    let frame = || Template::new("list").container("rows").container("dialogs");
    let list = List::of::<With<Name>>().window(|In(top): In<Res<Top>>| top.0..top.0 + 1);
    let rule = Rule::new::<With<Name>>(item()).window_query::<Res<Top>>(|top| top.0..top.0 + 1).keep_focused();
    for rules in [vec![Rule::once(frame().each(list, item()))], vec![Rule::once(frame()), rule.inside("rows")]] {
        let mut world = World::new();
        numbered(&mut world, None, 9);
        world.insert_resource(Top(0));
        let mut view = view_of(&mut world, rules);
        let editor = view.find("list/editor");
        view.tree_mut().focus(Some(editor));
        world.insert_resource(Top(5));
        assert_oracle(&mut view, &mut world);
        assert_eq!(names(&view, "list"), "0 5");
    }
}
