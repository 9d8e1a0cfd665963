//! A made-up galaxy, for when no catalogue is given.

use std::f64::consts::TAU;

use mirrorset::transform::glam::{DQuat, DVec3};

use crate::star::Star;

const STARS: u32 = 200_000;

/// A tilted disc of two spiral arms, the same on every run. The origin is a third of the way out.
pub fn generate() -> Vec<Star> {
    let mut random = Random(1);
    let tilt = DQuat::from_rotation_y(1.0);
    let star = |number| {
        let radius = -600.0 * (random.unit() * random.unit()).ln();
        let angle = f64::from(number % 2) * TAU / 2.0 + radius / 500.0 + 0.5 * random.normal();
        let in_disc = DVec3::new(radius * angle.cos(), radius * angle.sin() + 1000.0, 50.0 * random.normal());
        let absolute_magnitude = 1.5 + 2.5 * random.normal();
        let color_index = (0.5 + 0.08 * absolute_magnitude + 0.4 * random.normal()) as f32;
        Star { name: format!("Star {number}"), position: tilt * in_disc, absolute_magnitude, color_index }
    };
    (0..STARS).map(star).collect()
}

/// A linear congruential generator, which is random enough for a picture.
struct Random(u64);

impl Random {
    /// Above 0, and up to 1.
    fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 11) + 1) as f64 / (1_u64 << 53) as f64
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * self.unit().ln()).sqrt() * (TAU * self.unit()).cos()
    }
}
