//! Ways to read an input that the engines share.

use std::rc::Rc;

use mirrorset_ecs::{Entity, World};

use super::Input;
use crate::collections::Row;
use crate::graph::{Links, Scope, Target, note_reached};

impl<'w> Scope<'w> {
    /// Reads an input for an entity, or for none.
    #[inline(always)]
    pub fn read<I: Input>(&mut self, columns: &I::Columns<'w>, entity: Option<Entity>) -> Option<I::Value<'w>> {
        I::read(columns, self, entity.unwrap_or(Entity::DANGLING))
    }
}

/// Reads an input for an entity, or for none, and works something out from it.
#[doc(hidden)]
pub type Reading<T> = Rc<dyn for<'w> Fn(&'w World, &mut Scope<'w>, Option<Entity>) -> Option<T>>;

#[doc(hidden)]
pub fn reading<I: Input, T>(convert: impl Fn(I::Value<'_>) -> T + 'static) -> Reading<T> {
    Rc::new(move |world, scope, entity| scope.read::<I>(&I::columns(world), entity).map(&convert))
}

/// Reads one dependent's input for many entities, and notes the links that each follows.
pub(crate) struct Evaluator<'w, I: Input> {
    columns: I::Columns<'w>,
    scope: Scope<'w>,
    links: &'w mut Links,
}

impl<'w, I: Input> Evaluator<'w, I> {
    pub(crate) fn new(world: &'w World, links: &'w mut Links, reached: &'w mut Vec<Target>) -> Self {
        Self { columns: I::columns(world), scope: Scope::new(&(), reached), links }
    }

    /// With no entity in the row, there is no input.
    #[inline(always)]
    pub(crate) fn read(&mut self, row: Row, entity: Option<Entity>) -> Option<I::Value<'w>> {
        let input = entity.and_then(|entity| I::read(&self.columns, &mut self.scope, entity));
        note_reached(self.links, row, self.scope.reached);
        input
    }
}
