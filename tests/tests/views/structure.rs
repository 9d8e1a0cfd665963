use insta::assert_snapshot;
use mirrorset::prelude::*;

use crate::scene::*;

#[test]
fn detached_child_outlives_its_old_parent() {
    let (mut scene, parent, children) = Scene::family(1);
    let node = scene.view.node_of(children[0]);
    scene.world.remove_parent::<ChildOf>(children[0]);
    scene.world.despawn(parent).unwrap();
    assert_snapshot!(scene.push(), @r"
    move 0
    destroy p
    ");
    assert_eq!(scene.view.node_of(children[0]), node);
}

#[test]
fn child_of_a_parent_without_a_node_goes_in_its_container() {
    let (mut scene, parent, _) = Scene::family(2);
    scene.set(parent, Hidden);
    assert_eq!(scene.push().count(Move), 2);
    assert_eq!(scene.names_under(""), "0 1");
    scene.world.remove::<Hidden>(parent);
    assert_eq!(scene.push().count(Create), 1);
    assert_eq!(scene.names_under("p"), "0 1");
}

#[test]
fn parent_and_child_can_change_places() {
    let (mut scene, parent, children) = Scene::family(1);
    scene.world.remove_parent::<ChildOf>(children[0]);
    scene.world.set_parent::<ChildOf>(parent, children[0]).unwrap();
    assert_snapshot!(scene.push(), @r"
    move 0
    move 0/p
    ");
}

#[test]
fn slot_takes_children_of_several_rules_between_fixed_nodes() {
    let panel = row().child(Template::new("head")).slot::<ChildOf>().child(Template::new("foot"));
    let gauge = Rule::new::<With<Number>>(Template::new("gauge")).nested::<ChildOf>();
    let mut scene = Scene::new([Rule::new::<With<Hidden>>(panel), shown(row()).nested::<ChildOf>(), gauge]);
    let parent = scene.world.spawn((Label("panel".into()), Hidden));
    let last = ["a", "b"].map(|label| scene.spawn_under(parent, label))[1];
    scene.push();
    let between = scene.world.spawn((Number(0.0),));
    scene.world.insert_before::<ChildOf>(between, last).unwrap();
    scene.push();
    assert_snapshot!(scene.tree(), @r#"
    row "panel"
      head
      row "a"
      gauge
      row "b"
      foot
    "#);
}

#[test]
fn slot_in_a_branch_collapses_a_subtree() {
    let outliner = row().when::<Without<Number>>(|()| true, Template::new("list").slot::<ChildOf>());
    let mut scene = Scene::new([shown(outliner).nested::<ChildOf>()]);
    let top = scene.spawn("top");
    let middle = scene.spawn_under(top, "middle");
    scene.spawn_under(middle, "leaf");
    scene.push();
    let open = scene.tree();
    scene.set(top, Number(0.0));
    scene.push();
    assert_eq!((scene.tree().as_str(), scene.view.node_count()), ("row \"top\"\n", 1));
    scene.world.remove::<Number>(top);
    scene.push();
    assert_eq!(scene.tree(), open);
}

#[test]
fn changed_kind_keeps_children_and_events() {
    let template = Template::with_kind::<Has<Number>>(|has| if has { "slider" } else { "button" })
        .child(row())
        .on(CLICK, |cx, ()| cx.update(|label: &mut Label| label.0.push('!')));
    let mut scene = Scene::new([shown(template)]);
    let entity = scene.spawn("a");
    scene.push();
    let child = scene.view.find("button/a");
    scene.set(entity, Number(0.0));
    assert_snapshot!(scene.push(), @r"
    create slider slider
    listen slider click
    move slider/a
    attach slider
    destroy button
    ");
    assert_eq!(scene.view.find("slider/a"), child);
    scene.view.fire("slider", CLICK, ());
    scene.frame();
    assert_eq!(scene.names_under("slider"), "a!");
}

#[test]
fn portal_lives_in_a_container_and_goes_with_its_owner() {
    let frame = Template::new("screen").container("units").child(Template::new("overlay").container("overlay"));
    let unit = Template::new("unit").portal("overlay", row());
    let mut scene = Scene::new([shown(unit).inside("units"), Rule::once(frame)]);
    let [a, _] = ["a", "b"].map(|label| scene.spawn(label));
    scene.push();
    scene.world.despawn(a).unwrap();
    assert_eq!(scene.push().count(Destroy), 2);
    assert_snapshot!(scene.tree(), @r#"
    screen
      unit
      overlay
        row "b"
    "#);
}

#[test]
fn contradictory_rules_are_refused_by_name() {
    let mut scene = Scene::new([Rule::once(Template::new("a").container("a")).inside("b")]);
    let refused = [
        Rule::once(Template::new("x").container("a")),
        Rule::once(Template::new("x").container("b")).inside("a"),
        shown(row().container("c")),
        shown(row().slot::<ChildOf>().slot::<ChildOf>()),
        shown(row()).nested::<ChildOf>().window(0..1),
    ];
    let mut errors = refused.map(|rule| scene.view.add(&mut scene.world, rule).unwrap_err().to_string()).to_vec();
    errors.push(scene.view.push(&scene.world).unwrap_err().to_string());
    assert_snapshot!(errors.join("\n"), @r#"
    rule "once": the container or slot "a" is declared twice; rename one
    rule "once": the container "b" is inside itself
    rule "rows": "c" could be mounted many times: a container belongs in a `Rule::once`, and neither a container nor a slot in a list, a recursive template or a kept branch
    rule "rows": the container or slot "ChildOf" is declared twice; rename one
    rule "rows": a nested rule takes its order from the relation; drop the sort or window
    no template declares the container "b"; add one with `Template::container`
    "#);
}

#[test]
fn inputs_that_can_never_be_there_are_refused() {
    let mut scene = Scene::new([]);
    let number = |template: Template<_>| template.bind(NUMBER, |number: &Number| number.0);
    let item = || Template::new("item").bind_query::<Item<u32>, _>(NUMBER, |&item| item as f32);
    let bytes = |child| row().list(|label: &Label| label.0.as_bytes(), |&byte| byte, child);
    let refused = [
        Rule::once(Template::new("frame").child(number(Template::new("gold")))),
        Rule::once(Template::new("frame").when::<Via<Parent, &Label>>(|_| true, Template::new("x"))),
        shown(row()).window_query::<&Number>(|number| 0..number.0 as usize),
        shown(item()),
        shown(bytes(item())),
    ];
    let errors = refused.map(|rule| scene.view.add(&mut scene.world, rule).unwrap_err().to_string());
    assert_snapshot!(errors.join("\n"), @r#"
    rule "once": `&Number` needs an entity, and a `Rule::once` or a window has none; a resource is read as `Res<T>`, and edited with `update_resource`
    rule "once": `Parent` needs an entity, and a `Rule::once` or a window has none; a resource is read as `Res<T>`, and edited with `update_resource`
    rule "rows": `&Number` needs an entity, and a `Rule::once` or a window has none; a resource is read as `Res<T>`, and edited with `update_resource`
    rule "rows": `Item<u32>` is read outside any `Template::list` of `u32`
    rule "rows": `Item<u32>` is read outside any `Template::list` of `u32`
    "#);

    let optional = Template::new("frame").bind_query::<Option<(&Number, Item<u32>)>, _>(NUMBER, |_| 1.0);
    scene.view.add(&mut scene.world, Rule::once(optional)).unwrap();
}

#[test]
fn a_misspelt_slot_and_an_edit_of_no_entity_are_reported() {
    let frame = Template::new("frame").set(Prop::<u64>::new("width"), 1);
    let mut scene = Scene::new([
        shown(row().named_slot::<ChildOf>("crew")).nested_in::<ChildOf>("crow"),
        Rule::once(frame.on(CLICK, |cx, ()| cx.update(|number: &mut Number| number.0 += 1.0))),
    ]);
    let pushed = scene.view.push(&scene.world).unwrap_err();
    scene.view.fire("frame", CLICK, ());
    assert_snapshot!(format!("{pushed}\n{}", scene.view.pull(&mut scene.world).unwrap_err()), @r#"
    rule "rows": no template declares the slot "crow" for its relation; add one with `Template::named_slot`
    rule "once", node frame: `update` needs an entity, and a `Rule::once` or a window has none; a resource is read as `Res<T>`, and edited with `update_resource`
    "#);
}

#[test]
fn foreign_siblings_are_left_alone() {
    let (mut scene, parent, children) = Scene::family(3);
    let middle = scene.view.find("p/1");
    let tree = scene.view.tree_mut();
    let foreign = tree.create("ad");
    tree.set(foreign, NAME, "ad").unwrap();
    tree.insert_before(foreign, middle).unwrap();
    scene.world.insert_before::<ChildOf>(children[2], children[0]).unwrap();
    scene.world.despawn(children[1]).unwrap();
    scene.spawn_under(parent, "3");
    scene.frame();
    assert_eq!(scene.names_under("p"), "2 0 ad 3");
    scene.assert_oracle();
}

#[test]
fn cycle_through_two_relations_is_reported_and_survived() {
    struct Held;
    impl Relation for Held {
        const ON_DESPAWN: OnDespawn = OnDespawn::Orphan;
    }
    let mut scene = Scene::new([
        shown(row().slot::<Held>()).nested::<ChildOf>(),
        Rule::new::<With<Number>>(Template::new("item").slot::<ChildOf>()).nested::<Held>().named("items"),
    ]);
    let item = scene.world.spawn((Number(0.0),));
    let holder = scene.spawn_under(item, "holder");
    scene.world.set_parent::<Held>(item, holder).unwrap();
    assert!(scene.view.push(&scene.world).unwrap_err().to_string().contains("inside itself"));
    scene.world.remove_parent::<ChildOf>(holder);
    scene.push();
    assert_eq!(scene.tree(), "row \"holder\"\n  item\n");
}
