use mirrorset_host_roblox::rbx_dom_weak::InstanceBuilder;
use mirrorset_host_roblox::{Attribute, Class, Field, Kind, NAME, RobloxHost};
use mirrorset_reconcile::mock::game::{self, Pivot, Touched};
use mirrorset_reconcile::testing::Conformance;
use mirrorset_transform::Pose;
use mirrorset_transform::glam::Vec3;

use crate::support::model;

fn run_with_events_and_losses<K: Kind>(suite: Conformance<RobloxHost<K>>) {
    suite
        .event(Touched, |host, node| assert!(host.fire(node, Touched, None)))
        .loss(|host, node| host.remove(host.instance(node).unwrap().referent()).unwrap())
        .run();
}

#[test]
fn an_empty_data_model_conforms() {
    let suite = Conformance::new(
        RobloxHost::new,
        Class::new("Model"),
        Class::new("Part"),
        Field::new("Transparency"),
        [0.5_f32, 1.0],
    );
    run_with_events_and_losses(
        suite.edit(NAME, ["a".into(), "b".into()], |host, node, name| host.edit(node, NAME, name).unwrap()),
    );
}

#[test]
fn a_loaded_place_conforms() {
    const FUEL: Attribute<f64> = Attribute::new("Fuel");
    let host = || {
        let workspace = InstanceBuilder::new("Workspace").with_child(InstanceBuilder::new("Terrain"));
        RobloxHost::from_dom(model([workspace])).under(["Workspace"]).unwrap()
    };
    let suite = Conformance::new(host, Class::new("Folder"), Class::new("Part"), Attribute::new("Crew"), [1, 2]);
    run_with_events_and_losses(suite.edit(FUEL, [1.0, 2.0], |host, node, &fuel| host.edit(node, FUEL, fuel).unwrap()));
}

#[test]
fn the_game_vocabulary_conforms() {
    let poses = [Vec3::X, Vec3::Y].map(Pose::from_translation);
    let suite =
        Conformance::new(RobloxHost::new, game::Class::Model, game::Class::Part, game::Name, ["a".into(), "b".into()]);
    run_with_events_and_losses(suite.edit(Pivot, poses, |host, node, &pose| host.edit(node, Pivot, pose).unwrap()));
    Conformance::new(RobloxHost::new, game::Class::Folder, game::Class::Model, Pivot, poses).run();
}
