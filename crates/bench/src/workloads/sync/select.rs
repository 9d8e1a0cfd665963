//! A resource names the selected entity, and each node shows whether it is that one.

use bevy_ecs::prelude as bevy;
use mirrorset::live::Is;
use mirrorset::prelude::{Entity, Link, Prop, Res, Rule, Template, View, With, World};
use mirrorset::reconcile::{ChildOrder, Host, HostResult, NodeId, Set, Sink};

use super::store::{SideTable, Store};
use crate::components::ENTITIES;
use crate::harness::{Contender, OURS, digest, seeded, time};

const FRAMES: usize = 50;
const SELECTED: Prop<bool> = Prop::new("selected");

pub fn contenders() -> Vec<Contender> {
    vec![
        Contender::deferred(OURS, ours),
        Contender::deferred("bevy", |name| bevy(name, false)),
        Contender::deferred("bevy_tuned", |name| bevy(name, true)),
    ]
}

fn enter<S: 'static>(
    name: &'static str,
    state: S,
    select: fn(&mut S, usize),
    nodes: fn(&S) -> &SideTable<bool>,
) -> Contender {
    let mut rng = seeded();
    let round = move |state: &mut S| {
        let rows = Vec::from_iter((0..FRAMES).map(|_| rng.usize(..ENTITIES)));
        time(FRAMES, || rows.iter().for_each(|&row| select(state, row)))
    };
    Contender::new(name, state, round, move |state| digest(nodes(state).nodes().enumerate()))
}

struct Selected(Entity);

impl Link for Selected {
    fn target(&self) -> Option<Entity> {
        Some(self.0)
    }
}

fn ours(name: &'static str) -> Contender {
    let mut world = World::new();
    let entities = world.spawn_batch((0..ENTITIES).map(|row| (row,)));
    let mut view = View::new(&mut world, Flags::default());
    let node = Template::new(()).bind_fn(SELECTED, |is_selected: Is<Res<Selected>>| *is_selected);
    view.add(&mut world, Rule::new::<With<usize>>(node)).unwrap();
    view.push(&world).unwrap();
    let select = |(world, view, entities): &mut (World, View<Flags>, Vec<Entity>), row: usize| {
        world.insert_resource(Selected(entities[row]));
        view.push(world).unwrap();
    };
    enter(name, (world, view, entities), select, |state| &state.1.host().0)
}

#[derive(bevy::Resource)]
struct Choice(bevy::Entity);

#[derive(bevy::Component)]
struct Selectable;

struct Bevy {
    world: bevy::World,
    entities: Vec<bevy::Entity>,
    selectable: bevy::QueryState<bevy::Entity, bevy::With<Selectable>>,
    nodes: SideTable<bool>,
    /// The tuned system remembers the last choice, and touches only that and the new one.
    last: Option<bevy::Entity>,
}

fn bevy(name: &'static str, is_tuned: bool) -> Contender {
    let (mut world, mut nodes) = (bevy::World::new(), SideTable::default());
    let entities = Vec::from_iter(world.spawn_batch((0..ENTITIES).map(|_| Selectable)));
    entities.iter().for_each(|entity| nodes.set(entity.index_u32() as usize, false));
    world.insert_resource(Choice(entities[0]));
    let state =
        Bevy { selectable: world.query_filtered(), last: is_tuned.then_some(entities[0]), world, entities, nodes };
    let select = |Bevy { world, entities, selectable, nodes, last }: &mut Bevy, row: usize| {
        world.resource_mut::<Choice>().0 = entities[row];
        let chosen = world.resource::<Choice>().0;
        let mut show = |entity: bevy::Entity| nodes.set(entity.index_u32() as usize, entity == chosen);
        match last {
            Some(last) => [std::mem::replace(last, chosen), chosen].into_iter().for_each(show),
            None => selectable.iter(world).for_each(&mut show),
        }
    };
    enter(name, state, select, |state| &state.nodes)
}

#[derive(Default)]
struct Flags(SideTable<bool>);

impl Host for Flags {
    type Kind = ();

    fn create(&mut self, node: NodeId, (): &(), _: Option<NodeId>) -> HostResult {
        self.0.create(node, false);
        Ok(())
    }

    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn destroy(&mut self, node: NodeId) -> HostResult {
        self.0.destroy(node);
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}

    fn child_order(&self) -> ChildOrder {
        ChildOrder::Unordered
    }
}

impl Set<Prop<bool>> for Flags {
    fn set(&mut self, node: NodeId, _: &Prop<bool>, &is_selected: &bool) -> HostResult {
        *self.0.node_mut(node) = is_selected;
        Ok(())
    }

    fn clear(&mut self, node: NodeId, key: &Prop<bool>) -> HostResult {
        self.set(node, key, &false)
    }
}
