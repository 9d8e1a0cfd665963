use std::fs;

use mirrorset_ecs::World;
use mirrorset_examples::ships;
use mirrorset_host_roblox::{Format, RobloxHost, decode, encode, import, instances, load};
use mirrorset_reconcile::mock::MockHost;
use mirrorset_reconcile::mock::game::{Pivot, Touched};
use mirrorset_reconcile::testing::assert_oracle;
use mirrorset_reconcile::{Data, Rule, View};
use mirrorset_transform::glam::Vec3;
use mirrorset_transform::{Pose, Transform};

use crate::{convert, place};

const CART: &str = include_str!("../../tests/roblox/cart.rbxmx");

fn on_the_mock<K: Data>(world: &mut World, rule: Rule<MockHost<K>>) -> String {
    let mut view = View::new(world, MockHost::new());
    view.add(world, rule).unwrap();
    view.push(world).unwrap();
    view.tree().to_string()
}

#[test]
fn the_ships_views_run_on_the_mock() {
    let mut world = World::new();
    ships::play(&mut world, 0);
    insta::assert_snapshot!(on_the_mock(&mut world, ships::ships()) + &on_the_mock(&mut world, ships::blips()));
}

#[test]
fn the_instances_view_runs_on_the_mock() {
    let mut world = World::new();
    import(&mut world, &decode(CART.as_bytes()).unwrap());
    insta::assert_snapshot!(on_the_mock(&mut world, instances()));
}

#[test]
fn the_saved_place_holds_the_game() {
    let mut world = World::new();
    import(&mut world, &decode(&encode(&place::ships().unwrap(), Format::Xml).unwrap()).unwrap());
    insta::assert_snapshot!(on_the_mock(&mut world, instances()));
}

#[test]
fn the_game_hears_from_the_data_model() {
    let mut world = World::new();
    ships::play(&mut world, 0);
    let mut view = View::new(&mut world, RobloxHost::new());
    view.add(&mut world, ships::ships()).unwrap();
    view.push(&world).unwrap();
    let entities: Vec<_> = world.entities().collect();
    let [moved, touched, lost] = [0, 1, 2].map(|ship| view.node_of(entities[ship]).unwrap());

    let host = view.host_mut();
    host.edit(moved, Pivot, Pose::from_translation(Vec3::X)).unwrap();
    host.fire(host.node(host.instance(touched).unwrap().children()[0]).unwrap(), Touched, None);
    host.remove(host.instance(lost).unwrap().referent()).unwrap();
    view.settle(&mut world).unwrap();

    assert_eq!(world.get::<Transform>(entities[0]).unwrap().translation, Vec3::X);
    assert!(world.entities().eq([entities[0], entities[3]]));
    assert_oracle(&mut view, &mut world);
}

#[test]
fn a_damaged_file_leaves_the_output_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.rbxmx"), folder.path().join("out.rbxm"));
    fs::write(&input, CART).unwrap();
    assert!(convert(&input, &output).unwrap().starts_with("saved 5 instances"));
    assert_eq!(load(&output).unwrap().descendants().count(), 6);

    let saved = fs::read(&output).unwrap();
    fs::write(&input, &CART[..300]).unwrap();
    let error = convert(&input, &output).unwrap_err().to_string();
    assert!(error.contains("in.rbxmx: it is damaged: line"), "{error}");
    assert_eq!(fs::read(&output).unwrap(), saved);
}
