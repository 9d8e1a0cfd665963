//! What a file says of itself, which the rbx libraries do not write.

use rbx_dom_weak::WeakDom;

use crate::reflection::is_service;

/// Without this key and value, Studio welds the parts of a model whose studs touch. It writes them in
/// models, and not in places.
pub(super) fn of(dom: &WeakDom) -> Option<[&'static str; 2]> {
    let tops = dom.root().children();
    let is_place = tops.iter().filter_map(|&top| dom.get_by_ref(top)).any(|top| is_service(&top.class));
    (!tops.is_empty() && !is_place).then_some(["ExplicitAutoJoints", "true"])
}
