//! The state: a floor, boxes above it, and two things that happen to them.

use mirrorset_ecs::{Entity, World, WorldError};
use mirrorset_transform::Transform;
use mirrorset_transform::glam::{Quat, Vec3};

pub const BOXES: usize = 5_000;
pub const BOX_HALF_EXTENTS: Vec3 = Vec3::splat(0.5);
pub const FLOOR_HALF_EXTENTS: Vec3 = Vec3::new(50.0, 1.0, 50.0);
pub const FLOOR_AT: Vec3 = Vec3::new(0.0, -1.0, 0.0);
/// A body that sinks below this height is lost.
pub const KILL_HEIGHT: f32 = -30.0;

pub const KICK_FRAME: usize = 30;
pub const KICK: Vec3 = Vec3::new(-20.0, 5.0, 0.0);
pub const TELEPORT_FRAME: usize = 300;
pub const TELEPORT_TO: Vec3 = Vec3::new(45.0, 6.0, 45.0);

/// The floor, which counts the boxes that hit it.
pub struct Floor {
    pub hits: usize,
}

pub struct Crate;

/// Sends a box off at this velocity.
pub struct Kick(pub Vec3);

/// Where a box starts: in layers of 25 by 25, each box a little askew, and higher towards one corner.
pub fn start_of(number: usize) -> Transform {
    let (x, z, layer) = ((number % 25) as f32, (number / 25 % 25) as f32, (number / 625) as f32);
    let skew = |stride: usize| (number * stride % 101) as f32 / 101.0 - 0.5;
    let height = 1.0 + layer * 1.2 + (x + z) * 0.25;
    Transform::from_xyz((x - 12.0) * 3.0 + skew(37) * 0.2, height, (z - 12.0) * 3.0 + skew(53) * 0.2)
        .with_rotation(Quat::from_rotation_y(skew(71)))
}

pub struct Scene {
    pub floor: Entity,
    pub boxes: Vec<Entity>,
}

impl Scene {
    pub fn spawn(world: &mut World, boxes: usize) -> Self {
        let floor = world.spawn((Floor { hits: 0 }, Transform::from_translation(FLOOR_AT)));
        Self { floor, boxes: world.spawn_batch((0..boxes).map(|number| (Crate, start_of(number)))) }
    }

    /// The box that goes over the edge.
    pub fn kicked(&self) -> Entity {
        self.boxes[0]
    }

    pub fn teleported(&self) -> Entity {
        self.boxes[self.boxes.len() - 1]
    }

    /// The game's logic, which knows nothing of rapier.
    pub fn play(&self, world: &mut World, frame: usize) -> Result<(), WorldError> {
        match frame {
            KICK_FRAME => world.insert(self.kicked(), (Kick(KICK),)),
            TELEPORT_FRAME => world.insert(self.teleported(), (Transform::from_translation(TELEPORT_TO),)),
            _ => Ok(()),
        }
    }
}
