//! Compiles and runs the Rust blocks of the README and of every page of the manual.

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
    history: "docs/history.md",
    hosts: "docs/hosts.md",
    install: "docs/install.md",
    limits: "docs/limits.md",
    matter: "docs/matter.md",
    objects: "docs/objects.md",
    performance: "docs/performance.md",
    saved_worlds: "docs/saved-worlds.md",
    scene_files: "docs/scene-files.md",
    scenes: "docs/scenes.md",
    systems: "docs/systems.md",
    testing: "docs/testing.md",
    threads: "docs/threads.md",
    tutorial: "docs/tutorial.md",
    world: "docs/world.md",
}

#[test]
fn every_page_is_compiled_and_listed_in_the_readme() {
    // Each of these runs in its host's own crate, which this package does not build.
    let hosts = ["docs/dom.md", "docs/rapier.md", "docs/roblox.md"];
    let readme = include_str!("../../README.md");
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs")).unwrap() {
        let page = format!("docs/{}", entry.unwrap().file_name().display());
        if page.ends_with(".md") {
            assert!(PAGES.contains(&&*page) || hosts.contains(&&*page), "add {page} to `pages!`");
            assert!(readme.contains(&format!("({page})")), "add {page} to the README's table");
        }
    }
}
