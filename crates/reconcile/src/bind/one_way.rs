//! A property that follows the world.

use std::marker::PhantomData;
use std::rc::Rc;

use super::{Binding, BindingRecipe, Pass};
use crate::collections::{PerRow, RowSet};
use crate::graph::{Dependencies, Input, Scope, dependencies_of};
use crate::host::{Property, Set};

struct OneWay<I, P: Property, F> {
    shared: Rc<(P, F)>,
    /// The values that were sent, unless the host lends them back.
    copies: PerRow<Option<P::Value>>,
    /// The rows that were sent a value which the host lends back.
    lent: RowSet,
    input: PhantomData<I>,
}

impl<H, I, P, F> Binding<H> for OneWay<I, P, F>
where
    H: Set<P>,
    I: Input,
    P: Property,
    F: for<'w> Fn(I::Value<'w>, &mut Scope<'w>) -> Option<P::Value>,
{
    fn update(&mut self, mut pass: Pass<'_, H>) {
        let ((key, value_of), rows) = (&*self.shared, pass.rows());
        pass.for_each_exiting_referrer::<P>(|writer| {
            let held = writer.host().held(writer.node, key).or_else(|| self.copies.get(writer.row)?.as_ref());
            if held.is_some_and(|held| writer.dangles(held)) && writer.write(key, None) {
                self.lent.remove(writer.row);
                self.copies.reset(writer.row);
            }
        });
        pass.for_each::<I, _>(
            &mut self.copies,
            #[inline(always)]
            |writer, scope, copies, input| {
                let (row, copy) = (writer.row, copies.get_mut(writer.row).and_then(Option::as_mut));
                let Some(value) = input.and_then(|input| value_of(input, scope)) else {
                    if (copy.is_some() || self.lent.contains(row)) && writer.write(key, None) {
                        self.lent.remove(row);
                        copies.reset(row);
                    }
                    return;
                };
                let held = writer.host().held(writer.node, key).or(copy.as_deref());
                if held.is_some_and(|held| key.same(held, &value)) || !writer.write(key, Some(&value)) {
                    return;
                }
                match (writer.host().held(writer.node, key), copy) {
                    (None, Some(copy)) => *copy = value,
                    (None, None) => copies.set(row, Some(value), rows),
                    (Some(_), None) if self.lent.contains(row) => {}
                    (Some(_), _) => {
                        self.lent.insert(row);
                        copies.reset(row);
                    }
                }
            },
        );
    }

    fn forget(&mut self, rows: &RowSet) {
        self.lent.remove_all(rows);
        self.copies.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.copies.trim(rows);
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
        copies: PerRow::default(),
        lent: RowSet::default(),
        input: PhantomData,
    })
}
