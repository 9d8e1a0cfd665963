use mirrorset::scene::{Located, Luminous};
use mirrorset::transform::glam::DVec3;

/// The colour index of a star that has none listed: about white.
pub const WHITE: f32 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Star {
    pub name: String,
    /// In parsecs: x towards the March equinox, z towards the north celestial pole.
    pub position: DVec3,
    pub absolute_magnitude: f64,
    /// B-V: about 0 for a blue-white star, 1.5 for a red one.
    pub color_index: f32,
}

impl Located for Star {
    fn position(&self) -> DVec3 {
        self.position
    }
}

impl Luminous for Star {
    fn absolute_magnitude(&self) -> f64 {
        self.absolute_magnitude
    }
}
