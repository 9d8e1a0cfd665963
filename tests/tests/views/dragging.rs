//! How long a node stays where the host has put it.

use mirrorset::prelude::*;
use mirrorset::reconcile::remote::Server;
use mirrorset::reconcile::{ChildOrder, Problem};

use crate::scene::*;

struct Rank(i32);

/// The rows a, b and c of a list, in the order of a sort key or of a relation.
struct List {
    scene: Scene,
    parent: Entity,
    rows: [Entity; 3],
}

impl List {
    fn of_every_sort() -> impl Iterator<Item = Self> {
        let orders = [ChildOrder::Positional, ChildOrder::AppendOnly];
        orders.into_iter().flat_map(|order| [false, true].map(|is_nested| Self::new(order, is_nested)))
    }

    fn new(order: ChildOrder, is_nested: bool) -> Self {
        let rules = if is_nested {
            [Rule::new::<Without<Label>>(Template::new("list").slot::<ChildOf>()), shown(row()).nested::<ChildOf>()]
        } else {
            [
                Rule::once(Template::new("list").container("rows")),
                shown(row()).sort(|rank: &Rank| rank.0).inside("rows"),
            ]
        };
        let mut scene = Scene::on(MockHost::with_order(order), rules);
        let parent = scene.world.spawn(());
        let rows = ["a", "b", "c"].map(|label| scene.spawn(label));
        let mut list = Self { scene, parent, rows };
        (1..).zip(rows).for_each(|(rank, row)| list.rank(row, 10 * rank));
        assert_eq!(list.shown(), "a b c");
        list
    }

    /// Gives a row its key, and the same place in the relation.
    fn rank(&mut self, row: Entity, rank: i32) {
        self.scene.set(row, Rank(rank));
        let world = &mut self.scene.world;
        let is_later = |&other: &Entity| world.get::<Rank>(other).unwrap().0 > rank;
        let next = world.hierarchy::<ChildOf>().children(self.parent).find(is_later);
        match next {
            Some(next) => world.insert_before::<ChildOf>(row, next).unwrap(),
            None => world.set_parent::<ChildOf>(row, self.parent).unwrap(),
        }
    }

    fn drag_c_to_the_front(&mut self) {
        let [a, _, c] = self.rows.map(|row| self.scene.view.find(row));
        self.scene.view.tree_mut().insert_before(c, a).unwrap();
        assert!(self.scene.frame().is_empty());
    }

    fn shown(&mut self) -> String {
        self.scene.frame();
        self.scene.names_under("list")
    }
}

#[test]
fn dragged_row_follows_later_reorders() {
    for mut list in List::of_every_sort() {
        let (c, nodes) = (list.rows[2], list.rows.map(|row| list.scene.view.node_of(row)));
        list.drag_c_to_the_front();
        list.rank(c, 5);
        assert_eq!(list.shown(), "c a b");
        let top = list.scene.spawn("top");
        list.rank(top, 0);
        assert_eq!(list.shown(), "top c a b");
        list.rank(c, 99);
        assert_eq!(list.scene.frame().len(), 1);
        assert_eq!(list.shown(), "top a b c");
        assert_eq!(list.rows.map(|row| list.scene.view.node_of(row)), nodes);
        assert_eq!(list.scene.view.reparented().count(), 0);
    }
}

#[test]
fn dragged_row_stays_while_its_order_among_its_siblings_does() {
    for mut list in List::of_every_sort() {
        let [_, b, c] = list.rows;
        list.drag_c_to_the_front();
        list.rank(c, 31);
        assert_eq!(list.shown(), "c a b");
        let late = list.scene.spawn("late");
        list.rank(late, 40);
        assert_eq!(list.shown(), "c a b late");
        list.scene.world.despawn(b).unwrap();
        assert_eq!(list.shown(), "c a late");
        assert_eq!(Vec::from_iter(list.scene.view.reparented()), [list.scene.view.node_of(c).unwrap()]);
    }
}

#[test]
fn row_that_was_dragged_out_returns_when_the_state_reorders_it() {
    for mut list in List::of_every_sort() {
        let c = list.rows[2];
        let (instance, root) = (list.scene.view.find(c), list.scene.view.tree().root());
        list.scene.view.tree_mut().set_parent(instance, root).unwrap();
        assert_eq!(list.shown(), "a b");
        list.rank(c, 15);
        assert_eq!(list.shown(), "a c b");
        assert_eq!(list.scene.view.find(c), instance);
    }
}

#[test]
fn dragged_node_returns_when_its_parent_is_replaced() {
    let folder = Template::with_kind::<Has<Rank>>(|ranked| if ranked { "new" } else { "old" });
    let mut scene = Scene::new([shown(folder.child(Template::new("handle")))]);
    let entity = scene.spawn("a");
    scene.push();
    let (handle, root) = (scene.view.find("old/handle"), scene.view.tree().root());
    scene.view.tree_mut().set_parent(handle, root).unwrap();
    assert!(scene.frame().is_empty());
    scene.set(entity, Rank(0));
    scene.frame();
    assert_eq!((scene.tree().as_str(), scene.view.find("new/handle")), ("new\n  handle\n", handle));
}

#[test]
fn opposite_nesting_recovers_on_a_remote_host() {
    for hears_of_the_move_first in [false, true] {
        let (mut server, remote) = Server::new(MockHost::new());
        let mut world = World::new();
        let mut view = View::new(&mut world, remote);
        let named = Template::new("row").bind(NAME, |label: &Label| label.0.clone());
        view.add(&mut world, Rule::new::<With<Label>>(named).nested::<ChildOf>()).unwrap();
        let [a, b, c] = ["a", "b", "c"].map(|label| world.spawn((Label(label.into()),)));
        world.set_parent::<ChildOf>(c, b).unwrap();
        view.push(&world).unwrap();
        server.apply().unwrap();

        let tree = server.host_mut().tree_mut();
        tree.set_parent(tree.find("a").unwrap(), tree.find("b/c").unwrap()).unwrap();
        if hears_of_the_move_first {
            server.apply().unwrap();
        }
        world.set_parent::<ChildOf>(b, a).unwrap();
        for _ in 0..4 {
            let faults = [view.pull(&mut world), view.push(&world)].into_iter().filter_map(Result::err);
            assert!(faults.flat_map(|error| error.faults).all(|fault| matches!(fault.problem, Problem::Host { .. })));
            server.apply().unwrap();
        }
        assert!(view.pull(&mut world).unwrap().is_quiet() && view.push(&world).unwrap().is_quiet());
        let tree = server.host().tree();
        assert_eq!(tree.to_string(), "row \"a\"\n  row \"b\"\n    row \"c\"\n");
        assert_eq!((tree.instance_count(), view.node_count()), (3, 3));
    }
}
