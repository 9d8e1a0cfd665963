//! What Gaia Sky's files mean, beyond the standard keys.
//!
//! The keys here are in no registry, so a program may still give them meanings of its own.

use super::standard::{PARSEC, position};
use super::{Archetype, Schema, SchemaError};
use crate::components::{ArchetypeName, Categories, Color};
use crate::fold::fold;

/// The kilometres in Gaia Sky's own unit of length.
const OWN_UNIT: f64 = 1e6;

/// The kilometres in an astronomical unit.
const AU: f64 = 149_597_871.0;

/// Each parent with its children, after the line that defines it.
const FAMILIES: &[(Option<&str>, &[&str])] = &[
    (None, &["SceneGraphNode", "Universe"]),
    (Some("SceneGraphNode"), &["CelestialBody", "StarCluster", "VertsObject", "FadeNode", "Model", "OctreeWrapper"]),
    (Some("SceneGraphNode"), &["Loc", "Area", "Constellation", "ConstellationBoundaries"]),
    (Some("SceneGraphNode"), &["RecursiveGrid", "Text2D", "Axes", "CosmicRuler", "VRDeviceModel"]),
    (Some("CelestialBody"), &["ModelBody", "Particle", "Invisible"]),
    (Some("ModelBody"), &["Planet", "Volume", "Satellite", "Billboard"]),
    (Some("Particle"), &["Star"]),
    (Some("Satellite"), &["HeliotropicSatellite", "GenericSpacecraft"]),
    (Some("GenericSpacecraft"), &["Spacecraft"]),
    (Some("Billboard"), &["BillboardGalaxy"]),
    (Some("VertsObject"), &["Polyline", "KeyframesPathObject"]),
    (Some("Polyline"), &["Orbit"]),
    (Some("Orbit"), &["OrbitTLE", "HeliotropicOrbit"]),
    (Some("FadeNode"), &["GenericCatalog", "MeshObject", "BackgroundModel"]),
    (Some("BackgroundModel"), &["SphericalGrid"]),
    (Some("GenericCatalog"), &["BillboardGroup", "ParticleGroup", "StarGroup", "OrbitalElementsGroup"]),
    (Some("Model"), &["ShapeObject"]),
];

impl Schema {
    /// [`Schema::new`] for the files of Gaia Sky 3.8: with its archetypes, its other keys for a size
    /// and a name, its dataset descriptors, and with `position` and `pos` in its unit of a million
    /// kilometres.
    pub fn gaia_sky() -> Self {
        let mut schema = Self::new();
        schema.is_gaia_sky = true;
        schema.add_gaia_sky().expect("the archetypes are distinct, and in order");
        schema
    }

    fn add_gaia_sky(&mut self) -> Result<(), SchemaError> {
        self.component_with(&["position", "pos"], |value| position(value, OWN_UNIT))?;
        for &(parent, children) in FAMILIES {
            for name in children {
                self.archetype(name, with_defaults(name, parent.map_or_else(Archetype::new, Archetype::extending)))?;
            }
        }
        Ok(())
    }

    /// Whether a key is a remark, which an object may have several of.
    pub(crate) fn is_comment(&self, folded: &str) -> bool {
        self.is_gaia_sky && matches!(folded, "comment" | "comments")
    }

    /// Whether an object is a parent only if no other has its name.
    pub(crate) fn gives_way(&self, archetype: Option<&ArchetypeName>) -> bool {
        self.is_gaia_sky && self.is_any_of(archetype, &["loc", "area", "particlegroup", "stargroup"])
    }

    /// For a key that gives a size, what turns its number into that of `sizeKm`.
    pub(crate) fn size_factor(&self, key: &str, archetype: Option<&ArchetypeName>) -> Option<f64> {
        let key = fold(key);
        let (measure, unit) =
            ["size", "radius", "diameter"].into_iter().find_map(|word| Some((word, key.strip_prefix(word)?)))?;
        let is_any_of = |ancestors| self.is_any_of(archetype, ancestors);
        let kilometres = match unit {
            "" if is_any_of(&["modelbody", "loc"]) => 1.0,
            "" => OWN_UNIT,
            "m" => 1e-3,
            "km" => 1.0,
            "au" => AU,
            "pc" => PARSEC,
            _ => return None,
        };
        let size_is_radius = is_any_of(&["modelbody"]) && !is_any_of(&["spacecraft"]);
        Some(match (measure, size_is_radius) {
            ("diameter", true) => kilometres / 2.0,
            ("radius", false) => kilometres * 2.0,
            _ => kilometres,
        })
    }

    fn is_any_of(&self, archetype: Option<&ArchetypeName>, ancestors: &[&str]) -> bool {
        let archetype = archetype.and_then(|name| self.find_archetype(name.as_str()));
        archetype.is_some_and(|archetype| archetype.lineage.iter().any(|name| ancestors.contains(&name.as_str())))
    }
}

fn with_defaults(name: &str, mut archetype: Archetype) -> Archetype {
    let category = |name: &str| Categories(vec![name.to_owned()]);
    match name {
        "CelestialBody" => archetype.set(Color([1.0; 4])),
        "Star" => archetype.set(category("Stars")),
        "Planet" => archetype.set(category("Planets")),
        "Satellite" => archetype.set(category("Satellites")),
        "Orbit" => archetype.set(category("Orbits")),
        "Loc" => archetype.set(category("Locations")),
        "GenericCatalog" => {}
        _ => archetype.is_replaceable = true,
    }
    archetype
}
