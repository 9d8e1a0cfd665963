use mirrorset_ecs::{With, World};
use mirrorset_host_roblox::rbx_dom_weak::types::{BrickColor, Color3, Content, Enum, Ref, Variant, Vector3};
use mirrorset_host_roblox::{Attribute, Class, Field, NAME, RobloxHost};
use mirrorset_reconcile::mock::game::Pivot;
use mirrorset_reconcile::{NodeRef, Rule, Template};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::Vec3;

use crate::support::{find, property, view_of};

fn node(class: &'static str) -> Template<RobloxHost> {
    Template::new(Class::new(class))
}

#[test]
fn mistakes_are_named() {
    let mistakes = [
        node("Prat"),
        node("Spaceship"),
        node("Part").set(Field::<bool>::new("anchored"), true),
        node("Part").set(Field::<String>::new("Anchored"), "yes"),
        node("Part").set(Field::<f64>::new("Transparency"), 0.5),
        node("Part").set(Field::<Vec3>::new("Position"), Vec3::ONE),
        node("Part").set(Field::<BrickColor>::new("BrickColor"), BrickColor::Alder),
        node("Part").set(Field::<String>::new("Shape"), "Cube"),
        node("Part").set(Field::<Enum>::new("Shape"), Enum::from_u32(99)),
        node("Part").set(Field::<i32>::new("Name"), 7),
        node("Part").set(Attribute::<bool>::new("two words"), true),
        node("Part").set(Attribute::<Ref>::new("Target"), Ref::none()),
        node("Folder").set(Pivot, Pose::IDENTITY),
        Template::new(Class::existing("Workspace")),
    ];
    let messages = mistakes.map(|template| {
        let mut world = World::new();
        view_of(&mut world, RobloxHost::new(), Rule::once(template)).push(&world).unwrap_err().to_string()
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn values_are_stored_as_the_file_readers_give_them() {
    let part = node("Part")
        .set(Field::<Vec3>::new("size"), Vec3::new(1.0, 2.0, 3.0))
        .set(Field::<String>::new("Material"), "Neon")
        .set(Field::<Color3>::new("Color"), Color3::new(1.0, 0.0, 0.0))
        .child(node("IntValue").set(Field::<i32>::new("Value"), 7))
        .child(node("ImageLabel").set(Field::<String>::new("ImageContent"), "rbxassetid://1"));
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), Rule::once(part));
    view.push(&world).unwrap();
    let dom = view.host().dom();
    assert_eq!(property(dom, "Part", "Size"), Some(&Vector3::new(1.0, 2.0, 3.0).into()));
    assert_eq!(property(dom, "Part", "Material"), Some(&Enum::from_u32(288).into()));
    assert_eq!(property(dom, "Part/IntValue", "Value"), Some(&Variant::Int64(7)));
    assert_eq!(property(dom, "Part/ImageLabel", "ImageContent"), Some(&Content::from_uri("rbxassetid://1").into()));
}

#[test]
fn an_enum_binds_both_ways_by_name() {
    const MATERIAL: Field<String> = Field::new("Material");
    struct Finish(String);
    let part = node("Part").sync(MATERIAL, |finish: &Finish| finish.0.clone(), |finish, name| finish.0 = name);
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), Rule::new::<With<Finish>>(part));
    let entity = world.spawn((Finish("Wood".into()),));
    view.push(&world).unwrap();
    let part = view.node_of(entity).unwrap();
    assert!(view.host_mut().edit(part, MATERIAL, "Cheese").is_err());
    view.host_mut().edit(part, MATERIAL, "Glass").unwrap();
    view.pull(&mut world).unwrap();
    assert_eq!(world.get::<Finish>(entity).unwrap().0, "Glass");
}

#[test]
fn a_reference_points_at_its_nodes_instance() {
    let model = node("Model")
        .bind_node::<Option<&u8>, _>(Field::new("PrimaryPart"), |_| Some(NodeRef::own("hull")))
        .child(node("Part").label("hull").set(NAME, "Hull"));
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), Rule::new::<With<u8>>(model));
    world.spawn((0_u8,));
    view.push(&world).unwrap();
    let dom = view.host().dom();
    assert_eq!(property(dom, "Model", "PrimaryPart"), Some(&find(dom, "Model/Hull").referent().into()));
}
