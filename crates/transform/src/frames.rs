use std::collections::HashMap;

use mirrorset_ecs::{ChildOf, Entity, World};

use crate::{GlobalTransform, Inherit, Transform};

/// The relative error that a trip to world space and back may make.
const NOISE: f32 = 4.0 * f32::EPSILON;

/// What an entity's [`Transform`] is relative to, worked out from its ancestors.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// `None` if no ancestor has a transform. Values then pass through bit for bit.
    above: Option<GlobalTransform>,
    depth: usize,
}

/// Finds the [`Frame`]s of many entities without a propagation, climbing through each ancestor once.
///
/// It remembers ancestors, so make a new one after writing the transform of any that it has passed.
#[derive(Debug, Default)]
pub struct Frames {
    /// The frame that each ancestor gives its children.
    below: HashMap<Entity, Frame>,
    path: Vec<Entity>,
}

impl Frames {
    /// One that remembers nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The frame of an entity in [`ChildOf`]. Costs its ancestors that are not yet remembered.
    pub fn of(&mut self, world: &World, entity: Entity) -> Frame {
        self.of_with(world, entity, |ancestor| world.get(ancestor).copied())
    }

    /// As [`Frames::of`], as if each ancestor had the transform that `local_of` gives. Ancestors are
    /// remembered, so give the same function to every call.
    pub fn of_with(&mut self, world: &World, entity: Entity, local_of: impl Fn(Entity) -> Option<Transform>) -> Frame {
        let mut frame = Frame::default();
        for ancestor in world.hierarchy::<ChildOf>().ancestors(entity) {
            if let Some(&known) = self.below.get(&ancestor) {
                frame = known;
                break;
            }
            self.path.push(ancestor);
        }
        while let Some(ancestor) = self.path.pop() {
            let own = local_of(ancestor).map(|local| local.inherit(frame.above.as_ref()));
            frame = Frame { above: own.or(frame.above), depth: frame.depth + 1 };
            self.below.insert(ancestor, frame);
        }
        frame
    }
}

impl Frame {
    /// How many ancestors the entity has.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// A local transform in world space, less any [shear](GlobalTransform::to_transform).
    pub fn to_world(&self, local: Transform) -> Transform {
        self.above.map_or(local, |above| local.inherit(Some(&above)).to_transform())
    }

    /// The local transform that results from overwriting parts of `local` in world space. `None` if
    /// the frame is scaled to nothing on some axis.
    ///
    /// A translation, rotation or scale that `overwrite` leaves alone, or changes by no more than
    /// rounding could, keeps its local value exactly. `overwrite` may be called twice.
    pub fn edit_in_world(&self, mut local: Transform, overwrite: impl Fn(&mut Transform)) -> Option<Transform> {
        let Some(above) = self.above else {
            overwrite(&mut local);
            return Some(local);
        };
        let now_and_wanted = |local| {
            let now = self.to_world(local);
            let mut wanted = now;
            overwrite(&mut wanted);
            (now, wanted)
        };

        let (now, wanted) = now_and_wanted(local);
        let pose = above.local_pose(wanted.pose(), local.scale)?;
        let extent = now.translation.abs().max(above.translation().abs()).max_element();
        if !now.translation.abs_diff_eq(wanted.translation, NOISE * extent) {
            local.translation = pose.translation;
        }
        if ![wanted.rotation, -wanted.rotation].iter().any(|&turn| now.rotation.abs_diff_eq(turn, NOISE)) {
            local.rotation = pose.rotation;
        }

        // Under an uneven scale, turning has changed the world scale.
        let (now, wanted) = now_and_wanted(local);
        if !(wanted.scale - now.scale).abs().cmple(now.scale.abs() * NOISE).all() {
            local.scale = GlobalTransform::from(wanted).relative_to(&above)?.scale;
            let facing =
                if wanted.scale.min_element() < 0.0 { GlobalTransform::from(wanted).pose() } else { wanted.pose() };
            local.rotation = above.local_pose(facing, local.scale)?.rotation;
        }
        Some(local)
    }
}
