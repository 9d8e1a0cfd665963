//! Makes the parts of a model follow its pivot.
//!
//! A file stores each part's place in the world, so moving a model means moving all that is in it. Each
//! place is worked out from where the instance is *at rest*, so no error builds up over many moves.

use std::collections::HashMap;

use mirrorset_transform::Pose;
use mirrorset_transform::glam::Affine3A;
use rbx_dom_weak::types::{CFrame, Ref, Variant};
use rbx_dom_weak::{Instance, Ustr, ustr};

use crate::error::ModelError;
use crate::reflection::is_a;
use crate::tree::Tree;
use crate::value::{cframe, frame_in, rotation, vec3};

const PART_PLACE: &str = "CFrame";
const MODEL_PLACE: &str = "WorldPivotData";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pivot {
    pub(crate) pose: Pose,
    /// Whether the model came from a file, where one without a pivot of its own turns about its primary part.
    pub(crate) is_loaded: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Pivots {
    poses: HashMap<Ref, Pivot>,
    /// For each instance that a pivot has moved, what its place would be otherwise.
    rests: HashMap<Ref, Option<Variant>>,
}

/// The property that says where an instance is.
pub(crate) fn place_property(instance: &Instance) -> Option<Ustr> {
    [("BasePart", PART_PLACE), ("Model", MODEL_PLACE)]
        .into_iter()
        .find_map(|(class, property)| is_a(&instance.class, class).then(|| ustr(property)))
}

pub(crate) fn is_place(instance: &Instance, property: Ustr) -> bool {
    matches!(property.as_str(), PART_PLACE | MODEL_PLACE) && place_property(instance) == Some(property)
}

impl Pivots {
    pub(crate) fn set(&mut self, tree: &mut Tree, instance: Ref, pivot: Pivot) -> Result<(), ModelError> {
        let target = tree.get(instance)?;
        if place_property(target).is_none() {
            let (class, property) = (target.class.to_string(), "Pivot".to_owned());
            return Err(ModelError::UnknownProperty { class, property, suggestion: None });
        }
        self.poses.insert(instance, pivot);
        self.carry(tree, instance);
        Ok(())
    }

    pub(crate) fn clear(&mut self, tree: &mut Tree, instance: Ref) {
        if self.poses.remove(&instance).is_some() {
            self.carry(tree, instance);
        }
    }

    fn has_pose(&self, instance: Ref) -> bool {
        self.poses.contains_key(&instance)
    }

    /// Where the place of a moved instance is kept.
    pub(crate) fn rest(&self, instance: Ref) -> Option<&Option<Variant>> {
        self.rests.get(&instance)
    }

    /// To be called when an instance's place has been written: that is where it now rests.
    pub(crate) fn rest_anew(&mut self, tree: &mut Tree, instance: Ref) {
        self.rests.remove(&instance);
        self.carry(tree, instance);
    }

    pub(crate) fn forget(&mut self, instance: Ref) {
        self.poses.remove(&instance);
        self.rests.remove(&instance);
    }

    /// Puts a subtree where the nearest pivot at or above it says, or back at rest.
    pub(crate) fn carry(&mut self, tree: &mut Tree, top: Ref) {
        if self.poses.is_empty() && self.rests.is_empty() {
            return;
        }
        let carrier = tree.lineage(top).find_map(|above| {
            let Pivot { pose, is_loaded } = *self.poses.get(&above)?;
            let to = Affine3A::from_rotation_translation(pose.rotation, pose.translation);
            Some((above, to, to * self.resting_pivot(tree, above, is_loaded).inverse()))
        });
        for referent in tree.subtree(top, |below| !self.has_pose(below)) {
            let Ok(instance) = tree.get_mut(referent) else { continue };
            let Some(property) = place_property(instance) else { continue };
            let place = match carrier {
                Some((carrier, pivot, motion)) => {
                    let rest =
                        self.rests.entry(referent).or_insert_with(|| instance.properties.get(&property).cloned());
                    let frame = frame_of(if referent == carrier { pivot } else { motion * affine_in(rest.as_ref()) });
                    Some(if property == PART_PLACE { frame.into() } else { Some(frame).into() })
                }
                None => match self.rests.remove(&referent) {
                    Some(rest) => rest,
                    None => continue,
                },
            };
            match place {
                Some(place) => instance.properties.insert(property, place),
                None => instance.properties.remove(&property),
            };
        }
    }

    fn resting_pivot(&self, tree: &Tree, carrier: Ref, is_loaded: bool) -> Affine3A {
        let resting = |referent| {
            let instance = tree.get(referent).ok()?;
            let current = || instance.properties.get(&place_property(instance)?);
            self.rests.get(&referent).map_or_else(current, Option::as_ref).filter(|place| frame_in(place).is_some())
        };
        let primary_part = || match tree.get(carrier).ok()?.properties.get(&ustr("PrimaryPart"))? {
            Variant::Ref(part) if is_loaded => resting(*part),
            _ => None,
        };
        affine_in(resting(carrier).or_else(primary_part))
    }
}

fn affine_in(place: Option<&Variant>) -> Affine3A {
    let affine = |frame: CFrame| Affine3A::from_mat3_translation(rotation(&frame), vec3(frame.position));
    place.and_then(frame_in).map_or(Affine3A::IDENTITY, affine)
}

fn frame_of(affine: Affine3A) -> CFrame {
    cframe(affine.matrix3.into(), affine.translation.into())
}
