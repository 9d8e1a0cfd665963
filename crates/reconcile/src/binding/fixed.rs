//! Calls that are made once for each node: constants and listeners.

use std::rc::Rc;

use mirrorset_ecs::Entity;

use super::{Binding, BindingRecipe, Pass, Site};
use crate::host::{AnyData, Event, Host, Listen, Property, Set};
use crate::per_row::PerRow;
use crate::watch::Dependencies;

struct Once<F> {
    call: Rc<F>,
    done: PerRow<bool>,
}

impl<H: Host, F: Fn(&mut Site<'_, '_, H>) -> bool> Binding<H> for Once<F> {
    fn update(&mut self, pass: Pass<'_, H>) {
        pass.for_each::<Option<Entity>, _>(&mut self.done, |site, done, _| {
            let done = done.at(site.row);
            *done = *done || (self.call)(site);
        });
    }

    fn forget(&mut self, rows: &[u32]) {
        self.done.reset(rows);
    }
}

fn once<H: Host>(key: &dyn AnyData, call: impl Fn(&mut Site<'_, '_, H>) -> bool + 'static) -> BindingRecipe<H> {
    // They need nothing of the entity, so a failed one is tried again even during an exit.
    let mut dependencies = Dependencies::default();
    dependencies.exit = true;
    BindingRecipe::new(Some(key), dependencies, call, |call| Once { call, done: PerRow::default() })
}

pub(crate) fn constant<H: Set<P>, P: Property>(key: P, value: P::Value) -> BindingRecipe<H> {
    once(&key.clone(), move |site| site.write(&key, Some(&value)))
}

pub(crate) fn listener<H: Listen<E>, E: Event>(key: E) -> BindingRecipe<H> {
    once(&key.clone(), move |site: &mut Site<'_, '_, H>| {
        site.send(("listen", Some(&key)), |host, node| host.listen(node, &key))
    })
}
