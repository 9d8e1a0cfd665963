use std::collections::{BTreeMap, HashSet};

use mirrorset::ecs::Source;
use mirrorset::history::*;
use mirrorset::prelude::*;
use mirrorset_tests::seeded;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::edits::*;
use crate::fixture::*;

fn whole(world: &World) -> (String, [Vec<Entity>; 6]) {
    (state(world), order(world))
}

/// Gives each new entity a number that no other has had, in any timeline.
fn number_newcomers(world: &mut World, next: &mut u64) {
    for entity in Vec::from_iter(world.query::<Entity>().without::<u64>()) {
        *next += 1;
        world.insert(entity, (*next,)).unwrap();
    }
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn restoring_gives_the_same_world_and_the_same_future(
        grouped: bool,
        stretches in vec((edits(20), any::<u8>()), 1..6),
        future in edits(20),
    ) {
        let (mut world, registry) = (world_of(&[], grouped), registry());
        let mut taken = Vec::new();
        for (edits, pick) in stretches {
            apply(&mut world, &edits);
            let (snapshot, then) = (Snapshot::take(&world, &registry)?, whole(&world));
            apply(&mut world, &future);
            taken.push((snapshot, then, whole(&world)));

            let (snapshot, then, later) = &taken[usize::from(pick) % taken.len()];
            for world in [&mut world, &mut world_of(&edits, grouped)] {
                snapshot.restore(world)?;
                prop_assert_eq!(&whole(world), then);
                apply(world, &future);
                prop_assert_eq!(&whole(world), later);
            }
        }
    }

    #[test]
    fn rewinding_and_replaying_gives_the_same_frames(
        grouped: bool,
        start in edits(60),
        script in vec((edits(6), 0..12_usize, any::<bool>()), 1..16),
    ) {
        let mut world = world_of(&start, grouped);
        let mut checkpoints = Checkpoints::new(&mut world, &registry(), 8);
        let mut frames = Vec::new();
        for (edits, back, replay) in script {
            let (checkpoint, before) = (checkpoints.save(&mut world)?, whole(&world));
            apply(&mut world, &edits);
            frames.push((checkpoint, before, edits, whole(&world)));
            if back >= checkpoints.iter().len() {
                continue;
            }
            let undone = frames.split_off(frames.len() - 1 - back);
            checkpoints.rewind(&mut world, undone[0].0)?;
            prop_assert_eq!(&whole(&world), &undone[0].1);
            for (position, (checkpoint, before, edits, after)) in undone.into_iter().enumerate() {
                if replay || position == 0 {
                    let checkpoint = if position == 0 { checkpoint } else { checkpoints.save(&mut world)? };
                    apply(&mut world, &edits);
                    prop_assert_eq!(&whole(&world), &after);
                    frames.push((checkpoint, before, edits, after));
                }
            }
        }
    }

    #[test]
    fn no_reader_takes_a_stranger_for_the_entity_it_knew(script in vec((edits(5), 0..6, any::<u8>(), any::<bool>()), 1..30)) {
        let (mut world, mut registry, mut next) = (World::new(), registry(), 0);
        registry.keep::<u64>("number").unwrap();
        let mut checkpoints = Checkpoints::new(&mut world, &registry, 4);
        let mut snapshots = vec![Snapshot::take(&world, &registry)?];
        let (mut census, mut known) = (world.source_reader(Source::entities()), BTreeMap::new());
        for (edits, action, pick, read) in script {
            apply(&mut world, &edits);
            number_newcomers(&mut world, &mut next);
            match action {
                0 => snapshots.push(Snapshot::take(&world, &registry)?),
                1 => snapshots[usize::from(pick) % snapshots.len()].restore(&mut world)?,
                2 | 3 => drop(checkpoints.save(&mut world)?),
                _ => if let Some(&checkpoint) = Vec::from_iter(checkpoints.iter()).get(usize::from(pick % 3)) {
                    let outcome = checkpoints.rewind(&mut world, checkpoint);
                    prop_assert!(matches!(outcome, Ok(()) | Err(HistoryError::CheckpointGone)));
                },
            }
            if read {
                for (entity, kind) in news(&mut census, &world) {
                    match kind {
                        ChangeKind::Added => prop_assert_eq!(known.insert(entity, *world.get::<u64>(entity).unwrap()), None),
                        ChangeKind::Removed => prop_assert!(known.remove(&entity).is_some()),
                        ChangeKind::Changed => {}
                    }
                }
                prop_assert_eq!(&known, &world.query::<(Entity, &u64)>().iter().map(|(id, &number)| (id, number)).collect());
            }
        }
    }

    #[test]
    fn undoing_everything_gives_the_start(grouped: bool, start in edits(30), script in vec((edits(8), 0..8), 1..16)) {
        let mut world = world_of(&start, grouped);
        let mut undo = Undo::new(&mut world, &registry());
        let (mut states, mut at) = (vec![state(&world)], 0);
        let mut issued = HashSet::<Entity>::from_iter(world.entities());
        for (edits, action) in script {
            match action {
                0 => at -= usize::from(undo.undo(&mut world)?.is_some()),
                1 => at += usize::from(undo.redo(&mut world)?.is_some()),
                _ => {
                    let before = HashSet::<Entity>::from_iter(world.entities());
                    undo.begin(&mut world, "edit")?;
                    apply(&mut world, &edits);
                    prop_assert!(world.entities().all(|entity| before.contains(&entity) || issued.insert(entity)));
                    if action == 2 {
                        undo.cancel(&mut world)?;
                    } else if undo.commit(&mut world)? {
                        at += 1;
                        states.splice(at.., [state(&world)]);
                    }
                }
            }
            prop_assert_eq!(&state(&world), &states[at]);
        }
        while undo.undo(&mut world)?.is_some() {}
        prop_assert_eq!(&state(&world), &states[0]);
        for expected in &states[1..] {
            prop_assert!(undo.redo(&mut world)?.is_some());
            prop_assert_eq!(&state(&world), expected);
        }
    }

    #[test]
    fn loading_gives_the_saved_world(start in edits(60), other in edits(30)) {
        let (mut world, registry) = (world_of(&start, false), registry());
        let (json, expected) = (SavedWorld::of(&world, &registry)?.to_json(), state(&world));
        let saved = SavedWorld::from_json(&json)?;

        let mut fresh = World::new();
        saved.load(&mut fresh, &registry)?;
        prop_assert_eq!(&state(&fresh), &expected);
        prop_assert_eq!(SavedWorld::of(&fresh, &registry)?.to_json(), json);

        let mut used = world_of(&other, true);
        used.clear();
        used.remove_resource::<Score>();
        apply(&mut world, &other);
        for (loaded, world) in [(saved.load(&mut used, &registry)?, &used), (saved.revert(&mut world, &registry)?, &world)] {
            let saved_ids = BTreeMap::from_iter(loaded.iter().map(|(saved, entity)| (entity, saved)));
            prop_assert_eq!(&state_under(world, |entity| saved_ids.get(&entity).copied()), &expected);
        }
    }

    #[test]
    fn a_replica_equals_its_source(script in vec((edits(8), 0..8, any::<bool>()), 1..20)) {
        let (mut source, mut copy, registry) = (World::new(), World::new(), registry());
        let (mut reader, mut replica) = (DeltaReader::new(&mut source, &registry), Replica::new());
        let (mut undo, mut snapshot) = (Undo::new(&mut source, &registry), Snapshot::take(&source, &registry)?);
        for (edits, action, send) in script {
            match action {
                0 => snapshot = Snapshot::take(&source, &registry)?,
                1 => snapshot.restore(&mut source)?,
                2 | 3 => drop(undo.undo(&mut source)?),
                _ => undo.record(&mut source, "edit", |world| {
                    apply(world, &edits);
                    Ok::<_, HistoryError>(())
                })?,
            }
            if send {
                let packet = serde_json::to_string(&reader.read(&source)?)?;
                replica.apply(&mut copy, &registry, &serde_json::from_str(&packet)?)?;
                prop_assert_eq!(state_under(&copy, |local| replica.remote(local)), state(&source));
            }
        }
    }

    #[test]
    fn every_kind_of_history_can_share_one_world(script in vec((edits(5), 0..9), 1..40)) {
        let (mut world, registry) = (world_of(&[], true), registry());
        let (mut undo, mut checkpoints) = (Undo::new(&mut world, &registry), Checkpoints::new(&mut world, &registry, 3));
        let (mut snapshot, mut checkpoint) = ((Snapshot::take(&world, &registry)?, whole(&world)), None);
        for (edits, action) in script {
            apply(&mut world, &edits);
            // Calls out of turn are refused. Every restore that is accepted must be exact.
            match action {
                0 | 1 => drop(undo.begin(&mut world, "edit")),
                2 | 3 => drop(undo.commit(&mut world)),
                4 => drop(undo.undo(&mut world)),
                5 => checkpoint = Some((checkpoints.save(&mut world)?, whole(&world))),
                6 => if let Some((checkpoint, then)) = &checkpoint {
                    checkpoints.rewind(&mut world, *checkpoint)?;
                    prop_assert_eq!(&whole(&world), then);
                },
                7 => snapshot = (Snapshot::take(&world, &registry)?, whole(&world)),
                _ => {
                    snapshot.0.restore(&mut world)?;
                    prop_assert_eq!(&whole(&world), &snapshot.1);
                    checkpoint = None;
                }
            }
            prop_assert_eq!(world.len(), world.entities().count());
        }
    }
}
