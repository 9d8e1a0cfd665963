//! Calls that are made once for each node: constants and listeners.

use std::rc::Rc;

use super::{Binding, BindingRecipe, Pass, Writer};
use crate::collections::RowSet;
use crate::graph::Dependencies;
use crate::host::{AnyData, Event, Host, Listen, Property, Set};

struct Once<F> {
    call: Rc<F>,
    done: RowSet,
}

impl<H: Host, F: Fn(&mut Writer<'_, '_, H>) -> bool> Binding<H> for Once<F> {
    /// It needs nothing of the entity, so a failed call is tried again even during an exit.
    fn update(&mut self, mut pass: Pass<'_, H>) {
        let before = self.done.len();
        pass.for_each_node(|writer, _| {
            if !self.done.contains(writer.row) && (self.call)(writer) {
                self.done.insert(writer.row);
            }
        });
        pass.output.sender.log.activity.evaluations += self.done.len() - before;
    }

    fn forget(&mut self, rows: &RowSet) {
        self.done.remove_all(rows);
    }
}

fn once<H: Host>(key: &dyn AnyData, call: impl Fn(&mut Writer<'_, '_, H>) -> bool + 'static) -> BindingRecipe<H> {
    BindingRecipe::new(Some(key), Dependencies::default(), call, |call| Once { call, done: RowSet::default() })
}

pub(crate) fn constant<H: Set<P>, P: Property>(key: P, value: P::Value) -> BindingRecipe<H> {
    once(&key.clone(), move |writer| writer.write(&key, Some(&value)))
}

pub(crate) fn listener<H: Listen<E>, E: Event>(key: E) -> BindingRecipe<H> {
    let recipe = once(&key.clone(), move |writer: &mut Writer<'_, '_, H>| {
        writer.send("listen", &key, |host, node| host.listen(node, &key))
    });
    BindingRecipe { is_property: false, ..recipe }
}
