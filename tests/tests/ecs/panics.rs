//! A panic in user code leaves the world sound and usable.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mirrorset::prelude::*;

use crate::fixtures::*;

thread_local! {
    /// How many more calls of a `Bomb`'s `Clone` or `Drop` succeed before one panics.
    static FUSE: Cell<Option<u32>> = const { Cell::new(None) };
    static LIVE_BOMBS: Cell<i32> = const { Cell::new(0) };
}

/// Boxed, so that a sanitizer sees a double drop or a stale read.
#[derive(Debug, PartialEq)]
struct Bomb(Box<u32>);

fn bomb(value: u32) -> Bomb {
    LIVE_BOMBS.set(LIVE_BOMBS.get() + 1);
    Bomb(Box::new(value))
}

fn burn_fuse() {
    if FUSE.replace(FUSE.get().and_then(|left| left.checked_sub(1))) == Some(0) {
        resume_unwind(Box::new("boom"));
    }
}

impl Clone for Bomb {
    fn clone(&self) -> Self {
        burn_fuse();
        bomb(*self.0)
    }
}

impl Drop for Bomb {
    fn drop(&mut self) {
        LIVE_BOMBS.set(LIVE_BOMBS.get() - 1);
        burn_fuse();
    }
}

#[test]
fn panicking_drop_leaves_the_world_usable() {
    let mut world = World::new();
    world.group::<(Bomb, Health)>().unwrap();
    let units = world.spawn_batch((0..4).map(|n| (bomb(n), Health(n))));
    world.set_parent::<ChildOf>(units[2], units[0]).unwrap();

    FUSE.set(Some(0));
    assert_eq!(panic_of(|| world.despawn(units[0])), "boom");
    assert!(world.entities().eq([units[1], units[3]]));
    world.spawn((bomb(4), Health(4)));
    let (bombs, healths) = world.query::<(&Bomb, &Health)>().into_slices().unwrap();
    assert_eq!(sorted(bombs.iter().zip(healths).map(|(bomb, health)| (*bomb.0, health.0))), [(1, 1), (3, 3), (4, 4)]);
    assert_eq!(LIVE_BOMBS.get(), 3);
    drop(world);
    assert_eq!(LIVE_BOMBS.get(), 0);
}

/// A world of bombs, and copies of it that readers keep.
struct Minefield {
    world: World,
    units: Vec<Entity>,
    plain: (ChangeReader<Bomb>, BTreeMap<Entity, u32>),
    with_values: [(DiffReader<Bomb>, BTreeMap<Entity, u32>); 2],
}

impl Minefield {
    fn new() -> Self {
        let mut world = World::new();
        world.group::<(Bomb, Health)>().unwrap();
        let units = world.spawn_batch((0..6).map(|n| (bomb(n), Health(n))));
        let plain = (world.change_reader(), BTreeMap::new());
        let with_values = [(); 2].map(|()| (world.diff_reader(), BTreeMap::new()));
        let mut field = Self { world, units, plain, with_values };
        field.check();
        field
    }

    fn read_plain(&mut self) {
        let (reader, copy) = &mut self.plain;
        for change in reader.read(&self.world) {
            let known = match change.new {
                Some(new) => copy.insert(change.entity, *new.0),
                None => copy.remove(&change.entity),
            };
            assert_eq!(known.is_none(), change.kind == ChangeKind::Added);
        }
    }

    /// Every reader catches up with the world, and the group is whole.
    fn check(&mut self) {
        self.read_plain();
        let truth: BTreeMap<_, _> = self.world.query::<(Entity, &Bomb)>().iter().map(|(id, it)| (id, *it.0)).collect();
        assert_eq!(self.plain.1, truth);
        for (reader, copy) in &mut self.with_values {
            for diff in reader.read(&self.world) {
                assert_eq!(copy.remove(&diff.entity), diff.old.map(|old| *old.0));
                copy.extend(diff.new.map(|new| (diff.entity, *new.0)));
            }
            assert_eq!(*copy, truth);
        }
        let grouped = self.world.query::<(Entity, &Bomb, &Health)>().into_slices().unwrap().0;
        assert_eq!(sorted(grouped), Vec::from_iter(truth.keys().filter(|&&id| self.world.has::<Health>(id))));
    }
}

const STEPS: &[fn(&mut Minefield)] = &[
    |field| *field.world.get_mut::<Bomb>(field.units[0]).unwrap().0 += 10,
    |field| field.world.insert(field.units[0], (bomb(20), Speed(0))).unwrap(),
    |field| drop(field.world.remove::<Bomb>(field.units[1])),
    |field| field.world.replace(field.units[0], (Frozen,)).unwrap(),
    Minefield::read_plain,
    |field| field.world.query_mut::<&mut Bomb>().for_each(|mut bomb| *bomb.0 += 100),
    |field| field.world.despawn(field.units[2]).unwrap(),
    |field| drop(field.world.spawn_batch((30..33).inspect(|_| burn_fuse()).map(|n| (bomb(n), Health(n))))),
    |field| {
        let units = [1, 0, 3, 0].map(|unit| field.units[unit]).into_iter().inspect(|_| burn_fuse());
        field.world.insert_batch(units.map(|unit| (unit, (bomb(40), Speed(1))))).unwrap();
    },
    |field| _ = field.world.remove_batch::<Bomb>(field.units[3..5].iter().copied().inspect(|_| burn_fuse())),
    Minefield::read_plain,
    |field| field.world.query_mut::<&mut Bomb>().into_slices().unwrap().iter_mut().for_each(|bomb| *bomb.0 += 1),
    |field| drop(field.world.diff_reader::<Bomb>()),
    |field| field.world.clear(),
    Minefield::read_plain,
];

#[test]
fn each_clone_and_drop_may_panic_in_turn() {
    for fuse in 0.. {
        let mut exploded = false;
        for steps in 1..=STEPS.len() {
            let mut field = Minefield::new();
            FUSE.set(Some(fuse));
            for step in &STEPS[..steps] {
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| step(&mut field))) {
                    assert_eq!(panic.downcast_ref(), Some(&"boom"));
                }
            }
            exploded |= FUSE.take().is_none();
            field.check();
            drop(field);
            assert_eq!(LIVE_BOMBS.get(), 0, "with a fuse of {fuse}, after {steps} steps");
        }
        if !exploded {
            assert!(fuse > 30);
            break;
        }
    }
}

#[test]
fn batch_keeps_what_its_iterator_gave_before_panicking() {
    let mut world = World::new();
    world.group::<(Health, Speed)>().unwrap();
    let bundles = (0..10).map(|n| if n < 3 { (Health(n), Speed(n)) } else { panic!("boom") });
    assert_eq!(panic_of(|| world.spawn_batch(bundles)), "boom");
    assert_eq!(world.len(), 3);
    assert_eq!(world.query::<(&Health, &Speed)>().into_slices().unwrap().1, [0, 1, 2].map(Speed));
}

#[test]
fn writes_before_a_panic_in_a_loop_reach_readers() {
    let mut world = World::new();
    world.spawn_batch((0..200).map(|n| (Health(n),)));
    let mut reader = world.change_reader::<Health>();
    changes(&mut reader, &world);
    let write = |mut health: Mut<Health>| {
        health.0 += 1;
        assert!(health.0 < 70, "boom");
    };
    assert_eq!(panic_of(|| world.query_mut::<&mut Health>().for_each(write)), "boom");
    assert_eq!(changes(&mut reader, &world).len(), 70);
}

#[test]
fn commands_after_a_panicking_one_stay_queued() {
    let mut world = World::new();
    let mut commands = world.commands();
    commands.run("explode", |_| panic!("boom"));
    let later = commands.spawn(());
    assert_eq!(panic_of(|| commands.apply(&mut world)), "boom");
    commands.apply(&mut world).unwrap();
    assert!(world.contains(later));
}

#[test]
fn replace_finishes_whichever_drop_panics() {
    for fuse in 0..3 {
        let mut world = World::new();
        let unit = world.spawn((bomb(0), [bomb(1)], Some(bomb(2)), Health(1)));
        FUSE.set(Some(fuse));
        assert_eq!(panic_of(|| world.replace(unit, (bomb(3), Speed(1)))), "boom");
        assert_eq!((world.components_of(unit).count(), world.get(unit)), (2, Some(&Speed(1))));
        assert_eq!((*world.get::<Bomb>(unit).unwrap().0, LIVE_BOMBS.get()), (3, 1));
    }
}

#[test]
fn a_batch_removal_stops_whole_at_a_panicking_drop() {
    let mut world = World::new();
    let units = world.spawn_batch((0..4).map(|n| (bomb(n),)));
    FUSE.set(Some(1));
    assert_eq!(panic_of(|| world.remove_batch::<Bomb>(units.clone())), "boom");
    assert!(units.iter().map(|&unit| world.components_of(unit).count()).eq([0, 0, 1, 1]));
    assert_eq!(sorted(world.query::<&Bomb>().iter().map(|bomb| *bomb.0)), [2, 3]);
}

#[test]
fn despawn_finishes_when_a_second_panics_payload_panics_too() {
    struct Thrower;
    impl Drop for Thrower {
        fn drop(&mut self) {
            resume_unwind(Box::new(bomb(0)));
        }
    }

    let mut world = World::new();
    let unit = world.spawn((Thrower, Some(Thrower), Health(1)));
    FUSE.set(Some(0));
    assert!(catch_unwind(AssertUnwindSafe(|| world.despawn(unit))).unwrap_err().is::<Bomb>());
    assert_eq!((world.len(), world.query::<&Health>().iter().count()), (0, 0));
}

#[test]
fn batch_despawn_finishes_when_a_drop_panics() {
    struct Thrower;
    impl Drop for Thrower {
        fn drop(&mut self) {
            resume_unwind(Box::new("dropped"));
        }
    }

    let mut world = World::new();
    let ids = world.spawn_batch((0..100).map(|number| (Health(number),)));
    world.insert(ids[3], (Thrower,)).unwrap();
    assert_eq!(panic_of(|| world.despawn_batch(&ids[1..])), "dropped");
    assert_eq!(Vec::from_iter(world.entities()), [ids[0]]);
}

/// Its `Drop` panics if it is armed.
#[derive(Clone)]
struct Mine<const N: usize>(bool);

impl<const N: usize> Drop for Mine<N> {
    fn drop(&mut self) {
        if self.0 {
            resume_unwind(Box::new(format!("mine {N}")));
        }
    }
}

#[test]
fn two_panicking_drops_do_not_abort() {
    type Pair = (Mine<0>, Mine<1>);
    let overwrites: [fn(&mut World, Entity, Pair); 4] = [
        |world, unit, pair| world.insert(unit, pair).unwrap(),
        |world, unit, pair| world.replace(unit, pair).unwrap(),
        |world, unit, pair| world.insert_batch([(Mine(true), Mine(true)), pair].map(|pair| (unit, pair))).unwrap(),
        |world, unit, pair| {
            let mut commands = world.commands();
            commands.insert(unit, pair);
            commands.apply(world).unwrap();
        },
    ];
    for overwrite in overwrites {
        let mut world = World::new();
        let unit = world.spawn((Mine::<0>(true), Mine::<1>(true)));
        assert_eq!(panic_of(|| overwrite(&mut world, unit, (Mine(false), Mine(false)))), "mine 0");
        assert!(world.query::<(&Mine<0>, &Mine<1>)>().get(unit).is_some_and(|(a, b)| !a.0 && !b.0));
    }
}

#[test]
fn old_values_whose_drops_all_panic_do_not_abort() {
    type Discard = fn(&mut World, DiffReader<Mine<0>>, &mut ChangeReader<Mine<0>>);
    let discards: [Discard; 2] = [
        |world, diffs, plain| {
            drop(diffs);
            plain.read(world).for_each(drop);
        },
        |world, diffs, plain| {
            plain.read(world).for_each(drop);
            drop(diffs);
        },
    ];
    for discard in discards {
        let mut world = World::new();
        world.spawn_batch([(Mine::<0>(true),), (Mine(true),)]);
        let (mut diffs, mut plain) = (world.diff_reader(), world.change_reader());
        assert_eq!(diffs.read(&world).count(), 2);
        world.clear();
        assert_eq!(panic_of(|| discard(&mut world, diffs, &mut plain)), "mine 0");
        world.spawn((Mine::<0>(false),));
        assert_eq!(plain.read(&world).count(), 1);
    }
}
