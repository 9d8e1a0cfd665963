use insta::assert_snapshot;
use mirrorset::prelude::*;
use mirrorset::reconcile::NodeId;

use crate::scene::*;

const PEER: Prop<NodeId> = Prop::new("peer");

struct Target(Entity);

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

#[test]
fn nan_is_not_a_change() {
    let mut scene = Scene::new([shown(row().bind(Prop::new("at"), |at: &Vec3| *at))]);
    let entity = scene.spawn("a");
    scene.push();
    let sets = [1.0, 1.0, 2.0].map(|y| {
        scene.set(entity, Vec3::new(f32::NAN, y, 0.0));
        scene.push().len()
    });
    assert_eq!(sets, [1, 0, 1]);
}

#[test]
fn absent_value_returns_to_the_host_default() {
    let mut scene = Scene::new([shown(row().bind(NUMBER, |scale: &Number| scale.0))]);
    let entity = scene.world.spawn((Label("a".into()), Number(5.0)));
    scene.push();
    scene.world.remove::<Number>(entity);
    assert_snapshot!(scene.push(), @"clear a number");
    assert_eq!(scene.view.property("a", NUMBER), None);
}

#[test]
fn binding_follows_a_retargeted_link() {
    let mut scene = Scene::new([shown(row().bind_query::<Via<Target, &Number>, _>(NUMBER, |health| health.0))]);
    let (first, second) = (scene.world.spawn((Number(1.0),)), scene.world.spawn((Number(2.0),)));
    let me = scene.world.spawn((Label("bar".into()), Target(first)));
    scene.push();
    scene.set(first, Number(3.0));
    assert_snapshot!(scene.push(), @"set bar number=3.0");
    scene.set(me, Target(second));
    assert_snapshot!(scene.push(), @"set bar number=2.0");
    scene.set(first, Number(4.0));
    assert_eq!(scene.view.push(&scene.world).unwrap().evaluations, 0);
    scene.world.despawn(second).unwrap();
    assert_snapshot!(scene.push(), @"clear bar number");
}

#[test]
fn binding_reads_parent_resource_and_optional_component() {
    struct Zoom(f32);
    type Inputs = (Via<Parent, &'static Number>, Res<Zoom>, Option<&'static Number>);
    let product =
        |(parent, zoom, own): (&Number, &Zoom, Option<&Number>)| parent.0 * zoom.0 * own.map_or(1.0, |own| own.0);
    let mut scene = Scene::new([shown(row().bind_query::<Inputs, _>(NUMBER, product))]);
    let parent = scene.world.spawn((Number(2.0),));
    let child = scene.spawn_under(parent, "c");
    scene.push();
    assert_eq!(scene.view.property("c", NUMBER), None);
    scene.world.insert_resource(Zoom(3.0));
    assert_snapshot!(scene.push().explained(), @r#"set c number=6.0  # rule "rows", entity 1v1, changed Zoom"#);
    scene.set(child, Number(5.0));
    scene.set(parent, Number(1.0));
    assert_eq!(scene.view.push(&scene.world).unwrap().evaluations, 1);
    assert_eq!(scene.view.property("c", NUMBER), Some(&15.0));
}

#[test]
fn count_follows_its_query() {
    let counter = Template::new("count").bind_query::<Count<(With<Label>, Without<Hidden>)>, _>(Prop::new("n"), |n| n);
    let mut scene = Scene::new([Rule::once(counter)]);
    let entities = ["a", "b"].map(|label| scene.spawn(label));
    scene.push();
    assert_eq!(scene.tree(), "count n=2\n");
    scene.set(entities[0], Hidden);
    assert_snapshot!(scene.push(), @"set count n=1");
    scene.set(entities[1], Label("c".into()));
    assert_eq!(scene.view.push(&scene.world).unwrap().evaluations, 0);
}

#[test]
fn keys_can_come_from_data() {
    struct Attributes(Vec<(Prop<u8>, u8)>);
    let mut scene = Scene::new([shown(row().bind_many::<&Attributes, _>(|all| all.0.clone()))]);
    let [x, y, z] = ["x", "y", "z"].map(Prop::new);
    let entity = scene.world.spawn((Label("a".into()), Attributes(vec![(x, 1), (y, 2)])));
    scene.push();
    scene.set(entity, Attributes(vec![(z, 1), (y, 2), (z, 3)]));
    assert_snapshot!(scene.push(), @r"
    clear a x
    set a z=3
    ");
}

#[test]
fn later_binding_of_a_key_replaces_the_earlier() {
    let mut scene = Scene::new([shown(row().set(NAME, "fixed"))]);
    scene.spawn("a");
    assert_eq!(scene.push().count(Set), 1);
    assert_eq!(scene.names_under(""), "fixed");
}

#[test]
fn mutual_references_resolve_in_one_push() {
    let mut scene = Scene::new([shown(row().bind_node::<&Target, _>(PEER, |target| Some(NodeRef::root(target.0))))]);
    let (a, b) = (scene.spawn("a"), scene.spawn("b"));
    scene.set(a, Target(b));
    scene.set(b, Target(a));
    scene.push();
    assert_snapshot!(scene.tree(), @r#"
    row "a" peer=<b>
    row "b" peer=<a>
    "#);
    scene.set(b, Hidden);
    assert_snapshot!(scene.push(), @r"
    clear a peer
    destroy b
    ");
    scene.world.remove::<Hidden>(b);
    scene.push();
    assert_eq!(scene.view.property("a", PEER).copied(), scene.view.node_of(b));
}

#[test]
fn reference_follows_a_labelled_node_in_a_branch() {
    let template = row()
        .bind_node::<Entity, _>(PEER, |_| Some(NodeRef::own("hull")))
        .when::<With<Number>>(|()| true, Template::new("part").label("hull"));
    let mut scene = Scene::new([shown(template)]);
    let entity = scene.spawn("a");
    scene.push();
    scene.set(entity, Number(0.0));
    scene.push();
    assert_eq!(scene.tree(), "row \"a\" peer=<a/part>\n  part\n");
}
