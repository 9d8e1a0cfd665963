//! Flies the camera through the stars twice: on one thread, and with a render thread beside it.

use std::error::Error;
use std::f64::consts::TAU;
use std::num::NonZeroU32;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mirrorset::prelude::*;
use mirrorset::schedule::{FrameReceiver, Pacing, Pipeline};
use mirrorset::transform::glam::DVec3;

use crate::drawing::Picture;
use crate::visibility::{Frame, StarTree, extract_into};

/// Of the circle that the camera flies, in parsecs.
const RADIUS: f64 = 40.0;

/// A round trip that ends where it began.
pub struct Flight<'a> {
    pub world: &'a mut World,
    pub octree: &'a mut StarTree,
    pub home: DVec3,
    pub limit: f64,
    pub frames: NonZeroU32,
}

impl Flight<'_> {
    /// Prints both frame rates, and returns the last picture that the render thread drew.
    pub fn compare(&mut self) -> Result<Picture, Box<dyn Error>> {
        let (_, serial) = self.timed("serial", Self::fly_serial)?;
        let (screen, pipelined) = self.timed("pipelined", Self::fly_pipelined)?;
        println!(
            "frames: {}, with {} stars in each on average",
            self.frames,
            screen.stars / u64::from(self.frames.get())
        );
        println!("serial: {serial:.1} frames/s");
        println!("pipelined: {pipelined:.1} frames/s ({:.2} times as many)", pipelined / serial);
        Ok(screen.picture)
    }

    /// The screen after a flight, and the frames in a second.
    fn timed(
        &mut self,
        title: &'static str,
        fly: impl FnOnce(&mut Self, Screen) -> Result<Screen, Box<dyn Error>>,
    ) -> Result<(Screen, f64), Box<dyn Error>> {
        let style = ProgressStyle::with_template("{prefix:>9} {wide_bar} {pos}/{len} frames, {eta} left")?;
        let progress = ProgressBar::new(self.frames.get().into()).with_style(style).with_prefix(title);
        let screen = Screen::new(progress.with_finish(ProgressFinish::AndClear));
        let start = Instant::now();
        let screen = fly(self, screen)?;
        let rate = f64::from(self.frames.get()) / start.elapsed().as_secs_f64();
        screen.progress.finish_using_style();
        Ok((screen, rate))
    }

    fn fly_serial(&mut self, mut screen: Screen) -> Result<Screen, Box<dyn Error>> {
        let mut frame = Frame::default();
        for number in 1..=self.frames.get() {
            self.update(number, &mut frame)?;
            screen.draw(&frame);
        }
        Ok(screen)
    }

    fn fly_pipelined(&mut self, mut screen: Screen) -> Result<Screen, Box<dyn Error>> {
        let mut pipeline = Pipeline::spawn(Pacing::BackPressure, |frames: &mut FrameReceiver<Frame>| {
            while let Ok(frame) = frames.recv() {
                screen.draw(frame);
            }
            screen
        })?;
        for number in 1..=self.frames.get() {
            let mut updated = Ok(());
            pipeline.extract(|frame| updated = self.update(number, frame))?;
            updated?;
        }
        Ok(pipeline.close()?)
    }

    fn update(&mut self, number: u32, frame: &mut Frame) -> Result<(), WorldError> {
        let angle = TAU * f64::from(number % self.frames) / f64::from(self.frames.get());
        let camera = self.home + RADIUS * DVec3::new(angle.sin(), 1.0 - angle.cos(), 0.0);
        extract_into(frame, self.world, self.octree, camera, self.limit)
    }
}

/// All that the renderer owns.
struct Screen {
    picture: Picture,
    /// The sum over all frames.
    stars: u64,
    progress: ProgressBar,
}

impl Screen {
    fn new(progress: ProgressBar) -> Self {
        Self { picture: Picture::of(&Frame::default()), stars: 0, progress }
    }

    fn draw(&mut self, frame: &Frame) {
        self.picture.redraw(frame);
        self.stars += frame.spots.len() as u64;
        self.progress.inc(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::visibility::extract;

    #[test]
    fn both_flights_see_the_same_stars_and_end_on_the_view_from_home() {
        let mut world = World::new();
        let mut octree = StarTree::new(&mut world);
        world.spawn_batch(crate::galaxy::generate().into_iter().take(5000).map(|star| (star,)));
        let at_home = extract(&mut world, &mut octree, DVec3::ZERO, 8.0).unwrap();
        let frames = NonZeroU32::new(6).unwrap();
        let mut flight = Flight { world: &mut world, octree: &mut octree, home: DVec3::ZERO, limit: 8.0, frames };
        let serial = flight.fly_serial(Screen::new(ProgressBar::hidden())).unwrap();
        let pipelined = flight.fly_pipelined(Screen::new(ProgressBar::hidden())).unwrap();
        assert_ne!(serial.stars, 6 * at_home.spots.len() as u64, "the camera moves");
        assert_eq!((pipelined.stars, pipelined.progress.position()), (serial.stars, 6));
        assert!(pipelined.picture == Picture::of(&at_home));
    }
}
