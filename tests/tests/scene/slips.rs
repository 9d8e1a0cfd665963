//! Slips of the hand that could pass for something else.

use mirrorset::prelude::*;
use mirrorset::scene::Schema;

use crate::support::{edges, load, load_with};

fn error(text: &str) -> String {
    load_with(&Schema::new(), &mut World::new(), &[text]).unwrap_err().to_string()
}

fn loaded(text: &str) -> Vec<String> {
    let (world, scene) = load(&[text]);
    edges(&world, scene.root())
}

#[test]
fn a_missing_comma_does_not_join_a_name_and_a_key() {
    assert_eq!(
        error("[{name:Moon parent:Earth}]"),
        "a.json:1:8: \"Moon parent:Earth\" holds a colon; add the missing comma, or put it in quotes"
    );
    for name in ["Burst 12:30", "NAIF:301", "See https://example.org"] {
        assert_eq!(loaded(&format!("[{{name: {name}}}]")), [format!("{name}<Universe")]);
    }
}

#[test]
fn a_table_of_objects_by_name_is_not_one_object() {
    assert!(error("{objects: {Moon: {parent: Earth}, Earth: {}}}").starts_with("a.json:1:11: expected a list"));
    assert_eq!(loaded("{objects: {name: Moon, orbit: {}}}"), ["Moon<Universe"]);
}

#[test]
fn a_second_byte_order_mark_is_blank() {
    assert_eq!(loaded("\u{feff}\u{feff}[{name: Moon}]"), ["Moon<Universe"]);
}
