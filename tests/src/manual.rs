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
    bindings: "docs/bindings.md",
    history: "docs/history.md",
    hosts: "docs/hosts.md",
    objects: "docs/objects.md",
    saved_worlds: "docs/saved-worlds.md",
    scene_files: "docs/scene-files.md",
    scenes: "docs/scenes.md",
    systems: "docs/systems.md",
    testing: "docs/testing.md",
    threads: "docs/threads.md",
    world: "docs/world.md",
}
