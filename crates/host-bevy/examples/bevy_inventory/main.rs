//! An ordinary bevy game, whose state is all in bevy, with a declared and searchable inventory.
//!
//! Click loot to pick it up, type to search the bag, and click a price to sell one.

mod inventory;
#[path = "../support/mod.rs"]
mod support;

use bevy::prelude::*;
use inventory::{Search, inventory};
use mirrorset_host_bevy::prelude::*;
use support::{side_panel, windowed_app};

const GOODS: [(&str, u32); 8] = [
    ("Ruby", 90),
    ("Amber", 30),
    ("Iron ore", 4),
    ("Herb", 2),
    ("Emerald", 70),
    ("Silver ore", 15),
    ("Sapphire", 80),
    ("Mushroom", 3),
];

/// On the ground, or in the bag.
#[derive(Component, Clone)]
struct Item {
    name: &'static str,
    price: u32,
    color: Color,
}

/// How many of an item are in the bag.
#[derive(Component, Clone)]
struct Carried(u32);

#[derive(Resource, Clone, Default)]
struct Gold(u32);

fn main() -> AppExit {
    windowed_app("Inventory")
        .init_resource::<Gold>()
        .init_resource::<Search>()
        .add_systems(Startup, scatter_loot)
        .add_systems(Update, spin_loot)
        .add_plugins(MirrorsetPlugin)
        .mirror::<Item>()
        .mirror::<Carried>()
        .mirror_resource::<Gold>()
        .mirror_resource::<Search>()
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((side_panel(320), ViewRoot::new(inventory))))
        .run()
}

fn scatter_loot(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut paints: ResMut<Assets<ColorMaterial>>) {
    for (kind, (name, price)) in (0..).zip(GOODS) {
        let item = Item { name, price, color: Color::hsl(kind as f32 * 42.0, 0.7, 0.6) };
        let shape =
            (Mesh2d(meshes.add(RegularPolygon::new(24.0, 3 + kind % 4))), MeshMaterial2d(paints.add(item.color)));
        for spot in [kind, kind + 11, kind + 22] {
            let place = Transform::from_xyz(-410.0 + 100.0 * (spot % 6) as f32, 220.0 - 110.0 * (spot / 6) as f32, 0.0);
            commands.spawn((item.clone(), shape.clone(), place)).observe(pick_up);
        }
    }
}

fn spin_loot(mut loot: Query<&mut Transform, With<Item>>, time: Res<Time>) {
    loot.iter_mut().for_each(|mut transform| transform.rotate_z(time.delta_secs()));
}

fn pick_up(
    click: On<PointerClick>,
    items: Query<&Item>,
    mut bag: Query<(&Item, &mut Carried)>,
    mut commands: Commands,
) -> Result {
    let found = items.get(click.entity)?;
    match bag.iter_mut().find(|(item, _)| item.name == found.name) {
        Some((_, mut carried)) => carried.0 += 1,
        None => _ = commands.spawn((found.clone(), Carried(1))),
    }
    commands.entity(click.entity).despawn();
    Ok(())
}
