//! Properties whose keys come from data.

use std::marker::PhantomData;
use std::rc::Rc;

use super::{Binding, BindingRecipe, Pass, PerRow, Site};
use crate::host::{Property, Set};
use crate::input::{Input, dependencies_of};

type Entries<P> = Vec<(P, <P as Property>::Value)>;

struct PropertySet<I, P: Property, F> {
    entries_of: Rc<F>,
    sent: PerRow<Entries<P>>,
    input: PhantomData<I>,
}

impl<H: Set<P>, I: Input, P: Property, F: Fn(I::Value<'_>) -> Entries<P>> Binding<H> for PropertySet<I, P, F> {
    fn update(&mut self, pass: Pass<'_, H>) {
        pass.for_each::<I>(|site, input| {
            let wanted = input.map(&*self.entries_of).unwrap_or_default();
            write_difference(site, self.sent.at(site.row), &wanted);
        });
    }

    fn forget(&mut self, row: u32) {
        self.sent.reset(row);
    }
}

/// Keys can only be compared for equality, so this is quadratic in the size of one node's set.
fn write_difference<H: Set<P>, P: Property>(
    site: &mut Site<'_, '_, H>,
    sent: &mut Entries<P>,
    wanted: &[(P, P::Value)],
) {
    let holds = |entries: &[(P, P::Value)], key: &P| entries.iter().any(|(other, _)| other == key);
    sent.retain(|(key, _)| holds(wanted, key) || !site.write(key, None));
    for (position, (key, value)) in wanted.iter().enumerate() {
        let known = sent.iter_mut().find(|(other, _)| other == key);
        let is_new = known.as_ref().is_none_or(|(_, old)| !key.same(old, value));
        if is_new && !holds(&wanted[position + 1..], key) && site.write(key, Some(value)) {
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
    BindingRecipe::new(None, dependencies_of::<I>(), entries_of, |entries_of| PropertySet::<I, P, _> {
        entries_of,
        sent: PerRow::default(),
        input: PhantomData,
    })
}
