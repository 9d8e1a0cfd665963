use std::any::type_name;
use std::ops::{Deref, DerefMut};

use mirrorset_ecs::share::{Lease, SharedWorld};
use mirrorset_ecs::{AccessMode, Component, Mut, Source, World};

use super::Fetch;
use crate::footprint::Footprint;
use crate::report::SystemError;
use crate::time::Time;

/// Reads the resource `T`. Without one the system fails, unless it takes an `Option<Resource<T>>`.
#[derive(Debug)]
#[doc(alias = "Res")]
pub struct Resource<'a, T>(&'a T);

impl<T> Deref for Resource<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

/// Reads and writes the resource `T`. Only a write tells its readers. Without one the system fails,
/// unless it takes an `Option<ResourceMut<T>>`.
#[derive(Debug)]
#[doc(alias = "ResMut")]
pub struct ResourceMut<'a, T>(Mut<'a, T>);

impl<T: PartialEq> ResourceMut<'_, T> {
    /// As [`Mut::set_if_different`].
    pub fn set_if_different(&mut self, value: T) -> bool {
        self.0.set_if_different(value)
    }
}

impl<T> Deref for ResourceMut<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for ResourceMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

macro_rules! impl_resource_param {
    ($Param:ident, $mode:ident, $borrow:ident) => {
        impl<T: Component> Fetch for Option<$Param<'_, T>> {
            type State = ();
            type Item<'a> = Option<$Param<'a, T>>;

            fn declare(footprint: &mut Footprint) {
                footprint.hold(Source::resource::<T>(), AccessMode::$mode);
            }

            fn init(_: &mut World) {}

            fn fetch<'a>((): &'a mut (), lease: &'a Lease<'a>, _: Time) -> Result<Self::Item<'a>, SystemError> {
                Ok(lease.$borrow().map_err(SystemError::refused)?.map($Param))
            }
        }

        impl<T: Component> Fetch for $Param<'_, T> {
            type State = ();
            type Item<'a> = $Param<'a, T>;

            fn declare(footprint: &mut Footprint) {
                Option::<Self>::declare(footprint);
            }

            fn init(_: &mut World) {}

            fn check(world: &SharedWorld<'_>) -> Result<(), SystemError> {
                Self::fetch(&mut (), &world.lease(), Time::default()).map(drop)
            }

            fn fetch<'a>(state: &'a mut (), lease: &'a Lease<'a>, time: Time) -> Result<Self::Item<'a>, SystemError> {
                Option::<Self>::fetch(state, lease, time)?.ok_or(SystemError::MissingResource(type_name::<T>()))
            }
        }
    };
}

impl_resource_param!(Resource, Read, resource);
impl_resource_param!(ResourceMut, Write, resource_mut);
