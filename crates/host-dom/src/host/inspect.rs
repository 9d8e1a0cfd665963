use mirrorset_reconcile::{Description, Inspect, NodeId};
use mirrorset_transform::glam::Vec3;

use super::DomHost;
use crate::batch::ROOT;
use crate::bridge;
use crate::keys::{Attr, Checked, Choices, Modal, Text, Translation, Value};

impl Inspect for DomHost {
    fn children(&self, parent: Option<NodeId>) -> Vec<NodeId> {
        let Some(parent) = parent.map_or(Some(ROOT), |parent| self.number(parent)) else { return Vec::new() };
        bridge::child_numbers(&self.page, parent).into_iter().filter_map(|child| self.batch.id(child)).collect()
    }

    fn describe(&self, node: NodeId) -> Option<Description> {
        let facts = bridge::describe(&self.interpreter, self.number(node)?);
        let ([_, kind, _], facts) = facts.as_chunks().0.split_first()?;
        let kind = Description::new(&format_args!("{kind}"));
        Some(facts.iter().fold(kind, |described, [sort, name, value]| match sort.as_str() {
            "attribute" => described.property(&Attr(name), value),
            "class" => described.property(&format_args!(".{name}"), &true),
            "style" => described.property(&format_args!("style:{name}"), value),
            "text" => described.property(&Text, value),
            "value" => described.property(&Value, value),
            "checked" => described.property(&Checked, &true),
            "choices" => described.property(&Choices, &format_args!("{value}")),
            "modal" => described.property(&Modal, &true),
            "translation" => {
                let lanes: Vec<f32> = value.split(',').map(|lane| lane.parse().unwrap_or(f32::NAN)).collect();
                described.property(&Translation, &Vec3::from_slice(&lanes))
            }
            "listener" => described.listener(&format_args!("{name}")),
            _ => unreachable!("the host's JavaScript states no such fact"),
        }))
    }

    fn node_count(&self) -> usize {
        self.batch.node_count()
    }
}
