use dioxus_core::{AttributeValue, ElementId, Template, WriteMutations};

use crate::workloads::table::library::Tally;

impl WriteMutations for Tally {
    fn create_text_node(&mut self, text: &str, _: ElementId) {
        self.count(text);
    }

    fn set_node_text(&mut self, text: &str, _: ElementId) {
        self.count(text);
    }

    fn set_attribute(&mut self, _: &'static str, _: Option<&'static str>, value: &AttributeValue, _: ElementId) {
        self.count(if let AttributeValue::Text(text) = value { text } else { "" });
    }

    fn append_children(&mut self, _: ElementId, _: usize) {
        self.calls += 1;
    }

    fn assign_node_id(&mut self, _: &'static [u8], _: ElementId) {
        self.calls += 1;
    }

    fn create_placeholder(&mut self, _: ElementId) {
        self.calls += 1;
    }

    fn load_template(&mut self, _: Template, _: usize, _: ElementId) {
        self.calls += 1;
    }

    fn replace_node_with(&mut self, _: ElementId, _: usize) {
        self.calls += 1;
    }

    fn replace_placeholder_with_nodes(&mut self, _: &'static [u8], _: usize) {
        self.calls += 1;
    }

    fn insert_nodes_after(&mut self, _: ElementId, _: usize) {
        self.calls += 1;
    }

    fn insert_nodes_before(&mut self, _: ElementId, _: usize) {
        self.calls += 1;
    }

    fn create_event_listener(&mut self, event: &'static str, _: ElementId) {
        self.count_listener(event);
    }

    fn remove_event_listener(&mut self, _: &'static str, _: ElementId) {
        self.calls += 1;
    }

    fn remove_node(&mut self, _: ElementId) {
        self.calls += 1;
    }

    fn push_root(&mut self, _: ElementId) {
        self.calls += 1;
    }
}
