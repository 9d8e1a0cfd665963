//! An instance for each row of a live list, and a list for each instance that has the site.

use std::any::Any;
use std::rc::Rc;

use mirrorset_ecs::{Entity, World};
use mirrorset_live::internal::{ListOwner, Lists, Placed};
use mirrorset_live::{List, RowId, RowPosition, Rows};

use super::{Shape, Shaping};
use crate::collections::{Map, PerRow, Row, RowSet, shrink};
use crate::graph::Graph;
use crate::plan::{Part, PlanId, RuleId, StateIndex};
use crate::tree::{Direction, InstanceId, Life, Order, SiteId, StateId, Tree};

/// Where a list stands in its plan, and how its rows do.
#[derive(Clone, Copy)]
pub(crate) struct ListLayout {
    pub(crate) plan: PlanId,
    pub(crate) part: Part,
    pub(crate) site: u32,
    pub(crate) extent: StateIndex,
    pub(crate) is_anchored: bool,
    /// `None` if only headers are shown.
    pub(crate) entities: Option<RowLayout>,
    pub(crate) headers: Option<RowLayout>,
}

/// The plan of one kind of row, and the state that the list gives it.
#[derive(Clone, Copy)]
pub(crate) struct RowLayout {
    pub(crate) plan: PlanId,
    /// The site of the rows that are nested in it.
    pub(crate) subrows: Option<u32>,
    pub(crate) facts: StateIndex,
    /// `None` unless something reads it.
    pub(crate) position: Option<StateIndex>,
    pub(crate) group: Option<StateIndex>,
}

/// The way to make the shape, through which a program without lists leaves its code out.
pub(crate) type StartList<K> = fn(List, ListLayout, (&mut World, &mut Graph, RuleId)) -> Box<dyn Shape<K>>;

pub(crate) fn each<K>(
    list: List,
    layout: ListLayout,
    (world, graph, rule): (&mut World, &mut Graph, RuleId),
) -> Box<dyn Shape<K>> {
    let lists = Lists::new(list, world, graph);
    lists.watchers().for_each(|watcher| graph.adopt(watcher, rule));
    Box::new(Each { lists, layout, mounted: PerRow::default(), holding: RowSet::default() })
}

struct Each {
    lists: Lists,
    layout: ListLayout,
    /// For each owner, the instance of each row.
    mounted: PerRow<Map<RowId, InstanceId>>,
    /// The owners whose row with the focus is outside the window.
    holding: RowSet,
}

impl<K> Shape<K> for Each {
    fn add_due(&mut self, world: &World, tree: &Tree, graph: &mut Graph, due: &mut RowSet) {
        self.lists.distribute(world, graph);
        due.insert_all(&self.lists.due);
        due.extend(self.holding.iter().filter(|&owner| self.lists.held(owner) != self.focused(tree, owner)));
    }

    fn update(&mut self, owner: InstanceId, shaping: &mut Shaping<'_, K>) {
        let (list, tree) = (owner.row, &*shaping.tree);
        let (entity, place) = (tree[owner].entity, owner.at(self.layout.part));
        let (watcher, has_changed) = (shaping.watcher, shaping.changed.contains(list));
        let source = ListOwner { row: list, watcher, has_changed, entity, view: tree, place: Some(place.into()) };
        let shifted = self.lists.update(shaping.world, shaping.graph, source, self.layout.is_anchored);
        let edits = self.lists.show(list, self.focused(tree, list));
        self.holding.remove(list);
        self.holding.extend(self.lists.held(list).map(|_| list));
        shaping.tree.work.shifted.extend(shifted.map(|start| (place, start)));

        let (rows, mounted) = (self.lists.rows(list).expect("it has just been updated"), self.mounted.at(list));
        let mut writer = RowWriter { shaping, layout: &self.layout, owner, rows, mounted };
        edits.removed.into_iter().for_each(|row| writer.remove(row));
        edits.placed.into_iter().for_each(|placed| _ = writer.place(placed));
        edits.changed_headers.into_iter().for_each(|header| _ = writer.refresh_header(header));
        writer.finish();
    }

    fn skip(&mut self, owner: Row) {
        self.lists.suspend(owner);
        self.holding.remove(owner);
    }

    fn forget(&mut self, rows: &RowSet) {
        rows.iter().for_each(|owner| self.lists.close(owner));
        self.holding.remove_all(rows);
        self.mounted.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.mounted.trim(rows);
    }

    fn note_strangers(&mut self, tree: &mut Tree, entities: &mut dyn Iterator<Item = Entity>) {
        let Some(RowLayout { plan, .. }) = self.layout.entities else { return };
        // In a recursive template, several sites have rows of one plan.
        let is_own = |site: &SiteId| (site.owner.plan, site.index) == (self.layout.plan, self.layout.site);
        for entity in entities {
            let rows = tree.instances_for(plan, entity).filter_map(|instance| tree.list_around(instance));
            for (instance, site) in Vec::from_iter(rows.filter(|(_, site)| is_own(site))) {
                self.lists.note_stranger(site.owner.row, entity);
                tree.orphan(instance);
            }
        }
    }

    fn list(&self) -> Option<(&Lists, &ListLayout)> {
        Some((&self.lists, &self.layout))
    }
}

impl Each {
    /// The row at the top level of an owner's list that is, or holds, the node with the focus.
    fn focused(&self, tree: &Tree, owner: Row) -> Option<RowId> {
        let site = InstanceId { plan: self.layout.plan, row: owner }.site(self.layout.site);
        let row = tree.owners(tree.locate(tree.pinned?)?.instance).find(|&it| tree.owner_site(it) == Some(site))?;
        tree[row].entity.map(RowId::from).or_else(|| tree.item(row).copied())
    }
}

/// Applies one list's edits to the tree.
struct RowWriter<'a, 'b, K> {
    shaping: &'a mut Shaping<'b, K>,
    layout: &'a ListLayout,
    owner: InstanceId,
    rows: Rows<'a>,
    mounted: &'a mut Map<RowId, InstanceId>,
}

impl<K> RowWriter<'_, '_, K> {
    fn remove(&mut self, row: RowId) {
        // A nested row has gone already, with the one that it was in.
        if let Some(instance) = self.mounted.remove(&row).filter(|&it| self.shaping.tree[it].life != Life::Unmounted) {
            self.shaping.tree.unmount(instance);
        }
    }

    fn place(&mut self, Placed { row, parent, after, facts }: Placed) -> Option<()> {
        let (layout, site) = (self.layout_of(row)?, self.site_in(parent)?);
        let instance = match self.mounted.get(&row) {
            Some(&instance) => instance,
            None => {
                let instance = self.shaping.mount(layout.plan, site, row.entity())?;
                if row.entity().is_none() {
                    *self.shaping.tree[layout.plan].items.at(instance.row) = Some(Box::new(row));
                }
                *self.mounted.entry(row).or_insert(instance)
            }
        };
        let (tree, after) = (&mut *self.shaping.tree, after.and_then(|after| self.mounted.get(&after).copied()));
        tree.link(instance, site, tree.step(Order::Wanted, site, after, Direction::Forward));
        self.set(instance.state(layout.facts), facts);
        self.refresh_header(row)
    }

    fn refresh_header(&mut self, header: RowId) -> Option<()> {
        let (group, state) = (self.rows.header(header)?, self.mounted.get(&header)?.state(self.layout.headers?.group?));
        (!Rc::ptr_eq(self.shaping.tree.state_value(state), &group)).then(|| self.replace(state, group))
    }

    fn finish(mut self) {
        shrink(self.mounted);
        self.set(self.owner.state(self.layout.extent), self.rows.extent());
        if [self.layout.entities, self.layout.headers].iter().flatten().any(|layout| layout.position.is_some()) {
            for (row, instance) in Vec::from_iter(self.mounted.iter().map(|(&row, &instance)| (row, instance))) {
                if let Some((index, position)) =
                    self.layout_of(row).and_then(|it| it.position).zip(self.rows.position(row))
                {
                    self.set(instance.state(index), RowPosition(position));
                }
            }
        }
    }

    fn layout_of(&self, row: RowId) -> Option<RowLayout> {
        if row.entity().is_some() { self.layout.entities } else { self.layout.headers }
    }

    fn site_in(&self, parent: Option<RowId>) -> Option<SiteId> {
        let Some(parent) = parent else { return Some(self.owner.site(self.layout.site)) };
        Some(self.mounted.get(&parent)?.site(self.layout_of(parent)?.subrows?))
    }

    fn set<T: PartialEq + Any>(&mut self, state: StateId, value: T) {
        if self.shaping.tree.state_value(state).downcast_ref() != Some(&value) {
            self.replace(state, Rc::new(value));
        }
    }

    fn replace(&mut self, state: StateId, value: Rc<dyn Any>) {
        *self.shaping.tree.state_mut(state) = value;
        // All that a fresh row reads is due anyway.
        if state.instance == self.owner || !self.shaping.is_new(state.instance) {
            self.shaping.graph.observe_state(state);
        }
    }
}
