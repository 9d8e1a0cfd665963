//! Hundreds of entities, edited in bulk, against a tree that is worked out without a view. The oracle
//! compares two views, and so misses a fault that both have.

use std::collections::HashMap;

use mirrorset::prelude::*;
use mirrorset::reconcile::{ChildOrder, NodeId};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::strict::{NAME, Object, Strict, VALUE};

const ENTITIES: usize = 300;

struct Base;
/// Shows its children while it is true.
struct Folder(bool);
struct Score(u8);
struct Shelves(Vec<Shelf>);
struct Target(Entity);
struct Scroll(usize);

#[derive(Clone, Debug, PartialEq)]
struct Shelf(u8, Vec<u8>);

impl Link for Target {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

fn named(what: &'static str) -> Template<Strict> {
    Template::new(0).bind_query::<Entity, _>(NAME, move |entity| format!("{what} {entity}"))
}

fn rules() -> [Rule<Strict>; 3] {
    let book = Template::new(0).bind_query::<(Entity, Item<Shelf>, Item<u8>), _>(NAME, |(id, shelf, book)| {
        format!("book {id} {} {book}", shelf.0)
    });
    let shelf = Template::new(0)
        .bind_query::<(Entity, Item<Shelf>), _>(NAME, |(id, shelf)| format!("shelf {id} {}", shelf.0))
        .bind(VALUE, |score: &Score| score.0)
        .list_query::<Item<Shelf>, _, _>(|shelf| shelf.1.clone(), |&book| book, book);
    let base = named("base")
        .bind(VALUE, |score: &Score| score.0)
        .list(|shelves: &Shelves| &shelves.0, |shelf| shelf.0, shelf)
        .slot::<ChildOf>()
        .child(named("foot").bind_query::<Via<Target, &Score>, _>(VALUE, |score| score.0));
    let folder = Template::with_kind::<Has<Target>>(u8::from)
        .bind_query::<(Entity, Has<Target>), _>(NAME, |(id, kind)| format!("folder {id} {kind}"))
        .when::<&Folder>(|folder| folder.0, named("contents").slot::<ChildOf>());
    [
        Rule::new::<With<Score>>(named("a rank"))
            .sort(|score: &Score| score.0)
            .window_query::<Res<Scroll>>(|scroll| scroll.0..scroll.0 + 40),
        Rule::new::<With<Base>>(base),
        Rule::new::<With<Folder>>(folder).nested::<ChildOf>(),
    ]
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Tree {
    name: String,
    value: Option<u8>,
    children: Vec<Self>,
}

impl Tree {
    fn new(name: String, value: Option<u8>, children: impl IntoIterator<Item = Self>) -> Self {
        Self { name, value, children: children.into_iter().collect() }
    }

    fn held(host: &Strict, object: &Object) -> Self {
        let children = object.children.iter().map(|&child| Self::held(host, host.objects.get(child).unwrap()));
        Self::new(object.name.clone(), object.value, children)
    }

    fn wanted(world: &World) -> Self {
        let mut ranks = Vec::from_iter(world.query::<(&Score, Entity)>().iter().map(|(score, id)| (score.0, id)));
        ranks.sort_unstable();
        let ranks = ranks.iter().skip(world.resource::<Scroll>().unwrap().0).take(40);
        let ranks = ranks.map(|(_, id)| Self::new(format!("a rank {id}"), None, []));
        let bases = world.entities().filter(|&id| world.has::<Base>(id)).map(|id| Self::base(world, id));
        let has_slot = |parent| world.has::<Base>(parent) || world.has::<Folder>(parent);
        let strays = world.entities().filter(|&id| !world.hierarchy::<ChildOf>().parent(id).is_some_and(has_slot));
        Self::new(String::new(), None, ranks.chain(bases).chain(strays.filter_map(|id| Self::folder(world, id))))
    }

    fn base(world: &World, id: Entity) -> Self {
        let score = |id| world.get::<Score>(id).map(|score| score.0);
        let shelves = world.get::<Shelves>(id).into_iter().flat_map(|shelves| &shelves.0).map(|Shelf(key, books)| {
            let books = books.iter().map(|book| Self::new(format!("book {id} {key} {book}"), None, []));
            Self::new(format!("shelf {id} {key}"), score(id), books)
        });
        let foot = Self::new(format!("foot {id}"), world.get::<Target>(id).and_then(|target| score(target.0)), []);
        Self::new(format!("base {id}"), score(id), shelves.chain(Self::slot(world, id)).chain([foot]))
    }

    fn folder(world: &World, id: Entity) -> Option<Self> {
        // The first rule with a slot takes the children.
        let inside = || if world.has::<Base>(id) { Vec::new() } else { Self::slot(world, id) };
        let contents = world.get::<Folder>(id)?.0.then(|| Self::new(format!("contents {id}"), None, inside()));
        Some(Self::new(format!("folder {id} {}", world.has::<Target>(id)), None, contents))
    }

    fn slot(world: &World, parent: Entity) -> Vec<Self> {
        world.hierarchy::<ChildOf>().children(parent).filter_map(|child| Self::folder(world, child)).collect()
    }

    /// Sorts the siblings whose order is not promised: all of them, or those in the order of mounting.
    fn normalised(mut self, order: ChildOrder) -> Self {
        if order == ChildOrder::Unordered {
            self.children = self.children.into_iter().map(|child| child.normalised(order)).collect();
            self.children.sort_unstable();
        } else {
            let by_rule = self.children.chunk_by_mut(|a, b| a.name[..1] == b.name[..1]);
            by_rule.filter(|run| !run[0].name.starts_with("a rank")).for_each(<[_]>::sort_unstable);
        }
        self
    }
}

fn spawn(world: &mut World, value: u8) -> Entity {
    if value.is_multiple_of(4) { world.spawn((Base, Score(value))) } else { world.spawn((Folder(value % 8 > 1),)) }
}

/// A few distinct keys, in an order that depends on the seed.
fn keys(seed: u8) -> impl Iterator<Item = u8> {
    (0..seed % 5).map(move |position| (position * (1 + seed / 5 % 4) + seed / 20) % 5)
}

fn edit(world: &mut World, ids: &mut [Entity], kind: u8, [first, second]: [usize; 2], value: u8) {
    let (id, other) = (ids[first % ENTITIES], ids[second % ENTITIES]);
    if !world.contains(id) {
        ids[first % ENTITIES] = spawn(world, value);
        return;
    }
    // A refused link is as good a step as any.
    match kind {
        0 => _ = world.set_parent::<ChildOf>(id, other),
        1 => _ = world.set_parent::<ChildOf>(id, ids[second % 8]),
        2 | 3 => _ = world.insert_before::<ChildOf>(id, other),
        4 => _ = world.remove_parent::<ChildOf>(id),
        5 => world.despawn(id).unwrap(),
        6 => world.insert(id, (Score(value / 8),)).unwrap(),
        7 => world.insert(id, (Folder(!value.is_multiple_of(4)),)).unwrap(),
        8 => world.insert(id, (Target(other),)).unwrap(),
        9 => {
            let shelves = keys(value).map(|key| Shelf(key, keys(value.rotate_left(key.into())).collect()));
            world.insert(id, (Shelves(shelves.collect()),)).unwrap();
        }
        10 => world.insert(id, (Base,)).unwrap(),
        11 => _ = world.remove::<Base>(id),
        12 => _ = world.remove::<Folder>(id),
        13 => _ = world.remove::<Score>(id),
        14 => _ = world.remove::<Target>(id),
        _ => world.insert_resource(Scroll(usize::from(value / 4))),
    }
}

fn nodes_by_name(host: &Strict) -> HashMap<String, NodeId> {
    host.objects.iter().map(|(node, object)| (object.name.clone(), node)).collect()
}

proptest! {
    #![proptest_config(mirrorset_tests::seeded(4))]

    #[test]
    fn bulk_edits_give_the_modelled_tree_and_keep_its_nodes(
        frames in vec(vec((0..16_u8, 0..ENTITIES, 0..ENTITIES, 1..80_usize, any::<u8>()), 0..6), 40),
    ) {
        let mut world = World::new();
        world.insert_resource(Scroll(0));
        let mut ids = Vec::from_iter((0..ENTITIES).map(|position| spawn(&mut world, position as u8)));
        let orders = [ChildOrder::Positional, ChildOrder::AppendOnly, ChildOrder::Unordered];
        let mut views = orders.map(|order| View::new(&mut world, Strict::new(order)));
        for view in &mut views {
            rules().into_iter().for_each(|rule| view.add(&mut world, rule).unwrap());
        }
        for edits in frames {
            for (kind, first, second, count, value) in edits {
                for step in 0..count {
                    edit(&mut world, &mut ids, kind, [first + step, second + 7 * step], value.wrapping_add(step as u8));
                }
            }
            for (view, order) in views.iter_mut().zip(orders) {
                let before = nodes_by_name(view.host());
                view.push(&world).unwrap();
                let (host, after) = (view.host(), nodes_by_name(view.host()));
                prop_assert_eq!(Tree::held(host, &host.root).normalised(order), Tree::wanted(&world).normalised(order));
                prop_assert_eq!(after.len(), host.objects.len());
                let replaced = before.iter().find(|&(name, node)| after.get(name).is_some_and(|now| now != node));
                prop_assert_eq!(replaced, None);
            }
        }
        prop_assert!(views.into_iter().all(|view| view.close().unwrap().objects.is_empty()));
    }
}
