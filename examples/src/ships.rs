//! The ships game: its state, its script, and its two views, declared.

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::MockTree;
use mirrorset::reconcile::mock::game::{Anchored, Class, GameHost, Name, Pivot, Position, Touched};

/// How long the game lasts.
pub const FRAMES: u32 = 6;
/// How long a frame lasts.
pub const FRAME_SECONDS: f32 = 0.5;

/// A ship knows where it is going, and nothing of how it is shown.
#[derive(Clone, Debug)]
pub struct Ship {
    /// What it is called.
    pub name: &'static str,
    /// Where it flies to.
    pub goal: Vec3,
}

/// The game's view: a model for each ship, which physics moves and a touch destroys.
pub fn ships<H: GameHost>() -> Rule<H> {
    let mover = Template::new(Class::BodyPosition).bind(Position, |ship: &Ship| ship.goal);
    let hull = Template::new(Class::Part).set(Name, "Hull").on(Touched, |cx, _| cx.despawn()).child(mover);
    let model =
        Template::new(Class::Model).bind(Name, |ship: &Ship| ship.name.into()).sync_transform(Pivot).child(hull);
    Rule::new::<With<Ship>>(model).on_lost(Lost::Despawn)
}

/// The minimap's view: a blip for each ship.
pub fn blips<H: GameHost>() -> Rule<H> {
    let blip = Template::new(Class::Frame).bind(Name, |ship: &Ship| ship.name.into()).bind(Position, map_position);
    Rule::new::<With<Ship>>(blip)
}

/// Where the minimap, which looks down from above, shows something.
pub fn map_position(transform: &Transform) -> Vec3 {
    Vec3::new(transform.translation.x, transform.translation.z, 0.0) / 10.0
}

/// The gameplay of one frame. It touches the world alone.
pub fn play(world: &mut World, frame: u32) {
    let ship = |name, from: [f32; 3], goal: [f32; 3]| {
        (Ship { name, goal: goal.into() }, Transform::from_translation(from.into()))
    };
    match frame {
        0 => drop(world.spawn_batch([
            ship("Scout", [0.0, 0.0, 0.0], [20.0, 0.0, 0.0]),
            ship("Rammer", [0.0, 0.0, 10.0], [30.0, 0.0, 10.0]),
            ship("Diver", [0.0, -38.0, 20.0], [0.0, -90.0, 20.0]),
            ship("Jumper", [0.0, 0.0, 30.0], [90.0, 0.0, 30.0]),
        ])),
        4 => {
            for (ship, mut transform) in world.query_mut::<(&Ship, &mut Transform)>() {
                if ship.name == "Jumper" {
                    transform.translation.x = 80.0;
                }
            }
        }
        _ => {}
    }
}

/// Puts a rock in the Rammer's way. It is the host's own, and no entity.
pub fn add_scenery(tree: &mut MockTree<Class>) {
    let (rock, part) = (tree.create(Class::Model), tree.create(Class::Part));
    let built = tree
        .set(rock, Name, "Rock")
        .and(tree.set(rock, Pivot, Pose::from_translation(Vec3::new(10.0, 0.0, 10.0))))
        .and(tree.set(part, Anchored, true))
        .and(tree.set_parent(part, rock))
        .and(tree.set_parent(rock, tree.root()));
    built.expect("both instances are new");
}
