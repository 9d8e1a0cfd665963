use mirrorset_ecs::{With, World};
use mirrorset_host_roblox::rbx_dom_weak::InstanceBuilder;
use mirrorset_host_roblox::{Class, Field, RobloxHost};
use mirrorset_reconcile::mock::game::Pivot;
use mirrorset_reconcile::testing::assert_oracle;
use mirrorset_reconcile::{Rule, Template};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::Vec3;

use crate::support::{mirror, model, names, node, property, refusal, reloaded, show, view_of};

const MIGRATION: &str = "NeedsPivotMigration";

#[test]
fn new_model_says_that_its_pivot_needs_no_migration() {
    for class in ["Model", "Tool", "Workspace", "Actor"] {
        let view = show(model([]), node(class).set(Pivot, Pose::from_translation(Vec3::X * 100.0)));
        for saved in reloaded(view.host().dom()) {
            assert_eq!(property(&saved, class, MIGRATION), Some(&false.into()), "{class}");
        }
    }
    let old = || model([InstanceBuilder::new("Model").with_property(MIGRATION, true), InstanceBuilder::new("Tool")]);
    for view in [show(old(), Template::new(Class::existing("Model"))), mirror(&old()).1] {
        assert_eq!(property(view.host().dom(), "Model", MIGRATION), Some(&true.into()));
        assert_eq!(property(view.host().dom(), "Tool", MIGRATION), None);
    }
}

#[test]
fn cleared_migration_is_as_in_a_new_model() {
    let mut world = World::new();
    let template = node("Model").bind(Field::<bool>::new(MIGRATION), |&needs: &bool| needs);
    let mut view = view_of(&mut world, RobloxHost::new(), Rule::new::<With<u8>>(template));
    let entity = world.spawn((0_u8, true));
    view.push(&world).unwrap();
    world.remove::<bool>(entity);
    assert_oracle(&mut view, &mut world);
}

#[test]
fn abstract_class_is_refused() {
    for class in ["BasePart", "PVInstance", "GuiObject", "Instance", "Light", "Constraint", "ValueBase"] {
        assert!(refusal(node(class)).ends_with(&format!("{class} is abstract; use a class that inherits from it")));
    }
    for class in ["Terrain", "StarterPlayerScripts", "Lighting", "PackageLink", "Part"] {
        for saved in reloaded(show(model([]), node(class)).host().dom()) {
            assert_eq!(names(&saved, saved.root()), [class]);
        }
    }
}

#[test]
fn second_workspace_is_refused() {
    for place in reloaded(show(model([]), node("Workspace")).host().dom()) {
        let mut world = World::new();
        let mut view = view_of(&mut world, RobloxHost::from_dom(place), Rule::once(node("Workspace")));
        let message = view.push(&world).unwrap_err().to_string();
        assert!(message.ends_with(r#"only one Workspace; reach it with `Class::existing("Workspace")`"#), "{message}");
        for saved in reloaded(view.host().dom()) {
            assert_eq!(names(&saved, saved.root()), ["Workspace"]);
        }
    }
}

#[test]
fn service_can_take_anothers_place_within_a_push() {
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), Rule::new::<With<u8>>(node("Lighting")));
    let mut present = world.spawn((0_u8,));
    for _ in 0..3 {
        view.settle(&mut world).unwrap();
        let next = world.spawn((0_u8,));
        world.despawn(std::mem::replace(&mut present, next)).unwrap();
    }
    world.spawn((0_u8,));
    assert!(view.settle(&mut world).unwrap_err().to_string().contains("only one Lighting"));
    assert_eq!(view.host().dom().root().children().len(), 1);
}
