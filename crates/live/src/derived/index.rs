//! From a key to the entities that give it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::marker::PhantomData;

use mirrorset_ecs::Entity;

use super::groups::exchange;
use super::node::{Operator, Pass};
use crate::collections::PerRow;
use crate::entity_set::EntitySet;
use crate::input::Input;

pub(super) struct Index<I, K, F> {
    keys_of: F,
    keys: PerRow<Option<(Entity, Vec<K>)>>,
    /// The keys are the user's data, so they get the standard hash.
    sets: HashMap<K, EntitySet>,
    empty: EntitySet,
    input: PhantomData<fn() -> I>,
}

impl<I: Input, K, F: Fn(I::Value<'_>) -> Vec<K>> Index<I, K, F> {
    pub(super) fn new(keys_of: F) -> Self {
        Self { keys_of, keys: PerRow::default(), sets: HashMap::new(), empty: EntitySet::new(), input: PhantomData }
    }
}

impl<I, K, F> Operator<K, EntitySet> for Index<I, K, F>
where
    I: Input,
    K: Clone + Eq + Hash + Send + Sync,
    F: Fn(I::Value<'_>) -> Vec<K> + Send + Sync,
{
    fn update(&mut self, pass: Pass<'_>, changed: &mut VecDeque<K>) {
        let mut touched = HashSet::new();
        let mut note = |key: &K| changed.extend(touched.insert(key.clone()).then(|| key.clone()));
        pass.for_each::<I>(|row, entity, input| {
            let Some(old) = exchange(&mut self.keys, row, entity.zip(input.map(&self.keys_of))) else { return };
            let new = self.keys.at(row).as_ref();
            if let Some((former, keys)) = old {
                let kept: HashSet<&K> = new.filter(|(owner, _)| *owner == former).iter().flat_map(|it| &it.1).collect();
                for key in keys.iter().filter(|key| !kept.contains(key)) {
                    if self.sets.get_mut(key).is_some_and(|set| set.remove(former) && set.is_empty()) {
                        self.sets.remove(key);
                    }
                    note(key);
                }
            }
            for (owner, key) in new.iter().flat_map(|(owner, keys)| keys.iter().map(move |key| (*owner, key))) {
                if self.sets.entry(key.clone()).or_default().insert(owner) {
                    note(key);
                }
            }
        });
        self.sets.shrink_to(4 * self.sets.len());
    }

    fn get(&self, key: &K) -> Option<EntitySet> {
        Some(self.sets.get(key).unwrap_or(&self.empty).clone())
    }

    fn len(&self) -> usize {
        self.sets.len()
    }
}
