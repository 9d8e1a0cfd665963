//! What a rule says about which entities it shows, and in what order.

use mirrorset_ecs::{Entity, World};
use mirrorset_live::List;

use super::Exit;
use super::order::{Ranks, UpdateOrder};
use crate::graph::{Dependencies, Filter, Reading, Scope};
use crate::select::Nesting;

#[derive(Clone, Default)]
pub(crate) struct Criteria {
    /// `None` for a rule that is mounted once, for no entity.
    pub(crate) filter: Option<Filter>,
    pub(crate) tests: Vec<Reading<bool>>,
    /// The input of each sort key. An entity must have the last, which leads.
    pub(crate) key_inputs: Vec<Reading<()>>,
    /// Its keys and its window.
    pub(crate) order: Option<List>,
    /// Set with the order, so that a program without one leaves out the code of lists.
    pub(crate) update_order: Option<UpdateOrder>,
    /// Of the filter, the tests and the keys.
    pub(crate) dependencies: Dependencies,
    pub(crate) container: Option<&'static str>,
    pub(crate) nesting: Option<Nesting>,
    pub(crate) exit: Exit,
    /// Set with the exit.
    pub(crate) new_ranks: Option<fn() -> Box<dyn Ranks>>,
    pub(crate) keeps_reissued_ids: bool,
    pub(crate) keeps_focused: bool,
}

/// Why a rule turns down an entity that matches its query.
pub(crate) enum Rejection {
    Test(usize),
    NoKey,
}

impl Criteria {
    /// It reads every key's input, so that the rule hears of each link that they follow.
    pub(crate) fn check<'w>(
        &self,
        world: &'w World,
        scope: &mut Scope<'w>,
        entity: Option<Entity>,
    ) -> Result<(), Rejection> {
        if let Some(failed) = self.tests.iter().position(|test| test(world, scope, entity) != Some(true)) {
            return Err(Rejection::Test(failed));
        }
        let mut leading = Some(());
        self.key_inputs.iter().for_each(|input| leading = input(world, scope, entity));
        leading.ok_or(Rejection::NoKey)
    }

    /// Whether it puts its nodes anywhere but last in the host's root.
    pub(crate) fn gives_a_place(&self) -> bool {
        self.container.is_some() || self.nesting.is_some() || self.is_sorted()
    }

    pub(crate) fn is_sorted(&self) -> bool {
        self.order.is_some()
    }

    #[inline]
    pub(crate) fn has_exit(&self) -> bool {
        !matches!(self.exit, Exit::AtOnce | Exit::AfterPushes(0))
    }
}
