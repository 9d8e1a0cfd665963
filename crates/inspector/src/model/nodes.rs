//! The open parts of each view's tree.

use std::iter::successors;
use std::sync::Arc;

use mirrorset_ecs::Entity;
use rustc_hash::FxHashMap;

use crate::command::{Arrow, Place};
use crate::program::{AnyView, Program};

/// How many more children are listed at a time.
const PAGE: usize = 40;

const MOST_ROWS_OF_A_VIEW: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NodeRow {
    pub(crate) place: Place,
    pub(crate) depth: usize,
    pub(crate) content: Content,
    /// `None` for a leaf.
    pub(crate) is_open: Option<bool>,
    pub(crate) is_selected: bool,
    /// Whether it belongs to the selected entity.
    pub(crate) is_related: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    View {
        name: String,
        nodes: usize,
    },
    Node {
        kind: Arc<str>,
        entity: Option<Entity>,
    },
    /// Stands for the children of its place that are not listed.
    More,
}

#[derive(PartialEq)]
pub(crate) struct NodeRows(pub(crate) Vec<NodeRow>);

#[derive(Default)]
pub(crate) struct NodeTree {
    /// How many children to list of each place that the user has opened or closed.
    listed: FxHashMap<Place, usize>,
    pub(crate) selected: Option<Place>,
}

impl NodeTree {
    pub(crate) fn toggle(&mut self, place: Place) {
        self.listed.insert(place, if self.listed_under(place) == 0 { PAGE } else { 0 });
    }

    pub(crate) fn list_more(&mut self, place: Place) {
        self.listed.insert(place, (self.listed_under(place) + PAGE).min(MOST_ROWS_OF_A_VIEW));
    }

    /// Selects a node, and opens all above it.
    pub(crate) fn select(&mut self, view: &dyn AnyView, place: Place) {
        self.selected = Some(place);
        for above in path_to(view, place).skip(1) {
            self.listed.insert(above, self.listed_under(above).max(PAGE));
        }
    }

    /// Moves the selection, or opens or closes it, as that key does in any tree.
    pub(crate) fn press(&mut self, program: &mut Program<'_, '_>, arrow: Arrow) {
        let rows = self.rows(program, None).0;
        let Some(at) = rows.iter().position(|row| row.is_selected) else {
            self.selected = rows.first().map(|row| row.place);
            return;
        };
        let (row, mut above) = (&rows[at], rows[..at].iter().rev().filter(|row| row.content != Content::More));
        let next = match (arrow, row.is_open) {
            (Arrow::Left, Some(true)) | (Arrow::Right, Some(false)) => return self.toggle(row.place),
            (Arrow::Left, _) => above.find(|other| other.depth < row.depth),
            (Arrow::Right, None) => None,
            (Arrow::Up, _) => above.next(),
            (Arrow::Down | Arrow::Right, _) => rows.get(at + 1),
        };
        match next {
            Some(more) if more.content == Content::More => self.list_more(more.place),
            Some(next) => self.selected = Some(next.place),
            None => {}
        }
    }

    pub(crate) fn rows(&mut self, program: &mut Program<'_, '_>, entity: Option<Entity>) -> NodeRows {
        let mut rows = Vec::new();
        program.for_each_view(|position, name, view| {
            let is_gone =
                |place: &Place| place.view == position && place.node.is_some_and(|it| view.origin(it).is_none());
            self.listed.retain(|place, _| !is_gone(place));
            self.selected = self.selected.filter(|place| !is_gone(place));
            rows.append(&mut self.rows_of(view, (position, name), entity));
        });
        NodeRows(rows)
    }

    fn rows_of(&self, view: &dyn AnyView, (position, name): (usize, &str), entity: Option<Entity>) -> Vec<NodeRow> {
        let selected = self.selected.filter(|place| place.view == position);
        let path = Vec::from_iter(selected.into_iter().flat_map(|place| path_to(view, place)));
        let root = Place { view: position, node: None };
        let mut rows = Vec::new();
        let mut stack = vec![(root, 0, Content::View { name: name.to_owned(), nodes: view.size() })];
        while rows.len() < MOST_ROWS_OF_A_VIEW
            && let Some((place, depth, content)) = stack.pop()
        {
            if content == Content::More {
                rows.push(NodeRow { place, depth, content, is_open: None, is_selected: false, is_related: false });
                continue;
            }
            let listed = self.listed_under(place);
            let mut children = view.first_children(place.node, listed + 1);
            let is_open = (!children.is_empty()).then_some(listed > 0);
            let is_related = matches!(content, Content::Node { entity: own @ Some(_), .. } if own == entity);
            rows.push(NodeRow { place, depth, content, is_open, is_selected: selected == Some(place), is_related });
            if listed == 0 {
                continue;
            }
            if children.len() > listed {
                children.truncate(listed);
                stack.push((place, depth + 1, Content::More));
                // The way to the selected node is listed wherever it stands.
                let on_path = path.windows(2).find(|pair| pair[1] == place).and_then(|pair| pair[0].node);
                let beyond = on_path.filter(|node| !children.contains(node));
                children.extend(beyond);
            }
            for node in children.into_iter().rev() {
                let content =
                    view.origin(node).map(|origin| Content::Node { kind: origin.kind, entity: origin.entity });
                stack.extend(content.map(|content| (Place { node: Some(node), ..place }, depth + 1, content)));
            }
        }
        rows
    }

    fn listed_under(&self, place: Place) -> usize {
        self.listed.get(&place).copied().unwrap_or(if place.node.is_none() { PAGE } else { 0 })
    }
}

/// A place, then its parent, and so on up to the root.
fn path_to(view: &dyn AnyView, place: Place) -> impl Iterator<Item = Place> {
    successors(Some(place), move |place| Some(Place { node: view.origin(place.node?)?.parent, ..*place }))
}
