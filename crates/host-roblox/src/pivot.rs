//! Makes the parts of a model follow its pivot.
//!
//! A file stores each part's place in the world, so moving a model means moving all that is in it. Each
//! place is worked out from where the instance is *at rest*, so no error builds up over many moves.

use std::collections::{HashMap, HashSet};

use mirrorset_transform::Pose;
use mirrorset_transform::glam::{Affine3A, Vec3, Vec4};
use rbx_dom_weak::types::{CFrame, Ref, Variant};
use rbx_dom_weak::{Instance, Ustr, ustr};

use crate::error::ModelError;
use crate::reflection::{Declared, is_a};
use crate::tree::Tree;
use crate::value::{Value, cframe, frame_in, rotation, target_of, vec3};

const PART_PLACE: &str = "CFrame";
const MODEL_PLACE: &str = "WorldPivotData";
const OFFSET: &str = "PivotOffset";
const PRIMARY_PART: &str = "PrimaryPart";
const SIZE: &str = "Size";

/// A pivot that has been set.
#[derive(Clone, Copy, Debug)]
struct Pivot {
    pose: Pose,
    /// Whether the instance came from a file. A model that did not is laid out around its stored pivot.
    is_loaded: bool,
    /// Where the pivot is while everything is at rest.
    origin: Affine3A,
}

#[derive(Debug, Default)]
pub(crate) struct Pivots {
    pivots: HashMap<Ref, Pivot>,
    /// For each instance that a pivot has moved, what its place would be otherwise.
    rests: HashMap<Ref, Option<Variant>>,
    /// The pivots whose origins may have moved.
    stale: HashSet<Ref>,
}

/// The property that says where an instance is.
fn place_property(instance: &Instance) -> Option<Ustr> {
    [("BasePart", PART_PLACE), ("Model", MODEL_PLACE)]
        .into_iter()
        .find_map(|(class, property)| is_a(&instance.class, class).then(|| ustr(property)))
}

pub(crate) fn is_place(instance: &Instance, property: Ustr) -> bool {
    matches!(property.as_str(), PART_PLACE | MODEL_PLACE) && place_property(instance) == Some(property)
}

impl Pivots {
    pub(crate) fn set(
        &mut self,
        tree: &mut Tree,
        instance: Ref,
        pose: Pose,
        is_loaded: bool,
    ) -> Result<(), ModelError> {
        let target = tree.get(instance)?;
        if place_property(target).is_none() {
            let (class, property) = (target.class.to_string(), "Pivot".to_owned());
            return Err(ModelError::UnknownProperty { class, property, suggestion: None });
        }
        // Every part of the model would get a place that is not a number.
        if !pose.translation.is_finite() || Vec4::from(pose.rotation).try_normalize().is_none() {
            return Err(ModelError::BadPivot(format!("{pose:?}")));
        }
        let origin = self.origin(tree, instance, is_loaded);
        self.pivots.insert(instance, Pivot { pose, is_loaded, origin });
        self.carry(tree, instance);
        Ok(())
    }

    pub(crate) fn get(&self, tree: &Tree, instance: Ref, is_loaded: bool) -> Option<Pose> {
        place_property(tree.get(instance).ok()?)?;
        match self.pivots.get(&instance) {
            Some(pivot) => Some(pivot.pose),
            None => Pose::from_variant(&frame_of(pivot_of(tree, instance, is_loaded, stored_place)).into()),
        }
    }

    pub(crate) fn clear(&mut self, tree: &mut Tree, instance: Ref) {
        if self.pivots.remove(&instance).is_some() {
            self.carry(tree, instance);
        }
    }

    /// Where the place of a moved instance is kept.
    pub(crate) fn rest(&self, instance: Ref) -> Option<&Option<Variant>> {
        self.rests.get(&instance)
    }

    /// To be called when a property has been written. A place is where the instance now rests.
    pub(crate) fn note_write(&mut self, tree: &mut Tree, instance: Ref, property: Ustr) {
        if matches!(property.as_str(), PART_PLACE | MODEL_PLACE | OFFSET | PRIMARY_PART | SIZE) {
            self.unsettle(tree, instance);
        }
        if tree.get(instance).is_ok_and(|instance| is_place(instance, property)) {
            self.rests.remove(&instance);
            self.carry(tree, instance);
        }
    }

    /// Has [`Pivots::settle`] look at the pivots at and above an instance that changes, comes or goes.
    pub(crate) fn unsettle(&mut self, tree: &Tree, instance: Ref) {
        if !self.pivots.is_empty() {
            self.stale.extend(tree.lineage(instance).filter(|above| self.pivots.contains_key(above)));
        }
    }

    /// Carries each model whose origin has moved, once for any number of changes inside it.
    pub(crate) fn settle(&mut self, tree: &mut Tree) {
        for instance in std::mem::take(&mut self.stale) {
            let Some(&pivot) = self.pivots.get(&instance) else { continue };
            let origin = self.origin(tree, instance, pivot.is_loaded);
            // A part's place and offset can change together, and leave its origin where it was.
            if origin != pivot.origin || tree.get(instance).is_ok_and(is_part) {
                self.pivots.insert(instance, Pivot { origin, ..pivot });
                self.carry(tree, instance);
            }
        }
    }

    pub(crate) fn forget(&mut self, instance: Ref) {
        self.pivots.remove(&instance);
        self.rests.remove(&instance);
    }

    /// Puts a subtree where the nearest pivot at or above it says, or back at rest.
    pub(crate) fn carry(&mut self, tree: &mut Tree, top: Ref) {
        if self.pivots.is_empty() && self.rests.is_empty() {
            return;
        }
        let carrier = tree.lineage(top).find_map(|above| {
            let Pivot { pose, origin, .. } = *self.pivots.get(&above)?;
            let turn = if pose.rotation.is_normalized() { pose.rotation } else { pose.rotation.normalize() };
            let to = Affine3A::from_rotation_translation(turn, pose.translation);
            Some((above, to, to * origin.inverse()))
        });
        for referent in tree.subtree(top, |below| !self.pivots.contains_key(&below)) {
            let Ok(instance) = tree.get_mut(referent) else { continue };
            let Some(property) = place_property(instance) else { continue };
            let place = match carrier {
                Some((carrier, pivot, motion)) => {
                    let rest =
                        self.rests.entry(referent).or_insert_with(|| instance.properties.get(&property).cloned());
                    let frame = frame_of(match referent == carrier {
                        true => offset(instance).map_or(pivot, |offset| pivot * offset.inverse()),
                        false => motion * affine_in(rest.as_ref()).unwrap_or_default(),
                    });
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

    fn origin(&self, tree: &Tree, instance: Ref, is_loaded: bool) -> Affine3A {
        pivot_of(tree, instance, is_loaded, |instance| match self.rests.get(&instance.referent()) {
            Some(rest) => affine_in(rest.as_ref()),
            None => stored_place(instance),
        })
    }
}

/// Where Roblox has the pivot of a part or a model, if each instance is where `place` says.
fn pivot_of(tree: &Tree, top: Ref, is_loaded: bool, place: impl Fn(&Instance) -> Option<Affine3A>) -> Affine3A {
    let Ok(instance) = tree.get(top) else { return Affine3A::IDENTITY };
    let of_part = |part: &Instance| place(part).unwrap_or_default() * offset(part).unwrap_or_default();
    let pivot = if is_part(instance) {
        Some(of_part(instance))
    } else if is_loaded {
        primary_part(tree, instance).map(of_part).or_else(|| place(instance)).or_else(|| centre(tree, top, &place))
    } else {
        place(instance)
    };
    pivot.filter(is_invertible).unwrap_or_default()
}

/// Roblox drops one that is not inside its model.
fn primary_part<'t>(tree: &'t Tree, model: &Instance) -> Option<&'t Instance> {
    let part = target_of(model.properties.get(&ustr(PRIMARY_PART))?)?;
    tree.get(part).ok().filter(|found| is_part(found) && tree.lineage(part).any(|above| above == model.referent()))
}

/// The centre of the box, along the world's axes, around a model's parts.
fn centre(tree: &Tree, model: Ref, place: impl Fn(&Instance) -> Option<Affine3A>) -> Option<Affine3A> {
    let inside = tree.subtree(model, |_| true).into_iter().filter_map(|referent| tree.get(referent).ok());
    let corners = inside.filter(|part| is_part(part) && part.class != "Terrain").map(|part| {
        let frame = place(part).unwrap_or_default();
        let size = part.properties.get(&ustr(SIZE)).or_else(|| Declared::find(part.class, SIZE).ok()?.default());
        let reach = frame.matrix3.abs() * size.and_then(Vec3::from_variant).unwrap_or_default() / 2.0;
        (Vec3::from(frame.translation) - reach, Vec3::from(frame.translation) + reach)
    });
    let (min, max) = corners.reduce(|(min, max), (low, high)| (min.min(low), max.max(high)))?;
    Some(Affine3A::from_translation(min.midpoint(max)))
}

fn is_part(instance: &Instance) -> bool {
    is_a(&instance.class, "BasePart")
}

fn is_invertible(affine: &Affine3A) -> bool {
    affine.inverse().is_finite()
}

fn stored_place(instance: &Instance) -> Option<Affine3A> {
    affine_in(instance.properties.get(&place_property(instance)?))
}

fn offset(part: &Instance) -> Option<Affine3A> {
    affine_in(part.properties.get(&ustr(OFFSET))).filter(is_invertible)
}

fn affine_in(place: Option<&Variant>) -> Option<Affine3A> {
    place.and_then(frame_in).map(|frame| Affine3A::from_mat3_translation(rotation(&frame), vec3(frame.position)))
}

fn frame_of(affine: Affine3A) -> CFrame {
    cframe(affine.matrix3.into(), affine.translation.into())
}
