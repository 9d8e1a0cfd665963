//! Compiles and runs the Rust blocks of the README and of every page of the manual.

macro_rules! pages {
    ($($name:ident: $path:literal,)+) => {
        $(
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )+
    };
}

pages! {
    readme: "README.md",
    history: "docs/history.md",
    objects: "docs/objects.md",
    saved_worlds: "docs/saved-worlds.md",
    scene_files: "docs/scene-files.md",
    scenes: "docs/scenes.md",
    systems: "docs/systems.md",
    threads: "docs/threads.md",
    world: "docs/world.md",
}
