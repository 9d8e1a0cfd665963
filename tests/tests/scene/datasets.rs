//! Gaia Sky's dataset descriptors.

use std::fs;
use std::path::PathBuf;

use mirrorset::prelude::*;
use mirrorset::scene::{LoadedScene, SceneError, SceneErrorKind, SceneFile, Schema, Size};
use tempfile::TempDir;

use crate::support::{load_with, name_of, warnings};

const SCENES: &str = r#"{ "loader": "gaiasky.data.JsonLoader", "files": ["$data/pack/a.json", "$data/b.json"] }"#;

/// A folder with `data/pack/a.json` and `b.json`, and `private.json` outside `data`.
struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(disk.path("data/pack")).unwrap();
        disk.write("data/pack/a.json", "{ objects: [{ name: A }] }");
        disk.write("data/pack/b.json", "{ objects: [{ name: B }] }");
        disk.write("private.json", "{ objects: [{ name: Private }] }");
        disk
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn write(&self, relative: &str, text: &str) {
        fs::write(self.path(relative), text).unwrap();
    }

    fn open(&self, relative: &str) -> Result<(World, LoadedScene), SceneError> {
        let mut world = World::new();
        let scene = Schema::gaia_sky().load(&mut world, &[SceneFile::read(self.path(relative))?]);
        assert!(scene.is_ok() || world.is_empty());
        Ok((world, scene?))
    }

    fn load(&self, entries: &str) -> Result<(World, LoadedScene), SceneError> {
        let text = format!(r#"{{ "key": "pack", "version": 3, "files": ["$data/pack/*"], "data": [{entries}] }}"#);
        self.write("data/pack/dataset.json", &text);
        self.open("data/pack/dataset.json")
    }

    fn load_file(&self, file: &str) -> Result<(World, LoadedScene), SceneError> {
        self.load(&format!("{{ loader: gaiasky.data.JsonLoader, files: [{file:?}] }}"))
    }
}

fn objects((world, scene): &(World, LoadedScene)) -> Vec<&str> {
    scene.objects().iter().map(|&object| name_of(world, object)).collect()
}

#[test]
fn dataset_descriptor_loads_its_files() {
    let disk = Disk::new();
    let loaded = disk.load(SCENES).unwrap();
    assert_eq!((objects(&loaded), loaded.1.warnings()), (vec!["A", "B"], &[][..]));

    disk.write("data/b.json", "[{ name: Shared }]");
    assert_eq!(objects(&disk.load(SCENES).unwrap()), ["A", "Shared"]);
    fs::create_dir(disk.path("data/pack/sub")).unwrap();
    assert_eq!(objects(&disk.open("data/pack/sub/../dataset.json").unwrap()), ["A", "Shared"]);
}

#[test]
fn descriptor_warns_of_a_loader_that_is_not_read() {
    let octree = r#"{ "loader": "gaiasky.data.OctreeLoader", "files": ["$data/pages/", "$data/metadata.bin"] }"#;
    let loaded = Disk::new().load(&format!("{SCENES},\n{octree}, {{ loader: gaiasky.data.GeoJsonLoader }}")).unwrap();
    assert_eq!(objects(&loaded), ["A", "B"]);
    assert_eq!(
        warnings(&loaded.1),
        [r#"the files of the loader "gaiasky.data.OctreeLoader" are not loaded: only JsonLoader's are"#]
    );
    let warning = &loaded.1.warnings()[0];
    assert!(warning.file().ends_with("dataset.json") && warning.location().unwrap().line == 2);
}

#[test]
fn descriptor_as_people_save_it_reads_like_a_clean_one() {
    let disk = Disk::new();
    let typed =
        "\u{feff}{ // mine\r\n DATA: { Files: [' $DATA\\\\pack\\\\a.json ', ./pack/b.json,]\r\n LOADER: jsonloader } }";
    disk.write("data/pack/dataset.json", typed);
    let loaded = disk.open("data/pack/dataset.json").unwrap();
    assert_eq!((objects(&loaded), loaded.1.warnings()), (vec!["A", "B"], &[][..]));
}

#[test]
fn file_listed_twice_loads_once() {
    let loaded = Disk::new().load(&format!("{SCENES}, {{ loader: JsonLoader, files: pack/a.json }}")).unwrap();
    assert_eq!(objects(&loaded), ["A", "B"]);
    assert_eq!(warnings(&loaded.1), ["this file is listed already, and is loaded once"]);
}

#[test]
fn updates_of_an_entry_follow_its_own_objects() {
    let disk = Disk::new();
    disk.write("data/patch.json", "{ updates: [{ name: A, size: 2 }] }");
    let entry = |files| format!("{{ loader: JsonLoader, files: [{files}] }},");
    let loaded = disk.load(&(entry("patch.json, pack/a.json") + &entry("pack/b.json"))).unwrap();
    assert_eq!((objects(&loaded), loaded.0.get(loaded.1.objects()[0])), (vec!["A", "B"], Some(&Size(2.0))));

    let error = disk.load(&(entry("patch.json") + &entry("pack/a.json"))).unwrap_err();
    assert!(error.kind() == SceneErrorKind::UnknownName && error.file().ends_with("patch.json"), "{error}");
}

#[test]
fn path_that_leads_out_of_the_data_folder_is_refused() {
    let disk = Disk::new();
    let absolute = disk.path("private.json").display().to_string();
    for file in ["$data/../private.json", "pack/../../private.json", "..\\private.json", "../absent.json", &absolute] {
        let error = disk.load_file(file).unwrap_err();
        assert!(error.kind() == SceneErrorKind::WrongValue && error.message().contains("leads out of"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn only_the_datasets_own_folder_may_link_out_of_the_data_folder() {
    use std::os::unix::fs::symlink;

    let disk = Disk::new();
    symlink(disk.path("private.json"), disk.path("data/pack/link.json")).unwrap();
    assert!(disk.load_file("$data/pack/link.json").unwrap_err().message().contains("leads out of"));

    fs::rename(disk.path("data/pack"), disk.path("elsewhere")).unwrap();
    symlink(disk.path("elsewhere"), disk.path("data/pack")).unwrap();
    assert_eq!(objects(&disk.load(SCENES).unwrap()), ["A", "B"]);
}

#[test]
fn faults_of_a_descriptor_are_named() {
    let disk = Disk::new();
    let faults = [
        (disk.load_file("$data/c.json"), r#""$data/c.json" cannot be read as "#),
        (disk.load_file("$data/pack"), r#""$data/pack" is not a file"#),
        (disk.load_file("$data/pack/dataset.json"), "this is not a scene"),
        (disk.load("a.json"), r#"in "data": expected an object with a "loader" and "files", found "a.json""#),
        (disk.load("{ files: [a.json] }"), r#"this entry needs a "loader""#),
        (disk.load("{ loader: JsonLoader, files: [{}] }"), r#"in "files": expected text, found an object"#),
    ];
    for (outcome, start) in faults {
        let error = outcome.unwrap_err();
        assert!(error.message().starts_with(start) && error.file().ends_with("dataset.json"), "{error}");
    }
    let in_memory = load_with(&Schema::gaia_sky(), &mut World::new(), &["{ data: [] }"]).unwrap_err();
    assert!(in_memory.message().ends_with("open it with `SceneFile::read`"));
}

#[test]
fn scene_with_a_data_key_is_still_a_scene() {
    let mut world = World::new();
    let scene = load_with(&Schema::gaia_sky(), &mut world, &["{ data: 1, objects: [{ name: A }] }"]).unwrap();
    assert_eq!((scene.objects().len(), scene.warnings().len()), (1, 1));
}
