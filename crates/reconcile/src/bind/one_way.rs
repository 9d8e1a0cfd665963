//! A property that follows the world.

use std::marker::PhantomData;
use std::rc::Rc;

use super::pass::BATCH;
use super::{Binding, BindingRecipe, Pass, Writer};
use crate::collections::{PerRow, Row, RowSet};
use crate::graph::{Dependencies, Input, Scope, dependencies_of};
use crate::host::{NodeId, Property, Set};

struct OneWay<I, P: Property, F> {
    shared: Rc<(P, F)>,
    /// The values that were sent, unless the host lends them back.
    copies: PerRow<Option<P::Value>>,
    /// The rows that were sent a value which the host lends back.
    lent: RowSet,
    /// Writes to scattered nodes, which wait until there is a batch. With little between the calls, the host's cache
    /// misses overlap, even if it gives no hints.
    batch: Vec<(Row, NodeId, Option<P::Value>)>,
    input: PhantomData<I>,
}

/// One pass's way to the host, with the record of what that holds.
struct Output<'a, P: Property> {
    key: &'a P,
    lent: &'a mut RowSet,
    batch: &'a mut Vec<(Row, NodeId, Option<P::Value>)>,
    rows: usize,
}

impl<P: Property> Output<'_, P> {
    #[inline(always)]
    fn set<H: Set<P>>(&mut self, writer: &mut Writer<'_, H>, copies: &mut PerRow<Option<P::Value>>, value: P::Value) {
        if !writer.write(self.key, Some(&value)) {
            return;
        }
        let row = writer.row;
        if writer.host().held(writer.node, self.key).is_none() {
            copies.set(row, Some(value), self.rows);
        } else if !self.lent.contains(row) || copies.get(row).is_some_and(Option::is_some) {
            self.lent.insert(row);
            copies.reset(row);
        }
    }

    #[inline(never)]
    fn clear<H: Set<P>>(&mut self, writer: &mut Writer<'_, H>, copies: &mut PerRow<Option<P::Value>>) {
        if writer.write(self.key, None) {
            self.lent.remove(writer.row);
            copies.reset(writer.row);
        }
    }

    #[inline(never)]
    fn send_batch<H: Set<P>>(&mut self, writer: &mut Writer<'_, H>, copies: &mut PerRow<Option<P::Value>>) {
        let mut batch = std::mem::take(self.batch);
        for (row, node, value) in batch.drain(..) {
            match value {
                Some(value) => self.set(&mut writer.moved_to(row, node), copies, value),
                None => self.clear(&mut writer.moved_to(row, node), copies),
            }
        }
        *self.batch = batch;
    }
}

impl<H, I, P, F> Binding<H> for OneWay<I, P, F>
where
    H: Set<P>,
    I: Input,
    P: Property,
    F: for<'w> Fn(I::Value<'w>, &mut Scope<'w>) -> Option<P::Value>,
{
    fn update(&mut self, mut pass: Pass<'_, H>) {
        let ((key, value_of), is_scattered) = (&*self.shared, pass.is_scattered());
        // What a panic has left here is still due.
        self.batch.clear();
        let mut output = Output { key, lent: &mut self.lent, batch: &mut self.batch, rows: pass.rows() };
        pass.for_each_exiting_referrer::<P>(|writer| {
            let held = writer.host().held(writer.node, key).or_else(|| self.copies.get(writer.row)?.as_ref());
            if held.is_some_and(|held| writer.dangles(held)) {
                output.clear(writer, &mut self.copies);
            }
        });
        pass.for_each::<I, _>(
            &mut self.copies,
            #[inline(always)]
            |writer, scope, copies, input| {
                let (row, node) = (writer.row, writer.node);
                let copy = copies.get(row).and_then(Option::as_ref);
                match input.and_then(|input| value_of(input, scope)) {
                    Some(value)
                        if writer.host().held(node, key).or(copy).is_some_and(|held| key.same(held, &value)) => {}
                    Some(value) if !is_scattered => output.set(writer, copies, value),
                    None if copy.is_none() && !output.lent.contains(row) => {}
                    None if !is_scattered => output.clear(writer, copies),
                    value => {
                        output.batch.push((row, node, value));
                        if output.batch.len() == BATCH {
                            output.send_batch(writer, copies);
                        }
                    }
                }
            },
        );
        if let Some(&(row, node, _)) = output.batch.first() {
            output.send_batch(&mut pass.writer(row, node), &mut self.copies);
        }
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
        batch: Vec::new(),
        input: PhantomData,
    })
}
