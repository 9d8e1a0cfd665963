//! Closures that name their inputs, live lists in a view, and local state.

use mirrorset::live::{Group, In, Is, List, ListExtent, ListRow, RowPosition, Sum};
use mirrorset::prelude::*;
use mirrorset::reconcile::{LocalState, Owner, Problem, RuleHandle};

use super::Outcome;

const SIZE: Prop<u32> = Prop::new("size");
const FLAG: Prop<bool> = Prop::new("flag");
const CLICK: Signal<()> = Signal::new("click");

struct Size(u32);
struct Pane(Entity);

impl Link for Pane {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

fn node(kind: &'static str) -> Template<MockHost> {
    Template::new(kind)
}

/// Entities of sizes 1 and 2, and a pane that points at the first and is shown through the template.
fn show(template: Template<MockHost>) -> (World, View<MockHost>, Entity) {
    let mut world = World::new();
    let [first, _] = [1, 2].map(|size| world.spawn((Size(size),)));
    let pane = world.spawn((Pane(first), 7_u32));
    let mut view = View::new(&mut world, MockHost::new());
    view.add(&mut world, Rule::new::<With<Pane>>(template)).unwrap();
    view.push(&world).unwrap();
    (world, view, pane)
}

#[test]
fn branches() -> Outcome {
    let template = node("pane")
        .bind_fn(SIZE, |&number: &u32, size: In<Via<Pane, &'static Size>>| number + size.0.0)
        .bind_optional_fn(FLAG, |size: Option<&Size>| size.is_none().then_some(true))
        .when_fn(|&number: &u32| number > 0, node("when"))
        .when_present::<With<u32>>(node("present"))
        .if_else(|_: &Size| true, node("then"), node("otherwise"))
        .switch(|&number: &u32| number, [(7, node("seven")), (8, node("eight"))])
        .keep_alive(|&number: &u32| number == 7, (Prop::<bool>::new("hidden"), true), node("kept"))
        .child(Template::recursive(|itself| node("recursive").when_fn(|| false, itself)));
    let (mut world, mut view, pane) = show(template);
    world.insert(pane, (8_u32,))?;
    view.push(&world)?;
    insta::assert_snapshot!(view.tree(), @r"
    pane flag=true size=9
      when
      present
      otherwise
      eight
      kept hidden=true
      recursive
    ");
    Ok(())
}

#[test]
fn lists() {
    let sizes = List::of::<With<Size>>;
    let row = node("row")
        .bind_fn(SIZE, |RowPosition(at): RowPosition, Owner(&first): Owner<&u32>| first + at as u32)
        .bind_fn(FLAG, |is_chosen: Is<Owner<&Pane>>| *is_chosen);
    let flat = node("flat")
        .bind_fn(SIZE, |extent: ListExtent| extent.len as u32)
        .each(sizes().window(|top: LocalState<usize>| *top..*top + 5), row)
        .local(0_usize)
        .anchored(|cx, start: usize| cx.update_local(move |top: &mut usize| *top = start));
    let header = node("header").bind_fn(SIZE, |group: Group<(), u32>| group.total).child(node("members").subrows());
    let member = node("member").bind_fn(SIZE, |row: ListRow| row.depth as u32);
    let grouped =
        node("grouped").each_grouped(sizes().group_by(|| ()).total(|size: &Size| Sum(size.0)), header, member);
    let (_, view, _) = show(node("pane").children([flat, grouped]));
    insta::assert_snapshot!(view.tree(), @r"
    pane
      flat size=2
        row flag=true size=7
        row flag=false size=8
      grouped
        header size=3
          members
            member size=1
            member size=1
    ");
}

#[test]
fn state_and_hooks() -> Outcome {
    let counter = node("counter")
        .local(1_u32)
        .sync_local(SIZE, u32::clone, |count, new| *count = new)
        .when_fn(|LocalState(&count): LocalState<u32>| count > 100, node("many"))
        .on_mount(|cx| cx.update_local(|count: &mut u32| *count += 1))
        .on_unmount(|cx| cx.insert_resource(Size(*cx.local::<u32>().unwrap())));
    let (mut world, mut view, pane) = show(counter);
    view.settle(&mut world)?;
    let counter = view.nodes_of(pane).next().unwrap();
    assert_eq!(view.local(counter), Some(&2_u32));
    view.edit(pane, SIZE, 10_u32);
    view.settle(&mut world)?;
    *view.local_mut::<u32>(counter).unwrap() += 1;
    world.remove::<Pane>(pane);
    view.push(&world)?;
    view.pull(&mut world)?;
    assert_eq!(world.resource::<Size>().unwrap().0, 11);
    Ok(())
}

#[test]
fn edits() -> Outcome {
    let field = node("field")
        .sync_linked(Pane::target, SIZE, |size: &Size| size.0, |size, new| size.0 = new)
        .each(List::of::<With<Size>>(), node("row"))
        .on(CLICK, |cx, ()| {
            let len = cx.rows().unwrap().len();
            cx.edit(move |world: &mut World, pane: Entity| Ok(world.insert(pane, (len,))?));
            cx.edit(|_, _| Err("refused".into()));
        });
    let (mut world, mut view, pane) = show(field);
    view.edit(pane, SIZE, 5_u32);
    view.fire(pane, CLICK, ());
    let error = view.pull(&mut world).unwrap_err();
    assert!(matches!(&error.faults[0].problem, Problem::Edit(cause) if cause.to_string() == "refused"));
    assert_eq!((world.query::<&Size>().iter().map(|size| size.0).sum::<u32>(), world.get(pane)), (7, Some(&2_usize)));
    Ok(())
}

#[test]
fn rules_come_and_go() -> Outcome {
    let (mut world, mut view, _) = show(node("pane"));
    let rule = Rule::new::<With<Size>>(node("row"))
        .filter_fn(|size: &Size| size.0 > 1)
        .sort_fn(|size: &Size| size.0)
        .keep_focused();
    let handle: RuleHandle = view.insert(&mut world, rule)?;
    view.push(&world)?;
    assert_eq!(view.node_count(), 2);
    let _: Rule<MockHost> = view.remove(handle).unwrap();
    view.push(&world)?;
    assert_eq!(view.node_count(), 1);
    Ok(())
}

#[test]
fn problems() {
    let (mut world, mut view, _) = show(node("pane"));
    let mut refusal = |template| view.add(&mut world, Rule::once(template)).unwrap_err().faults.remove(0).problem;
    let is_set = |flag: LocalState<bool>| *flag;
    assert!(matches!(refusal(node("a").bind_fn(FLAG, is_set)), Problem::NoState(state) if state.contains("bool")));
    assert!(matches!(refusal(node("a").each(List::of::<&Size>().filter(is_set), node("b"))), Problem::Live(_)));
    assert!(matches!(refusal(node("a").subrows()), Problem::StraySubrows));
    assert!(matches!(refusal(Template::recursive(|itself| node("a").child(itself))), Problem::EndlessRecursion));
}
