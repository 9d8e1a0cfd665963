//! A property that follows the world.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use super::output::{Output, Write};
use super::{Binding, BindingRecipe, Pass};
use crate::collections::{PerRow, Row, RowSet};
use crate::graph::{Dependencies, Input, Scope, dependencies_of};
use crate::host::{Property, Set};

struct OneWay<I, P: Property, F> {
    shared: Rc<(P, F)>,
    sent: Sent<P::Value>,
    /// Those of the batch in hand that wait for its end.
    writes: Vec<Write<P::Value>>,
    input: PhantomData<I>,
}

/// What the host holds for each row.
struct Sent<V> {
    /// The values, unless the host lends them back.
    copies: PerRow<Option<V>>,
    /// The rows that were sent a value of which there is no copy.
    uncopied: RowSet,
    /// How many rows the table has.
    rows: usize,
}

impl<V> Sent<V> {
    #[inline(always)]
    fn note_set(&mut self, row: Row, value: V, is_lent: bool) {
        if !is_lent {
            self.copies.set(row, Some(value), self.rows);
        } else if !self.uncopied.contains(row) || self.copies.get(row).is_some_and(Option::is_some) {
            self.note_uncopied(row);
        }
    }

    #[inline]
    fn note_uncopied(&mut self, row: Row) {
        self.uncopied.insert(row);
        self.copies.reset(row);
    }

    fn note_cleared(&mut self, row: Row) {
        self.uncopied.remove(row);
        self.copies.reset(row);
    }

    /// Makes the writes, and notes those that work. A panic leaves them in the list.
    #[inline(never)]
    fn write_all<H: Set<P>, P: Property<Value = V>>(
        &mut self,
        output: &mut Output<'_, H>,
        key: &P,
        writes: &mut Vec<Write<V>>,
    ) {
        output.write_all(key, writes);
        for &mut Write { row, node, ref mut value } in &mut *writes {
            match value.take() {
                Some(value) => self.note_set(row, value, output.host().held(node, key).is_some()),
                None => self.note_cleared(row),
            }
        }
        writes.clear();
    }
}

/// Runs the user's closure for a batch. A result that the host does not hold is written at once if the rows are
/// neighbours and the sender is ready, so that all their arrays stream in together. Otherwise it joins `writes`.
#[inline(never)]
fn evaluate<H: Set<P>, I: Input, P: Property>(
    pass: &mut Pass<'_, H>,
    (key, value_of): &(P, impl for<'w> Fn(I::Value<'w>, &mut Scope<'w>) -> Option<P::Value>),
    sent: &mut Sent<P::Value>,
    writes: &mut Vec<Write<P::Value>>,
) {
    let mut is_direct = !pass.batches.is_scattered && pass.output.sender.is_ready;
    pass.visit_batch::<I>(
        #[inline(always)]
        |writer, scope, input| {
            let (row, node) = (writer.row, writer.node);
            let copy = sent.copies.get(row).and_then(Option::as_ref);
            match input.and_then(|input| value_of(input, scope)) {
                Some(value) if writer.host().held(node, key).or(copy).is_some_and(|held| key.same(held, &value)) => {}
                Some(value) if is_direct => {
                    if writer.send("set", key, |host, node| host.set(node, key, &value)) {
                        sent.note_set(row, value, writer.host().held(node, key).is_some());
                    }
                }
                Some(value) => writes.push(Write { row, node, value: Some(value) }),
                None if copy.is_none() && !sent.uncopied.contains(row) => {}
                None => {
                    // The writes after it must wait too, to keep their order.
                    is_direct = false;
                    writes.push(Write { row, node, value: None });
                }
            }
        },
    );
}

impl<H, I, P, F> Binding<H> for OneWay<I, P, F>
where
    H: Set<P>,
    I: Input,
    P: Property,
    F: for<'w> Fn(I::Value<'w>, &mut Scope<'w>) -> Option<P::Value>,
{
    fn update(&mut self, mut pass: Pass<'_, H>) {
        let Self { shared, sent, writes, .. } = self;
        let key = &shared.0;
        pass.for_each_exiting_referrer::<P>(|writer| {
            let held = writer.host().held(writer.node, key).or_else(|| sent.copies.get(writer.row)?.as_ref());
            if held.is_some_and(|held| writer.dangles(held)) && writer.write(key, None) {
                sent.note_cleared(writer.row);
            }
        });
        sent.rows = pass.rows();
        while pass.next_batch::<I, _>(&sent.copies) {
            let evaluated = catch_unwind(AssertUnwindSafe(|| evaluate::<H, I, P>(&mut pass, shared, sent, writes)));
            // Even after a panic, or a closure that fails for one row on every push would hold back the rows before it.
            let written = catch_unwind(AssertUnwindSafe(|| {
                if !writes.is_empty() {
                    sent.write_all(&mut pass.output, key, writes);
                }
            }));
            if let Err(panic) = evaluated.and(written) {
                // The host may hold these or not, so the next push must not go by a copy.
                writes.drain(..).for_each(|write| sent.note_uncopied(write.row));
                resume_unwind(panic);
            }
        }
    }

    fn forget(&mut self, rows: &RowSet) {
        self.sent.uncopied.remove_all(rows);
        self.sent.copies.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.sent.copies.trim(rows);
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
        sent: Sent { copies: PerRow::default(), uncopied: RowSet::default(), rows: 0 },
        writes: Vec::new(),
        input: PhantomData,
    })
}
