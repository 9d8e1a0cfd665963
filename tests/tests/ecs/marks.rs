//! Every way to write, on columns long enough for their marks to grow and their rows to move between words.

use std::collections::{BTreeMap, BTreeSet};

use mirrorset::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Counter(u32);
struct Partner;
struct Rare;

/// Which entities a step touches: those with a remainder of zero.
#[derive(Clone, Copy, Debug)]
struct Every(u32);

impl Every {
    fn picks(self, entity: Entity) -> bool {
        entity.index().is_multiple_of(self.0)
    }
}

/// Each write adds one, so a value has been written exactly if it differs.
fn bump(every: Every) -> impl Fn((Entity, Mut<'_, Counter>)) + Copy {
    move |(entity, mut counter)| {
        if every.picks(entity) {
            counter.0 += 1;
        }
    }
}

fn step(world: &mut World, kind: u8, every: Every, serial: u32) {
    let (picked, bump) = (Vec::from_iter(world.entities().filter(|&entity| every.picks(entity))), bump(every));
    let fresh = Counter(serial << 16);
    match kind {
        0 => _ = world.spawn_batch((0..700).map(|_| (fresh,))),
        1 => _ = world.spawn_batch((0..400).map(|_| (fresh, Partner))),
        2 => picked.into_iter().for_each(|entity| world.despawn(entity).unwrap()),
        3 => world.insert_batch(picked.into_iter().map(|entity| (entity, (fresh,)))).unwrap(),
        4 => world.insert_batch(picked.into_iter().map(|entity| (entity, (Partner, Rare)))).unwrap(),
        5 => _ = world.remove_batch::<Counter>(picked),
        6 => _ = world.remove_batch::<Partner>(picked),
        7 => world.query_mut::<(Entity, &mut Counter)>().with::<Partner>().for_each(bump),
        8 => world.query_mut::<(Entity, &mut Counter)>().with::<Rare>().for_each(bump),
        9 => world.query_mut::<(Entity, Option<&mut Counter>)>().with::<Partner>().for_each(|(entity, counter)| {
            counter.into_iter().for_each(|counter| bump((entity, counter)));
        }),
        10 => world.query_mut::<(Entity, Or<(&mut Counter, &Rare)>)>().for_each(|(entity, (counter, _))| {
            counter.into_iter().for_each(|counter| bump((entity, counter)));
        }),
        11 => {
            // Guards that outlive their loop, the first of which come one by one.
            let mut items = world.query_mut::<(Entity, &mut Counter)>().into_iter();
            let mut guards = Vec::from_iter(std::iter::from_fn(|| items.next()).take(70));
            items.for_each(|item| guards.push(item));
            guards.into_iter().rev().for_each(bump);
        }
        12 => world.query_mut::<(Entity, &mut Counter)>().split(3, 50, |parts| {
            parts.into_iter().rev().for_each(|part| part.into_iter().for_each(bump));
        }),
        13 => {
            if let Ok((counters, _)) = world.query_mut::<(&mut Counter, &Partner)>().into_slices() {
                counters.iter_mut().for_each(|counter| counter.0 += 1);
            }
        }
        _ => _ = world.group::<(Counter, Partner)>(),
    }
}

proptest! {
    #![proptest_config(mirrorset_tests::seeded(8))]

    #[test]
    fn readers_of_a_long_column_get_exactly_what_was_written(
        steps in vec((0..15_u8, prop::sample::select(&[1, 2, 3, 63, 64, 200][..]), 0..8_usize), 50),
        keeps_old_values: bool,
    ) {
        let mut world = World::new();
        world.spawn_batch((0..1_024).map(|_| (Counter(0),)));
        let mut readers = [(); 2].map(|()| (world.change_reader::<Counter>(), BTreeMap::new()));
        let mut differ = keeps_old_values.then(|| world.diff_reader::<Counter>());
        for (serial, (kind, every, turn)) in (1..).zip(steps) {
            step(&mut world, kind, Every(every), serial);
            let Some((reader, seen)) = readers.get_mut(turn.saturating_sub(3)) else { continue };
            let now = BTreeMap::from_iter(world.query::<(Entity, &Counter)>().iter().map(|(id, &value)| (id, value)));
            let ids = BTreeSet::from_iter(seen.keys().chain(now.keys()).copied());
            let diffs = ids.into_iter().map(|id| (id, seen.get(&id).copied(), now.get(&id)));
            let wanted = Vec::from_iter(diffs.filter(|(_, old, new)| old.as_ref() != *new));

            let mut changes = Vec::new();
            reader.read(&world).for_each(|change| changes.push((change.entity, change.kind == ChangeKind::Added, change.new)));
            changes.sort_by_key(|change| change.0);
            prop_assert_eq!(changes, Vec::from_iter(wanted.iter().map(|&(id, old, new)| (id, old.is_none(), new))));
            if let Some(differ) = differ.as_mut().filter(|_| turn == 4) {
                let mut diffs = Vec::from_iter(differ.read(&world).map(|diff| (diff.entity, diff.old, diff.new)));
                diffs.sort_by_key(|diff| diff.0);
                prop_assert_eq!(diffs, wanted);
            }
            *seen = now;
        }
    }
}
