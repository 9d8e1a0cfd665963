//! Properties whose keys come from data.

use std::marker::PhantomData;
use std::rc::Rc;

use super::{Binding, BindingRecipe, Pass, Writer};
use crate::collections::{PerRow, RowSet};
use crate::graph::{Dependencies, Input, Scope, dependencies_of};
use crate::host::{Property, Set};

type Entries<P> = Vec<(P, <P as Property>::Value)>;

struct PropertySet<I, P: Property, F> {
    entries_of: Rc<F>,
    sent: PerRow<Entries<P>>,
    input: PhantomData<I>,
}

impl<H, I, P, F> Binding<H> for PropertySet<I, P, F>
where
    H: Set<P>,
    I: Input,
    P: Property,
    F: for<'w> Fn(I::Value<'w>, &mut Scope<'w>) -> Entries<P>,
{
    fn update(&mut self, mut pass: Pass<'_, H>) {
        pass.for_each_exiting_referrer::<P>(|writer| {
            self.sent.at(writer.row).retain(|(key, value)| !(writer.dangles(value) && writer.write(key, None)));
        });
        pass.for_each::<I, _>(&mut self.sent, |writer, scope, sent, input| {
            let wanted = input.map(|input| (self.entries_of)(input, scope)).unwrap_or_default();
            write_difference(writer, sent.at(writer.row), &wanted);
        });
    }

    fn forget(&mut self, rows: &RowSet) {
        self.sent.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.sent.trim(rows);
    }
}

/// Keys can only be compared for equality, so this is quadratic in the size of one node's set.
fn write_difference<H: Set<P>, P: Property>(
    writer: &mut Writer<'_, '_, H>,
    sent: &mut Entries<P>,
    wanted: &[(P, P::Value)],
) {
    let holds = |entries: &[(P, P::Value)], key: &P| entries.iter().any(|(other, _)| other == key);
    sent.retain(|(key, _)| holds(wanted, key) || !writer.write(key, None));
    for (position, (key, value)) in wanted.iter().enumerate() {
        let known = sent.iter_mut().find(|(other, _)| other == key);
        let is_new = known.as_ref().is_none_or(|(_, old)| !key.same(old, value));
        if is_new && !holds(&wanted[position + 1..], key) && writer.write(key, Some(value)) {
            match known {
                Some((_, old)) => old.clone_from(value),
                None => sent.push((key.clone(), value.clone())),
            }
        }
    }
}

pub(crate) fn property_set<H: Set<P>, I: Input, P: Property>(
    entries_of: impl Fn(I::Value<'_>) -> Entries<P> + 'static,
) -> BindingRecipe<H> {
    scoped_set::<H, I, P>(dependencies_of::<I>(), move |input, _| entries_of(input))
}

/// A set whose values depend on the view too.
pub(super) fn scoped_set<H: Set<P>, I: Input, P: Property>(
    dependencies: Dependencies,
    entries_of: impl for<'w> Fn(I::Value<'w>, &mut Scope<'w>) -> Entries<P> + 'static,
) -> BindingRecipe<H> {
    BindingRecipe::new(None, dependencies, entries_of, |entries_of| PropertySet::<I, P, _> {
        entries_of,
        sent: PerRow::default(),
        input: PhantomData,
    })
}
