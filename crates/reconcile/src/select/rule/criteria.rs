//! What a rule says about which entities it shows, and in what order.

use std::ops::Range;
use std::rc::Rc;

use mirrorset_ecs::{Entity, World};

use super::ranking::Ranking;
use super::{Exit, SortKey};
use crate::graph::{Dependencies, Filter, Input, Scope};
use crate::select::Nesting;

/// Reads an input for an entity, or for none, and works something out from it.
pub(crate) type Reading<T> = Rc<dyn for<'w> Fn(&'w World, &mut Scope<'w>, Option<Entity>) -> Option<T>>;

pub(crate) fn reading<I: Input, T>(convert: impl Fn(I::Value<'_>) -> T + 'static) -> Reading<T> {
    Rc::new(move |world, scope, entity| scope.read::<I>(&I::columns(world), entity).map(&convert))
}

#[derive(Clone, Default)]
pub(crate) struct Criteria {
    /// `None` for a rule that is mounted once, for no entity.
    pub(crate) filter: Option<Filter>,
    pub(crate) tests: Vec<Reading<bool>>,
    /// The last leads, and each breaks the ties of the next.
    pub(crate) keys: Vec<Rc<dyn SortKey>>,
    pub(crate) window: Option<(Reading<Range<usize>>, Dependencies)>,
    /// Of the filter, the tests and the keys.
    pub(crate) dependencies: Dependencies,
    pub(crate) container: Option<&'static str>,
    pub(crate) nesting: Option<Nesting>,
    pub(crate) exit: Exit,
    pub(crate) keeps_reissued_ids: bool,
}

impl Criteria {
    pub(crate) fn is_sorted(&self) -> bool {
        !self.keys.is_empty()
    }

    #[inline]
    pub(crate) fn has_exit(&self) -> bool {
        !matches!(self.exit, Exit::AtOnce | Exit::AfterPushes(0))
    }

    pub(super) fn new_ranking(&self) -> Option<Box<dyn Ranking>> {
        let (leading, earlier) = self.keys.split_last()?;
        Some(leading.new_ranking(earlier.iter().rev().cloned().collect(), self.window.is_some()))
    }
}
