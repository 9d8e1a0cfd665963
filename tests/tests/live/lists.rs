//! Live lists: order, trees, searches, and a list for each owner.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::history::Snapshot;
use mirrorset::reconcile::{Exit, Exiting};

use crate::files::*;

/// src(lib(deep) main) and docs(guide), of which src is open.
fn project(world: &mut World) -> ([Entity; 6], Entity) {
    let [src, docs] = ["src", "docs"].map(|name| file(world, None, name, 0));
    let [lib, main] = [("lib", 0), ("main", 5)].map(|(name, size)| file(world, Some(src), name, size));
    let (deep, guide) = (file(world, Some(lib), "deep", 20), file(world, Some(docs), "guide", 3));
    ([src, docs, lib, main, deep, guide], world.spawn((Pane { open: [src].into_iter().collect(), ..Pane::default() },)))
}

#[test]
fn search_shows_ancestors_and_forgets_nothing() {
    let mut world = World::new();
    let ([src, ..], pane) = project(&mut world);
    let mut view = view_of(&mut world, [panes(50)]);
    assert_eq!(names(&view, pane), "src lib main docs");
    let node = view.nodes_of(src).next();

    for (text, found) in
        [(Some("ee"), "src lib deep"), (Some("de"), "src lib deep docs guide"), (None, "src lib main docs")]
    {
        edit_pane(&mut world, pane, |pane| pane.search = text.map(String::from));
        view.push(&world).unwrap();
        assert_eq!(names(&view, pane), found);
        assert_eq!(view.nodes_of(src).next(), node);
        assert_eq!(view.take_patch().count(OperationKind::Move), 0);
    }
}

#[test]
fn panes_keep_their_own_search_and_state() {
    let mut world = World::new();
    let ([_, docs, lib, ..], left) = project(&mut world);
    let right = world.spawn((Pane { search: Some("i".into()), is_by_name: true, ..Pane::default() },));
    let mut view = view_of(&mut world, [panes(50)]);
    assert_eq!([left, right].map(|pane| names(&view, pane)), ["src lib main docs", "docs guide src lib main"]);

    edit_pane(&mut world, left, |pane| _ = pane.open.insert(docs));
    let patch = pushed(&mut view, &world);
    assert!(!patch.contains("pane[1]"), "{patch}");
    assert_eq!(names(&view, left), "src lib main docs guide");

    world.insert(lib, (Name("bin".into()),)).unwrap();
    assert_eq!(pushed(&mut view, &world), "set pane/row[1] text=\"bin\"\nset pane[1]/row[3] text=\"bin\"\n");
    assert_oracle(&mut view, &mut world);
}

#[test]
fn parameter_that_comes_out_equal_runs_no_test() {
    let (mut world, runs) = (World::new(), Runs::default());
    numbered(&mut world, None, 100);
    let (pane, counter) = (world.spawn((Pane::default(),)), runs.clone());
    let is_odd = move |odd: &bool, size: &Size| (counter.note(), size.0 % 2 == u64::from(*odd)).1;
    let list = List::of::<With<Size>>().filter(given(|pane: &Pane| pane.is_by_name, is_odd));
    let list = list.window(|pane: &Pane| pane.top..pane.top + 2);
    let mut view = view_of(&mut world, [Rule::new::<With<Pane>>(Template::new("pane").each(list, row()))]);
    assert_eq!(runs.take(), 100);

    edit_pane(&mut world, pane, |pane| pane.top = 10);
    view.push(&world).unwrap();
    assert_eq!((names(&view, pane).as_str(), runs.take()), ("20 22", 0));
    edit_pane(&mut world, pane, |pane| pane.is_by_name = true);
    view.push(&world).unwrap();
    assert_eq!((names(&view, pane).as_str(), runs.take()), ("21 23", 100));
}

#[test]
fn state_chooses_the_direction_and_missing_keys_come_last() {
    struct Descending(bool);
    let mut world = World::new();
    numbered(&mut world, None, 3);
    world.spawn((Name("none".into()),));
    world.insert_resource(Descending(false));
    let key = |down: &bool, size: &Size| if *down { Compared::descending(size.0) } else { Compared::ascending(size.0) };
    let list = List::of::<With<Name>>().sort(given(|down: In<Res<Descending>>| down.0.0, key));
    let mut view = once(&mut world, Template::new("list").each(list, row()));
    assert_eq!(names(&view, "list"), "0 1 2 none");
    world.insert_resource(Descending(true));
    view.push(&world).unwrap();
    assert_eq!((names(&view, "list").as_str(), view.take_patch().len()), ("2 1 0 none", 2));
}

#[test]
fn later_tests_and_keys_run_only_for_what_passes() {
    let mut world = World::new();
    numbered(&mut world, None, 5);
    let list = List::of::<With<Size>>().filter(|size: &Size| size.0 > 0).filter(|size: &Size| 12 / size.0 > 3);
    let view = once(&mut world, Template::new("list").each(list.sort(|size: &Size| 12 / size.0), row()));
    assert_eq!(names(&view, "list"), "3 2 1");
}

#[test]
fn nested_tree_has_sorted_siblings_and_no_nodes_in_closed_rows() {
    struct Closed;
    let mut world = World::new();
    let ([_, docs, ..], _) = project(&mut world);
    world.insert(docs, (Closed,)).unwrap();
    let list = List::tree::<ChildOf, With<Name>>().sort(|name: &Name| name.0.clone());
    let list = list.open_when(|In(is_closed): In<Has<Closed>>| !is_closed);
    let item = row().bind_optional_fn(FLAG, |row: ListRow| row.has_children.then_some(row.is_open));
    let mut view = once(&mut world, Template::new("tree").each(list, item));
    insta::assert_snapshot!(view.tree(), @r#"
    tree
      row flag=false text="docs"
      row flag=true text="src"
        row flag=true text="lib"
          row text="deep"
        row text="main"
    "#);
    world.remove::<Closed>(docs);
    view.push(&world).unwrap();
    assert_eq!((names(&view, "tree/row").as_str(), view.take_patch().len()), ("guide", 4));
}

#[test]
fn list_for_each_of_many_owners_costs_only_the_one_that_changed() {
    let (mut world, runs) = (World::new(), Runs::default());
    let teams = world.spawn_batch((0..500).map(|_| (Pane::default(),)));
    let members = Vec::from_iter(teams.iter().map(|&team| numbered(&mut world, Some(team), 10)));
    let counter = runs.clone();
    let best = List::children::<ChildOf, With<Name>>().sort(move |size: &Size| (counter.note(), u64::MAX - size.0));
    let team = Template::new("team").each(best.window(|| 0..3), row());
    let mut view = view_of(&mut world, [Rule::new::<With<Pane>>(team)]);
    assert_eq!(runs.take(), 5_000);

    resize(&mut world, members[77][0], 8);
    let activity = view.push(&world).unwrap();
    assert_eq!((names(&view, teams[77]).as_str(), runs.take(), activity.operations), ("9 0 8", 1, 4));
}

#[test]
fn rows_read_their_owner_and_their_position() {
    let mut world = World::new();
    let files = numbered(&mut world, None, 4);
    let pane = world.spawn((Pane { top: 1, search: Some("#".into()), ..Pane::default() },));
    let label = |name: &Name, pane: Owner<&Pane>, RowPosition(at): RowPosition| {
        format!("{}{}{at}", name.0, pane.search.as_deref().unwrap_or("?"))
    };
    let list = List::of::<With<Name>>().window(|pane: &Pane| pane.top..9);
    let template = Template::new("pane").each(list, Template::new("row").bind_fn(NAME, label));
    let mut view = view_of(&mut world, [Rule::new::<With<Pane>>(template)]);
    assert_eq!(names(&view, pane), "1#1 2#2 3#3");
    world.despawn(files[0]).unwrap();
    edit_pane(&mut world, pane, |pane| pane.search = None);
    view.push(&world).unwrap();
    assert_eq!(names(&view, pane), "2?1 3?2");
}

#[test]
fn branch_before_a_list_follows_its_length_in_the_same_push() {
    let mut world = World::new();
    let page = Template::new("page")
        .when_fn(|extent: ListExtent| extent.len == 0, Template::new("empty"))
        .child(Template::new("list").each(List::of::<With<Name>>(), row()));
    let mut view = once(&mut world, page);
    assert_eq!(view.tree().to_string(), "page\n  empty\n  list\n");
    file(&mut world, None, "a", 0);
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "page\n  list\n    row text=\"a\"\n");
}

#[test]
fn panic_in_a_key_leaves_the_list_usable() {
    let mut world = World::new();
    let files = numbered(&mut world, None, 4);
    let list = List::of::<With<Name>>().sort(|size: &Size| 100 / (9 - size.0));
    let mut view = once(&mut world, Template::new("list").each(list, row()));
    resize(&mut world, files[0], 8);
    resize(&mut world, files[1], 9);
    assert!(catch_unwind(AssertUnwindSafe(|| view.push(&world))).is_err());
    resize(&mut world, files[1], 1);
    view.push(&world).unwrap();
    assert_eq!((names(&view, "list").as_str(), view.take_patch().len()), ("1 2 3 0", 1));
}

#[test]
fn row_of_a_reissued_id_is_a_stranger() {
    #[derive(Clone)]
    struct Clicks(u64);
    let mut world = World::new();
    let item = row()
        .local(Clicks(0))
        .on(CLICK, |cx, ()| cx.update_local(|clicks: &mut Clicks| clicks.0 += 1))
        .bind_fn(NUMBER, |LocalState(clicks): LocalState<Clicks>| clicks.0);
    let mut view = once(&mut world, Template::new("list").each(List::of::<With<Name>>(), item));
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    let ship = file(&mut world, None, "ship", 0);
    view.push(&world).unwrap();
    view.fire("list/row", CLICK, ());
    view.settle(&mut world).unwrap();
    view.fire("list/row", CLICK, ());

    snapshot.restore(&mut world).unwrap();
    assert_eq!(file(&mut world, None, "rock", 0), ship);
    view.settle(&mut world).unwrap();
    assert_eq!(view.tree().to_string(), "list\n  row n=0 text=\"rock\"\n");
}

#[test]
fn handler_finds_rows_outside_the_window() {
    let mut world = World::new();
    let files = numbered(&mut world, None, 50);
    let jump = |cx: &mut Context<'_>, (): &()| {
        let rows = cx.rows().unwrap();
        let later = rows.get(rows.position(cx.entity()).unwrap() + 40).and_then(RowId::entity).unwrap();
        cx.edit(move |world, clicked| Ok(world.set_parent::<ChildOf>(later, clicked)?));
    };
    let mut view =
        once(&mut world, Template::new("list").each(List::of::<With<Name>>().window(|| 2..4), row().on(CLICK, jump)));
    view.fire("list/row[1]", CLICK, ());
    view.pull(&mut world).unwrap();
    assert_eq!(world.hierarchy::<ChildOf>().parent(files[43]), Some(files[3]));
}

#[test]
fn set_that_is_cloned_and_edited_apart_is_followed() {
    let mut world = World::new();
    let files = numbered(&mut world, None, 40);
    let owner = world.spawn((EntitySet::from_iter(files[..30].iter().copied()),));
    let mut list =
        ListReader::owned_by(&mut world, List::in_set::<With<Name>, _>(|set: &EntitySet| set.clone()), owner).unwrap();
    let mut other = world.get::<EntitySet>(owner).unwrap().clone();
    world.get_mut::<EntitySet>(owner).unwrap().remove(files[0]);
    assert_eq!(list.read(&world).get(0), Some(files[1].into()));

    assert!(other.insert(files[39]) && !other.insert(files[39]) && !other.toggle(files[1]) && !other.remove(files[1]));
    world.insert(owner, (other.clone(),)).unwrap();
    assert!(list.read(&world).iter().filter_map(RowId::entity).eq(other.iter()));
}

#[test]
fn id_that_is_issued_again_while_its_list_is_hidden_gets_new_nodes() {
    let mut world = World::new();
    let list = Template::new("list").each(List::of::<With<Name>>(), row());
    let is_shown = |LocalState(is_shown): LocalState<bool>| *is_shown;
    let mut view = once(&mut world, Template::new("app").local(true).keep_alive(is_shown, (FLAG, true), list));
    let snapshot = Snapshot::take(&world, &registry()).unwrap();
    let ship = file(&mut world, None, "ship", 0);
    view.push(&world).unwrap();
    let [app, ship_node] = ["app", "app/list/row"].map(|path| node_at(&view, path));

    *view.local_mut::<bool>(app).unwrap() = false;
    world.despawn(ship).unwrap();
    view.push(&world).unwrap();
    snapshot.restore(&mut world).unwrap();
    assert_eq!(file(&mut world, None, "rock", 0), ship);
    view.push(&world).unwrap();
    *view.local_mut::<bool>(app).unwrap() = true;
    assert_oracle(&mut view, &mut world);
    assert_ne!(node_at(&view, "app/list/row"), ship_node);
}

#[test]
fn rows_keep_their_entities_in_the_exit_of_a_despawned_owner() {
    let mut world = World::new();
    let (pane, listed) = (world.spawn((Pane::default(),)), file(&mut world, None, "a", 0));
    let item = row().bind_query::<(Exiting, &Size), _>(FLAG, |(is_exiting, _)| is_exiting);
    let rule = Rule::new::<With<Pane>>(Template::new("pane").each(List::of::<With<Name>>(), item));
    let mut view = view_of(&mut world, [rule.exit(Exit::WhenReleased)]);
    world.despawn(pane).unwrap();
    assert_eq!(pushed(&mut view, &world), "set pane/row flag=true\n");
    assert_eq!(view.entity_of(node_at(&view, "pane/row")), Some(listed));
}

#[test]
fn row_reads_the_extent_of_its_own_list_beside_another() {
    let mut world = World::new();
    numbered(&mut world, None, 3);
    let item = || Template::new("row").bind_fn(NAME, |extent: ListExtent| extent.len.to_string());
    let [small, large] =
        [true, false].map(|is_small| List::of::<With<Name>>().filter(move |size: &Size| (size.0 == 0) == is_small));
    let view = once(&mut world, Template::new("list").each(small, item()).each(large, item()));
    assert_eq!(names(&view, "list"), "1 2 2");
}
