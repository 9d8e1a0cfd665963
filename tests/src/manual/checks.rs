//! What running a page's Rust does not check.

use std::fs;
use std::path::Path;

use mirrorset::history::SavedWorld;
use mirrorset::prelude::*;
use mirrorset::scene::{SceneFile, Schema};

use super::PAGES;
use super::page::{Page, files_in, path};

#[test]
fn the_readme_lists_every_page() {
    let readme = Page::read("README.md");
    for Page { name, .. } in Page::manual() {
        assert!(readme.links.contains(&name), "add {name} to the README's manual");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').map_or((&**link, None), |(file, anchor)| (file, Some(anchor)));
            let target = if file.is_empty() { (&page.name).into() } else { Path::new(&page.name).with_file_name(file) };
            let has_heading = |anchor| Page::read(target.to_str().unwrap()).anchors.iter().any(|it| it == anchor);
            if !(path(&target).exists() && anchor.is_none_or(has_heading)) {
                broken.push(format!("{}: {link}", page.name));
            }
        }
    }
    assert!(broken.is_empty(), "broken links: {broken:#?}");
}

#[test]
fn every_rust_block_is_a_doctest() {
    // A page that needs a host is included by that host's crate, which this package does not build.
    let libraries: String =
        files_in("crates").filter_map(|folder| fs::read_to_string(folder.join("src/lib.rs")).ok()).collect();
    for Page { name, blocks, .. } in Page::all() {
        let is_included = PAGES.contains(&&*name) || libraries.contains(&format!("include_str!(\"../../../{name}\")"));
        for block in blocks {
            match &*block.info {
                "rust" | "rust,no_run" | "rust,test_harness" | "rust,compile_fail" | "rust,should_panic" => {
                    assert!(is_included, "add {name} to `pages!`, or include it in the crate that it needs");
                }
                "json" | "sh" | "text" | "toml" => {}
                other => panic!("{name} has a block marked {other:?}, which would not be tested"),
            }
        }
    }
}

#[test]
fn the_quoted_compiler_errors_are_real() {
    let cases = files_in("tests/tests/compile_fail/cases");
    let printed: String = cases.map(|file| fs::read_to_string(file).unwrap()).collect();
    let page = Page::read("docs/troubleshooting.md");
    let quoted: Vec<&str> = page.code("text").flat_map(str::lines).collect();
    assert!(!quoted.is_empty());
    for error in quoted {
        assert!(printed.lines().any(|line| line == error), "no case of `compile_fail` prints {error}");
    }
}

#[test]
fn the_sample_saved_world_opens() {
    let page = Page::read("docs/saved-worlds.md");
    let saved = SavedWorld::from_json(page.code("json").next().unwrap()).unwrap();
    assert_eq!(saved.entities().len(), 2);
}

#[test]
fn the_sample_dataset_loads() {
    let (page, data) = (Page::read("docs/scene-files.md"), tempfile::tempdir().unwrap());
    let pack = data.path().join("pack");
    fs::create_dir(&pack).unwrap();
    fs::write(pack.join("dataset.json"), page.code("json").next().unwrap()).unwrap();
    fs::write(pack.join("a.json"), "{ objects: [{ name: A }] }").unwrap();

    let descriptor = SceneFile::read(pack.join("dataset.json")).unwrap();
    assert_eq!(Schema::gaia_sky().load(&mut World::new(), &[descriptor]).unwrap().objects().len(), 1);
}
