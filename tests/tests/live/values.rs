//! Derived values: never stale, worked out once, and no state.

use std::cell::Cell;
use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mirrorset::history::{Snapshot, Undo};
use mirrorset::schedule::{DerivedValues, Executor, ResourceMut, Schedule};

use crate::files::*;

thread_local!(static RUNS: Cell<usize> = const { Cell::new(0) });

fn counted<T>(value: T) -> T {
    RUNS.set(RUNS.get() + 1);
    value
}

macro_rules! derive {
    ($Name:ident: $Key:ty => $Value:ty = $formula:expr) => {
        struct $Name;

        impl Derive for $Name {
            type Key = $Key;
            type Value = $Value;

            fn formula() -> Formula<$Key, $Value> {
                $formula
            }
        }
    };
}
pub(crate) use derive;

derive!(BySize: u64 => EntitySet = Formula::index(|size: &Size| [size.0]));

#[test]
fn derived_value_is_fresh_in_the_same_push() {
    let mut world = World::new();
    let [a, b] = [("a", 5), ("b", 0)].map(|(name, size)| file(&mut world, None, name, size));
    let middle = file(&mut world, Some(b), "middle", 0);
    let leaf = file(&mut world, Some(middle), "leaf", 1);
    let total = || row().bind_fn(NUMBER, |bytes: Derived<Bytes>| *bytes);
    let roots =
        |template| Rule::new::<(With<Name>, Without<Marker>)>(template).filter_fn(|depth: Derived<Depth>| *depth == 0);
    let mut view = view_of(
        &mut world,
        [
            roots(total()).sort_fn(|bytes: Derived<Bytes>| Reverse(*bytes)),
            roots(Template::new("large")).filter_fn(|bytes: Derived<Bytes>| *bytes > 8),
        ],
    );
    assert_eq!(view.tree().to_string(), "row n=5 text=\"a\"\nrow n=1 text=\"b\"\n");
    let nodes = [a, b].map(|root| view.node_of(root));

    resize(&mut world, leaf, 9);
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "row n=9 text=\"b\"\nrow n=5 text=\"a\"\nlarge\n");
    assert_eq!([a, b].map(|root| view.node_of(root)), nodes);
    assert_eq!(view.take_patch().len(), 4, "a set, a move, and the new node's two");
}

struct Marker;

#[test]
fn diamond_is_computed_once() {
    derive!(Double: Entity => u64 = Formula::each(|size: &Size| 2 * size.0));
    derive!(Triple: Entity => u64 = Formula::each(|size: &Size| 3 * size.0));
    derive!(Both: Entity => u64 = Formula::each(|double: Derived<Double>, triple: Derived<Triple>| {
        assert_eq!(*double * 3, *triple * 2, "a mix of old and new");
        counted(*double + *triple)
    }));
    let mut world = World::new();
    let entity = file(&mut world, None, "a", 1);
    let rule = Rule::new::<With<Size>>(Template::new("row").bind_fn(NUMBER, |both: Derived<Both>| *both));
    let mut views = [(); 2].map(|()| view_of(&mut world, [rule.clone()]));
    assert_eq!(RUNS.take(), 1);

    resize(&mut world, entity, 2);
    assert_eq!(views.each_mut().map(|view| pushed(view, &world)), ["set row n=10\n"; 2]);
    assert_eq!(RUNS.take(), 1);
}

#[test]
fn equal_result_stops_the_change() {
    derive!(Grade: Entity => u64 = Formula::each(|score: &Size| score.0 / 10));
    derive!(Honours: Entity => bool = Formula::each(|grade: Derived<Grade>| counted(*grade > 8)));
    let mut world = World::new();
    let pupil = file(&mut world, None, "a", 71);
    let card = Template::new("card").bind_fn(NUMBER, |grade: Derived<Grade>| *grade);
    let mut view = view_of(&mut world, [Rule::new::<With<Size>>(card.bind_fn(FLAG, |it: Derived<Honours>| *it))]);
    RUNS.take();

    resize(&mut world, pupil, 79);
    assert_eq!((view.push(&world).unwrap().evaluations, RUNS.take()), (0, 0));
    resize(&mut world, pupil, 80);
    assert_eq!((view.push(&world).unwrap().evaluations, RUNS.take()), (1, 1));
}

#[test]
fn cycle_of_derived_values_is_refused() {
    derive!(Hen: Entity => u64 = Formula::each(|egg: Derived<Egg>| *egg));
    derive!(Egg: Entity => u64 = Formula::each(|hen: Derived<Hen>| *hen));
    derive!(Farm: () => u64 = Formula::total(|hen: Derived<Hen>| Sum(*hen)));
    let mut world = World::new();
    let message = "derived values cannot read themselves, but `Hen` reads `Egg` reads `Hen`";
    assert_eq!(DerivedReader::<Farm>::new(&mut world).unwrap_err().to_string(), message);

    let mut view = view_of(&mut world, []);
    let rule = Rule::once(Template::new("farm").bind_fn(NUMBER, |farm: Derived<Farm>| *farm));
    assert_eq!(view.add(&mut world, rule).unwrap_err().to_string(), format!("rule \"once\": {message}"));
    assert_eq!(pushed(&mut view, &world), "");
}

#[test]
fn moved_subtree_leaves_one_total_for_another() {
    let mut world = World::new();
    let bytes = DerivedReader::<Bytes>::new(&mut world).unwrap();
    let [left, right] = ["left", "right"].map(|name| file(&mut world, None, name, 1));
    let [inner_left, inner_right] = [left, right].map(|parent| file(&mut world, Some(parent), "inner", 10));
    let folder = file(&mut world, Some(inner_left), "folder", 100);
    let leaf = file(&mut world, Some(folder), "leaf", 1_000);
    let totals =
        |world: &World| [left, inner_left, right, inner_right, folder].map(|it| bytes.read(world).get(&it).unwrap());
    assert_eq!(totals(&world), [1_111, 1_110, 11, 10, 1_100]);

    world.set_parent::<ChildOf>(folder, inner_right).unwrap();
    resize(&mut world, leaf, 2_000);
    assert_eq!(totals(&world), [11, 10, 2_111, 2_110, 2_100]);
}

#[test]
fn selection_touches_two_rows() {
    struct Selected(Option<Entity>);
    impl Link for Selected {
        fn target(&self) -> Option<Entity> {
            self.0
        }
    }
    let mut world = World::new();
    let rows = world.spawn_batch((0..100_000).map(|size| (Size(size),)));
    world.insert_resource(Selected(Some(rows[7])));
    let mut view = View::new(&mut world, MockHost::new());
    let row = Template::new("row").bind_fn(FLAG, |is_selected: Is<Res<Selected>>| *is_selected);
    view.add(&mut world, Rule::new::<With<Size>>(row)).unwrap();
    view.push(&world).unwrap();

    world.insert_resource(Selected(Some(rows[99_000])));
    let activity = view.push(&world).unwrap();
    assert_eq!((activity.evaluations, activity.operations), (2, 2));
    assert_eq!([7, 99_000].map(|at| view.property(rows[at], FLAG)), [Some(&false), Some(&true)]);
    world.remove_resource::<Selected>();
    assert_eq!(view.push(&world).unwrap().evaluations, 1);
}

#[test]
fn each_owner_has_a_selection_of_its_own() {
    struct Cursor(Entity);
    impl Link for Cursor {
        fn target(&self) -> Option<Entity> {
            Some(self.0)
        }
    }
    let mut world = World::new();
    let files = numbered(&mut world, None, 100);
    let [left, right] = [1, 2].map(|at| world.spawn((Cursor(files[at]),)));
    let row =
        Template::new("row").bind_optional_fn(NAME, |name: &Name, is: Is<Owner<&Cursor>>| is.then(|| name.0.clone()));
    let pane = Template::new("pane").each(List::of::<With<Name>>(), row);
    let mut view = view_of(&mut world, [Rule::new::<With<Cursor>>(pane)]);

    world.insert(left, (Cursor(files[2]),)).unwrap();
    world.insert(right, (Cursor(files[1]),)).unwrap();
    assert_eq!(view.push(&world).unwrap().evaluations, 4);
    assert_eq!([names(&view, left), names(&view, right)], ["2", "1"]);
}

#[test]
fn derived_values_follow_undo_and_restore() {
    let (mut world, registry) = (World::new(), registry());
    let root = file(&mut world, None, "root", 0);
    let files = numbered(&mut world, Some(root), 4);
    let (bytes, by_size) =
        (DerivedReader::<Bytes>::new(&mut world).unwrap(), DerivedReader::<BySize>::new(&mut world).unwrap());
    let sorted = List::children::<ChildOf, With<Size>>().sort(|size: &Size| Reverse(size.0));
    let mut list = ListReader::owned_by(&mut world, sorted, root).unwrap();
    let mut read = |world: &World| {
        let rows = Vec::from_iter(list.read(world).iter().filter_map(RowId::entity));
        (bytes.read(world).get(&root).unwrap(), Vec::from_iter(by_size.read(world).get(&3).unwrap().iter()), rows)
    };
    let before = read(&world);
    assert_eq!(before, (6, vec![files[3]], vec![files[3], files[2], files[1], files[0]]));
    // Each would be refused if the world held a type that the registry does not know.
    let (snapshot, mut undo) = (Snapshot::take(&world, &registry).unwrap(), Undo::new(&mut world, &registry));
    assert_eq!(world.sources().count(), 3);

    undo.begin(&mut world, "edit").unwrap();
    world.despawn(files[3]).unwrap();
    resize(&mut world, files[0], 3);
    undo.commit(&mut world).unwrap();
    assert_eq!(read(&world), (6, vec![files[0]], vec![files[0], files[2], files[1]]));
    undo.undo(&mut world).unwrap();
    assert_eq!(read(&world), before);

    world.clear();
    assert_eq!(read(&world), (0, vec![], vec![]));
    snapshot.restore(&mut world).unwrap();
    assert_eq!(read(&world), before);
}

#[test]
fn lookup_runs_only_for_the_key_that_changed() {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Tag(&'static str);
    struct Tags(Vec<Tag>);
    derive!(Tagged: Tag => EntitySet = Formula::index(|tags: &Tags| tags.0.clone()));
    let mut world = World::new();
    let [red, _, _] = ["red", "green", "blue"].map(|name| world.spawn((Tag(name),)));
    let photos = [("a", vec!["red", "green"]), ("b", vec!["green", "green"])];
    let [a, _] = photos.map(|(name, tags)| world.spawn((Name(name.into()), Tags(tags.into_iter().map(Tag).collect()))));
    let tag = Template::new("tag")
        .bind_fn(NUMBER, |tagged: Lookup<Tagged, &Tag>| tagged.len() as u64)
        .each(List::in_set::<With<Name>, _>(|tagged: Lookup<Tagged, &Tag>| tagged.clone()), row());
    let mut view = view_of(&mut world, [Rule::new::<With<Tag>>(tag)]);
    assert_eq!(["tag", "tag[1]", "tag[2]"].map(|tag| names(&view, tag)), ["a", "a b", ""]);

    world.insert(a, (Tags(vec![Tag("green"), Tag("blue")]),)).unwrap();
    assert_eq!(view.push(&world).unwrap().evaluations, 3, "two counts, and the new row's name");
    assert_eq!(["tag", "tag[1]", "tag[2]"].map(|tag| names(&view, tag)), ["", "a b", "a"]);
    assert_eq!(view.property(red, NUMBER), Some(&0));
}

#[test]
fn global_value_follows_resources_and_totals() {
    derive!(Total: () => u64 = Formula::total(|size: &Size| Sum(size.0)));
    derive!(Left: () => u64 = Formula::global(|total: Derived<Total>, quota: In<Res<Size>>| quota.0.0 - *total));
    let mut world = World::new();
    let left = DerivedReader::<Left>::new(&mut world).unwrap();
    numbered(&mut world, None, 4);
    assert_eq!(left.read(&world).get(&()), None);
    world.insert_resource(Size(10));
    assert_eq!(left.read(&world).get(&()), Some(4));
}

#[test]
fn reader_learns_which_keys_changed_unless_it_is_far_behind() {
    let mut world = World::new();
    let [mut prompt, mut slow] = [(); 2].map(|()| DerivedReader::<Bytes>::new(&mut world).unwrap());
    let root = file(&mut world, None, "root", 0);
    let files = numbered(&mut world, Some(root), 3);
    assert_eq!([prompt.changes(&world), slow.changes(&world)], [None, None]);
    for size in 10..2_000 {
        resize(&mut world, files[1], size);
        assert_eq!(prompt.changes(&world), Some(vec![files[1], root]));
    }
    assert_eq!(slow.changes(&world), None);
    assert_eq!(slow.changes(&world), Some(vec![]));
}

#[test]
fn view_that_has_fallen_far_behind_catches_up() {
    let mut world = World::new();
    let files = numbered(&mut world, None, 2);
    let mut view =
        view_of(&mut world, [Rule::new::<With<Size>>(row().bind_fn(NUMBER, |bytes: Derived<Bytes>| *bytes))]);
    let reader = DerivedReader::<Bytes>::new(&mut world).unwrap();
    resize(&mut world, files[0], 77);
    for size in 0..2_000 {
        resize(&mut world, files[1], size);
        drop(reader.read(&world));
    }
    assert_eq!(pushed(&mut view, &world), "set row n=77\nset row[1] n=1999\n");
}

#[test]
fn panic_in_a_formula_leaves_the_value_usable() {
    derive!(Share: Entity => u64 = Along::<ChildOf>::rollup(|size: &Size| Sum(100 / size.0)));
    let mut world = World::new();
    let root = file(&mut world, None, "root", 100);
    let [a, b] = [50, 25].map(|size| file(&mut world, Some(root), "file", size));
    let mut view =
        view_of(&mut world, [Rule::new::<With<Size>>(Template::new("row").bind_fn(NUMBER, |it: Derived<Share>| *it))]);

    resize(&mut world, a, 10);
    resize(&mut world, b, 0);
    assert!(catch_unwind(AssertUnwindSafe(|| view.push(&world))).is_err());
    resize(&mut world, b, 5);
    view.push(&world).unwrap();
    assert_eq!(view.tree().to_string(), "row n=31\nrow n=10\nrow n=20\n");
}

#[test]
fn deep_chain_is_rolled_up_and_inherited_once_for_each_entity() {
    derive!(Below: Entity => u64 = Along::<ChildOf>::rollup(|size: &Size| counted(Sum(size.0))));
    derive!(Above: Entity => u64 = Along::<ChildOf>::inherit(|above: &Option<u64>, size: &Size| counted(above.unwrap_or(0) + size.0)));
    const DEPTH: usize = 50_000;
    let mut world = World::new();
    let mut chain = vec![file(&mut world, None, "", 1)];
    (1..DEPTH).for_each(|level| chain.push(file(&mut world, Some(chain[level - 1]), "", 1)));
    let (below, above) =
        (DerivedReader::<Below>::new(&mut world).unwrap(), DerivedReader::<Above>::new(&mut world).unwrap());
    let mut list = ListReader::new(&mut world, List::tree::<ChildOf, With<Size>>().flatten()).unwrap();
    for size in [1, 2] {
        chain.iter().for_each(|&link| resize(&mut world, link, size));
        let ends = [below.read(&world).get(&chain[0]), above.read(&world).get(&chain[DEPTH - 1])];
        assert_eq!((ends, RUNS.take()), ([Some(size * DEPTH as u64); 2], 2 * DEPTH));
    }
    assert_eq!(list.read(&world).position(chain[DEPTH - 1]), Some(DEPTH - 1));
}

#[test]
fn threads_read_one_value_at_once() {
    let mut world = World::new();
    let readers = [(); 4].map(|()| DerivedReader::<Bytes>::new(&mut world).unwrap());
    let root = file(&mut world, None, "root", 0);
    for round in 1..=50 {
        numbered(&mut world, Some(root), 20);
        let world = &world;
        std::thread::scope(|scope| {
            readers
                .iter()
                .for_each(|it| _ = scope.spawn(move || assert_eq!(it.read(world).get(&root), Some(190 * round))));
        });
    }
}

#[test]
fn system_reads_what_an_earlier_one_wrote() {
    for executor in [Executor::serial(), Executor::parallel()] {
        let mut world = World::new();
        let root = file(&mut world, None, "root", 0);
        numbered(&mut world, Some(root), 3);
        world.insert_resource(Vec::<u64>::new());
        let grow = |sizes: Query<&mut Size>| sizes.for_each(|mut size| size.0 += 1);
        let log = move |bytes: DerivedValues<Bytes>, mut log: ResourceMut<Vec<u64>>| log.extend(bytes.get(&root));
        let mut schedule = Schedule::new();
        schedule.set_executor(executor);
        schedule.add(grow).unwrap();
        schedule.add(log).unwrap();
        (0..3).for_each(|_| schedule.run(&mut world, std::time::Duration::ZERO).unwrap());
        assert_eq!(world.resource::<Vec<u64>>().unwrap(), &[7, 11, 15]);
    }
}
