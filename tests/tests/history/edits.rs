//! Random changes to a world. Each picks its entities by position, so it means the same in a replay.

use mirrorset::prelude::*;
use proptest::prelude::*;

use crate::fixture::*;

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Spawn(u8),
    SpawnBatch(u8),
    SpawnQueued(u8),
    SpawnAndDropQueued,
    Despawn(u8),
    SetHealth(u8, u8),
    SetSpeed(u8, u8),
    RemoveHealth(u8),
    RemoveSpeed(u8),
    /// Leaves no trace for a reader, yet moves rows if the two components are grouped.
    FlickerSpeed(u8),
    Aim(u8, u8),
    SetParent(u8, u8),
    InsertBefore(u8, u8),
    Detach(u8),
    Dock(u8, u8),
    SetScore(u8),
    Clear,
}

pub fn edit() -> impl Strategy<Value = Edit> {
    (0..60, any::<u8>(), any::<u8>()).prop_map(|(kind, a, b)| match kind {
        0..10 => Edit::Spawn(a),
        10..13 => Edit::SpawnBatch(a),
        13..16 => Edit::SpawnQueued(a),
        16 => Edit::SpawnAndDropQueued,
        17..23 => Edit::Despawn(a),
        23..27 => Edit::SetHealth(a, b),
        27..30 => Edit::SetSpeed(a, b),
        30..32 => Edit::RemoveHealth(a),
        32..34 => Edit::RemoveSpeed(a),
        34..36 => Edit::FlickerSpeed(a),
        36..39 => Edit::Aim(a, b),
        39..47 => Edit::SetParent(a, b),
        47..53 => Edit::InsertBefore(a, b),
        53..55 => Edit::Detach(a),
        55..58 => Edit::Dock(a, b),
        _ if kind == 59 && a < 64 => Edit::Clear,
        _ => Edit::SetScore(a),
    })
}

pub fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec(edit(), 0..=most)
}

pub fn apply(world: &mut World, edits: &[Edit]) {
    for &edit in edits {
        // A cycle, or a sibling without a parent, is refused, which is an edit like any other.
        let _refused = apply_one(world, edit);
    }
}

pub fn world_of(edits: &[Edit], grouped: bool) -> World {
    let mut world = World::new();
    if grouped {
        world.group::<(Health, Speed)>().unwrap();
    }
    apply(&mut world, edits);
    world
}

fn apply_one(world: &mut World, edit: Edit) -> Result<(), WorldError> {
    let all = Vec::from_iter(world.entities());
    let pick = |at: u8| all.get(usize::from(at) % all.len().max(1)).copied().unwrap_or(Entity::DANGLING);
    let name = |seed: u8| Name(format!("n{seed}"));
    match edit {
        Edit::Spawn(seed) if seed % 5 == 0 => drop(world.spawn(())),
        Edit::Spawn(seed) => drop(world.spawn((name(seed), Health(seed.into())))),
        Edit::SpawnBatch(seed) => drop(world.spawn_batch((0..seed % 6).map(|n| (name(n), Health(1), Speed(n.into()))))),
        Edit::SpawnQueued(seed) => {
            let mut commands = world.commands();
            commands.spawn((name(seed), Speed(0)));
            commands.apply(world).unwrap();
        }
        Edit::SpawnAndDropQueued => drop(world.commands().spawn(())),
        Edit::Despawn(at) => world.despawn(pick(at))?,
        Edit::SetHealth(at, value) => world.insert(pick(at), (Health(u32::from(value % 4)),))?,
        Edit::SetSpeed(at, value) => world.insert(pick(at), (Speed(value.into()),))?,
        Edit::RemoveHealth(at) => drop(world.remove::<Health>(pick(at))),
        Edit::RemoveSpeed(at) => drop(world.remove::<Speed>(pick(at))),
        Edit::FlickerSpeed(at) => match world.remove::<Speed>(pick(at)) {
            Some(speed) => world.insert(pick(at), (speed,))?,
            None => drop((world.insert(pick(at), (Speed(0),))?, world.remove::<Speed>(pick(at)))),
        },
        Edit::Aim(at, target) => world.insert(pick(at), (Target(pick(target)),))?,
        Edit::SetParent(child, parent) => world.set_parent::<ChildOf>(pick(child), pick(parent % 4))?,
        Edit::InsertBefore(child, sibling) => world.insert_before::<ChildOf>(pick(child), pick(sibling))?,
        Edit::Detach(child) => drop(world.remove_parent::<ChildOf>(pick(child))),
        Edit::Dock(ship, port) => world.set_parent::<DockedAt>(pick(ship), pick(port))?,
        Edit::SetScore(score) if score % 3 == 0 => drop(world.remove_resource::<Score>()),
        Edit::SetScore(score) => world.insert_resource(Score(score.into())),
        Edit::Clear => world.clear(),
    }
    Ok(())
}
