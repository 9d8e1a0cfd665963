use std::ffi::OsString;
use std::fs;
use std::path::Path;

use mirrorset::prelude::*;
use mirrorset::reconcile::mock::Instance;
use mirrorset::reconcile::testing::{By, assert_oracle};
use mirrorset_host_dom::{Attr, Class, DomEvent, MockDom, On, Resized, Tag, Text, Value};
use tempfile::TempDir;

use crate::arguments::{Arguments, Mode};
use crate::scan::Scanner;
use crate::{headless, model, view};

/// A folder `top` with these files, each of its size.
fn folder(files: &[(&str, usize)]) -> TempDir {
    let outer = TempDir::new().unwrap();
    for &(path, size) in files {
        let path = outer.path().join("top").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, vec![0; size]).unwrap();
    }
    outer
}

fn project() -> TempDir {
    folder(&[("src/main.rs", 300), ("src/deep/Lib.RS", 1_200), ("docs/Straße.md", 40), ("b", 7), ("B", 7), ("a.md", 7)])
}

fn printed(folder: &Path, find: &str) -> String {
    let (mut world, mut out) = (model::new_world().unwrap(), Vec::new());
    let root = Scanner::start(&mut world, folder).unwrap().finish(&mut world);
    headless::print(&mut world, root, find, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

struct Page {
    world: World,
    view: View<MockDom>,
}

impl Page {
    fn of(outer: &TempDir) -> Self {
        let mut world = model::new_world().unwrap();
        let root = Scanner::start(&mut world, &outer.path().join("top")).unwrap().finish(&mut world);
        Self::over(world, root)
    }

    fn over(mut world: World, root: Entity) -> Self {
        let mut view = View::new(&mut world, MockDom::new());
        view.add(&mut world, view::explorer(root)).unwrap();
        view.push(&world).unwrap();
        let mut page = Self { world, view };
        (0..2).for_each(|pane| page.view.fire(page.tree(pane), Resized, Vec2::new(400.0, 260.0)));
        page.settle();
        page
    }

    fn settle(&mut self) {
        assert_oracle(&mut self.view, &mut self.world);
    }

    fn tree(&self, pane: usize) -> Instance {
        self.view.find_all(By::property(Attr("role"), "tree"))[pane]
    }

    fn fire(&mut self, node: Instance, event: On, payload: DomEvent) {
        self.view.fire(node, event, payload);
        self.settle();
    }

    fn press(&mut self, pane: usize, keys: &[&str]) {
        keys.iter().for_each(|key| self.fire(self.tree(pane), On::KEY_DOWN, DomEvent::of_key(key)));
    }

    fn row(&self, pane: usize, name: &str) -> Instance {
        self.view.tree().parent(self.view.find(By::from(self.tree(pane)).then(By::property(Text, name)))).unwrap()
    }

    fn text(&self, top: Instance) -> String {
        let tree = self.view.tree();
        Vec::from_iter([top].into_iter().chain(tree.descendants(top)).filter_map(|node| tree.get(node, Text).cloned()))
            .join(" | ")
    }

    fn text_of(&self, class: &'static str) -> String {
        self.text(self.view.find(By::property(Class(class), true)))
    }
}

#[test]
fn rows_go_largest_first_and_then_by_the_bytes_of_their_names() {
    insta::assert_snapshot!(printed(&project().path().join("top"), "").replace('\t', " "), @r"
    0 1561 top
    1 1500 src
    2 1200 deep
    3 1200 Lib.RS
    2 300 main.rs
    1 40 docs
    2 40 Straße.md
    1 7 B
    1 7 a.md
    1 7 b
    ");
}

#[test]
fn search_ignores_case_keeps_ancestors_and_leaves_their_sizes_whole() {
    let project = project();
    let found = |text| printed(&project.path().join("top"), text).replace('\t', " ");
    assert_eq!(found("lib.r"), "0 1561 top\n1 1500 src\n2 1200 deep\n3 1200 Lib.RS\n");
    assert_eq!(found("STRASSE"), "0 1561 top\n1 40 docs\n2 40 Straße.md\n");
    assert_eq!(found("SRC"), "0 1561 top\n1 1500 src\n");
    assert_eq!(found("nothing"), "");
}

#[cfg(unix)]
#[test]
fn links_are_not_followed_and_odd_names_are_shown() {
    use std::os::unix::ffi::OsStrExt;
    let outer = folder(&[("inner/file", 5), ("<b>&amp;", 1), ("tab\tand\nbreak", 0)]);
    let top = outer.path().join("top");
    std::os::unix::fs::symlink(&top, top.join("inner/loop")).unwrap();
    std::os::unix::fs::symlink(top.join("inner/file"), top.join("link")).unwrap();
    fs::write(top.join(std::ffi::OsStr::from_bytes(b"caf\xe9")), "ab").unwrap();
    let rows =
        "0 8 top\n1 5 inner\n2 5 file\n2 0 loop\n1 2 caf\u{fffd}\n1 1 <b>&amp;\n1 0 link\n1 0 tab\\tand\\nbreak\n";
    assert_eq!(printed(&top, "").replace('\t', " "), rows);
}

/// No user can open a path beyond the system's limit, whereas the superuser ignores permissions.
#[cfg(target_os = "linux")]
#[test]
fn folder_that_cannot_be_read_is_marked_and_the_scan_goes_on() {
    let outer = folder(&[("first", 1), ("last", 2)]);
    let (chain, spare) = (outer.path().join("top/chain"), outer.path().join("spare"));
    fs::create_dir(&chain).unwrap();
    for _ in 0..20 {
        fs::create_dir(&spare).unwrap();
        fs::rename(&chain, spare.join("x".repeat(250))).unwrap();
        fs::rename(&spare, &chain).unwrap();
    }
    let page = Page::of(&outer);
    assert_eq!(page.text_of("warning"), "1 unreadable");
    assert!(page.text_of("totals").starts_with("3 B in "));
    let (marked, _) = page.world.query::<(Entity, &model::Unreadable)>().into_iter().next().unwrap();
    assert_eq!(page.world.hierarchy::<ChildOf>().children(marked).count(), 0);
}

#[test]
fn missing_folder_and_mistaken_arguments_are_named() {
    let (project, mut world) = (project(), World::new());
    let mut refusal = |path| Scanner::start(&mut world, &project.path().join(path)).err().unwrap();
    assert!(refusal("gone").contains("gone: ") && refusal("top/b").ends_with("b: it is not a folder"));

    let parse = |line: &str| Arguments::parse(line.split_whitespace().map(OsString::from));
    assert_eq!(parse("--find --x f --print").unwrap().unwrap().mode, Mode::Print { find: "--x".into() });
    let errors = ["", "f g", "f --find", "f --find x", "f --prnt"].map(|line| parse(line).unwrap_err());
    insta::assert_snapshot!(errors.join("\n"), @r#"
    name a folder
    "g" is a second folder; name only one
    --find needs a text
    --find needs --print
    there is no option --prnt
    "#);
}

#[test]
fn page_of_a_small_folder() {
    // One entry to a folder, so that the ids do not depend on the order of a listing.
    let page = Page::of(&folder(&[("src/main.rs", 3_000)]));
    insta::assert_snapshot!(page.view.tree());
}

#[test]
fn page_is_live_and_shows_progress_while_it_scans() {
    let (project, mut world) = (project(), model::new_world().unwrap());
    let mut scanner = Scanner::start(&mut world, &project.path().join("top")).unwrap();
    let mut page = Page::over(world, scanner.root());
    let progress_bars = |page: &Page| page.view.find_all(By::kind(Tag::Html("progress"))).len();
    assert_eq!((page.text_of("totals").as_str(), progress_bars(&page)), ("0 B in 1 entry", 1));
    while scanner.add_findings(&mut page.world) {
        page.settle();
    }
    page.settle();
    assert_eq!((page.text_of("totals").as_str(), progress_bars(&page)), ("1.56 kB in 10 entries", 0));
    let types =
        "Largest file types | Type | Files | Size | Share | .rs | 2 | 1.50 kB | .md | 2 | 47 B | none | 2 | 14 B";
    assert_eq!(page.text_of("extensions"), types);
}

#[test]
fn panes_have_their_own_search_order_and_open_folders() {
    let mut page = Page::of(&project());
    page.press(0, &["ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"]);
    page.fire(page.view.find_all(By::property(Text, "Name"))[1], On::CLICK, DomEvent::default());
    page.view.edit(page.view.find_all(By::kind(Tag::Html("input")))[1], Value, "M");
    page.settle();
    insta::assert_snapshot!([0, 1].map(|pane| page.text(page.tree(pane))).join("\n"), @r"
    top | 1.56 kB | src | 1.50 kB | deep | 1.20 kB | Lib.RS | 1.20 kB | main.rs | 300 B | docs | 40 B | B | 7 B | a.md | 7 B | b | 7 B
    top | 1.56 kB | a.md | 7 B | docs | 40 B | Straße.md | 40 B | src | 1.50 kB | main.rs | 300 B
    ");
    assert_eq!(page.text_of("details"), "deep | in top/src | 1.20 kB (1,200 bytes) | 1 file | Undo | Redo");
    page.press(0, &["ArrowLeft", "ArrowLeft", "ArrowLeft"]);
    assert!(!page.text(page.tree(0)).contains("deep"));
}

#[test]
fn selection_counts_each_file_once() {
    let mut page = Page::of(&project());
    page.fire(page.row(0, "src"), On::DOUBLE_CLICK, DomEvent::default());
    let mut click = |name, shift, control| {
        let mut event = DomEvent::default();
        (event.shift, event.control) = (shift, control);
        page.fire(page.row(0, name), On::CLICK, event);
        page.text_of("selection")
    };
    assert_eq!(click("main.rs", false, false), "1 selected, 300 B");
    assert_eq!(click("B", true, false), "3 selected, 347 B");
    assert_eq!(click("src", false, true), "4 selected, 1.55 kB");
    assert_eq!(click("src", false, true), "3 selected, 347 B");
    assert_eq!(click("b", false, false), "1 selected, 7 B");
    page.press(0, &["Escape"]);
    assert_eq!(page.text_of("selection"), "Nothing selected");
}

#[test]
fn note_belongs_to_its_entry_and_is_undone_in_one_step() {
    let mut page = Page::of(&project());
    let field = page.view.find(By::kind(Tag::Html("textarea")));
    let note_of = |page: &mut Page, name| {
        page.fire(page.row(1, name), On::CLICK, DomEvent::default());
        page.view.property(field, Value).unwrap().clone()
    };
    note_of(&mut page, "docs");
    page.fire(field, On::new("focus"), DomEvent::default());
    for text in ["k", "keep"] {
        page.view.edit(field, Value, text);
        page.settle();
    }
    page.fire(field, On::BLUR, DomEvent::default());
    assert_eq!([note_of(&mut page, "src"), note_of(&mut page, "docs")], ["", "keep"]);

    for (button, note) in [("Undo", ""), ("Redo", "keep")] {
        page.fire(page.view.find(By::property(Text, button)), On::CLICK, DomEvent::default());
        assert_eq!(page.view.property(field, Value).unwrap(), note);
    }
}

#[test]
fn tabbing_through_the_other_pane_keeps_the_details() {
    let mut page = Page::of(&project());
    page.press(1, &["End"]);
    page.press(0, &["Home", "ArrowDown", "Tab"]);
    page.press(1, &["Tab"]);
    assert!(page.text_of("details").starts_with("src"));
}

#[test]
fn shift_and_an_arrow_select_only_the_rows_that_the_cursor_was_on() {
    let mut page = Page::of(&project());
    page.press(0, &["Home"]);
    for (key, selection) in [("ArrowUp", "1 selected"), ("ArrowDown", "2 selected")] {
        let mut event = DomEvent::of_key(key);
        event.shift = true;
        page.fire(page.tree(0), On::KEY_DOWN, event);
        assert!(page.text_of("selection").starts_with(selection), "{key}");
    }
}
