//! Templates, their inputs and their handlers.

use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset::reconcile::{Activity, Input, IntoVerdict, NodeId, TransformPart};

use super::Outcome;

const SIZE: Prop<u32> = Prop::new("size");
const CLICK: Signal<Option<NodeId>> = Signal::new("click");

#[derive(Debug, PartialEq)]
struct Size(u32);
struct Bag(Vec<u32>);
struct Target(Entity);

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

/// A world with a resource and one entity, shown through the template.
fn show(template: Template<MockHost>) -> (World, View<MockHost>, Entity) {
    let mut world = World::new();
    world.insert_resource(Size(1));
    let entity = world.spawn((Size(2), Bag(vec![3]), Transform::IDENTITY));
    world.insert(entity, (Target(entity),)).unwrap();
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::new::<With<Bag>>(template)).unwrap();
    view.push(&world).unwrap();
    (world, view, entity)
}

fn present<I: Input>(name: &'static str) -> Template<MockHost> {
    Template::new("input").bind_query::<I, _>(Prop::new(name), |_| true)
}

#[test]
fn properties_and_children() {
    let node = Prop::<NodeId>::new;
    let item = || Template::new("item").bind_query::<Item<u32>, _>(SIZE, |&item| item);
    let template = Template::with_kind::<Has<Size>>(|sized| if sized { "sized" } else { "plain" })
        .set(Prop::<u8>::new("fixed"), 0)
        .bind(SIZE, |size: &Size| size.0)
        .bind_query::<(Res<Size>, Via<Target, &Size>, Count<With<Bag>>), _>(Prop::new("sum"), |(a, b, count)| {
            a.0 + b.0 + count as u32
        })
        .bind_optional::<Exiting, _>(Prop::new("fading"), |exiting| exiting.then_some(()))
        .bind_many::<&Bag, _>(|bag| vec![(Prop::new("first"), bag.0[0])])
        .child(
            Template::new("handle")
                .label("handle")
                .bind_node::<Entity, _>(node("root"), |entity| Some(NodeRef::root(entity))),
        )
        .child(Template::new("strap").bind_many_nodes::<Entity, _>(move |_| vec![(node("to"), NodeRef::own("handle"))]))
        .children([present::<(With<Bag>, Without<u8>)>("filters"), present::<Option<Parent<ChildOf>>>("optional")])
        .when::<&Size>(|size| size.0 > 1, Template::new("large"))
        .list(|bag: &Bag| &bag.0, |&item| item, item())
        .list_query::<&Size, _, _>(|size| vec![size.0], |&item| item, item());
    let (world, view, entity) = show(template);
    insta::assert_snapshot!(view.tree(), @r"
    sized first=3 fixed=0 size=2 sum=4
      handle root=<sized>
      strap to=<sized/handle>
      input filters=true
      input optional=true
      large
      item size=3
      item size=2
    ");
    let handle = view.resolve(NodeRef::labelled(entity, "handle")).unwrap();
    assert_eq!(view.entity_of(handle), world.get::<Target>(entity).unwrap().target());
}

#[test]
fn handlers() -> Outcome {
    let item = Template::new("item").on(CLICK, |cx: &mut Context<'_>, node| {
        assert_eq!((cx.item(), cx.get(), cx.world().len()), (Some(&3_u32), Some(&Size(2)), 1));
        assert_eq!([cx.entity(), cx.target()].map(Some), [cx.entity_of(node.unwrap()); 2]);
        cx.update(|size: &mut Size| size.0 += 1);
        cx.insert((7_u8,));
        cx.remove::<Target>();
        cx.insert_resource(Size(cx.resource::<Size>().unwrap().0 * 10));
        cx.update_resource(|size: &mut Size| size.0 += 1);
        cx.discard_drafts();
        cx.release();
        cx.bubble();
    });
    let bag = Template::new("bag").list(|bag: &Bag| &bag.0, |&item| item, item).on(CLICK, |cx, _| {
        let remains = (Size(cx.get::<Size>().unwrap().0), *cx.get::<u8>().unwrap(), cx.get::<Target>().is_some());
        cx.commands().spawn(remains);
        cx.despawn();
    });
    let (mut world, mut view, entity) = show(bag);
    view.fire("bag/item", CLICK, view.node_of(entity));

    let mut total = view.pull(&mut world)?;
    total += view.push(&world)?;
    let Activity { operations, evaluations, reports, handlers, write_backs, .. } = total;
    assert_eq!([operations, evaluations, reports, handlers, write_backs], [2, 0, 1, 2, 0]);
    assert!(world.query::<(&Size, &u8, &bool)>().iter().eq([(&Size(3), &7, &false)]));
    assert_eq!(world.resource(), Some(&Size(11)));
    assert!(view.settle(&mut world)?.is_quiet());
    Ok(())
}

/// A setter's own result: the size that the user asked for.
struct Asked(u32);

impl IntoVerdict for Asked {
    fn into_verdict(self) -> Verdict {
        match self.0 {
            0 => Verdict::Draft,
            1..=9 => Verdict::Accept,
            10..=99 => Verdict::Rewrite,
            _ => Verdict::Refuse,
        }
    }
}

#[test]
fn verdicts() -> Outcome {
    let set = |size: &mut Size, asked| {
        if matches!(Asked(asked).into_verdict(), Verdict::Accept | Verdict::Rewrite) {
            size.0 = u32::min(asked, 9);
        }
        Asked(asked)
    };
    let (mut world, mut view, entity) = show(Template::new("field").sync(SIZE, |size: &Size| size.0, set));
    for (asked, shown) in [(5_u32, 5), (100, 5), (50, 9), (0, 0)] {
        view.edit(entity, SIZE, asked);
        view.settle(&mut world)?;
        assert_eq!(view.property(entity, SIZE), Some(&shown));
    }
    let draft = view.drafts().next().unwrap();
    view.discard_drafts(draft);
    view.push(&world)?;
    assert_eq!(view.property(entity, SIZE), Some(&9));
    Ok(())
}

#[test]
fn conflicts() -> Outcome {
    let (get, set) = (|size: &Size| size.0, |size: &mut Size, value| size.0 = value);
    let (get_item, set_item) = (|bag: &Bag, _: &u32| Some(bag.0[0]), |bag: &mut Bag, _: &u32, value| bag.0[0] = value);
    let field = || Template::new("field");
    let in_list = |item| Template::new("bag").list(|bag: &Bag| &bag.0, |_| (), item);
    for (template, expected) in [
        (field().sync_with(SIZE, Conflict::Merge(|_, world, host| world + host), get, set), 30),
        (field().sync_resource(SIZE, get, set), 10),
        (field().sync_resource_with(SIZE, Conflict::HostWins, get, set), 20),
        (in_list(field().sync_item(SIZE, get_item, set_item)), 10),
        (in_list(field().sync_item_with(SIZE, Conflict::WorldWins, get_item, set_item)), 10),
    ] {
        let (mut world, mut view, entity) = show(template);
        let field = view.find(By::kind("field"));
        world.insert(entity, (Size(10), Bag(vec![10])))?;
        world.insert_resource(Size(10));
        view.edit(field, SIZE, 20_u32);
        view.settle(&mut world)?;
        assert_eq!(view.property(field, SIZE), Some(&expected));
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Flat(Vec2);

impl TransformPart for Flat {
    fn read(transform: &Transform) -> Self {
        Self(transform.translation.truncate())
    }

    fn write(self, transform: &mut Transform) {
        transform.translation = self.0.extend(transform.translation.z);
    }
}

#[test]
fn transforms() -> Outcome {
    const AT: Prop<Flat> = Prop::new("at");
    let body = || Template::new("body");
    for (template, expected) in [
        (body().sync_transform(AT), Vec2::X),
        (body().sync_transform_with(AT, Conflict::HostWins), Vec2::Y),
        (body().sync_world_transform(AT), Vec2::X),
        (body().sync_world_transform_with(AT, Conflict::BY_AXIS), Vec2::ONE),
    ] {
        let (mut world, mut view, entity) = show(template);
        Flat(Vec2::X).write(&mut world.get_mut::<Transform>(entity).unwrap());
        view.edit(entity, AT, Flat(Vec2::Y));
        view.settle(&mut world)?;
        let transform = world.get::<Transform>(entity).unwrap();
        assert_eq!(Flat::read(transform), Flat(expected));
        assert_eq!(transform.pose(), Pose { translation: Vec3::from((expected, 0.0)), rotation: Quat::IDENTITY });
    }
    Ok(())
}
