//! An instance for each item of a list, which stays with its key.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::rc::Rc;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::{Shape, ShapeRecipe, Shaping};
use crate::collections::{OrderedSet, PerRow, RowSet};
use crate::graph::{Input, dependencies_of};
use crate::host::is_unchanged;
use crate::outcome::{Fault, Problem};
use crate::plan::Part;
use crate::tree::{Direction, InstanceId, Order};

struct List<I, T, Key, F, G> {
    closures: Rc<(F, G)>,
    /// For each owner, the instance of each key. The keys are the user's data, so they get the standard hash.
    mounted: PerRow<HashMap<Key, InstanceId>>,
    types: PhantomData<(I, T)>,
}

impl<K, I, T, Key, F, G> Shape<K> for List<I, T, Key, F, G>
where
    I: Input,
    T: Clone + PartialEq + 'static,
    Key: Hash + Eq + Debug,
    F: Fn(I::Value<'_>, &mut dyn FnMut(&[T])),
    G: Fn(&T) -> Key,
{
    fn update(&mut self, owner: InstanceId, shaping: &mut Shaping<'_, K>) {
        let ((visit_items, key_of), mounted) = (&*self.closures, self.mounted.at(owner.row));
        // Each key in order, with a copy of its item if that is new or has changed.
        let mut wanted = IndexMap::<Key, Option<T>>::new();
        let mut duplicates = Vec::new();
        shaping.read::<I, _>(owner, |input, tree| {
            visit_items(input, &mut |items| {
                for item in items {
                    match wanted.entry(key_of(item)) {
                        Entry::Occupied(first) => duplicates.push(format!("{:?}", first.key())),
                        Entry::Vacant(entry) => {
                            let old = mounted.get(entry.key()).and_then(|&instance| tree.item::<T>(instance));
                            entry.insert(old.is_none_or(|old| !is_unchanged(old, item)).then(|| item.clone()));
                        }
                    }
                }
            });
        });

        let ((site, plan), tree) = (shaping.site(owner), &mut *shaping.tree);
        let node = &tree[plan].plan.part(Part::ROOT).description;
        let fault = |key| Fault { node: Some(node.clone()), ..tree.fault(owner.root(), Problem::DuplicateKey(key)) };
        shaping.log.faults.extend(duplicates.into_iter().map(fault));

        // They go in the order in which they stand, since a hash map's differs from run to run.
        let gone: OrderedSet<_> = mounted.extract_if(|key, _| !wanted.contains_key(key)).map(|(_, it)| it).collect();
        let gone: Vec<_> = tree.members(site).filter(|member| gone.contains(member)).collect();
        gone.into_iter().for_each(|instance| tree.unmount(instance));
        mounted.shrink_to(4 * wanted.len());

        let mut previous = None;
        for (key, changed) in wanted {
            let known = mounted.get(&key).copied();
            let Some(instance) = known.or_else(|| shaping.mount(plan, site, shaping.tree[owner].entity)) else {
                return;
            };
            let tree = &mut *shaping.tree;
            mounted.extend(known.is_none().then_some((key, instance)));
            if let Some(item) = changed {
                *tree[plan].items.at(instance.row) = Some(Box::new(item));
                tree.refresh(instance);
            }
            tree.link(instance, site, tree.step(Order::Wanted, site, previous, Direction::Forward));
            previous = Some(instance);
        }
    }

    fn forget(&mut self, rows: &RowSet) {
        self.mounted.reset_each(rows);
    }

    fn trim(&mut self, rows: usize) {
        self.mounted.trim(rows);
    }
}

/// `visit_items` shows the items to its second argument, since a closure cannot return a borrow of an input.
pub(crate) fn list<K, I: Input, T: Clone + PartialEq + 'static, Key: Hash + Eq + Debug + 'static>(
    visit_items: impl Fn(I::Value<'_>, &mut dyn FnMut(&[T])) + 'static,
    key_of: impl Fn(&T) -> Key + 'static,
) -> ShapeRecipe<K> {
    let closures = Rc::new((visit_items, key_of));
    let build = move || -> Box<dyn Shape<K>> {
        Box::new(List::<I, T, Key, _, _> { closures: closures.clone(), mounted: PerRow::default(), types: PhantomData })
    };
    ShapeRecipe { dependencies: dependencies_of::<I>(), build: Box::new(build) }
}
