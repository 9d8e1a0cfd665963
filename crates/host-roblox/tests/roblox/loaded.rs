//! Prefabs, and what a data model already holds.

use std::f32::consts::FRAC_PI_2;
use std::fs;

use mirrorset_ecs::{With, World};
use mirrorset_host_roblox::rbx_dom_weak::types::Variant;
use mirrorset_host_roblox::rbx_dom_weak::{InstanceBuilder, WeakDom};
use mirrorset_host_roblox::{Class, Field, FileProblem, ModelError, NAME, Prefab, RobloxHost, Value, decode, save};
use mirrorset_reconcile::mock::game::Pivot;
use mirrorset_reconcile::testing::assert_oracle;
use mirrorset_reconcile::{Rule, Template};
use mirrorset_transform::Pose;
use mirrorset_transform::glam::{Quat, Vec3};

use crate::support::{CART, find, listing, model, names, property, view_of};

const TRANSPARENCY: Field<f32> = Field::new("Transparency");

struct Cart(&'static str);
struct Fade(f32);

fn cart() -> WeakDom {
    decode(CART.as_bytes()).unwrap()
}

fn carts() -> Rule<RobloxHost> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cart.rbxmx"), CART).unwrap();
    let prefab = Prefab::load(folder.path().join("cart.rbxmx")).unwrap();
    let template = Template::new(Class::prefab(&prefab))
        .bind(NAME, |cart: &Cart| cart.0.into())
        .bind(Pivot, |&pose: &Pose| pose)
        .child(Template::new(Class::existing("Body")).bind(TRANSPARENCY, |fade: &Fade| fade.0))
        .child(Template::new(Class::new("Seat")).set(Field::<Pose>::new("CFrame"), at(10.0, 3.0, 0.0)));
    Rule::new::<With<Cart>>(template)
}

fn at(x: f32, y: f32, z: f32) -> Pose {
    Pose::from_translation(Vec3::new(x, y, z))
}

#[test]
fn each_copy_of_a_prefab_refers_to_its_own_parts() {
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), carts());
    world.spawn_batch([(Cart("A"),), (Cart("B"),)]);
    view.push(&world).unwrap();
    let dom = view.host().dom();
    for cart in ["A", "B"] {
        assert_eq!(names(dom, find(dom, cart)), ["Body", "Wheel", "Axle", "Café", "Seat"]);
        let wheel = find(dom, &format!("{cart}/Wheel")).referent();
        assert_eq!(property(dom, &format!("{cart}/Axle"), "Part1"), Some(&wheel.into()));
    }
    assert_eq!(view.close().unwrap().into_dom().into_raw().1.len(), 1);
}

#[test]
fn a_cleared_property_returns_to_the_prefabs_value() {
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), carts());
    let cart = world.spawn((Cart("A"), Fade(0.9)));
    view.push(&world).unwrap();
    assert_eq!(property(view.host().dom(), "A/Body", "Transparency"), Some(&Variant::Float32(0.9)));
    world.remove::<Fade>(cart);
    view.push(&world).unwrap();
    assert_eq!(property(view.host().dom(), "A/Body", "Transparency"), Some(&Variant::Float32(0.25)));
}

#[test]
fn a_pivot_carries_the_parts_and_leaves_no_trace() {
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), carts());
    let cart = world.spawn((Cart("A"),));
    view.push(&world).unwrap();
    let at_rest = listing(view.host().dom());
    for turn in (1..=50).rev() {
        world
            .insert(cart, (Pose { rotation: Quat::from_rotation_y(FRAC_PI_2 * turn as f32), ..at(0.0, 5.0, 0.0) },))
            .unwrap();
        view.push(&world).unwrap();
    }
    for (part, expected) in [("A/Body", [0.0, 5.0, 0.0]), ("A/Wheel", [0.0, 5.0, -2.0]), ("A/Seat", [0.0, 7.0, 0.0])] {
        let pose = Pose::from_variant(property(view.host().dom(), part, "CFrame").unwrap()).unwrap();
        assert!(pose.translation.abs_diff_eq(expected.into(), 1e-5), "{part} is at {pose:?}");
        assert!(pose.rotation.abs_diff_eq(Quat::from_rotation_y(FRAC_PI_2), 1e-5), "{part} is at {pose:?}");
    }
    assert_oracle(&mut view, &mut world);
    world.remove::<Pose>(cart);
    view.push(&world).unwrap();
    assert_eq!(listing(view.host().dom()), at_rest);
}

#[test]
fn a_cframe_keeps_its_matrix_by_rows() {
    let Variant::CFrame(frame) = Pose { rotation: Quat::from_rotation_y(FRAC_PI_2), ..Pose::IDENTITY }.to_variant()
    else {
        panic!()
    };
    assert_eq!((frame.orientation.x.z.round(), frame.orientation.z.x.round()), (1.0, -1.0));
}

#[test]
fn a_view_leaves_a_loaded_file_as_it_found_it() {
    let body =
        Template::new(Class::existing("Body")).set(TRANSPARENCY, 1.0_f32).child(Template::new(Class::new("Fire")));
    let template = Template::new(Class::existing("Cart")).set(NAME, "Wreck").set(Pivot, at(1.0, 2.0, 3.0)).child(body);
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::from_dom(cart()), Rule::once(template));
    view.push(&world).unwrap();
    let dom = view.host().dom();
    assert_eq!(names(dom, find(dom, "Wreck/Body")), ["Fire"]);
    assert_eq!(property(dom, "Wreck/Body", "Shininess"), Some(&Variant::Int32(7)));
    assert_eq!(listing(view.close().unwrap().dom()), listing(&cart()));
}

#[test]
fn a_piece_of_a_replaced_prefab_is_found_in_the_new_one() {
    let prefabs = [(); 2].map(|()| {
        let dom = cart();
        let top = dom.root().children()[0];
        Class::prefab(&Prefab::of(dom, top).unwrap())
    });
    let template = Template::with_kind::<&Class>(Class::clone)
        .child(Template::new(Class::existing("Body")).set(TRANSPARENCY, 1.0_f32));
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), Rule::new::<With<Class>>(template));
    let entity = world.spawn(());
    for prefab in prefabs {
        world.insert(entity, (prefab,)).unwrap();
        view.settle(&mut world).unwrap();
        let dom = view.host().dom();
        assert_eq!(names(dom, find(dom, "Cart")), ["Body", "Wheel", "Axle", "Café"]);
        assert_eq!(property(dom, "Cart/Body", "Transparency"), Some(&Variant::Float32(1.0)));
    }
}

#[test]
fn a_model_file_may_have_several_tops_but_not_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Pair.rbxm");
    save(&model([]), &path).unwrap();
    assert!(matches!(Prefab::load(&path).unwrap_err().problem(), FileProblem::Empty));

    save(&model(["Part", "Seat"].map(InstanceBuilder::new)), &path).unwrap();
    let mut world = World::new();
    let rule = Rule::once(Template::new(Class::prefab(&Prefab::load(&path).unwrap())));
    let mut view = view_of(&mut world, RobloxHost::new(), rule);
    view.push(&world).unwrap();
    let dom = view.host().dom();
    assert_eq!((find(dom, "Pair").class.as_str(), names(dom, find(dom, "Pair"))), ("Model", vec!["Part", "Seat"]));
}

#[test]
fn outside_moves_are_checked_and_reported() {
    let mut world = World::new();
    let host = RobloxHost::from_dom(cart()).under(["Cart"]).unwrap();
    let mut view = view_of(&mut world, host, Rule::once(Template::new(Class::new("Fire"))));
    view.push(&world).unwrap();
    let [cart, body, fire] = ["Cart", "Cart/Body", "Cart/Fire"].map(|path| find(view.host().dom(), path).referent());
    assert_eq!(view.host_mut().remove(cart), Err(ModelError::Mount));
    view.host_mut().set_parent(fire, body).unwrap();
    assert_eq!(view.host_mut().set_parent(body, fire), Err(ModelError::Cycle));
    view.settle(&mut world).unwrap();
    assert!(view.reparented().eq(view.host().node(fire)));
    assert_eq!(find(view.host().dom(), "Cart/Body/Fire").referent(), fire);
}
