//! Derived values, their summaries and their inputs.

use mirrorset::live::*;
use mirrorset::prelude::*;
use mirrorset::schedule::{DerivedValues, Schedule, SystemError};

use super::Outcome;

macro_rules! derive {
    ($($Name:ident: $Key:ty => $Value:ty = $formula:expr;)+) => {$(
        struct $Name;

        impl Derive for $Name {
            type Key = $Key;
            type Value = $Value;

            fn formula() -> Formula<$Key, $Value> {
                $formula
            }
        }
    )+};
}

struct Size(u32);
struct Target(Entity);

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

/// A user's own summary: how many members are odd.
#[derive(PartialEq)]
struct Odd(u32);

impl Aggregate for Odd {
    type State = u32;
    type Output = u32;

    fn add_to(&self, count: &mut u32) {
        *count += self.0;
    }

    fn remove_from(&self, count: &mut u32) {
        *count -= self.0;
    }

    fn output(&count: &u32) -> u32 {
        count
    }
}

impl Rollup for Odd {
    fn from_output(&count: &u32) -> Option<Self> {
        Some(Self(count))
    }
}

// Users write functions over these traits, to make formulas of their own.
fn sum_of<I: Input, T: Summand>(term_of: impl InputFn<I, Sum<T>> + Send + Sync) -> Formula<(), T> {
    Formula::total(term_of)
}

fn downwards<I: Input>(value_of: impl InputFnWith<Option<u32>, I, u32> + Send + Sync) -> Formula<Entity, u32> {
    Along::<ChildOf>::inherit(value_of)
}

derive! {
    Double: Entity => u32 = Formula::each(|size: &Size| size.0 * 2);
    Total: () => u32 = sum_of(|Derived(double): Derived<Double>| Sum(double));
    Mean: () => u32 = Formula::global(|total: Derived<Total>, In(count): In<Count<With<Size>>>| *total / count as u32);
    Extremes: () => (Option<u32>, Option<u32>) = Formula::total(|size: &Size| (Min(size.0), Max(size.0)));
    Shared: char => Option<Common<u32>> = Formula::grouped(|&team: &char, size: &Size| (team, Common::Value(size.0)));
    Members: char => EntitySet = Formula::index(|&team: &char| [team]);
    Mates: Entity => usize = Formula::each(|members: Lookup<Members, &char>| members.len() - 1);
    Below: Entity => f64 = Along::<ChildOf>::children(|size: Option<&Size>| size.map(|size| Sum(f64::from(size.0))));
    Odds: Entity => u32 = Along::<ChildOf>::rollup(|size: &Size| Odd(size.0 % 2));
    Path: Entity => u32 = downwards(|above: &Option<u32>, size: &Size| above.unwrap_or(0) + size.0);
    Chosen: Entity => bool = Formula::each(|_: &Size, is_chosen: Is<Res<Target>>| *is_chosen);
    Endless: () => u32 = Formula::global(|itself: Derived<Endless>| *itself);
}

/// A parent of size 1 and its child of size 3, in one team. The child and a resource point at the parent.
fn family() -> (World, Entity, Entity) {
    let mut world = World::new();
    let parent = world.spawn((Size(1), 'a'));
    let child = world.spawn((Size(3), 'a', Target(parent)));
    world.set_parent::<ChildOf>(child, parent).unwrap();
    world.insert_resource(Target(parent));
    (world, parent, child)
}

fn value<D: Derive>(world: &mut World, key: D::Key) -> D::Value {
    let reader = DerivedReader::<D>::new(world).unwrap();
    let values: Values<'_, D> = reader.read(world);
    values.get(&key).unwrap()
}

#[test]
fn formulas() {
    let (mut world, parent, child) = family();
    let world = &mut world;
    assert_eq!([value::<Double>(world, child), value::<Total>(world, ()), value::<Mean>(world, ())], [6, 8, 4]);
    assert_eq!(value::<Extremes>(world, ()), (Some(1), Some(3)));
    assert_eq!((value::<Shared>(world, 'a'), value::<Mates>(world, child)), (Some(Common::Mixed), 1));
    assert_eq!((value::<Below>(world, parent), value::<Odds>(world, parent), value::<Path>(world, child)), (3.0, 2, 4));
    assert_eq!([parent, child].map(|entity| value::<Chosen>(world, entity)), [true, false]);
}

#[test]
fn provided_values() {
    let (mut world, parent, child) = family();
    let world = &mut world;
    assert_eq!([value::<Depth>(world, parent), value::<Depth<ChildOf>>(world, child)], [0, 1]);
    assert_eq!(value::<Count<With<Size>>>(world, ()), 2);
    assert_eq!(value::<Children>(world, parent), EntitySet::from_iter([child]));
    assert_eq!(value::<Children<ChildOf>>(world, parent), value::<Referrers<Target>>(world, parent));
}

#[test]
fn changed_keys() -> Outcome {
    let (mut world, _, child) = family();
    let mut doubles = DerivedReader::<Double>::new(&mut world)?;
    doubles.changes(&world);
    world.insert(child, (Size(4),))?;
    assert_eq!(doubles.changes(&world), Some(vec![child]));
    Ok(())
}

#[test]
fn systems_read_them() -> Outcome {
    let ((mut world, ..), mut schedule) = (family(), Schedule::new());
    schedule.add(|total: DerivedValues<Total>| assert_eq!(total.get(&()), Some(8)))?;
    schedule.add(|_: DerivedValues<Endless>| {})?.run(&mut world, Default::default())?;
    let [failure] = &schedule.take_failures()[..] else { panic!("one failure") };
    assert!(matches!(&failure.first, SystemError::Live(LiveError::Cycle(names)) if names == &["Endless"]));
    Ok(())
}

#[test]
fn sets() {
    let (_, parent, child) = family();
    let mut set = EntitySet::new();
    assert!(set.insert(child) && set.toggle(parent) && set.contains(parent));
    assert!(set.len() == 2 && set.iter().len() == 2 && set.iter().rev().eq([child, parent]));
    assert!(set.remove(child) && set.clone() != EntitySet::default());
    set.extend([child]);
    set.clear();
    assert!(set.is_empty());
}
