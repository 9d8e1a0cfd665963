//! Lists of every shape and derived values of every kind, under random edits, against plain recomputation.

mod expected;
mod shape;
mod widgets;

use std::collections::HashMap;

use mirrorset::history::{RegisterHistory, Snapshot};
use mirrorset::reconcile::testing::{Faulty, check_oracle};
use mirrorset_tests::seeded;
use proptest::prelude::*;
use shape::{Colour, Settings, Shape, shapes};

use crate::files::*;
use crate::values::derive;

derive!(Largest: Entity => Option<u64> = Along::<ChildOf>::rollup(|size: &Size| Max(size.0)));
derive!(ChildCount: Entity => usize = Along::<ChildOf>::children(|| Sum(1)));
derive!(ColourBytes: u8 => u64 = Formula::grouped(|colour: &Colour, bytes: Derived<Bytes>| (colour.0, Sum(*bytes))));

/// What to do, and three numbers to do it with.
type Step = (u8, u8, u8, u8);

struct Session {
    world: World,
    view: View<Faulty<MockHost>>,
    shape: Shape,
    /// Two panes, each of which owns the view's list and a reader's.
    panes: [(Entity, ListReader); 2],
    values: (DerivedReader<Bytes>, DerivedReader<Largest>, DerivedReader<ChildCount>, DerivedReader<ColourBytes>),
    depths: DerivedReader<Depth>,
    snapshot: Option<Snapshot>,
    /// The node of each row at the last check, unless something has happened that may replace one.
    nodes: HashMap<(Entity, Entity), NodeId>,
}

impl Session {
    fn new(shape: Shape) -> Self {
        let mut world = World::new();
        let mut view = View::new(&mut world, Faulty::new(MockHost::new()));
        view.add(&mut world, Rule::new::<With<Settings>>(shape.pane())).unwrap();
        let panes = [(); 2].map(|()| {
            let pane = world.spawn((Settings::default(),));
            (pane, ListReader::owned_by(&mut world, shape.list(), pane).unwrap())
        });
        fn reader<D: Derive>(world: &mut World) -> DerivedReader<D> {
            DerivedReader::new(world).unwrap()
        }
        let values = (reader(&mut world), reader(&mut world), reader(&mut world), reader(&mut world));
        Self { depths: reader(&mut world), world, view, shape, panes, values, snapshot: None, nodes: HashMap::new() }
    }

    fn apply(&mut self, (action, a, b, c): Step) {
        let (world, pane) = (&mut self.world, self.panes[usize::from(c % 2)].0);
        let files = Vec::from_iter(world.entities().filter(|&entity| !world.has::<Settings>(entity)));
        let pick =
            |number: u8| files.get(usize::from(number) % files.len().max(1)).copied().unwrap_or(Entity::DANGLING);
        let (first, second, parent) = (pick(a), pick(b), if b % 4 == 0 { pane } else { pick(b) });
        let name = Name(["ab", "bc", "ca", "c"][usize::from(c % 4)].to_owned());
        let mut settings = |edit: &dyn Fn(&mut Settings)| edit(&mut world.get_mut::<Settings>(pane).unwrap());
        match action {
            0..=5 => {
                let new = world.spawn((name, Size(u64::from(a % 8)), Colour(c / 4 % 4)));
                _ = (a % 5 > 0).then(|| world.set_parent::<ChildOf>(new, parent));
            }
            6 => _ = world.despawn(first),
            7 | 8 => _ = world.insert(first, (Size(u64::from(b % 8)),)),
            9 => _ = world.insert(first, (name, Colour(b % 4))),
            10 if b % 3 == 0 => _ = world.remove::<Size>(first),
            10 if b % 3 == 1 => _ = world.remove::<Name>(first),
            10 => _ = world.remove::<Colour>(first),
            11 | 12 => _ = world.set_parent::<ChildOf>(first, parent),
            13 => _ = world.insert_before::<ChildOf>(first, second),
            14 => _ = world.remove_parent::<ChildOf>(first),
            15 | 16 => settings(&|it| _ = it.closed.toggle(first)),
            17 | 18 => settings(&|it| _ = it.chosen.toggle(first)),
            19 => settings(&|it| it.search = ["a", "b", "ca"].get(usize::from(a % 6)).copied()),
            20 => settings(&|it| {
                it.window = usize::from(a % 6)..usize::from(a % 6) + [0, 1, 3, 7, 1_000][usize::from(b % 5)];
            }),
            21 => settings(&|it| (it.least, it.is_descending) = (u64::from(a % 3), b % 2 == 0)),
            22 => settings(&|it| it.is_hidden = a % 3 == 0),
            23 if a % 2 == 0 => self.snapshot = Some(Snapshot::take(world, &Self::registry()).unwrap()),
            23 => _ = self.snapshot.as_ref().inspect(|it| (it.restore(world).unwrap(), self.nodes.clear()).0),
            24 => {
                let rows = Vec::from_iter(self.view.tree().descendants(self.view.tree().root()));
                self.view.tree_mut().focus(rows.get(usize::from(a) % (2 * rows.len() + 1)).copied());
            }
            25 => {
                self.view.host_mut().fail_calls(move |call| call % usize::from(a % 4 + 1) == 0);
                _ = self.view.push(world);
                self.view.host_mut().heal();
                self.nodes.clear();
            }
            _ => self.check(),
        }
    }

    fn registry() -> mirrorset::ecs::Registry {
        let mut registry = registry();
        registry.keep::<Colour>("colour").unwrap();
        registry.keep::<Settings>("settings").unwrap();
        registry
    }

    fn check(&mut self) {
        check_oracle(&mut self.view, &mut self.world, Faulty::new(MockHost::new())).unwrap();
        self.check_values();
        let mut nodes = HashMap::new();
        for (pane, reader) in &mut self.panes {
            let (expected, length) = expected::rows(&self.world, self.shape, *pane);
            let rows = reader.read(&self.world);
            let top_level = expected.iter().filter(|row| self.shape.is_flattened || row.depth == 0);
            assert_eq!(Vec::from_iter(rows.iter().map(RowId::entity)), Vec::from_iter(top_level.map(|row| row.entity)));
            assert_eq!(rows.len(), length);
            for entity in self.world.entities() {
                assert_eq!(rows.absence(entity).is_none(), expected.iter().any(|row| row.entity == Some(entity)));
            }
            if self.world.get::<Settings>(*pane).unwrap().is_hidden {
                continue;
            }
            let tree = self.view.tree();
            let list = tree
                .children(self.view.find(self.view.tree().instance(self.view.node_of(*pane).unwrap()).unwrap()))
                .next()
                .unwrap();
            assert_eq!(tree.get(list, NUMBER), Some(&(length as u64)));
            let mut shown = Vec::from_iter(tree.children(list));
            // Only the focus can keep one more.
            let wanted = Vec::from_iter(expected.iter().map(|row| row.text.as_str()));
            let is_wanted = |row| wanted.contains(&tree.get(row, NAME).unwrap().as_str());
            shown
                .iter()
                .position(|&row| !is_wanted(row))
                .filter(|&at| at == 0 || at == shown.len() - 1)
                .map(|at| shown.remove(at));
            let shown =
                Vec::from_iter(shown.into_iter().flat_map(|row| [row].into_iter().chain(tree.descendants(row))));
            assert_eq!(Vec::from_iter(shown.iter().map(|&row| tree.get(row, NAME).unwrap())), wanted);
            for (row, instance) in expected.iter().zip(shown).filter(|_| self.shape.is_flattened) {
                nodes.extend(row.entity.map(|entity| ((*pane, entity), tree.node(instance).unwrap())));
            }
        }
        assert!(
            nodes.iter().all(|(row, node)| self.nodes.get(row).is_none_or(|old| old == node)),
            "a row lost its node"
        );
        self.nodes = nodes;
    }

    fn check_values(&self) {
        let (world, hierarchy) = (&self.world, self.world.hierarchy::<ChildOf>());
        for entity in world.entities() {
            assert_eq!(self.values.0.read(world).get(&entity), Some(expected::sizes(world, entity).sum()));
            assert_eq!(self.values.1.read(world).get(&entity), Some(expected::sizes(world, entity).max()));
            assert_eq!(self.values.2.read(world).get(&entity), Some(hierarchy.children(entity).count()));
            assert_eq!(self.depths.read(world).get(&entity), Some(hierarchy.ancestors(entity).count()));
        }
        for colour in 0..4 {
            let members = world.entities().filter(|&entity| world.get(entity) == Some(&Colour(colour)));
            assert_eq!(
                self.values.3.read(world).get(&colour),
                Some(members.flat_map(|it| expected::sizes(world, it)).sum())
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn lists_and_values_equal_a_recomputation_after_any_edits(
        shape in shapes(),
        start in prop::collection::vec((0..6_u8, any::<u8>(), any::<u8>(), any::<u8>()), 0..40),
        steps in prop::collection::vec((0..34_u8, any::<u8>(), any::<u8>(), any::<u8>()), 0..100),
    ) {
        let mut session = Session::new(shape);
        start.into_iter().chain(steps).for_each(|step| session.apply(step));
        session.check();
    }
}
