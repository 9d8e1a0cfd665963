use mirrorset_ecs::{With, World};
use mirrorset_host_roblox::rbx_dom_weak::InstanceBuilder;
use mirrorset_host_roblox::rbx_dom_weak::types::{
    Attributes, BinaryString, BrickColor, Color3, Content, Enum, Ref, Variant, Vector3,
};
use mirrorset_host_roblox::{Attribute, Class, Field, ModelError, NAME, RobloxHost};
use mirrorset_reconcile::mock::game::Pivot;
use mirrorset_reconcile::{Get, NodeRef, Rule, Template};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::Vec3;

use crate::support::{find, model, node, property, refusal, reloaded, show, view_of};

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
        node("Model").set(Pivot, Pose::from_translation(Vec3::NAN)),
        Template::new(Class::existing("Workspace")),
    ];
    let messages = mistakes.map(refusal);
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

#[test]
fn string_attribute_reads_back_from_a_file() {
    const OWNER: Attribute<String> = Attribute::new("Owner");
    let part =
        node("Part").set(OWNER, "Ann").set(Attribute::<BinaryString>::new("Bytes"), BinaryString::from(vec![0xff]));
    for dom in reloaded(show(model([]), part).host().dom()) {
        let view = show(dom, Template::new(Class::existing("Part")));
        let host = view.host();
        let part = host.node(find(host.dom(), "Part").referent()).unwrap();
        assert_eq!(host.get(part, &OWNER), Some("Ann".to_owned()));
        assert_eq!(host.get(part, &Attribute::<String>::new("Bytes")), None);
        assert_eq!(host.get(part, &Attribute::<BinaryString>::new("Bytes")), Some(vec![0xff].into()));
    }
}

#[test]
fn attribute_name_may_not_start_with_rbx() {
    let old = InstanceBuilder::new("Part").with_property("Attributes", Attributes::new().with("RBXOld", true));
    for dom in reloaded(&model([old])) {
        let mut view = show(dom, Template::new(Class::existing("Part")).set(Attribute::<bool>::new("MyRBX"), true));
        let part = view.host().node(find(view.host().dom(), "Part").referent()).unwrap();
        let error = view.host_mut().edit(part, Attribute::<bool>::new("RBXSpeed"), true).unwrap_err();
        assert_eq!(error.downcast_ref(), Some(&ModelError::AttributeName("RBXSpeed".into())));
        let expected = Attributes::new().with("MyRBX", true).with("RBXOld", true).into();
        for saved in reloaded(view.host().dom()) {
            assert_eq!(property(&saved, "Part", "Attributes"), Some(&expected));
        }
    }
}

#[test]
fn unsaved_property_names_what_is_saved() {
    let write = |class, property| refusal(node(class).set(Field::<Ref>::named(property), Ref::none()));
    let cases = [
        ("Script", "Enabled", "Disabled (its opposite)"),
        ("Model", "WorldPivot", "WorldPivotData"),
        ("Humanoid", "Health", "Health_XML"),
        ("Part", "Position", "CFrame"),
        ("Seat", "Orientation", "CFrame"),
        ("Attachment", "WorldPosition", "CFrame"),
        ("Part", "AssemblyLinearVelocity", "Velocity"),
        ("Part", "AssemblyAngularVelocity", "RotVelocity"),
        ("Part", "Friction", "CustomPhysicalProperties"),
        ("IntConstrainedValue", "Value", "value"),
    ];
    for (class, property, saved) in cases {
        let message = write(class, property);
        assert!(message.ends_with(&format!("; set {saved} instead")), "{message}");
        // Only the type is wrong with that one.
        let message = write(class, saved.split(' ').next().unwrap());
        assert!(message.ends_with(", not Ref"), "{message}");
    }
    assert!(write("Part", "Mass").ends_with("Part.Mass exists only in a running game, and no file can hold it"));
}
