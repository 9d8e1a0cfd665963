//! Structure inside a template that depends on data: branches, keyed lists and kinds.

mod branch;
mod kind;
mod list;

use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use branch::branch;
pub(crate) use kind::kind;
pub(crate) use list::list;
use mirrorset_ecs::World;

use crate::courier::Log;
use crate::input::{Input, Scope};
use crate::stage::{Presence, RowId, Stage};
use crate::watch::{Dependencies, Tally, Watch};

/// Keeps one part of a block in the shape that its input asks for.
pub(crate) trait Shaper<K> {
    fn update(&mut self, row: RowId, shaping: &mut Shaping<'_, K>);

    /// These rows have been unmounted, with all that the shaper mounted for them.
    fn forget(&mut self, _rows: &[u32]) {}
}

/// One shaper's turn in a push.
pub(crate) struct Shaping<'a, K> {
    pub(crate) world: &'a World,
    pub(crate) stage: &'a mut Stage,
    /// By spot, the kinds that come from data.
    pub(crate) kinds: &'a mut HashMap<u32, K>,
    pub(crate) tallies: &'a [Tally],
    pub(crate) watch: &'a mut Watch,
    pub(crate) log: &'a mut Log,
    pub(crate) part: u32,
    /// The block whose rows it mounts, if it mounts any.
    pub(crate) nested: usize,
}

impl<K> Shaping<'_, K> {
    /// Reads a live row's input, and notes the links that it follows.
    fn read<I: Input, T>(&mut self, row: RowId, convert: impl FnOnce(I::Value<'_>, &Stage) -> T) -> Option<T> {
        debug_assert_eq!(self.stage.row(row).presence, Presence::Live);
        let entity = self.stage.row(row).entity;
        let mut scope = Scope::new(self.stage, self.tallies, &mut self.watch.visited);
        scope.row = Some(row);
        let value = I::read(&I::columns(self.world), &mut scope, entity).map(|input| convert(input, self.stage));
        self.watch.links.note_read(&self.stage.blocks[row.block], row.row, scope.visited);
        self.log.activity.evaluations += 1;
        value
    }

    /// Mounts the nested block for a row, last in its anchor.
    fn mount(&mut self, owner: RowId) -> RowId {
        self.stage.mount_nested(self.nested, owner, self.part)
    }
}

/// A shaper as a template holds it: a way to make one for each view.
pub(crate) struct ShaperRecipe<K> {
    pub(crate) dependencies: Dependencies,
    pub(crate) build: Box<dyn Fn() -> Box<dyn Shaper<K>>>,
}

/// For a shaper that keeps nothing of its own.
struct Stateless<F>(F);

impl<K, F: Fn(RowId, &mut Shaping<'_, K>)> Shaper<K> for Stateless<Rc<F>> {
    fn update(&mut self, row: RowId, shaping: &mut Shaping<'_, K>) {
        (self.0)(row, shaping);
    }
}

impl<K> ShaperRecipe<K> {
    fn stateless(dependencies: Dependencies, update: impl Fn(RowId, &mut Shaping<'_, K>) + 'static) -> Self {
        let update = Rc::new(update);
        Self { dependencies, build: Box::new(move || Box::new(Stateless(update.clone()))) }
    }
}
