//! Compares everything that can be read from the world with the model.

use std::fmt::Debug;

use mirrorset::ecs::{Hierarchy, ReadOnlyTerm};
use mirrorset::prelude::*;

use super::naive::{CASCADING, ORPHANING};
use super::{A, B, C, D, KINDS, Trial, with_kind};
use crate::fixtures::{DockedAt, sorted};

impl Trial {
    pub(super) fn check(&self) {
        let Self { world, naive, .. } = self;
        assert!(world.entities().eq(naive.alive.iter().copied()));
        assert_eq!(world.len(), naive.alive.len());
        assert_eq!(world.resource::<A>().map(|it| it.0), naive.resource.map(|it| it.value));
        for entity in self.probes() {
            assert_eq!(world.contains(entity), naive.alive.contains(&entity));
            let values = (0..KINDS).map(|kind| with_kind!(kind, T => world.get::<T>(entity).map(|it| it.0)));
            assert!(values.clone().eq((0..KINDS).map(|kind| naive.get(entity, kind))));
            assert_eq!(world.components_of(entity).count(), values.flatten().count());
            self.check_relatives(world.hierarchy::<ChildOf>(), CASCADING, entity);
            self.check_relatives(world.hierarchy::<DockedAt>(), ORPHANING, entity);
        }
        self.check_queries();
    }

    /// The living, and the latest of the dead.
    fn probes(&self) -> impl Iterator<Item = Entity> {
        self.naive.alive.iter().chain(self.issued.iter().rev().take(20)).copied()
    }

    fn check_relatives(&self, tree: Hierarchy<'_>, relation: usize, entity: Entity) {
        let children = self.naive.children(relation, entity);
        assert_eq!(Vec::from_iter(tree.children(entity)), children);
        assert!(tree.children(entity).rev().eq(children.into_iter().rev()));
        assert_eq!(Vec::from_iter(tree.ancestors(entity)), self.naive.ancestors(relation, entity));
        assert_eq!(Vec::from_iter(tree.descendants(entity)), self.naive.descendants(relation, entity));
    }

    fn check_queries(&self) {
        let world = &self.world;
        let get =
            |entity| (world.get::<A>(entity), world.get::<B>(entity), world.get::<C>(entity), world.get::<D>(entity));
        let parent = |relation, entity| self.naive.parent(relation, entity);
        self.check_query::<&A>(|it| get(it).0);
        self.check_query::<(&A, &B)>(|it| get(it).0.zip(get(it).1));
        self.check_query::<(&D, &C)>(|it| get(it).3.zip(get(it).2));
        self.check_query::<(&C, (&B, &A))>(|it| get(it).2.zip(get(it).1.zip(get(it).0)));
        self.check_query::<(&A, With<B>, Option<&C>)>(|it| get(it).1.and(get(it).0).map(|a| (a, (), get(it).2)));
        self.check_query::<(&A, Without<B>)>(|it| get(it).0.filter(|_| get(it).1.is_none()).map(|a| (a, ())));
        self.check_query::<(&B, Has<A>)>(|it| get(it).1.map(|b| (b, get(it).0.is_some())));
        self.check_query::<Option<(&A, &B)>>(|it| Some(get(it).0.zip(get(it).1)));
        self.check_query::<Without<C>>(|it| get(it).2.is_none().then_some(()));
        self.check_query::<Or<(&A, &D)>>(|it| Some((get(it).0, get(it).3)).filter(|found| *found != (None, None)));
        self.check_query::<(&B, Or<(With<A>, &C)>)>(|it| {
            get(it).1.zip(Some((get(it).0.map(drop), get(it).2)).filter(|found| *found != (None, None)))
        });
        self.check_query::<(Parent, &A)>(|it| parent(CASCADING, it).zip(get(it).0));
        self.check_query::<Option<Parent<DockedAt>>>(|it| Some(parent(ORPHANING, it)));
    }

    /// A `for` loop, a fold and lookups must each give what `item_of` does for the living.
    fn check_query<'w, Q: ReadOnlyTerm<Item<'w>: Ord + Debug>>(
        &'w self,
        item_of: impl Fn(Entity) -> Option<Q::Item<'w>>,
    ) {
        let expected = |entity| Some((entity, item_of(entity).filter(|_| self.naive.alive.contains(&entity))?));
        let query = self.world.query::<(Entity, Q)>();
        let (mut stepped, mut folded) = (Vec::new(), Vec::new());
        for item in &query {
            stepped.push(item);
        }
        query.iter().for_each(|item| folded.push(item));
        assert_eq!(stepped, folded);
        assert_eq!(sorted(stepped), Vec::from_iter(self.naive.alive.iter().copied().filter_map(expected)));
        self.probes().for_each(|entity| assert_eq!(query.get(entity), expected(entity)));
    }
}
