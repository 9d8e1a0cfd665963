use mirrorset_ecs::{Entity, World};

use super::Read;
use crate::graph::{Dependencies, Filter, Scope};

impl Read for () {
    type Value<'w> = ();
    type Columns<'w> = ();

    fn depend(_: &mut Dependencies, _: bool) {}

    fn columns(_: &World) {}

    fn read<'w>((): &Self::Columns<'w>, _: &mut Scope<'w>, _: Entity) -> Option<()> {
        Some(())
    }
}

macro_rules! impl_tuple_input {
    ($($I:ident $field:tt),+) => {
        impl<$($I: Read),+> Read for ($($I,)+) {
            type Value<'w> = ($($I::Value<'w>,)+);
            type Columns<'w> = ($($I::Columns<'w>,)+);
            const NEEDS_A_ROW: bool = $($I::NEEDS_A_ROW)||+;

            fn depend(dependencies: &mut Dependencies, linked: bool) {
                $($I::depend(dependencies, linked);)+
            }

            fn required() -> Option<Filter> {
                None$(.or_else($I::required))+
            }

            #[inline]
            fn columns(world: &World) -> Self::Columns<'_> {
                ($($I::columns(world),)+)
            }

            #[inline]
            fn prefetch(columns: &Self::Columns<'_>, entity: Entity) {
                $($I::prefetch(&columns.$field, entity);)+
            }

            #[inline]
            fn read<'w>(columns: &Self::Columns<'w>, scope: &mut Scope<'w>, entity: Entity) -> Option<Self::Value<'w>> {
                Some(($($I::read(&columns.$field, scope, entity)?,)+))
            }
        }
    };
}

impl_tuple_input!(A 0);
impl_tuple_input!(A 0, B 1);
impl_tuple_input!(A 0, B 1, C 2);
impl_tuple_input!(A 0, B 1, C 2, D 3);
impl_tuple_input!(A 0, B 1, C 2, D 3, E 4);
impl_tuple_input!(A 0, B 1, C 2, D 3, E 4, F 5);
impl_tuple_input!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
impl_tuple_input!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
