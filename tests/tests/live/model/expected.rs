//! What a list should show, worked out from nothing with no code of the library's.

use std::collections::BTreeMap;

use super::shape::{Colour, Settings, Shape, Source};
use crate::files::{ChildOf, Entity, Name, Size, World};

pub struct Row {
    pub entity: Option<Entity>,
    pub depth: usize,
    pub text: String,
}

struct Branch {
    /// An entity, or a header's text.
    what: Result<Entity, String>,
    is_open: bool,
    children: Vec<Self>,
}

pub fn sizes(world: &World, top: Entity) -> impl Iterator<Item = u64> {
    let subtree = [top].into_iter().chain(world.hierarchy::<ChildOf>().descendants(top));
    subtree.filter_map(|entity| world.get::<Size>(entity)).map(|size| size.0)
}

/// The rows that a pane shows, and the length of its list.
pub fn rows(world: &World, shape: Shape, pane: Entity) -> (Vec<Row>, usize) {
    let (hierarchy, settings) = (world.hierarchy::<ChildOf>(), world.get::<Settings>(pane).unwrap());
    let is_tree = shape.source == Source::Tree && !shape.is_grouped;
    let is_root = |entity| !is_tree || hierarchy.parent(entity).is_none_or(|parent| !world.has::<Name>(parent));
    let mut top: Vec<Entity> = match shape.source {
        Source::All | Source::Tree => world.entities().filter(|&entity| is_root(entity)).collect(),
        Source::Children => hierarchy.children(pane).collect(),
        Source::Chosen => settings.chosen.iter().collect(),
    };
    if shape.is_grouped {
        top.sort();
    }
    let mut top = branches(world, (shape, is_tree), settings, top);
    if shape.is_grouped {
        top = groups(world, top);
    }

    let mut rows = Vec::new();
    if shape.is_flattened {
        flatten(&top, 0, true, &mut rows);
        let length = rows.len();
        return (rows.into_iter().skip(settings.window.start).take(settings.window.len()).collect(), length);
    }
    for (position, branch) in top.iter().enumerate().filter(|(position, _)| settings.window.contains(position)) {
        show(branch, (0, position), false, &mut rows);
    }
    (rows, top.len())
}

fn branches(
    world: &World,
    (shape, is_tree): (Shape, bool),
    settings: &Settings,
    mut siblings: Vec<Entity>,
) -> Vec<Branch> {
    let bytes = |entity| sizes(world, entity).sum::<u64>();
    if shape.is_sorted {
        siblings.sort_by_key(|&entity| {
            let order = if settings.is_descending { u64::MAX - bytes(entity) } else { bytes(entity) };
            (order, world.get::<Colour>(entity).map_or(u8::MAX, |colour| colour.0), entity)
        });
    }
    let branch = |entity| {
        let name = world.get::<Name>(entity).filter(|_| bytes(entity) >= settings.least)?;
        let children = world.hierarchy::<ChildOf>().children(entity).filter(|_| is_tree).collect();
        let children = branches(world, (shape, is_tree), settings, children);
        let is_found = settings.search.is_none_or(|text| name.0.contains(text) || !children.is_empty());
        let is_open = settings.search.is_some() || !settings.closed.contains(entity);
        is_found.then_some(Branch { what: Ok(entity), is_open, children })
    };
    siblings.into_iter().filter_map(branch).collect()
}

fn groups(world: &World, members: Vec<Branch>) -> Vec<Branch> {
    let mut groups = BTreeMap::<u8, (u64, Vec<Branch>)>::new();
    for member in members {
        let entity = *member.what.as_ref().unwrap();
        if let Some(colour) = world.get::<Colour>(entity) {
            let (total, members) = groups.entry(colour.0).or_default();
            *total += world.get::<Size>(entity).map_or(0, |size| size.0);
            members.push(member);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|&(_, (total, _))| total);
    let header =
        |(key, (total, children))| Branch { what: Err(format!("{key} total {total}")), is_open: true, children };
    groups.into_iter().map(header).collect()
}

fn flatten(siblings: &[Branch], depth: usize, is_flattened: bool, rows: &mut Vec<Row>) {
    for (index, branch) in siblings.iter().enumerate() {
        show(branch, (depth, if is_flattened { rows.len() } else { index }), is_flattened, rows);
    }
}

fn show(
    Branch { what, is_open, children }: &Branch,
    (depth, at): (usize, usize),
    is_flattened: bool,
    rows: &mut Vec<Row>,
) {
    let facts = |entity| format!("{entity} at {at} depth {depth} children {} open {is_open}", !children.is_empty());
    rows.push(Row { entity: what.clone().ok(), depth, text: what.clone().map_or_else(|header| header, facts) });
    if *is_open {
        flatten(children, depth + 1, is_flattened, rows);
    }
}
