use std::collections::BTreeMap;

use mirrorset::prelude::*;
use mirrorset::scene::{AbsoluteMagnitude, Cell, Frustum, Octree, Position, Sight, Visible};
use mirrorset::transform::glam::{DQuat, DVec3};
use mirrorset_tests::seeded;
use proptest::prelude::*;
use proptest::sample::Index;

type Stars = Octree<Position, AbsoluteMagnitude>;

fn star(at: DVec3, magnitude: f64) -> (Position, AbsoluteMagnitude) {
    (Position(at), AbsoluteMagnitude(magnitude))
}

/// For each cell, the path to it from the root.
fn paths(octree: &Stars) -> Vec<Vec<Cell<'_>>> {
    let mut paths = Vec::from_iter(octree.root().map(|root| vec![root]));
    let mut next = 0;
    while let Some(path) = paths.get(next).cloned() {
        paths.extend(path.last().unwrap().children().map(|child| [&path[..], &[child]].concat()));
        next += 1;
    }
    paths
}

#[test]
fn coincident_points_do_not_split_forever() {
    for at in [DVec3::ZERO, DVec3::splat(-3.3e17)] {
        let mut world = World::new();
        let mut octree = Stars::new(&mut world);
        let stars = world.spawn_batch((0..10_000).map(|number| star(at, f64::from(number % 7))));
        octree.update(&world).unwrap();

        let depth = paths(&octree).iter().map(Vec::len).max().unwrap();
        assert!(depth <= 53, "{depth} levels");
        assert_eq!(octree.in_sphere(at, 0.0).len(), 10_000);
        assert_eq!(octree.visible(&Sight::brighter_than(at, -30.0)).len(), 10_000);
        assert!(octree.nearest(DVec3::ONE).map(|(entity, _)| entity).eq(stars));

        world.clear();
        octree.update(&world).unwrap();
        assert!(octree.is_empty() && octree.root().is_none());
    }
}

/// 8,000 stars, one unit apart, with the brightest spread among them.
fn spawn_lattice(world: &mut World) {
    let at = |number: i32| DVec3::from([number % 20, number / 20 % 20, number / 400].map(f64::from));
    world.spawn_batch((0..8_000).map(|number| star(at(number), f64::from(number % 101))));
}

#[test]
fn a_far_outlier_does_not_blur_the_rest() {
    let mut world = World::new();
    let mut octree = Stars::new(&mut world);
    spawn_lattice(&mut world);
    world.spawn(star(DVec3::splat(1e18), 0.0));
    octree.update(&world).unwrap();

    let cells = paths(&octree).into_iter().map(|path| *path.last().unwrap());
    let small = cells.filter(|cell| (cell.max() - cell.min()).max_element() < 20.0);
    let in_small_cells: usize = small.map(|cell| cell.items().len()).sum();
    assert!(in_small_cells > 4_000, "{in_small_cells}");
}

#[test]
fn the_root_shrinks_when_an_outlier_returns() {
    for (far, magnitude) in [(1e6, -1.0), (-1e30, 200.0), (1e149, 50.0)] {
        let mut world = World::new();
        let mut octree = Stars::new(&mut world);
        spawn_lattice(&mut world);
        let stray = world.spawn(star(DVec3::ONE, magnitude));
        let widths = [1.0, far, 1.0].map(|x| {
            world.get_mut::<Position>(stray).unwrap().0.x = x;
            octree.update(&world).unwrap();
            octree.root().map(|root| root.max().x - root.min().x).unwrap()
        });
        assert!(widths[1] >= far.abs() && widths[2] <= 4.0 * widths[0], "{widths:?}");
        assert_eq!(octree.in_sphere(DVec3::ZERO, 40.0).len(), 8_001);
    }
}

#[test]
fn a_star_exactly_at_the_limit_is_seen() {
    let mut world = World::new();
    let mut octree = Stars::new(&mut world);
    world.spawn(star(DVec3::X * 37.3, 1.7));
    octree.update(&world).unwrap();
    let limit = AbsoluteMagnitude(1.7).seen_from(37.3);
    let count = |limit| octree.visible(&Sight::brighter_than(DVec3::ZERO, limit)).len();
    assert_eq!([limit.next_down(), limit, f64::INFINITY, f64::NAN].map(count), [0, 1, 1, 0]);
}

#[test]
fn unusable_numbers_are_listed_until_they_change() {
    let mut world = World::new();
    let mut octree = Stars::new(&mut world);
    let bad = [star(DVec3::NAN, 0.0), star(DVec3::INFINITY, 0.0), star(DVec3::ZERO, f64::NAN)].map(|s| world.spawn(s));
    octree.update(&world).unwrap();
    assert!(octree.is_empty() && octree.unplaced().eq(bad));

    world.insert(bad[0], star(DVec3::ZERO, 0.0)).unwrap();
    world.despawn(bad[1]).unwrap();
    octree.update(&world).unwrap();
    assert!(octree.len() == 1 && octree.unplaced().eq([bad[2]]));
}

#[test]
fn visibility_is_written_only_where_it_changes() {
    struct Minimap;
    let mut world = World::new();
    let mut octree = Stars::new(&mut world);
    let stars = world.spawn_batch((0..100).map(|x| star(DVec3::X * f64::from(x), 5.0)));
    let mut marks = world.change_reader::<Visible>();
    let from = |x| Sight::brighter_than(DVec3::X * x, 5.0);

    assert_eq!(octree.mark_visible(&mut world, &from(50.5)), Ok(20));
    assert_eq!(marks.read(&world).count(), 20);
    assert_eq!(octree.mark_visible_as::<Minimap>(&mut world, &from(0.5)), Ok(11));
    octree.mark_visible(&mut world, &from(50.6)).unwrap();
    assert_eq!(marks.read(&world).count(), 0);

    octree.mark_visible(&mut world, &from(51.5)).unwrap();
    let changes: Vec<_> = marks.read(&world).map(|change| (change.entity, change.kind)).collect();
    assert_eq!(changes, [(stars[41], ChangeKind::Removed), (stars[61], ChangeKind::Added)]);
}

#[test]
fn a_frustum_holds_what_the_camera_faces() {
    let facing_x = DQuat::from_rotation_y(-90_f64.to_radians());
    let frustum = Frustum::perspective(facing_x, 90_f64.to_radians(), 2.0).clipped(1.0, 100.0);
    let holds = |point: [f64; 3]| frustum.contains(point.into());
    assert!([[10.0, 9.9, 0.0], [10.0, -9.9, 19.9], [99.0, 0.0, 0.0]].into_iter().all(holds));
    let outside = [[10.0, 10.1, 0.0], [10.0, 0.0, -20.1], [0.9, 0.0, 0.0], [101.0, 0.0, 0.0], [-10.0, 0.0, 0.0]];
    assert!(!outside.into_iter().any(holds));
}

#[derive(Clone, Debug)]
enum Edit {
    Spawn(DVec3, f64),
    Move(Index, DVec3),
    Nudge(Index),
    Dim(Index, Option<f64>),
    Despawn(Index),
}

#[derive(Clone, Debug)]
struct Look {
    camera: DVec3,
    frustum: Option<Frustum>,
    limit: f64,
    angles: (f64, f64),
    radius: f64,
}

/// Spread out, on a grid whose points repeat and lie on cell walls, or far outside the root.
fn any_point() -> impl Strategy<Value = DVec3> {
    prop_oneof![
        40 => prop::array::uniform3(-100.0..100.0).prop_map(DVec3::from),
        20 => prop::array::uniform3(-1..=1).prop_map(|at| DVec3::from(at.map(f64::from)) * 64.0),
        1 => prop::array::uniform3(-1e4..1e4).prop_map(DVec3::from),
    ]
}

fn any_frames() -> impl Strategy<Value = Vec<(Vec<Edit>, Look)>> {
    let (index, magnitude) = (any::<Index>, || prop_oneof![9 => -5.0..10.0, 3 => Just(2.0), 1 => -1e4..1e4]);
    let edit = prop_oneof![
        10 => (any_point(), magnitude()).prop_map(|(at, magnitude)| Edit::Spawn(at, magnitude)),
        2 => (index(), any_point()).prop_map(|(which, to)| Edit::Move(which, to)),
        2 => index().prop_map(Edit::Nudge),
        2 => (index(), prop::option::of(magnitude())).prop_map(|(which, to)| Edit::Dim(which, to)),
        3 => index().prop_map(Edit::Despawn),
    ];
    let frustum = (any_point(), 0.3..2.5, 0.5..2.0)
        .prop_map(|(turn, fov, aspect)| Frustum::perspective(DQuat::from_scaled_axis(turn), fov, aspect));
    let look = (any_point(), prop::option::of(frustum), -2.0..10.0, (0.0..2.0, 0.0..3.0), 0.0..100.0)
        .prop_map(|(camera, frustum, limit, angles, radius)| Look { camera, frustum, limit, angles, radius });
    prop::collection::vec((prop::collection::vec(edit, 0..400), look), 1..10)
}

fn apply(world: &mut World, edit: Edit) {
    let living: Vec<_> = world.entities().collect();
    let pick = |index: Index| *index.get(&living);
    match edit {
        Edit::Spawn(at, magnitude) => _ = world.spawn(star(at, magnitude)),
        _ if living.is_empty() => {}
        Edit::Move(which, to) => world.insert(pick(which), (Position(to),)).unwrap(),
        Edit::Nudge(which) => world.get_mut::<Position>(pick(which)).unwrap().0.x += 0.5,
        Edit::Dim(which, Some(to)) => world.insert(pick(which), (AbsoluteMagnitude(to),)).unwrap(),
        Edit::Dim(which, None) => _ = world.remove::<AbsoluteMagnitude>(pick(which)),
        Edit::Despawn(which) => world.despawn(pick(which)).unwrap(),
    }
}

type Table = BTreeMap<Entity, (DVec3, AbsoluteMagnitude)>;

fn check_structure(octree: &Stars, stars: &Table) {
    let mut held = Vec::new();
    for path in paths(octree) {
        let cell = path.last().unwrap();
        assert!(path.iter().flat_map(|cell| cell.items()).map(|item| stars[&item].1.0).is_sorted());
        for (at, above) in cell.items().flat_map(|item| path.iter().map(move |above| (stars[&item].0, above))) {
            assert!(at.cmpge(above.min()).all() && at.cmple(above.max()).all());
        }
        held.extend(cell.items());
    }
    held.sort();
    assert!(held.iter().eq(stars.keys()) && held.len() == octree.len());
}

fn check_sights(
    octree: &Stars,
    stars: &Table,
    &Look { camera, ref frustum, limit, angles: (lower, upper), .. }: &Look,
) {
    let faces = |item: &Entity| frustum.as_ref().is_none_or(|frustum| frustum.contains(stars[item].0 - camera));
    let seen = |sight: Sight| {
        let mut seen = octree.visible(&frustum.iter().cloned().fold(sight, Sight::within));
        seen.sort_by_key(|seen| seen.entity);
        Vec::from_iter(seen.iter().map(|seen| (seen.entity, seen.opacity)))
    };

    let bright =
        stars.iter().filter(|(item, (at, light))| light.seen_from(at.distance(camera)) <= limit && faces(item));
    assert_eq!(seen(Sight::brighter_than(camera, limit)), Vec::from_iter(bright.map(|(&item, _)| (item, 1.0))));

    let angle = |cell: &Cell<'_>| {
        2.0 * (cell.min().distance(cell.max()) / 2.0 / cell.min().midpoint(cell.max()).distance(camera)).atan()
    };
    let fade = |angle: f64| if angle >= upper { 1.0 } else { (angle - lower) / (upper - lower) };
    let mut expected = BTreeMap::new();
    for path in paths(octree).iter().filter(|path| path.iter().all(|cell| angle(cell) >= lower)) {
        let opacity: f64 = path.iter().map(angle).map(fade).product();
        expected.extend(path.last().unwrap().items().filter(faces).map(|item| (item, opacity as f32)));
    }
    let found = seen(Sight::by_view_angle(camera, lower, upper));
    assert!(found.iter().map(|(item, _)| item).eq(expected.keys()));
    assert!(found.iter().all(|(item, opacity)| (opacity - expected[item]).abs() < 1e-6));
}

fn check_distances(octree: &Stars, stars: &Table, &Look { camera, radius, .. }: &Look) {
    let mut by_distance = Vec::from_iter(stars.iter().map(|(&item, (at, _))| (item, at.distance_squared(camera))));
    by_distance.sort_by(|a, b| a.1.total_cmp(&b.1));
    assert!(octree.nearest(camera).eq(by_distance.iter().map(|&(item, squared)| (item, squared.sqrt()))));

    let mut inside = octree.in_sphere(camera, radius);
    inside.sort();
    assert!(inside.iter().eq(stars.keys().filter(|item| stars[item].0.distance(camera) <= radius)));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_search_equals_a_scan_after_any_history(frames in any_frames()) {
        let mut world = World::new();
        let mut octree = Stars::new(&mut world);
        for (edits, look) in frames {
            edits.into_iter().for_each(|edit| apply(&mut world, edit));
            octree.update(&world).unwrap();
            let stars = world.query::<(Entity, &Position, &AbsoluteMagnitude)>();
            let stars = stars.iter().map(|(entity, at, &light)| (entity, (at.0, light))).collect();
            check_structure(&octree, &stars);
            check_sights(&octree, &stars, &look);
            check_distances(&octree, &stars, &look);
        }
    }
}
