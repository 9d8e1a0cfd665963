//! Brightness as astronomers measure it: lower is brighter, and five steps are a factor of 100.

use serde::{Deserialize, Serialize};

/// How bright something looks from 10 units away. For stars the unit is the parsec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AbsoluteMagnitude(pub f64);

impl AbsoluteMagnitude {
    /// The apparent magnitude at a distance: `absolute + 5 log10(distance / 10)`.
    #[inline]
    pub fn seen_from(self, distance: f64) -> f64 {
        self.0 + 5.0 * (distance / 10.0).log10()
    }
}
