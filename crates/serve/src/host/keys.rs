use std::any::Any;

use mirrorset_host_dom::batch::{Batch, Edited, Heard, Subject, Written};
use mirrorset_host_dom::{EditableText, Value};
use mirrorset_reconcile::{Get, HostResult, Listen, NodeId, Property, Set};

use super::{Field, ServedDom};
use crate::typing::Typing;

/// How to write a key, if its text may be typed.
fn text_writer(key: &dyn Any) -> Option<fn(&mut Batch, NodeId, &String)> {
    fn write<P: Written + Property<Value = String>>(key: &P, batch: &mut Batch, node: NodeId, text: &String) {
        key.write(batch, node, Some(text)).expect("a node that can watch a key can be written it");
    }
    if key.is::<Value>() {
        Some(|batch, node, text| write(&Value, batch, node, text))
    } else if key.is::<EditableText>() {
        Some(|batch, node, text| write(&EditableText, batch, node, text))
    } else {
        None
    }
}

impl ServedDom {
    fn write<P: Written>(&mut self, node: NodeId, key: &P, value: Option<&P::Value>) -> HostResult {
        key.write(&mut self.batch, node, value)?;
        if text_writer(key).is_some()
            && let Some(field) = self.fields.get_mut(&node)
        {
            let text = value.and_then(|value| (value as &dyn Any).downcast_ref::<String>());
            field.typing.written(text.map_or("", String::as_str), self.exchange.next_patch());
        }
        Ok(())
    }

    fn allow(&mut self, node: NodeId, subject: Subject) {
        let subjects = &mut self.nodes[node.index() as usize].subjects;
        if !subjects.contains(&subject) {
            subjects.push(subject);
        }
    }
}

#[diagnostic::do_not_recommend]
impl<P: Written> Set<P> for ServedDom {
    fn set(&mut self, node: NodeId, key: &P, value: &P::Value) -> HostResult {
        self.write(node, key, Some(value))
    }

    fn clear(&mut self, node: NodeId, key: &P) -> HostResult {
        self.write(node, key, None)
    }
}

#[diagnostic::do_not_recommend]
impl<P: Edited> Get<P> for ServedDom {
    fn watch(&mut self, node: NodeId, key: &P) -> HostResult {
        let subject = key.watch(&mut self.batch, node)?;
        self.allow(node, subject);
        if let Some(write) = text_writer(key) {
            self.fields.entry(node).or_insert(Field { subject, typing: Typing::default(), write });
        }
        Ok(())
    }

    // The page reports what it stored.
    fn get(&self, _: NodeId, _: &P) -> Option<P::Value> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<E: Heard> Listen<E> for ServedDom {
    fn listen(&mut self, node: NodeId, key: &E) -> HostResult {
        let subject = key.listen(&mut self.batch, node)?;
        self.allow(node, subject);
        Ok(())
    }
}
