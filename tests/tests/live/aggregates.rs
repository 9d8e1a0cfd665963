//! Summaries that members leave again.

use mirrorset_tests::{Counted, take_comparisons};

use crate::files::*;
use crate::values::derive;

#[test]
fn maximum_falls_back_when_its_row_goes() {
    derive!(Largest: () => Option<Counted> = Formula::total(|size: &Size| Max(Counted(size.0))));
    let mut world = World::new();
    let rows = world.spawn_batch((0..50_000).map(|size| (Size(size),)));
    let largest = DerivedReader::<Largest>::new(&mut world).unwrap();
    assert_eq!(largest.read(&world).get(&()), Some(Some(Counted(49_999))));

    take_comparisons();
    world.despawn(rows[49_999]).unwrap();
    assert_eq!(largest.read(&world).get(&()), Some(Some(Counted(49_998))));
    assert!(take_comparisons() < 200);
    world.clear();
    assert_eq!(largest.read(&world).get(&()), Some(None));
}

#[test]
fn float_total_does_not_drift() {
    derive!(Total: () => f64 = Formula::total(|&value: &f64| Sum(value)));
    let mut world = World::new();
    let total = DerivedReader::<Total>::new(&mut world).unwrap();
    let read = |world: &World| total.read(world).get(&()).unwrap();
    world.spawn_batch([0.125, -0.5, 3.0, 0.0, -0.0].map(|value: f64| (value,)));
    let outliers = [1e16, -1e300, f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 5e-324, 0.1];
    for outlier in outliers {
        let guest = world.spawn((outlier,));
        assert!(read(&world) == outlier + 2.625 || outlier.is_nan() && read(&world).is_nan(), "{outlier}");
        world.despawn(guest).unwrap();
        assert_eq!(read(&world), 2.625, "after {outlier}");
    }
    world.clear();
    world.spawn_batch([5e-324, 1e-310].map(|value: f64| (value,)));
    assert_eq!(read(&world), 5e-324 + 1e-310);
}

#[test]
fn integer_total_stops_at_its_limit_and_comes_back() {
    derive!(Total: () => u8 = Formula::total(|&value: &u8| Sum(value)));
    let mut world = World::new();
    let total = DerivedReader::<Total>::new(&mut world).unwrap();
    let [_, second] = [200_u8, 100].map(|value| world.spawn((value,)));
    assert_eq!(total.read(&world).get(&()), Some(255));
    world.despawn(second).unwrap();
    assert_eq!(total.read(&world).get(&()), Some(200));
}

#[test]
fn children_and_subtrees_have_counts_extremes_and_common_values() {
    type Summary = (usize, Option<u64>, Option<Common<String>>);
    fn member(size: &Size, name: &Name) -> (Sum<usize>, Min<u64>, Common<String>) {
        (Sum(1), Min(size.0), Common::Value(name.0.clone()))
    }
    derive!(OfChildren: Entity => Summary = Along::<ChildOf>::children(member));
    derive!(OfSubtree: Entity => Summary = Along::<ChildOf>::rollup(member));
    let mut world = World::new();
    let (children, subtree) =
        (DerivedReader::<OfChildren>::new(&mut world).unwrap(), DerivedReader::<OfSubtree>::new(&mut world).unwrap());
    let root = world.spawn(());
    let [first, _] = [5, 6].map(|size| file(&mut world, Some(root), "same", size));
    let odd = file(&mut world, Some(first), "other", 2);
    let same = Some(Common::Value("same".to_owned()));
    assert_eq!(children.read(&world).get(&root), Some((2, Some(5), same.clone())));
    assert_eq!(subtree.read(&world).get(&root), Some((3, Some(2), Some(Common::Mixed))));

    world.despawn(odd).unwrap();
    assert_eq!(subtree.read(&world).get(&root), Some((2, Some(5), same)));
    assert_eq!(children.read(&world).get(&first), Some((0, None, None)));
}
