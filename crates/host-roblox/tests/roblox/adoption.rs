//! The data model's own instances as nodes.

use mirrorset_ecs::{With, World};
use mirrorset_host_roblox::rbx_dom_weak::types::{Ref, Variant};
use mirrorset_host_roblox::rbx_dom_weak::{InstanceBuilder, WeakDom, ustr};
use mirrorset_host_roblox::{Class, Field, Prefab, RobloxHost, decode};
use mirrorset_reconcile::testing::check_oracle;
use mirrorset_reconcile::{Lost, Rule, Signal, Template};

use crate::support::{CART, find, listing, model, names, node, property, view_of};

const TRANSPARENCY: Field<f32> = Field::new("Transparency");
const TOUCHED: Signal<()> = Signal::new("Touched");

struct Model(Ref);
struct Fade(f32);

fn level(door: Ref) -> WeakDom {
    let door =
        InstanceBuilder::new("Part").with_name("Door").with_referent(door).with_property("Transparency", 0.25_f32);
    model([InstanceBuilder::new("Workspace").with_child(door).with_child(InstanceBuilder::new("Part"))])
}

fn adopted() -> Template<RobloxHost> {
    Template::adopt::<&Model, _>(|model| model.0)
}

#[test]
fn part_of_a_level_follows_its_entity_and_is_left_as_it_was_found() {
    let (mut world, door) = (World::new(), Ref::new());
    let template = adopted()
        .bind(TRANSPARENCY, |fade: &Fade| fade.0)
        .on(TOUCHED, |cx, ()| cx.insert((Fade(1.0),)))
        .child(node("PointLight"));
    let mut view = view_of(&mut world, RobloxHost::from_dom(level(door)), Rule::new::<With<Model>>(template));
    world.spawn((Model(door),));
    view.push(&world).unwrap();

    let node = view.host().node(door).unwrap();
    assert!(view.host_mut().fire(node, TOUCHED, ()));
    check_oracle(&mut view, &mut world, RobloxHost::from_dom(level(door))).unwrap();
    let dom = view.host().dom();
    assert_eq!(property(dom, "Workspace/Door", "Transparency"), Some(&Variant::Float32(1.0)));
    assert_eq!(names(dom, find(dom, "Workspace")), ["Door", "Part"]);
    assert_eq!(names(dom, find(dom, "Workspace/Door")), ["PointLight"]);

    world.clear();
    world.spawn_batch([(Model(door),), (Model(door),), (Model(Ref::new()),)]);
    let faults = view.push(&world).unwrap_err().faults;
    let causes = [r#"the instance "Door" is a node already"#, "the instance is not in the data model"];
    let mut problems: Vec<_> = faults.iter().map(|fault| fault.problem.to_string()).collect();
    problems.sort();
    assert_eq!(problems, causes.map(|cause| format!("adopt failed: {cause}")));

    world.clear();
    view.push(&world).unwrap();
    assert_eq!(listing(view.host().dom()), listing(&level(door)));
}

#[test]
fn character_that_the_engine_makes_and_removes_is_an_entitys_node_meanwhile() {
    let cart = decode(CART.as_bytes()).unwrap();
    let top = find(&cart, "Cart").referent();
    let prefab = Prefab::of(cart, top).unwrap();
    let body = Template::new(Class::existing("Body")).bind(TRANSPARENCY, |fade: &Fade| fade.0);
    let rule = Rule::new::<With<Model>>(adopted().child(body)).on_lost(Lost::Despawn);
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::from_dom(level(Ref::new())), rule);

    let workspace = find(view.host().dom(), "Workspace").referent();
    let character = view.host_mut().insert(&prefab, workspace).unwrap();
    let player = world.spawn((Model(character), Fade(0.75)));
    view.settle(&mut world).unwrap();
    assert_eq!(view.node_of(player), view.host().node(character));
    assert_eq!(property(view.host().dom(), "Workspace/Cart/Body", "Transparency"), Some(&Variant::Float32(0.75)));

    view.host_mut().remove(character).unwrap();
    view.settle(&mut world).unwrap();
    assert!(world.is_empty() && view.node_count() == 0);
}

#[test]
fn characters_pieces_follow_a_change_of_character_or_of_owner_in_one_push() {
    let cart = decode(CART.as_bytes()).unwrap();
    let top = find(&cart, "Cart").referent();
    let prefab = Prefab::of(cart, top).unwrap();
    let body = Template::new(Class::existing("Body")).bind(TRANSPARENCY, |fade: &Fade| fade.0);
    let wheel = Template::new(Class::existing("Wheel")).child(node("PointLight"));
    let rule = Rule::new::<With<Model>>(adopted().child(body).when::<&Fade>(|_| true, wheel)).on_lost(Lost::Despawn);
    let mut world = World::new();
    let mut view = view_of(&mut world, RobloxHost::new(), rule);
    let root = view.host().dom().root_ref();
    let [a, b] = [(); 2].map(|()| view.host_mut().insert(&prefab, root).unwrap());
    let mut assert_fades = |world: &mut World, fades: [f32; 2]| {
        let players = world.len();
        view.push(world).unwrap();
        view.pull(world).unwrap();
        let dom = view.host().dom();
        let body_of = |cart| dom.get_by_ref(dom.get_by_ref(cart).unwrap().children()[0]).unwrap();
        let shown = [a, b].map(|cart| body_of(cart).properties[&ustr("Transparency")].clone());
        assert_eq!((shown, world.len()), (fades.map(Variant::Float32), players));
        assert_eq!(dom.descendants().filter(|it| it.class == "PointLight").count(), players);
    };

    let first = world.spawn((Model(a), Fade(0.5)));
    assert_fades(&mut world, [0.5, 0.25]);
    world.insert(first, (Model(b),)).unwrap();
    assert_fades(&mut world, [0.25, 0.5]);
    let second = world.spawn((Model(a), Fade(0.75)));
    assert_fades(&mut world, [0.75, 0.5]);
    world.insert_batch([(first, (Model(a),)), (second, (Model(b),))]).unwrap();
    assert_fades(&mut world, [0.5, 0.75]);
    world.despawn(first).unwrap();
    world.spawn((Model(a), Fade(1.0)));
    assert_fades(&mut world, [1.0, 0.75]);
    world.clear();
    assert_fades(&mut world, [0.25, 0.25]);
}
