//! Why an entity is shown or not, and what a node's properties come from.

use mirrorset_ecs::{Entity, World};
use mirrorset_reconcile::PropertyOrigin;

use super::names;
use crate::command::Place;
use crate::options::Options;
use crate::program::Program;

/// Of an entity's appearances in one view, and of the properties of each.
const MOST_LISTED: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Property {
    pub(crate) position: usize,
    pub(crate) name: String,
    pub(crate) reads: String,
    pub(crate) cause: String,
}

/// What one rule or list makes of the selected entity.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Appearance {
    pub(crate) position: usize,
    pub(crate) view: String,
    pub(crate) rule: String,
    /// Its node, or why it has none.
    pub(crate) node: Result<Place, String>,
    pub(crate) properties: Vec<Property>,
}

#[derive(Default, PartialEq)]
pub(crate) struct Appearances(pub(crate) Vec<Appearance>);

#[derive(PartialEq)]
pub(crate) struct NodeDetails {
    pub(crate) kind: String,
    pub(crate) rule: String,
    pub(crate) entity: Option<Entity>,
    pub(crate) properties: Vec<Property>,
}

impl Appearances {
    pub(crate) fn of(world: &World, program: &mut Program<'_, '_>, options: &Options, entity: Entity) -> Self {
        let mut all = Vec::new();
        program.for_each_view(|view_position, name, view| {
            let mut add = |rule, node, properties| {
                all.push(Appearance { position: all.len(), view: name.to_owned(), rule, node, properties });
            };
            match view.explanation(world, entity) {
                Err(error) => add(String::new(), Err(error.to_string()), Vec::new()),
                Ok(explanation) => {
                    for it in explanation.appearances.into_iter().take(MOST_LISTED) {
                        let rule = format!("{}rule {}", if it.list.is_some() { "a list in " } else { "" }, it.rule);
                        let node = it.node.map(|node| Place { view: view_position, node: Some(node) });
                        add(rule, node.map_err(|reason| reason.to_string()), properties(options, &it.properties));
                    }
                }
            }
        });
        Self(all)
    }
}

impl NodeDetails {
    pub(crate) fn of(program: &mut Program<'_, '_>, options: &Options, place: Place) -> Option<Self> {
        let (view, node) = (program.view(place.view)?, place.node?);
        let (origin, properties) = (view.origin(node)?, properties(options, &view.property_origins(node)));
        Some(Self { kind: origin.kind.to_string(), rule: origin.rule.to_string(), entity: origin.entity, properties })
    }
}

fn properties(options: &Options, origins: &[PropertyOrigin]) -> Vec<Property> {
    let property = |(position, origin): (usize, &PropertyOrigin)| Property {
        position,
        name: format!("{} {}", origin.kind, origin.key.as_deref().unwrap_or("(keys from data)")),
        reads: match &origin.reads[..] {
            [] => "reads nothing of the world".to_owned(),
            reads => format!("reads {}", names(options, reads)),
        },
        cause: match &origin.last_sent {
            Some((_, changed)) if !changed.is_empty() => format!("last sent when {} changed", names(options, changed)),
            _ => String::new(),
        },
    };
    origins.iter().take(MOST_LISTED).enumerate().map(property).collect()
}
