//! Lists in groups, under headers.

use std::cmp::Reverse;

use crate::files::*;

struct Team(&'static str);

type Header = Group<&'static str, u64>;

fn teams(list: List) -> Grouped<&'static str, Sum<u64>> {
    list.sort(|name: &Name| name.0.clone()).group_by(|team: &Team| team.0).total(|size: &Size| Sum(size.0))
}

fn header() -> Node {
    Template::new("team").bind_fn(NAME, |group: Header| format!("{}={}", group.key, group.total))
}

fn players<const N: usize>(world: &mut World, players: [(&str, &'static str, u64); N]) -> [Entity; N] {
    players.map(|(name, team, score)| world.spawn((Name(name.into()), Team(team), Size(score))))
}

#[test]
fn row_changing_group_and_value_at_once() {
    for list in [List::of::<With<Name>>(), List::of::<With<Name>>().flatten()] {
        let mut world = World::new();
        let [a, _] = players(&mut world, [("a", "X", 1), ("b", "Y", 10)]);
        let mut view = once(&mut world, Template::new("table").each_grouped(teams(list), header(), row()));
        assert_eq!(names(&view, "table"), "X=1 a Y=10 b");
        let y = node_at(&view, "table/team[1]");

        world.insert(a, (Team("Y"), Size(5))).unwrap();
        view.push(&world).unwrap();
        assert_eq!(names(&view, "table"), "Y=15 a b");
        assert_eq!(node_at(&view, "table/team"), y);
        assert_eq!(
            view.take_patch().count(OperationKind::Set),
            1 + view.tree().children(view.find("table/team")).count() / 2
        );
        assert_oracle(&mut view, &mut world);
    }
}

#[test]
fn groups_sort_by_their_own_total() {
    let mut world = World::new();
    let [.., d] = players(&mut world, [("a", "X", 9), ("b", "Y", 5), ("c", "Z", 1), ("d", "Z", 2)]);
    let list = teams(List::of::<With<Name>>()).sort_groups(|group| Reverse(group.total));
    let mut view = once(&mut world, Template::new("table").each_grouped(list, header(), row()));

    resize(&mut world, d, 6);
    view.push(&world).unwrap();
    assert_eq!(names(&view, "table"), "X=9 a Z=7 c d Y=5 b");
    let patch = view.take_patch();
    assert_eq!((patch.count(OperationKind::Move), patch.len()), (1, 2));
}

#[test]
fn totals_alone_are_a_list_of_headers() {
    let mut world = World::new();
    let [a, ..] = players(&mut world, [("a", "X", 1), ("b", "Y", 2), ("c", "Z", 4), ("d", "Z", 8)]);
    let list = teams(List::of::<With<Name>>().filter(|size: &Size| size.0 > 0).window(|| 0..2));
    let mut view = once(&mut world, Template::new("table").each(list.clone(), header()));
    assert_eq!(names(&view, "table"), "X=1 Y=2");
    resize(&mut world, a, 0);
    view.push(&world).unwrap();
    assert_eq!(names(&view, "table"), "Y=2 Z=12");

    let mut reader = ListReader::new(&mut world, list).unwrap();
    let rows = reader.read(&world);
    let last = rows.get(1).unwrap();
    assert_eq!(rows.group(last).map(|group: Header| (group.key, group.total)), Some(("Z", 12)));
    assert_eq!((last.entity(), rows.children(last).count()), (None, 2));
}

#[test]
fn changed_total_of_a_flattened_group_leaves_its_members_alone() {
    let mut world = World::new();
    let members = world.spawn_batch((0..5_000).map(|number| (Name(format!("{number:04}")), Team("X"), Size(1))));
    let list = teams(List::of::<With<Name>>().flatten());
    let header = Template::new("team").bind_fn(NUMBER, |group: Header| group.total);
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::once(Template::new("table").each_grouped(list, header, Template::new("row")))).unwrap();
    view.push(&world).unwrap();
    resize(&mut world, members[9], 2);
    let allocations = mirrorset_tests::measure_allocations(|| assert_eq!(view.push(&world).unwrap().operations, 1));
    assert!(allocations.bytes_total < 20_000, "{allocations:?}");
    assert_eq!(view.property("table/team", NUMBER), Some(&5_001));
}

#[test]
fn nested_members_go_at_the_mark_and_read_their_group() {
    let mut world = World::new();
    players(&mut world, [("a", "X", 1), ("b", "X", 3)]);
    let share = Template::new("row").bind_fn(NUMBER, |size: &Size, group: Header| 100 * size.0 / group.total);
    let section = Template::new("section").child(Template::new("body").subrows()).child(header());
    let view = once(&mut world, Template::new("table").each_grouped(teams(List::of::<With<Name>>()), section, share));
    insta::assert_snapshot!(view.tree(), @r#"
    table
      section
        body
          row n=25
          row n=75
        team text="X=4"
    "#);
}
