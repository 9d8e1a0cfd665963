//! The ready-made vocabularies.

use glam::DVec3;
use mirrorset_ecs::Registry;

use super::{Schema, SchemaError};
use crate::components::{Categories, Color, Size};
use crate::json::{Value, ValueError};
use crate::magnitude::AbsoluteMagnitude;
use crate::position::Position;

/// The kilometres in a parsec.
pub(super) const PARSEC: f64 = 3.085_677_581_491_367e13;

impl Schema {
    /// A schema with the standard keys, and no archetypes. Every object gets a [`Position`].
    ///
    /// | Keys | Component |
    /// |---|---|
    /// | `position`, `pos`, `positionKm`, `posKm`; `positionPc`, `posPc` | [`Position`], in kilometres |
    /// | `size`, `sizeKm` | [`Size`] |
    /// | `color` | [`Color`] |
    /// | `componentType`, `componentTypes`, `ct` | [`Categories`] |
    /// | `absMag`, `absoluteMagnitude` | [`AbsoluteMagnitude`] |
    pub fn new() -> Self {
        let mut schema = Self::bare(Registry::new());
        schema.add_standard_keys().expect("the standard keys are distinct");
        schema
    }

    /// Adds the keys of [`Schema::new`] to a [bare](Schema::bare) schema.
    ///
    /// # Errors
    ///
    /// If one of them is another type's. The keys before it are added.
    pub fn add_standard_keys(&mut self) -> Result<&mut Self, SchemaError> {
        self.base(Position::default())
            .component_with(&["position", "pos", "positionKm", "posKm"], |value| position(value, 1.0))?
            .component_with(&["positionPc", "posPc"], |value| position(value, PARSEC))?
            .component_with(&["size", "sizeKm"], |value| value.number().map(Size))?
            .component_with(&["color"], color)?
            .component_with(&["componentType", "componentTypes", "ct"], |value| value.parse().map(Categories))?
            .component_with(&["absMag", "absoluteMagnitude"], |value| value.number().map(AbsoluteMagnitude))
    }
}

impl Default for Schema {
    fn default() -> Self {
        Self::new()
    }
}

pub(super) fn position(value: Value<'_>, unit: f64) -> Result<Position, ValueError> {
    let kilometres = DVec3::from_array(value.parse()?) * unit;
    if kilometres.is_finite() { Ok(Position(kilometres)) } else { Err(value.error("this is too far to measure")) }
}

fn color(value: Value<'_>) -> Result<Color, ValueError> {
    match value.items().count() {
        3 => value.parse().map(|[red, green, blue]: [f32; 3]| Color([red, green, blue, 1.0])),
        4 => value.parse().map(Color),
        _ => Err(value.expected("a list of 3 or 4 numbers")),
    }
}
