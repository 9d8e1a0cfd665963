use mirrorset_ecs::{ChildOf, Entity, World};
use mirrorset_host_roblox::rbx_dom_weak::InstanceBuilder;
use mirrorset_host_roblox::rbx_dom_weak::types::{Content, Ref, Variant};
use mirrorset_host_roblox::{Class, Format, Properties, RobloxHost, decode, encode, import, instances};
use mirrorset_reconcile::testing::assert_oracle;

use crate::support::{CART, find, listing, mirror, model, names, property, view_of};

#[test]
fn unknown_classes_and_properties_survive_both_formats() {
    let original = decode(CART.as_bytes()).unwrap();
    let (_, view, _) = mirror(&original);
    assert_eq!(listing(view.host().dom()), listing(&original));
    for format in [Format::Xml, Format::Binary] {
        let dom = decode(&encode(view.host().dom(), format).unwrap()).unwrap();
        assert_eq!(property(&dom, "Cart/Body", "Shininess"), Some(&Variant::Int32(7)));
        assert_eq!(find(&dom, "Cart/Café").class, "Hoverpad");
        assert_eq!(property(&dom, "Cart/Café", "Lifts"), Some(&find(&dom, "Cart").referent().into()));
    }
}

#[test]
fn edits_are_checked_and_cost_only_themselves() {
    let (mut world, mut view, tops) = mirror(&decode(CART.as_bytes()).unwrap());
    let parts: Vec<Entity> = world.hierarchy::<ChildOf>().children(tops[0]).collect();
    assert_eq!(world.get::<Properties>(parts[2]).unwrap().target("Part1"), Some(parts[1]));

    world.get_mut::<Properties>(parts[0]).unwrap().set("Anchored", 1);
    let error = view.push(&world).unwrap_err().to_string();
    assert!(error.ends_with("Part.Anchored takes Bool, not Int32"), "{error}");
    world.get_mut::<Properties>(parts[0]).unwrap().set("Anchored", true);
    assert_eq!(view.push(&world).unwrap().operations, 1);

    world.get_mut::<Properties>(tops[0]).unwrap().set_target("PrimaryPart", parts[1]);
    view.push(&world).unwrap();
    let dom = view.host().dom();
    assert_eq!(property(dom, "Cart", "PrimaryPart"), Some(&find(dom, "Cart/Wheel").referent().into()));

    world.despawn(parts[1]).unwrap();
    world.get_mut::<Properties>(parts[2]).unwrap().remove("Part0");
    view.push(&world).unwrap();
    assert_eq!(property(view.host().dom(), "Cart/Axle", "Part1"), Some(&Ref::none().into()));
    assert_eq!(property(view.host().dom(), "Cart/Axle", "Part0"), None);
    assert_oracle(&mut view, &mut world);
}

#[test]
fn an_instance_of_an_unknown_class_can_be_renamed() {
    let (mut world, mut view, tops) = mirror(&model([InstanceBuilder::new("Hoverpad")]));
    world.get_mut::<Properties>(tops[0]).unwrap().set("Name", "Pad".to_owned());
    view.push(&world).unwrap();
    assert_eq!(find(view.host().dom(), "Pad").class, "Hoverpad");
}

#[test]
fn content_that_is_an_instance_follows_it() {
    let image = InstanceBuilder::new("EditableImage");
    let label =
        InstanceBuilder::new("ImageLabel").with_property("ImageContent", Content::from_referent(image.referent()));
    let (_, view, _) = mirror(&model([label, image]));
    let dom = view.host().dom();
    let expected = Content::from_referent(find(dom, "EditableImage").referent());
    assert_eq!(property(dom, "ImageLabel", "ImageContent"), Some(&expected.into()));
}

#[test]
fn tops_keep_their_order_in_a_world_that_reuses_ids() {
    let mut world = World::new();
    let old = world.spawn_batch([(); 4]);
    [2, 0, 3, 1].into_iter().for_each(|position| world.despawn(old[position]).unwrap());
    let classes = ["Part", "Seat", "Fire", "Smoke", "Folder"];
    let tops = import(&mut world, &model(classes.map(InstanceBuilder::new)));
    assert!(tops.iter().map(|&top| world.get::<Class>(top).unwrap().name().unwrap()).eq(classes));
    let mut view = view_of(&mut world, RobloxHost::new(), instances());
    view.push(&world).unwrap();
    assert_eq!(names(view.host().dom(), view.host().dom().root()), classes);
}
