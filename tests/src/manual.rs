//! Compiles and runs the Rust blocks of the README and of every page of the manual.

#[cfg(test)]
mod checks;
#[cfg(test)]
mod page;

macro_rules! pages {
    ($($name:ident: $path:literal,)+) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )+

        #[cfg(test)]
        const PAGES: &[&str] = &[$($path),+];
    };
}

pages! {
    readme: "README.md",
    architecture: "docs/architecture.md",
    bindings: "docs/bindings.md",
    compatibility: "docs/compatibility.md",
    concepts: "docs/concepts.md",
    game_loop: "docs/game-loop.md",
    history: "docs/history.md",
    hosts: "docs/hosts.md",
    install: "docs/install.md",
    limits: "docs/limits.md",
    live: "docs/live.md",
    matter: "docs/matter.md",
    objects: "docs/objects.md",
    performance: "docs/performance.md",
    rollback: "docs/rollback.md",
    saved_worlds: "docs/saved-worlds.md",
    scene_files: "docs/scene-files.md",
    scenes: "docs/scenes.md",
    systems: "docs/systems.md",
    testing: "docs/testing.md",
    threads: "docs/threads.md",
    troubleshooting: "docs/troubleshooting.md",
    tutorial: "docs/tutorial.md",
    widgets: "docs/widgets.md",
    world: "docs/world.md",
}

/// The manual runs examples without `--package`, which cargo refuses for a name that two packages have.
#[test]
fn no_two_examples_share_a_name() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let packages = root.join("crates").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let packages = packages.chain([root.join("examples"), root.join("examples/advanced")]);
    let folders = packages.filter_map(|path| path.join("examples").read_dir().ok());
    let mut names = std::collections::HashSet::new();
    for path in folders.flatten().map(|entry| entry.unwrap().path()) {
        assert!(names.insert(path.file_stem().unwrap().to_owned()), "another example has the name of {path:?}");
    }
    assert!(names.contains(std::ffi::OsStr::new("ships")));
}
