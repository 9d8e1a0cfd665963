//! A property that follows the world.

use std::marker::PhantomData;
use std::rc::Rc;

use super::{Binding, BindingRecipe, Pass, PerRow};
use crate::host::{Property, Set};
use crate::input::{Input, Scope, dependencies_of};
use crate::watch::Dependencies;

struct OneWay<I, P: Property, F> {
    shared: Rc<(P, F)>,
    sent: PerRow<Option<P::Value>>,
    input: PhantomData<I>,
}

impl<H, I, P, F> Binding<H> for OneWay<I, P, F>
where
    H: Set<P>,
    I: Input,
    P: Property,
    F: for<'w> Fn(I::Value<'w>, &mut Scope<'w>) -> Option<P::Value>,
{
    fn update(&mut self, pass: Pass<'_, H>) {
        let (key, value_of) = &*self.shared;
        pass.for_each::<I>(|site, input| {
            let value = input.and_then(|input| value_of(input, site.scope));
            site.write_if_new(key, self.sent.at(site.row), value);
        });
    }

    fn forget(&mut self, row: u32) {
        self.sent.reset(row);
    }
}

pub(crate) fn one_way<H: Set<P>, I: Input, P: Property>(
    key: P,
    value_of: impl Fn(I::Value<'_>) -> Option<P::Value> + 'static,
) -> BindingRecipe<H> {
    scoped::<H, I, P>(key, dependencies_of::<I>(), move |input, _| value_of(input))
}

/// A one-way binding whose value depends on the view too.
pub(super) fn scoped<H: Set<P>, I: Input, P: Property>(
    key: P,
    dependencies: Dependencies,
    value_of: impl for<'w> Fn(I::Value<'w>, &mut Scope<'w>) -> Option<P::Value> + 'static,
) -> BindingRecipe<H> {
    BindingRecipe::new(Some(&key.clone()), dependencies, (key, value_of), |shared| OneWay::<I, P, _> {
        shared,
        sent: PerRow::default(),
        input: PhantomData,
    })
}
