//! The virtual list's arithmetic, on the mock.

use mirrorset::live::List;
use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset_host_dom::{Class, DomEvent, MockDom, On, Resized, Scroll, Style, Text, html, virtual_list};

const BOX: f32 = 1_000.0;

struct Scroller {
    world: World,
    view: View<MockDom>,
    row_height: f32,
}

impl Scroller {
    fn new(rows: u32, row_height: f32) -> Self {
        let mut world = World::new();
        world.spawn_batch((0..rows).map(|number| (number,)));
        let mut view = View::new(&mut world, MockDom::new());
        let list = virtual_list("numbers", List::of::<&u32>(), row_height, html("p").bind(Text, u32::to_string));
        view.add(&mut world, Rule::once(list)).unwrap();
        view.push(&world).unwrap();
        view.fire("div", Resized, Vec2::new(300.0, BOX));
        view.settle(&mut world).unwrap();
        Self { world, view, row_height }
    }

    /// The first and last rows that are wholly in the box.
    fn in_view(&mut self) -> [u32; 2] {
        self.view.settle(&mut self.world).unwrap();
        let (tree, scroll) = (self.view.tree(), self.view.property("div", Scroll).unwrap().y);
        let top = |row| tree.get(row, Style("top")).unwrap().trim_end_matches("px").parse::<f32>().unwrap() - scroll;
        let rows = tree
            .children(self.view.find("div/div"))
            .filter(|&row| top(row) >= 0.0 && top(row) + self.row_height <= BOX);
        let numbers = Vec::from_iter(rows.map(|row| tree.get(row, Text).unwrap().parse().unwrap()));
        assert!(self.view.node_count() < 100);
        [numbers[0], numbers[numbers.len() - 1]]
    }

    fn cursor_after(&mut self, key: &str) -> u32 {
        self.view.fire("div", On::KEY_DOWN, DomEvent::of_key(key));
        let [first, last] = self.in_view();
        let cursor = self.view.property(By::property(Class("current"), true), Text).unwrap().parse().unwrap();
        assert!((first..=last).contains(&cursor), "{key} left row {cursor} out of view");
        cursor
    }
}

#[test]
fn scroll_and_size_choose_the_rows() {
    let mut list = Scroller::new(1_000, 20.0);
    assert_eq!(list.in_view(), [0, 49]);
    list.view.edit("div", Scroll, Vec2::Y * 10_010.0);
    assert_eq!(list.in_view(), [501, 549]);
    assert_eq!(list.view.property("div/div", Style("height")).unwrap(), "20000px");
}

#[test]
fn keys_move_the_cursor_and_keep_it_in_view_however_tall_the_list() {
    for (rows, row_height) in [(1_000, 100.0), (100_000, 100.0)] {
        let mut list = Scroller::new(rows, row_height);
        let keys = ["ArrowUp", "ArrowUp", "PageDown", "ArrowDown", "End", "ArrowDown", "PageUp", "ArrowUp", "Home"];
        let last = rows - 1;
        assert_eq!(keys.map(|key| list.cursor_after(key)), [0, 0, 9, 10, last, last, last - 9, last - 10, 0]);
    }
}

#[test]
fn list_too_tall_for_a_browser_scrolls_in_proportion() {
    let mut list = Scroller::new(100_000, 200.0);
    assert_eq!(list.view.property("div/div", Style("height")).unwrap(), "8000000px");
    list.view.edit("div", Scroll, Vec2::Y * (8_000_000.0 - BOX));
    assert_eq!(list.in_view(), [99_995, 99_999]);
    list.view.edit("div", Scroll, Vec2::Y * (8_000_000.0 - BOX) / 2.0);
    assert_eq!(list.in_view(), [49_998, 50_001]);
}

#[test]
fn size_that_no_screen_has_is_capped() {
    let mut list = Scroller::new(5_000, 20.0);
    for (height, most) in [(f32::INFINITY, 1_010), (f32::NAN, 10), (-5.0, 10)] {
        list.view.fire("div", Resized, Vec2::splat(height));
        list.view.settle(&mut list.world).unwrap();
        assert_eq!(list.view.node_count(), most);
    }
}
