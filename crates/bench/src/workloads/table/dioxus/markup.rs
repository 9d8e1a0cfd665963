use dioxus_core::{Attribute, AttributeValue, DynamicNode, Template, TemplateAttribute, TemplateNode, VNode, VText};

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

/// The benchmark's eight elements, with a class while the row is selected.
pub fn row(key: Option<String>, row: &Row, selected: bool) -> VNode {
    static ROW: Template = Template {
        roots: &[element(
            "tr",
            &[TemplateAttribute::Dynamic { id: 0 }],
            &[
                element("td", &[class("col-md-1")], &[TemplateNode::Dynamic { id: 0 }]),
                element("td", &[class("col-md-4")], &[element("a", &[], &[TemplateNode::Dynamic { id: 1 }])]),
                element("td", &[class("col-md-1")], &[element("a", &[], &[element("span", &[class("remove")], &[])])]),
                element("td", &[class("col-md-6")], &[]),
            ],
        )],
        node_paths: &[&[0, 0, 0], &[0, 1, 0, 0]],
        attr_paths: &[&[0]],
    };
    let class = if selected { AttributeValue::Text(SELECTED_CLASS.to_owned()) } else { AttributeValue::None };
    let texts = [row.id.to_string(), row.label.clone()].map(|value| DynamicNode::Text(VText { value }));
    VNode::new(key, ROW, Box::new(texts), Box::new([Box::new([Attribute::new("class", class, None, false)])]))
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
