//! Finds what a camera sees, and copies out all that drawing needs.

use mirrorset::prelude::*;
use mirrorset::scene::{AbsoluteMagnitude, Octree, Sight, Visible};
use mirrorset::transform::glam::DVec3;

use crate::star::Star;

pub type StarTree = Octree<Star, Star>;

/// One picture's worth of stars. It borrows nothing, so the world is free while it is drawn.
#[derive(Debug, Default)]
pub struct Frame {
    /// Brightest first.
    pub spots: Vec<Spot>,
    /// The faintest magnitude that was let in.
    pub limit: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub entity: Entity,
    /// From the camera, in parsecs.
    pub offset: DVec3,
    /// As it appears from the camera.
    pub magnitude: f64,
    pub color_index: f32,
}

/// Marks the stars no fainter than `limit` as [`Visible`], and extracts them.
pub fn extract(world: &mut World, octree: &mut StarTree, camera: DVec3, limit: f64) -> Result<Frame, WorldError> {
    let mut frame = Frame::default();
    extract_into(&mut frame, world, octree, camera, limit).map(|()| frame)
}

/// As [`extract`], in the memory of an earlier frame.
pub fn extract_into(
    frame: &mut Frame,
    world: &mut World,
    octree: &mut StarTree,
    camera: DVec3,
    limit: f64,
) -> Result<(), WorldError> {
    octree.mark_visible(world, &Sight::brighter_than(camera, limit))?;
    let spot = |(entity, star): (Entity, &Star)| {
        let offset = star.position - camera;
        let magnitude = AbsoluteMagnitude(star.absolute_magnitude).seen_from(offset.length());
        Spot { entity, offset, magnitude, color_index: star.color_index }
    };
    frame.limit = limit;
    frame.spots.clear();
    frame.spots.extend(world.query::<(Entity, &Star)>().with::<Visible>().into_iter().map(spot));
    frame.spots.sort_unstable_by(|a, b| a.magnitude.total_cmp(&b.magnitude).then(a.entity.cmp(&b.entity)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    #[test]
    #[ignore = "reads stars/hyg.csv from the folder in MIRRORSET_DATA"]
    fn real_stars_give_the_known_skies() {
        let data = PathBuf::from(std::env::var_os("MIRRORSET_DATA").expect("MIRRORSET_DATA is set"));
        let stars = crate::catalogue::read(&data.join("stars/hyg.csv")).unwrap();
        let place = |name| stars.iter().find(|star| star.name == name).unwrap().position;
        let mut world = World::new();
        let mut octree = StarTree::new(&mut world);
        assert_eq!(world.spawn_batch(stars.iter().map(|star| (star.clone(),))).len(), 42_843);
        let mut sky = |camera, limit| {
            let spots = extract(&mut world, &mut octree, camera, limit).unwrap().spots;
            Vec::from_iter(
                spots.iter().map(|spot| (world.get::<Star>(spot.entity).unwrap().name.clone(), spot.magnitude)),
            )
        };

        let afar = DVec3::new(-30.0, 60.0, -500.0);
        assert_eq!([4.005, 6.005].map(|limit| sky(DVec3::ZERO, limit).len()), [520, 4964]);
        assert_eq!([4.005, 6.005].map(|limit| sky(afar, limit).len()), [93, 967]);
        assert_eq!(Vec::from_iter(sky(DVec3::ZERO, -1.0).into_iter().map(|(name, _)| name)), ["Sol", "Sirius"]);
        assert_eq!(sky(afar, 4.0)[0].0, "Ups Car");
        let (_, sol) = sky(place("Rigel Kentaurus A"), 1.0).into_iter().find(|(name, _)| name == "Sol").unwrap();
        assert_eq!(format!("{sol:.2}"), "0.50");

        let mut near_sirius = octree.nearest(place("Sirius"));
        let procyon = near_sirius.find(|&(star, _)| world.get::<Star>(star).unwrap().name == "Procyon").unwrap();
        assert_eq!(format!("{:.2}", procyon.1), "1.60");
    }
}
