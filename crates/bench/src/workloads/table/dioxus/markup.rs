use std::hint::black_box;

use dioxus_core::{
    Attribute, AttributeValue, DynamicNode, Event, Template, TemplateAttribute, TemplateNode, VNode, VText,
};

use crate::workloads::table::library::{Row, SELECTED_CLASS};

const fn element(
    tag: &'static str,
    attrs: &'static [TemplateAttribute],
    children: &'static [TemplateNode],
) -> TemplateNode {
    TemplateNode::Element { tag, namespace: None, attrs, children }
}

const fn class(value: &'static str) -> TemplateAttribute {
    TemplateAttribute::Static { name: "class", value, namespace: None }
}

/// The benchmark's eight elements, with two listeners, and a class while the row is selected.
pub fn row(key: Option<String>, row: &Row, selected: bool) -> VNode {
    static ROW: Template = Template {
        roots: &[element(
            "tr",
            &[TemplateAttribute::Dynamic { id: 0 }],
            &[
                element("td", &[class("col-md-1")], &[TemplateNode::Dynamic { id: 0 }]),
                element(
                    "td",
                    &[class("col-md-4")],
                    &[element("a", &[TemplateAttribute::Dynamic { id: 1 }], &[TemplateNode::Dynamic { id: 1 }])],
                ),
                element(
                    "td",
                    &[class("col-md-1")],
                    &[element(
                        "a",
                        &[TemplateAttribute::Dynamic { id: 2 }],
                        &[element("span", &[class("remove")], &[])],
                    )],
                ),
                element("td", &[class("col-md-6")], &[]),
            ],
        )],
        node_paths: &[&[0, 0, 0], &[0, 1, 0, 0]],
        attr_paths: &[&[0], &[0, 1, 0], &[0, 2, 0]],
    };
    let class = if selected { AttributeValue::Text(SELECTED_CLASS.to_owned()) } else { AttributeValue::None };
    let texts = [row.id.to_string(), row.label.clone()].map(|value| DynamicNode::Text(VText { value }));
    // No click comes. A handler holds the least that a real one could: its row's id.
    let id = row.id;
    let click = || ("onclick", AttributeValue::listener(move |_: Event<()>| _ = black_box(id)));
    let attributes =
        [("class", class), click(), click()].map(|(name, value)| Box::from([Attribute::new(name, value, None, false)]));
    VNode::new(key, ROW, Box::new(texts), Box::new(attributes))
}

/// What a loop puts around a keyed component.
pub fn wrapper(key: Option<String>, component: DynamicNode) -> VNode {
    static WRAPPER: Template =
        Template { roots: &[TemplateNode::Dynamic { id: 0 }], node_paths: &[&[0]], attr_paths: &[] };
    VNode::new(key, WRAPPER, Box::new([component]), Box::new([]))
}

pub fn body(rows: Vec<VNode>) -> VNode {
    static BODY: Template = Template {
        roots: &[element("tbody", &[], &[TemplateNode::Dynamic { id: 0 }])],
        node_paths: &[&[0, 0]],
        attr_paths: &[],
    };
    let rows = if rows.is_empty() { DynamicNode::default() } else { DynamicNode::Fragment(rows) };
    VNode::new(None, BODY, Box::new([rows]), Box::new([]))
}
