//! A recursive widget with local state and hooks, and a field that is bound through a link, under random edits.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use mirrorset::reconcile::testing::{Faulty, check_oracle};
use mirrorset_tests::seeded;
use proptest::prelude::*;

use super::Step;
use crate::files::*;

const PARENT: Prop<String> = Prop::new("parent");

#[derive(Clone)]
struct IsOpen(bool);

struct Selected(Entity);

/// A row is the same one as long as the entities from the top down to it are.
type Path = Vec<Entity>;

fn pane(mounted: &Rc<Cell<isize>>) -> Template<Faulty<MockHost>> {
    let (mounts, unmounts, children) = (mounted.clone(), mounted.clone(), List::children::<ChildOf, With<Name>>());
    let folder = Template::recursive(|folder| {
        Template::new("row")
            .bind(NAME, |name: &Name| name.0.clone())
            .bind_query::<Via<Parent<ChildOf>, &Name>, _>(PARENT, |name| name.0.clone())
            .local(IsOpen(false))
            .on(CLICK, |cx, ()| cx.update_local(|open: &mut IsOpen| open.0 = !open.0))
            .on_mount(move |_| mounts.update(|count| count + 1))
            .on_unmount(move |_| unmounts.update(|count| count - 1))
            .when_fn(
                |LocalState(open): LocalState<IsOpen>| open.0,
                Template::new("open").each(children.clone(), folder),
            )
    });
    let selected = |selected: &Selected| Some(selected.0);
    let field =
        Template::new("field").sync_linked(selected, NAME, |name: &Name| name.0.clone(), |name, text| name.0 = text);
    Template::new("pane").child(field).each(children, folder)
}

struct Session {
    world: World,
    view: View<Faulty<MockHost>>,
    top: Entity,
    mounted: Rc<Cell<isize>>,
    open: HashSet<Path>,
}

impl Session {
    fn new() -> Self {
        let (mut world, mounted) = (World::new(), Rc::default());
        let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
        view.add(&mut world, Rule::new::<With<Selected>>(pane(&mounted))).unwrap();
        Self { top: world.spawn((Selected(Entity::DANGLING),)), world, view, mounted, open: HashSet::new() }
    }

    fn apply(&mut self, (action, a, b, c): Step) {
        let files = Vec::from_iter(self.world.entities().filter(|&entity| entity != self.top));
        let pick =
            |number: u8| files.get(usize::from(number) % files.len().max(1)).copied().unwrap_or(Entity::DANGLING);
        let (world, first, parent) = (&mut self.world, pick(a), if b % 3 == 0 { self.top } else { pick(b) });
        match action {
            0..=2 => {
                let new = world.spawn((Name(c.to_string()),));
                _ = world.set_parent::<ChildOf>(new, parent);
            }
            3 => _ = world.despawn(first),
            4 => _ = world.set_parent::<ChildOf>(first, parent),
            5 => _ = world.insert_before::<ChildOf>(first, pick(b)),
            6 if b % 4 == 0 => _ = world.remove::<Name>(first),
            6 => _ = world.insert(first, (Name(c.to_string()),)),
            7 => world.get_mut::<Selected>(self.top).unwrap().0 = first,
            8 => {
                self.view.host_mut().fail_calls(move |call| call % usize::from(a % 4 + 1) == 0);
                _ = self.view.push(world);
                self.view.host_mut().heal();
                self.shown();
            }
            9 => self.rename_selected(format!("typed {c}")),
            _ => self.click(usize::from(a)),
        }
    }

    fn rename_selected(&mut self, text: String) {
        self.check();
        self.view.edit("pane/field", NAME, text.clone());
        self.view.pull(&mut self.world).unwrap();
        let selected = self.world.get::<Selected>(self.top).unwrap().0;
        assert!(self.world.get::<Name>(selected).is_none_or(|name| name.0 == text));
        self.view.discard_drafts(self.view.tree().node(self.view.find("pane/field")).unwrap());
    }

    fn click(&mut self, number: usize) {
        let rows = self.check();
        if let Some((path, instance)) = rows.get(number % rows.len().max(1)) {
            _ = self.open.remove(path) || self.open.insert(path.clone());
            self.view.fire(*instance, CLICK, ());
            self.view.pull(&mut self.world).unwrap();
        }
    }

    /// The rows that a push shows, in order. The others forget that they were open.
    fn shown(&mut self) -> Vec<Path> {
        let (hierarchy, mut shown, mut paths) = (self.world.hierarchy::<ChildOf>(), Vec::new(), vec![vec![self.top]]);
        while let Some(path) = paths.pop() {
            if path.len() == 1 || self.open.contains(&path) {
                let children = hierarchy.children(path[path.len() - 1]).filter(|&child| self.world.has::<Name>(child));
                paths.extend(Vec::from_iter(children).into_iter().rev().map(|child| [&path[..], &[child]].concat()));
            }
            shown.extend((path.len() > 1).then_some(path));
        }
        self.open.retain(|path| shown.contains(path));
        shown
    }

    fn check(&mut self) -> Vec<(Path, mirrorset::reconcile::mock::Instance)> {
        check_oracle(&mut self.view, &mut self.world, Faulty::new(MockHost::new())).unwrap();
        self.view.pull(&mut self.world).unwrap();
        let (shown, tree) = (self.shown(), self.view.tree());
        let name = |entity| self.world.get::<Name>(entity).map(|name| &name.0);
        let rows = Vec::from_iter(tree.descendants(tree.root()).filter(|&node| tree.kind(node) == Some(&"row")));
        assert_eq!(
            Vec::from_iter(rows.iter().map(|&row| (
                tree.ancestors(row).count(),
                tree.get(row, NAME),
                tree.get(row, PARENT)
            ))),
            Vec::from_iter(shown.iter().map(|it| (2 * it.len() - 2, name(it[it.len() - 1]), name(it[it.len() - 2]))))
        );
        assert_eq!(self.view.property("pane/field", NAME), name(self.world.get::<Selected>(self.top).unwrap().0));
        assert_eq!(self.mounted.get(), rows.len() as isize);
        shown.into_iter().zip(rows).collect()
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn widgets_equal_a_plain_walk_after_any_edits(
        steps in prop::collection::vec((0..14_u8, any::<u8>(), any::<u8>(), any::<u8>()), 0..120),
    ) {
        let mut session = Session::new();
        steps.into_iter().for_each(|step| session.apply(step));
        session.check();
    }
}
