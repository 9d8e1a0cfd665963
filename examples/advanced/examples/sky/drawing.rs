//! An all-sky picture in the Hammer projection: north up, east to the left, as seen from inside.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use mirrorset::transform::glam::{DVec2, DVec3, Vec3};

use crate::visibility::{Frame, Spot};

const WIDTH: usize = 2400;
const HEIGHT: usize = WIDTH / 2;

/// The right ascension in the middle, where the map distorts least: 6 hours, in Orion.
const CENTER: f64 = FRAC_PI_2;

const NIGHT: Vec3 = Vec3::new(0.001, 0.002, 0.006);

/// Linear colours along the B-V scale, a little more saturated than the eye finds them.
const TINTS: [(f32, Vec3); 5] = [
    (-0.3, Vec3::new(0.35, 0.5, 1.0)),
    (0.0, Vec3::new(0.6, 0.72, 1.0)),
    (0.4, Vec3::new(1.0, 1.0, 1.0)),
    (0.9, Vec3::new(1.0, 0.75, 0.42)),
    (1.7, Vec3::new(1.0, 0.36, 0.12)),
];

#[derive(PartialEq)]
pub struct Picture {
    /// Linear light, row by row.
    pixels: Vec<Vec3>,
    /// Each pixel that a star was added to, with the light that it had, so that erasing visits only those.
    covered: Vec<(usize, Vec3)>,
}

impl Picture {
    pub fn of(frame: &Frame) -> Self {
        let is_sky = |pixel: usize| {
            let center = DVec2::new((pixel % WIDTH) as f64, (pixel / WIDTH) as f64) + 0.5;
            (center / half_size() - 1.0).length_squared() <= 1.0
        };
        let pixels = (0..WIDTH * HEIGHT).map(|pixel| if is_sky(pixel) { NIGHT } else { Vec3::ZERO }).collect();
        let mut picture = Self { pixels, covered: Vec::new() };
        picture.redraw(frame);
        picture
    }

    /// Shows another frame's stars in place of these.
    pub fn redraw(&mut self, frame: &Frame) {
        self.covered.drain(..).rev().for_each(|(pixel, light)| self.pixels[pixel] = light);
        // A star at the camera itself lies in no direction.
        for spot in frame.spots.iter().filter(|spot| spot.offset != DVec3::ZERO) {
            self.add(spot, frame.limit);
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), WIDTH as u32, HEIGHT as u32);
        encoder.set_color(png::ColorType::Rgb);
        let encode = |light: f32| (light.min(1.0).powf(1.0 / 2.2) * 255.0).round() as u8;
        let bytes: Vec<u8> = self.pixels.iter().flat_map(|pixel| pixel.to_array().map(encode)).collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()
    }

    /// A soft-edged disc, larger and more intense the further the star is above the limit.
    fn add(&mut self, spot: &Spot, limit: f64) {
        let excess = limit.clamp(5.0, 7.0) - spot.magnitude;
        let radius = (0.62 * 1.42_f64.powf(excess)).clamp(0.6, 9.0);
        let light = tint(spot.color_index) * (0.12 * 1.9_f64.powf(excess)).min(1.0) as f32;
        let center = project(spot.offset);
        let (first, last) = (center - radius - 1.0, center + radius + 1.0);
        for y in first.y as usize..(last.y as usize + 1).min(HEIGHT) {
            for x in first.x as usize..(last.x as usize + 1).min(WIDTH) {
                let distance = center.distance(DVec2::new(x as f64, y as f64) + 0.5);
                let pixel = y * WIDTH + x;
                self.covered.push((pixel, self.pixels[pixel]));
                self.pixels[pixel] += light * (radius + 0.5 - distance).clamp(0.0, 1.0) as f32;
            }
        }
    }
}

fn half_size() -> DVec2 {
    DVec2::new(WIDTH as f64, HEIGHT as f64) / 2.0
}

/// The pixel at which a direction appears.
fn project(direction: DVec3) -> DVec2 {
    let latitude = direction.z.atan2(direction.truncate().length());
    let half_longitude = ((direction.y.atan2(direction.x) - CENTER + PI).rem_euclid(TAU) - PI) / 2.0;
    let east_north = DVec2::new(latitude.cos() * half_longitude.sin(), latitude.sin());
    (1.0 - east_north / (1.0 + latitude.cos() * half_longitude.cos()).sqrt()) * half_size()
}

fn tint(color_index: f32) -> Vec3 {
    TINTS.array_windows().fold(TINTS[0].1, |color, &[(from, _), (to, next)]| {
        color.lerp(next, ((color_index - from) / (to - from)).clamp(0.0, 1.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn north_is_up_and_east_is_left() {
        assert!(project(DVec3::Y).abs_diff_eq(half_size(), 1e-9));
        assert!(project(DVec3::Z).abs_diff_eq(DVec2::new(half_size().x, 0.0), 1e-9));
        assert!(project(DVec3::NEG_X).x < half_size().x);
    }
}
