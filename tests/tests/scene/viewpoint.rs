use mirrorset::prelude::*;
use mirrorset::scene::{GlobalPosition, Position, Viewpoint};
use mirrorset::transform::Propagator;
use mirrorset::transform::glam::DVec3;
use mirrorset_tests::seeded;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::spawn_under;

#[test]
fn metre_offsets_survive_a_kiloparsec() {
    let at = |x| (Position(DVec3::X * x),);
    let mut world = World::new();
    let star = world.spawn(at(3.0857e19));
    let planet = spawn_under(&mut world, star, at(1.496e11));
    let [first, second, camera] = [0.25, 1.25, -2.0].map(|x| spawn_under(&mut world, planet, at(6.371e6 + x)));

    let viewpoint = Viewpoint::new(&world, camera).unwrap();
    let apart = viewpoint.offset_f32(first).unwrap().distance(viewpoint.offset_f32(second).unwrap());
    assert!((apart - 1.0).abs() < 1e-3, "{apart}");
    assert!(viewpoint.offsets_f32().any(|found| found == (second, Vec3::X * 3.25)));

    Propagator::<Position>::new(&mut world).run(&mut world).unwrap();
    assert_eq!(world.get::<GlobalPosition>(first), world.get(second), "sums from the root lose the metre");
}

#[test]
fn the_dead_have_no_place() {
    let mut world = World::new();
    let (camera, dead) = (world.spawn(()), world.spawn(()));
    world.despawn(dead).unwrap();
    assert_eq!(Viewpoint::new(&world, camera).unwrap().offset(dead), None);
    assert_eq!(Viewpoint::new(&world, dead).unwrap_err(), WorldError::NoSuchEntity(dead));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn small_offsets_equal_the_difference_of_sums(
        nodes in prop::collection::vec(any::<(Option<Index>, Option<i8>)>(), 1..30),
        camera: Index,
    ) {
        let mut world = World::new();
        let mut sums: Vec<(Entity, f64)> = Vec::new();
        for (parent, x) in nodes {
            let entity = world.spawn(());
            let parent = parent.filter(|_| !sums.is_empty()).map(|parent| *parent.get(&sums));
            parent.inspect(|&(parent, _)| world.set_parent::<ChildOf>(entity, parent).unwrap());
            x.inspect(|&x| world.insert(entity, (Position(DVec3::X * f64::from(x)),)).unwrap());
            sums.push((entity, parent.map_or(0.0, |(_, sum)| sum) + f64::from(x.unwrap_or(0))));
        }
        let &(camera, from) = camera.get(&sums);
        let viewpoint = Viewpoint::new(&world, camera).unwrap();
        let all: Vec<_> = viewpoint.offsets_f32().collect();
        for &(entity, sum) in &sums {
            prop_assert_eq!(viewpoint.offset(entity), Some(DVec3::X * (sum - from)));
            prop_assert_eq!(all.contains(&(entity, Vec3::X * (sum - from) as f32)), world.has::<Position>(entity));
        }
    }
}
