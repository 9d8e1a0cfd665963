//! Local state, hooks, recursion, kept branches and links that are bound both ways.

use std::cell::RefCell;
use std::rc::Rc;

use mirrorset::history::{RegisterHistory, Snapshot, Undo};

use crate::files::*;

#[derive(Clone)]
struct IsOpen(bool);

/// A node that a click opens and closes.
fn disclosure(node: Node, contents: Node) -> Node {
    node.local(IsOpen(false))
        .on(CLICK, |cx, ()| cx.update_local(|open: &mut IsOpen| open.0 = !open.0))
        .when_fn(|LocalState(open): LocalState<IsOpen>| open.0, contents)
}

fn menu() -> Node {
    Template::new("menu").set(NAME, "menu")
}

fn click(view: &mut View<Host>, world: &mut World, path: &str) {
    view.fire(path, CLICK, ());
    assert_oracle(view, world);
}

#[test]
fn local_state_follows_its_instance() {
    let item = || disclosure(row(), menu());
    let by_size = |size: &Size| size.0;
    for rules in [
        vec![Rule::once(Template::new("list").each(List::of::<With<Name>>().sort(by_size), item()))],
        vec![
            Rule::once(Template::new("list").container("rows")),
            Rule::new::<With<Name>>(item()).sort(by_size).inside("rows"),
        ],
    ] {
        let mut world = World::new();
        let files = numbered(&mut world, None, 3);
        let mut view = view_of(&mut world, rules);
        click(&mut view, &mut world, "list/row");
        click(&mut view, &mut world, "list/row[1]");
        view.take_patch();

        resize(&mut world, files[0], 9);
        view.push(&world).unwrap();
        assert_eq!((names(&view, "list").as_str(), view.take_patch().len()), ("1 menu 2 0 menu", 1));
        world.despawn(files[1]).unwrap();
        view.push(&world).unwrap();
        assert_eq!(file(&mut world, None, "new", 1).index(), files[1].index());
        view.push(&world).unwrap();
        assert_eq!(names(&view, "list"), "new 2 0 menu");
    }
}

#[test]
fn sibling_widgets_have_state_of_their_own() {
    let mut world = World::new();
    let button = || disclosure(Template::new("button"), menu());
    let mut view = once(&mut world, disclosure(Template::new("bar").child(button()).child(button()), menu()));
    click(&mut view, &mut world, "bar/button[1]");
    assert_eq!(view.tree().to_string(), "bar\n  button\n  button\n    menu text=\"menu\"\n");

    let bar = node_at(&view, "bar");
    view.local_mut::<IsOpen>(bar).unwrap().0 = true;
    assert_eq!(view.push(&world).unwrap().evaluations, 2);
    assert!(view.local::<IsOpen>(bar).unwrap().0 && view.local::<Name>(bar).is_none());
}

#[test]
fn field_edits_local_state_that_a_list_searches_by() {
    let mut world = World::new();
    numbered(&mut world, None, 30);
    let query = |LocalState(text): LocalState<String>| Some(text.clone());
    let list = List::of::<With<Name>>().search(query, |text: &String, name: &Name| name.0.ends_with(text));
    let field = Template::new("field").sync_local(Prop::new("query"), String::clone, |text, typed| *text = typed);
    let page = Template::new("page").local("7".to_owned()).child(field).each(list, row());
    let [mut first, mut second] = [(); 2].map(|()| once(&mut world, page.clone()));
    first.edit("page/field", Prop::<String>::new("query"), "9");
    assert_oracle(&mut first, &mut world);
    assert_eq!(first.take_patch().count(OperationKind::Set), 3, "no echo");
    assert_eq!(
        [names(&first, "page"), pushed(&mut second, &world), names(&second, "page")],
        ["9 19 29", "", "7 17 27"]
    );
}

#[test]
fn hidden_screen_costs_nothing_and_catches_up() {
    let (mut world, runs) = (World::new(), Runs::default());
    let files = numbered(&mut world, None, 3);
    world.insert_resource(true);
    let counter = runs.clone();
    let list = List::of::<With<Name>>().sort(move |size: &Size| (counter.note(), size.0));
    let item = disclosure(row().bind(NUMBER, |size: &Size| size.0), menu());
    let screen = Template::new("screen").each(list, item).portal("dialogs", Template::new("dialog"));
    let app = Template::new("app").keep_alive(|In(is_shown): In<Res<bool>>| *is_shown, (FLAG, true), screen);
    let mut view = once(&mut world, app.container("dialogs"));
    click(&mut view, &mut world, "app/screen/row");
    let nodes = |view: &View<Host>| [0, 2].map(|at| view.nodes_of(files[at]).next().unwrap());
    let before = nodes(&view);
    view.take_patch();

    world.insert_resource(false);
    assert_eq!(pushed(&mut view, &world), "set app/screen flag=true\ndestroy app/dialog\n");
    runs.take();
    view.fire("app/screen/row", CLICK, ());
    for frame in 0..1_000 {
        let guest = file(&mut world, None, "guest", frame);
        resize(&mut world, files[2], frame);
        assert_eq!(view.settle(&mut world).unwrap().evaluations, 0);
        world.despawn(guest).unwrap();
    }
    world.despawn(files[1]).unwrap();
    assert_oracle(&mut view, &mut world);
    assert_eq!((runs.take(), view.take_patch().len()), (0, 0));

    world.insert_resource(true);
    insta::assert_snapshot!(pushed(&mut view, &world), @r"
    create app/dialog dialog
    clear app/screen flag
    set app/screen/row[1] n=999
    attach app/dialog
    destroy app/screen/row[1]
    ");
    assert_eq!((nodes(&view), names(&view, "app").as_str()), (before, "0 menu 2"));
}

#[test]
fn kept_branch_inside_another_stays_hidden_when_that_is_shown() {
    struct Shown([bool; 2]);
    let mut world = World::new();
    world.insert_resource(Shown([true, true]));
    world.insert_resource(Size(1));
    let inner = Template::new("inner").bind_fn(NUMBER, |In(size): In<Res<Size>>| size.0);
    let outer = Template::new("outer").keep_alive(|In(shown): In<Res<Shown>>| shown.0[1], (FLAG, true), inner);
    let mut view =
        once(&mut world, Template::new("app").keep_alive(|In(shown): In<Res<Shown>>| shown.0[0], (FLAG, true), outer));
    let mut inner_after = |shown, size| {
        world.insert_resource(Shown(shown));
        world.insert_resource(Size(size));
        assert_oracle(&mut view, &mut world);
        (*view.property("app/outer/inner", NUMBER).unwrap(), view.property("app/outer/inner", FLAG).is_some())
    };
    let steps = [([true, false], 2), ([false, false], 3), ([true, false], 4), ([false, true], 5), ([true, true], 6)];
    assert_eq!(
        steps.map(|(shown, size)| inner_after(shown, size)),
        [(1, true), (1, true), (1, true), (1, true), (6, false)]
    );
}

#[test]
fn hooks_run_in_pairs_and_an_unmount_still_reads_its_state() {
    let (mut world, log) = (World::new(), Rc::new(RefCell::new(Vec::new())));
    let note = |what: &'static str| {
        let log = log.clone();
        move |cx: &mut Context<'_>| log.borrow_mut().push((what, cx.entity(), cx.local::<IsOpen>().unwrap().0))
    };
    let item = row()
        .local(IsOpen(false))
        .on_mount(note("mount"))
        .on_mount(|cx| cx.update_local(|open: &mut IsOpen| open.0 = true))
        .on_unmount(note("unmount"))
        .on_unmount(|cx| cx.remove::<Size>());
    let [a, b] = ["a", "b"].map(|name| file(&mut world, None, name, 0));
    let mut view = once(&mut world, Template::new("list").each(List::of::<With<Name>>().window(|| 0..1), item));
    assert!(view.has_pending_work() && log.borrow().is_empty());
    view.settle(&mut world).unwrap();

    world.despawn(a).unwrap();
    view.push(&world).unwrap();
    world.remove::<Name>(b);
    view.push(&world).unwrap();
    view.settle(&mut world).unwrap();
    assert_eq!(*log.borrow(), [("mount", a, false), ("unmount", a, true), ("mount", b, false), ("unmount", b, false)]);
    assert!(!world.has::<Size>(b) && !view.has_pending_work());
}

#[test]
fn unmount_hook_spares_the_entity_that_a_restore_has_given_its_id() {
    for is_pushed_before_the_restore in [false, true] {
        let mut world = World::new();
        let mut view = view_of(&mut world, [Rule::new::<With<Name>>(row().on_unmount(|cx| cx.despawn()))]);
        let snapshot = Snapshot::take(&world, &registry()).unwrap();
        let ship = file(&mut world, None, "ship", 0);
        view.settle(&mut world).unwrap();
        if is_pushed_before_the_restore {
            world.remove::<Name>(ship);
            view.push(&world).unwrap();
        }
        snapshot.restore(&mut world).unwrap();
        assert_eq!(file(&mut world, None, "rock", 0), ship);
        view.settle(&mut world).unwrap();
        assert_eq!(view.tree().to_string(), "row text=\"rock\"\n");
    }
}

#[test]
fn mount_hook_need_not_know_that_its_entity_has_gone() {
    let mut world = World::new();
    let brief = file(&mut world, None, "brief", 0);
    let mut view = view_of(&mut world, [Rule::new::<With<Name>>(row().on_mount(|cx| cx.insert((Size(1),))))]);
    world.despawn(brief).unwrap();
    assert_eq!(view.pull(&mut world).unwrap().handlers, 1);
}

#[test]
fn recursive_template_can_have_many_arms() {
    #[derive(Clone, Debug, PartialEq)]
    struct Term(u8, Vec<Self>);
    let term: Node = Template::recursive(|term| {
        let arm = |operator: u8| {
            let arm: Node = Template::new("arm").set(NAME, operator.to_string());
            (operator, arm.list_query::<Item<Term>, _, _>(|term| term.1.clone(), |operand| operand.0, term.clone()))
        };
        Template::new("term").switch(|In(term): In<Item<Term>>| term.0, (0..16).map(arm))
    });
    let mut world = World::new();
    let operands = vec![Term(15, vec![Term(3, vec![Term(15, vec![])]), Term(0, vec![])])];
    let formula = world.spawn((Term(0, operands),));
    let page = Template::new("page").list(|term: &Term| &term.1, |operand| operand.0, term);
    let mut view = view_of(&mut world, [Rule::new::<With<Term>>(page)]);
    assert_eq!(names(&view, formula), "15 3 15 0");
    world.get_mut::<Term>(formula).unwrap().1[0].1[0].0 = 9;
    assert_oracle(&mut view, &mut world);
    assert_eq!(names(&view, formula), "15 9 15 0");
}

#[test]
fn recursive_template_follows_nested_data() {
    #[derive(Clone, Debug, PartialEq)]
    struct Comment(&'static str, Vec<Self>);
    let thread = Template::recursive(|thread| {
        Template::new("comment")
            .bind_fn(NAME, |In(comment): In<Item<Comment>>| comment.0)
            .list_query::<Item<Comment>, _, _>(|comment| comment.1.clone(), |reply| reply.0, thread.set(FLAG, true))
    });
    let mut world = World::new();
    let post = world.spawn((Comment("post", vec![Comment("a", vec![Comment("b", vec![Comment("c", vec![])])])]),));
    let page = Template::new("page").list(|post: &Comment| &post.1, |reply| reply.0, thread);
    let mut view = view_of(&mut world, [Rule::new::<With<Comment>>(page)]);
    insta::assert_snapshot!(view.tree(), @r#"
    page
      comment text="a"
        comment flag=true text="b"
          comment flag=true text="c"
    "#);
    world.get_mut::<Comment>(post).unwrap().1[0].1[0].1.insert(0, Comment("d", vec![]));
    view.push(&world).unwrap();
    assert_eq!((names(&view, post).as_str(), view.take_patch().len()), ("a b d c", 4));
    assert_oracle(&mut view, &mut world);
}

#[test]
fn recursive_widget_opens_a_level_at_a_time() {
    let folder = Template::recursive(|folder| {
        disclosure(row(), Template::new("contents").each(List::children::<ChildOf, With<Name>>(), folder))
    });
    let mut world = World::new();
    let root = file(&mut world, None, "root", 0);
    let inner = file(&mut world, Some(root), "inner", 0);
    let files = numbered(&mut world, Some(inner), 2);
    let mut view = view_of(&mut world, [Rule::new::<With<Name>>(folder).filter(|name: &Name| name.0 == "root")]);
    click(&mut view, &mut world, "row");
    assert_eq!(names(&view, "row"), "inner");
    click(&mut view, &mut world, "row/contents/row");
    world.insert_before::<ChildOf>(files[1], files[0]).unwrap();
    assert_oracle(&mut view, &mut world);
    assert_eq!(names(&view, "row"), "inner 1 0");
}

#[test]
fn branches_are_chosen_by_a_test_or_a_key() {
    let mut world = World::new();
    let entity = file(&mut world, None, "a", 0);
    let named = |name| Template::new("child").set(NAME, name);
    let node = Template::new("node")
        .if_else(|size: &Size| size.0 > 1, named("large"), named("small"))
        .switch(|size: &Size| size.0, [(0, named("zero")), (2, named("two"))])
        .when_present::<With<Size>>(named("sized"));
    let mut view = view_of(&mut world, [Rule::new::<With<Name>>(node)]);
    for (size, shown) in
        [(Some(0), "small zero sized"), (Some(1), "small sized"), (Some(2), "large two sized"), (None, "small")]
    {
        world.remove::<Size>(entity);
        size.inspect(|&size| world.insert(entity, (Size(size),)).unwrap());
        view.push(&world).unwrap();
        assert_eq!(names(&view, entity), shown);
    }
}

struct Selected(Option<Entity>);

fn details() -> Node {
    let selected = |In(selected): In<Res<Selected>>| selected.0;
    Template::new("field").sync_linked(selected, NAME, |name: &Name| name.0.clone(), |name, text| name.0 = text)
}

#[test]
fn edit_through_a_link_reaches_the_entity_that_was_shown() {
    let mut world = World::new();
    let [a, b] = ["same"; 2].map(|name| file(&mut world, None, name, 0));
    world.insert_resource(Selected(Some(a)));
    let mut view = once(&mut world, details());
    view.edit("field", NAME, "typed");
    world.insert_resource(Selected(Some(b)));
    assert_oracle(&mut view, &mut world);
    assert_eq!([a, b].map(|it| world.get::<Name>(it).unwrap().0.clone()), ["typed", "same"]);
    assert_eq!(view.property("field", NAME).unwrap(), "same");

    view.take_patch();
    world.insert(a, (Name("unseen".into()),)).unwrap();
    assert_eq!(view.push(&world).unwrap().evaluations, 0);
    world.despawn(b).unwrap();
    assert_eq!(pushed(&mut view, &world), "clear field text\n");
}

#[test]
fn handler_makes_an_undo_step_and_its_failure_is_reported() {
    let (mut world, mut registry) = (World::new(), registry());
    registry.leave_out_resource::<Undo>("undo").unwrap();
    file(&mut world, None, "a", 1);
    let undo = Undo::new(&mut world, &registry);
    world.insert_resource(undo);
    let item = row().on(CLICK, |cx, ()| {
        cx.edit(|world, entity| {
            Undo::in_resource(world, |undo, world| undo.record(world, "Delete", |world| Ok(world.despawn(entity)?)))
        });
    });
    let list = Template::new("list").each(List::of::<With<Name>>(), item).on(CLICK, |cx, ()| {
        cx.edit(|world, _| Undo::in_resource(world, |undo, world| Ok(undo.undo(world).map(drop)?)));
    });
    let mut view = once(&mut world, list);
    click(&mut view, &mut world, "list/row");
    assert_eq!(names(&view, "list"), "");
    click(&mut view, &mut world, "list");
    assert_eq!(names(&view, "list"), "a");

    world.remove_resource::<Undo>();
    view.fire("list", CLICK, ());
    insta::assert_snapshot!(view.pull(&mut world).unwrap_err(), @r#"rule "once", node list: a handler's edit failed: the world has no `Undo` resource; insert one"#);
}
