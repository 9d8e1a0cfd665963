use std::path::PathBuf;

use mirrorset::prelude::*;
use mirrorset::scene::{Categories, Color, Extras, SceneFile, Schema};

use crate::support::{edges, name_of};

#[test]
#[ignore = "reads scenes/ from the folder in MIRRORSET_DATA"]
fn gaia_skys_own_files_load() {
    let folder = PathBuf::from(std::env::var_os("MIRRORSET_DATA").expect("MIRRORSET_DATA is set")).join("scenes");
    let names = ["locations-earth", "moons", "particles-body-coordinates", "planets", "sun"];
    let files = names.map(|name| SceneFile::read(folder.join(name).with_extension("json")).unwrap());
    let mut world = World::new();
    let scene = Schema::gaia_sky().load(&mut world, &files).unwrap();
    assert_eq!((scene.objects().len(), scene.warnings()), (290, &[][..]));

    let edges = edges(&world, scene.root());
    let under = |parent| edges.iter().filter(|edge| edge.ends_with(&format!("<{parent}"))).count();
    assert_eq!(["Universe", "Sol", "Earth", "Mars", "Jupiter", "Saturn"].map(under), [2, 9, 261, 2, 5, 8]);
    assert_eq!(edges.iter().filter(|edge| ["Kingston<Earth", "Victoria<Earth"].contains(&edge.as_str())).count(), 4);

    let mercury = *scene.objects().iter().find(|&&object| name_of(&world, object) == "Mercury").unwrap();
    assert_eq!(world.get(mercury), Some(&Color([0.71, 0.32, 0.08, 1.0])));
    assert_eq!(world.get(mercury), Some(&Categories(vec!["Planets".into()])));
    let rotation = world.get::<Extras>(mercury).unwrap().get("rotation").unwrap();
    assert_eq!(rotation.get("period").unwrap().number(), Ok(1407.509405));
}
