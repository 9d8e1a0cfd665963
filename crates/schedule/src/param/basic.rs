use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use mirrorset_ecs::share::Lease;
use mirrorset_ecs::{Access, ChildOf, Commands, Hierarchy, Query, Relation, Term, World};

use super::{Fetch, Hook};
use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::rewind::{NotRewound, Rewinding};
use crate::time::Time;

impl<Q: Term> Fetch for Query<'_, Q> {
    type State = ();
    type Item<'a> = Query<'a, Q>;

    fn declare(footprint: &mut Footprint) {
        Access::of::<Q>().into_iter().for_each(|access| footprint.hold(access.source, access.mode));
    }

    fn init(_: &mut World) {}

    fn fetch<'a>((): &'a mut (), lease: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
        lease.query().map_err(SystemError::refused)
    }
}

impl Fetch for &mut Commands {
    type State = Commands;
    type Item<'a> = &'a mut Commands;

    fn declare(footprint: &mut Footprint) {
        footprint.has_commands = true;
    }

    fn init(world: &mut World) -> Commands {
        world.commands()
    }

    fn fetch<'a>(commands: &'a mut Commands, _: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
        Ok(commands)
    }

    fn hook(commands: &mut Commands, hook: &mut Hook<'_>) {
        if let Hook::Commands(visit) = hook {
            visit(commands);
        }
    }
}

impl Fetch for Time {
    type State = ();
    type Item<'a> = Self;

    fn init(_: &mut World) {}

    fn fetch<'a>((): &'a mut (), _: &'a Lease<'a>, time: Time) -> Result<Self, SystemError> {
        Ok(time)
    }
}

/// A value that one system keeps between runs. It starts as `T::default()`.
///
/// A `Local<T, Rewound>` goes back in time with the schedule: see [`Rewound`](crate::Rewound).
#[derive(Debug)]
pub struct Local<'a, T, R = NotRewound>(&'a mut T, PhantomData<R>);

impl<T, R> Deref for Local<'_, T, R> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T, R> DerefMut for Local<'_, T, R> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<T: Default + Send + 'static, R: Rewinding<Option<T>>> Fetch for Local<'_, T, R> {
    /// Filled by the first run, so that a panic in `default` is a failure of that run.
    type State = Option<T>;
    type Item<'a> = Local<'a, T, R>;

    fn init(_: &mut World) -> Option<T> {
        None
    }

    fn fetch<'a>(value: &'a mut Option<T>, _: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
        Ok(Local(value.get_or_insert_default(), PhantomData))
    }

    fn hook(value: &mut Option<T>, hook: &mut Hook<'_>) {
        if let Hook::Rewound(visit) = hook {
            R::visit(value, *visit);
        }
    }
}

/// The [`Hierarchy`] of the relation `R`. Only commands change links, so it conflicts with nothing.
pub struct HierarchyOf<'a, R = ChildOf>(Hierarchy<'a>, PhantomData<fn() -> R>);

impl<'a, R> Deref for HierarchyOf<'a, R> {
    type Target = Hierarchy<'a>;

    fn deref(&self) -> &Hierarchy<'a> {
        &self.0
    }
}

impl<R> fmt::Debug for HierarchyOf<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HierarchyOf<{}>", std::any::type_name::<R>())
    }
}

impl<R: Relation> Fetch for HierarchyOf<'_, R> {
    type State = ();
    type Item<'a> = HierarchyOf<'a, R>;

    fn init(_: &mut World) {}

    fn fetch<'a>((): &'a mut (), lease: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
        Ok(HierarchyOf(lease.hierarchy::<R>(), PhantomData))
    }
}
