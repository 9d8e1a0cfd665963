//! Memory follows what the world holds, whatever its size.

use std::collections::BTreeMap;

use mirrorset::prelude::*;
use mirrorset_tests::{measure_allocations, seeded};
use proptest::prelude::*;

use crate::fixtures::*;

#[test]
fn a_rare_component_takes_memory_for_its_owners_only() {
    for entities in [10_000, 100_000] {
        let mut world = World::new();
        let units = world.spawn_batch(std::iter::repeat_n((), entities));
        let owners = units.iter().step_by(entities / 50);
        let held = measure_allocations(|| owners.for_each(|&unit| world.insert(unit, (Health(1),)).unwrap()));
        assert!(held.bytes_current < 16_000, "{} bytes among {entities}", held.bytes_current);
    }
}

#[test]
fn following_entities_takes_under_a_byte_for_each() {
    let mut world = World::new();
    world.spawn_batch(std::iter::repeat_n((), 100_000));
    let peak = measure_allocations(|| {
        assert_eq!(world.source_reader(mirrorset::ecs::Source::entities()).read(&world).len(), 100_000);
    });
    assert!(peak.bytes_max < 100_000, "{} bytes", peak.bytes_max);
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Owners come and go, at every density from one in thousands to one in ten.
    #[test]
    fn a_component_is_found_as_it_goes_from_rare_to_common(
        steps in prop::collection::vec((0..5_u8, prop::collection::vec(0..6000_usize, 1..12)), 1..200),
    ) {
        let (mut world, mut truth) = (World::new(), BTreeMap::new());
        let mut units = world.spawn_batch(std::iter::repeat_n((), 6000));
        for (number, (action, picks)) in (0..).zip(steps) {
            let picked = Vec::from_iter(picks.iter().map(|&pick| units[pick]));
            match action {
                0 | 1 => world.insert_batch(picked.iter().map(|&unit| (unit, (Health(number),)))).unwrap(),
                2 => picked.iter().for_each(|&unit| world.insert(unit, (Health(number),)).unwrap()),
                3 => {
                    let owners = Vec::from_iter(truth.keys().copied().skip(picks[0] % 7).step_by(9));
                    prop_assert_eq!(world.remove_batch::<Health>(owners.iter().copied()), owners.len());
                    truth.retain(|unit, _| !owners.contains(unit));
                }
                _ => {
                    let Some((doomed, _)) = truth.pop_last() else { continue };
                    world.despawn(doomed).unwrap();
                    units[doomed.index() as usize] = world.spawn(());
                    prop_assert!(!world.has::<Health>(doomed));
                }
            }
            truth.extend(picked.into_iter().filter(|_| action < 3).map(|unit| (unit, Health(number))));
            prop_assert!(truth.iter().all(|(&unit, health)| world.get(unit) == Some(health)));
        }
        prop_assert!(units.iter().all(|unit| world.get(*unit) == truth.get(unit)));
        prop_assert_eq!(world.query::<&Health>().iter().count(), truth.len());
    }
}
