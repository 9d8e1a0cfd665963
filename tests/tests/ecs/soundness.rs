//! Safe code that strains the `unsafe` blocks. These say the most under AddressSanitizer.

use std::mem::forget;
use std::sync::Arc;

use mirrorset::ecs::Source;
use mirrorset::prelude::*;

use crate::fixtures::*;

#[test]
fn zero_sized_and_over_aligned_components_keep_their_layout() {
    #[derive(Clone)]
    #[repr(align(256))]
    struct Wide(u32);
    #[derive(Clone)]
    #[repr(align(4096))]
    struct Nothing;

    let mut world = World::new();
    assert!(world.query_mut::<&mut Wide>().into_slices().unwrap().as_ptr().is_aligned());
    world.group::<(Wide, Nothing)>().unwrap();
    let mut readers = (world.diff_reader::<Wide>(), world.diff_reader::<Nothing>());
    let entities = world.spawn_batch((0..100).map(|n| (Wide(n), Nothing)));
    assert_eq!((readers.0.read(&world).count(), readers.1.read(&world).count()), (100, 100));
    entities[..50].iter().for_each(|&entity| assert!(world.remove::<Nothing>(entity).is_some()));

    world.query_mut::<(&mut Wide, &mut Nothing)>().for_each(|(mut wide, nothing)| {
        assert!(wide.0 >= 50 && std::ptr::from_mut(&mut *wide).is_aligned());
        assert!(std::ptr::from_mut(nothing.into_inner()).is_aligned());
    });
    assert_eq!((readers.0.read(&world).count(), readers.1.read(&world).count()), (50, 100));
}

#[test]
fn all_guards_of_a_column_can_be_held_at_once() {
    let mut world = World::new();
    world.spawn_batch((0..300).map(|n| (n.to_string(),)));
    let mut reader = world.change_reader::<String>();
    changes(&mut reader, &world);

    // `fold` and `next` reach rows by different paths, and guards may outlive either.
    for by_fold in [true, false] {
        let mut guards = Vec::new();
        let rows = world.query_mut::<&mut String>().into_iter();
        if by_fold {
            rows.for_each(|guard| guards.push(guard));
        } else {
            guards = rows.collect();
        }
        guards.iter_mut().rev().step_by(3).for_each(|guard| guard.push('!'));
        drop(guards);
        assert_eq!(reader.read(&world).filter(|change| change.new.unwrap().ends_with('!')).count(), 100);
    }
}

#[test]
fn leaking_a_guard_or_an_iterator_hides_no_write() {
    let mut world = World::new();
    let unit = world.spawn((Health(1),));
    let mut reader = world.diff_reader::<Health>();
    diffs(&mut reader, &world);

    let mut rows = world.query_mut::<&mut Health>().into_iter();
    let mut guard = rows.next().unwrap();
    guard.0 = 2;
    forget((guard, rows));
    assert_eq!(diffs(&mut reader, &world), [(unit, Some(Health(1)), Some(Health(2)))]);

    world.despawn(unit).unwrap();
    forget(reader.read(&world));
    assert_eq!(diffs(&mut reader, &world), []);
}

#[test]
fn batch_does_not_trust_a_size_hint() {
    struct Liar(std::ops::Range<u32>, usize);
    impl Iterator for Liar {
        type Item = (String, Health);
        fn next(&mut self) -> Option<Self::Item> {
            self.0.next().map(|n| (n.to_string(), Health(n)))
        }
        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.1, Some(self.1))
        }
    }

    for claimed in [0, 7, 5000] {
        let mut world = World::new();
        assert_eq!(world.spawn_batch(Liar(0..1000, claimed)).len(), 1000);
        let intact = world.query::<(&String, &Health)>().iter().filter(|(text, health)| **text == health.0.to_string());
        assert_eq!(intact.count(), 1000);
    }
}

#[test]
fn wrong_world_is_refused() {
    let (mut home, mut other) = (World::new(), World::new());
    assert_ne!(home.id(), other.id());
    // The same position holds another type over there.
    other.spawn((String::from("text"),));
    let (mut plain, mut with_values) = (home.change_reader::<u64>(), home.diff_reader::<u64>());
    assert_eq!(plain.try_read(&other).err(), Some(WorldError::WrongWorld));
    assert_eq!(with_values.try_read(&other).err(), Some(WorldError::WrongWorld));
    assert_eq!(home.source_reader(Source::entities()).try_read(&other).err(), Some(WorldError::WrongWorld));
    assert_eq!(panic_of(|| plain.read(&other).count()), WorldError::WrongWorld.to_string());

    let mut commands = home.commands();
    let queued = commands.spawn((1_u64,));
    assert_eq!(commands.apply(&mut other).unwrap_err().rejected[0].cause, WorldError::WrongWorld);
    commands.apply(&mut home).unwrap();
    assert_eq!(changes(&mut plain, &home), [(queued, ChangeKind::Added)]);
}

#[test]
fn forged_ids_reach_nothing() {
    let mut world = World::new();
    let [_, vacated] = [0, 1].map(|n| world.spawn((Health(n),)));
    world.despawn(vacated).unwrap();
    let near = (0..4).flat_map(|high| (0..4).map(move |low| high << 32 | low));
    for forged in near.chain([u64::MAX, u64::MAX - 1, 1 << 63 | 1]).filter_map(Entity::from_bits) {
        if !world.contains(forged) {
            assert!(world.query_mut::<&mut Health>().get_mut(forged).is_none());
            assert!(world.remove::<Health>(forged).is_none() && world.despawn(forged).is_err());
            assert_eq!(world.hierarchy::<ChildOf>().children(forged).count(), 0);
        }
    }
    assert_eq!(world.len(), 1);
}

#[test]
fn reader_and_world_can_be_dropped_in_either_order() {
    for world_first in [true, false] {
        let (mut world, token) = (World::new(), Arc::new(()));
        let unit = world.spawn((Arc::clone(&token),));
        let mut readers = [(); 2].map(|()| world.diff_reader::<Arc<()>>());
        readers.iter_mut().for_each(|reader| assert_eq!(reader.read(&world).count(), 1));
        world.insert(unit, (Arc::clone(&token),)).unwrap();
        assert_eq!(readers[0].read(&world).count(), 1);
        if world_first {
            drop((world, readers));
        } else {
            drop((readers, world));
        }
        assert_eq!(Arc::strong_count(&token), 1);
    }
}

#[test]
fn reader_can_be_dropped_while_its_column_is_being_written() {
    let mut world = World::new();
    world.spawn_batch((0..200).map(|n| (n.to_string(),)));
    let mut reader = Some(world.diff_reader::<String>());
    assert_eq!(reader.as_mut().unwrap().read(&world).count(), 200);
    world.query_mut::<&mut String>().for_each(|mut text| {
        reader = None;
        text.push('!');
    });
    assert_eq!(world.diff_reader::<String>().read(&world).filter(|diff| diff.new.unwrap().ends_with('!')).count(), 200);
}

#[test]
fn world_and_its_companions_cross_threads() {
    fn shareable<T: Send + Sync>(_: &T) {}
    let mut world = World::new();
    let (mut reader, mut commands) = (world.diff_reader::<Health>(), world.commands());
    shareable(&world);
    commands.spawn((Health(1),));
    let work = move || commands.apply(&mut world).map(|()| reader.read(&world).count());
    assert_eq!(std::thread::spawn(work).join().unwrap(), Ok(1));
}

/// Otherwise the new world would issue a queued spawn's id again, and a query lend its row twice.
#[test]
fn commands_stop_when_one_replaces_the_world() {
    let mut world = World::new();
    let mut commands = world.commands();
    let (sender, receiver) = std::sync::mpsc::channel();
    commands.run("reset", move |world| {
        sender.send(std::mem::take(world)).unwrap();
        Ok(())
    });
    let queued = commands.spawn((Health(1), Speed(1)));
    assert_eq!(commands.apply(&mut world).unwrap_err().rejected[0].cause, WorldError::WrongWorld);

    world.spawn_batch([(Health(2), Speed(2))]);
    assert_eq!(world.query_mut::<(&mut Health, &mut Speed)>().into_iter().count(), 1);
    let mut original = receiver.recv().unwrap();
    commands.apply(&mut original).unwrap();
    assert_eq!(original.get(queued), Some(&Health(1)));
}

#[test]
fn guards_from_next_stay_valid_through_a_fold_of_the_rest() {
    for (taken, is_read) in (0..7).flat_map(|taken| [(taken, false), (taken, true)]) {
        let mut world = World::new();
        world.group::<(Health, Speed)>().unwrap();
        world.spawn_batch((0..70).map(|_| (Health(0), Speed(0))));
        let mut reader = is_read.then(|| world.change_reader::<Speed>());
        reader.iter_mut().for_each(|reader| drop(reader.read(&world)));

        let mut rows = world.query_mut::<(&mut Health, &mut Speed)>().into_iter();
        let mut held = Vec::from_iter(rows.by_ref().take(taken));
        rows.for_each(|row| {
            held.push(row);
            held.iter_mut().for_each(|(health, speed)| (health.0, speed.0) = (health.0 + 1, speed.0 + 1));
        });
        let expected = (0..70).map(|row: usize| (70 - row.max(taken)) as u32).map(|n| (Health(n), Speed(n)));
        assert!(world.query::<(&Health, &Speed)>().iter().map(|(&health, &speed)| (health, speed)).eq(expected));
        reader.iter_mut().for_each(|reader| assert_eq!(reader.read(&world).len(), 70));
    }
}

#[test]
fn a_reader_coerced_to_a_supertype_reaches_no_values() {
    let mut world = World::new();
    world.spawn(((|_| ()) as fn(&u8),));
    let mut coerced: ChangeReader<fn(&'static u8)> = world.change_reader::<fn(&u8)>();
    assert_eq!(panic_of(|| coerced.read(&world).count()), "a column holds the type that its source names");
}

#[test]
fn both_sides_of_a_partition_write_at_once_and_readers_see_it() {
    for grouped in [false, true] {
        let mut world = World::new();
        if grouped {
            world.group::<(Health, Speed)>().unwrap();
        }
        let units = world.spawn_batch((0..300).map(|n| (Health(0), Speed(n))));
        world.insert_batch(units.iter().step_by(100).map(|&unit| (unit, (Frozen,)))).unwrap();
        world.insert(units[1], (1_u8,)).unwrap();
        let mut reader = world.diff_reader::<Health>();
        diffs(&mut reader, &world);

        let (mut frozen, others) = world.query_mut::<(&mut Health, &Speed)>().partition::<Frozen>();
        let (mut marked, mut plain) = others.partition::<u8>();
        assert!(frozen.get_mut(units[1]).is_none() && plain.get_mut(units[0]).is_none());
        assert!(plain.get_mut(units[1]).is_none() && marked.get_mut(units[1]).is_some());
        let mut held: Vec<_> = frozen.iter_mut().map(|(health, _)| health).collect();
        plain.for_each(|(mut health, speed)| {
            health.0 = speed.0;
            held.iter_mut().for_each(|health| health.0 += 1);
        });

        let expected = (0..300)
            .filter(|&n| n != 1)
            .map(|n| (units[n as usize], Some(Health(0)), Some(Health(if n % 100 == 0 { 296 } else { n }))));
        assert_eq!(diffs(&mut reader, &world), Vec::from_iter(expected));
    }
}
