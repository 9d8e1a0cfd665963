use super::ShaperRecipe;
use crate::input::{Input, dependencies_of};

/// Mounts the nested block while the input is there and passes the test.
pub(crate) fn branch<K, I: Input>(test: impl Fn(I::Value<'_>) -> bool + 'static) -> ShaperRecipe<K> {
    ShaperRecipe::stateless(dependencies_of::<I>(), move |row, shaping| {
        let wanted = shaping.read::<I, _>(row, |input, _| test(input)).unwrap_or(false);
        match shaping.stage.wanted.links().first_child(shaping.stage.spot(row, shaping.part)) {
            None if wanted => drop(shaping.mount(row)),
            Some(mounted) if !wanted => shaping.stage.unmount(shaping.stage.wanted.origin(mounted).row()),
            _ => {}
        }
    })
}
