use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::rc::Rc;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::{Shaper, ShaperRecipe, Shaping};
use crate::host::same;
use crate::input::{Input, dependencies_of};
use crate::outcome::Problem;
use crate::per_row::PerRow;
use crate::sort::SortCompactly;
use crate::stage::{Presence, RowId};

struct List<I, T, Key, F, G> {
    closures: Rc<(F, G)>,
    /// For each row that owns a list, the nested row of each key.
    mounted: PerRow<HashMap<Key, u32>>,
    types: PhantomData<(I, T)>,
}

impl<K, I, T, Key, F, G> Shaper<K> for List<I, T, Key, F, G>
where
    I: Input,
    T: Clone + PartialEq + Debug + 'static,
    Key: Hash + Eq + Debug,
    F: Fn(I::Value<'_>, &mut dyn FnMut(&[T])),
    G: Fn(&T) -> Key,
{
    fn update(&mut self, owner: RowId, shaping: &mut Shaping<'_, K>) {
        let ((visit_items, key_of), mounted, block) = (&*self.closures, self.mounted.at(owner.row), shaping.nested);
        // Each key in order, with a copy of its item if that is new or has changed.
        let mut wanted = IndexMap::<Key, Option<T>>::new();
        let mut duplicates = Vec::new();
        shaping.read::<I, _>(owner, |input, stage| {
            visit_items(input, &mut |items| {
                for item in items {
                    match wanted.entry(key_of(item)) {
                        Entry::Occupied(first) => duplicates.push(format!("{:?}", first.key())),
                        Entry::Vacant(entry) => {
                            let old = mounted.get(entry.key()).and_then(|&row| stage.item::<T>(RowId { block, row }));
                            entry.insert(old.is_none_or(|old| !same(old, item)).then(|| item.clone()));
                        }
                    }
                }
            });
        });
        let subject = shaping.stage.subject(block, 0, shaping.stage.row(owner).entity);
        shaping.log.faults.extend(duplicates.into_iter().map(|key| subject.fault(Problem::DuplicateKey(key))));

        let mut gone: Vec<u32> = mounted.extract_if(|key, _| !wanted.contains_key(key)).map(|(_, row)| row).collect();
        gone.sort_compactly();
        gone.into_iter().for_each(|row| shaping.stage.unmount(RowId { block, row }));

        let anchor = shaping.stage.spot(owner, shaping.part);
        let mut previous = None;
        for (key, changed) in wanted {
            let row = RowId { block, row: *mounted.entry(key).or_insert_with(|| shaping.mount(owner).row) };
            if let Some(item) = changed {
                shaping.stage.blocks[block].set_item(row.row, Box::new(item));
                shaping.stage.refresh(row, Presence::Live);
            }
            let (spot, links) = (shaping.stage.spot(row, 0), shaping.stage.wanted.links());
            let before = previous.map_or(links.first_child(anchor), |previous| links.next_sibling(previous));
            shaping.stage.wanted.link(spot, anchor, before);
            previous = Some(spot);
        }
    }

    fn forget(&mut self, rows: &[u32]) {
        self.mounted.reset(rows);
    }
}

/// Mounts the nested block for each item. `visit_items` shows them to its second argument, since a
/// closure cannot return a borrow of an input.
pub(crate) fn list<K, I: Input, T: Clone + PartialEq + Debug + 'static, Key: Hash + Eq + Debug + 'static>(
    visit_items: impl Fn(I::Value<'_>, &mut dyn FnMut(&[T])) + 'static,
    key_of: impl Fn(&T) -> Key + 'static,
) -> ShaperRecipe<K> {
    let closures = Rc::new((visit_items, key_of));
    let build = move || -> Box<dyn Shaper<K>> {
        Box::new(List::<I, T, Key, _, _> { closures: closures.clone(), mounted: PerRow::default(), types: PhantomData })
    };
    ShaperRecipe { dependencies: dependencies_of::<I>(), build: Box::new(build) }
}
