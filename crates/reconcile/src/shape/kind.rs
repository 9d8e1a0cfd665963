use super::ShaperRecipe;
use crate::host::Data;
use crate::input::{Input, dependencies_of};

/// Gives a node the kind that the input asks for. A host cannot change a kind, so the node is replaced.
pub(crate) fn kind<K: Data, I: Input>(kind_of: impl Fn(I::Value<'_>) -> K + 'static) -> ShaperRecipe<K> {
    ShaperRecipe::stateless(dependencies_of::<I>(), move |row, shaping| {
        let spot = shaping.stage.spot(row, shaping.part);
        let kind = shaping.read::<I, _>(row, |input, _| kind_of(input));
        if shaping.kinds.get(&spot) != kind.as_ref() {
            shaping.stage.renew(spot);
            match kind {
                Some(kind) => shaping.kinds.insert(spot, kind),
                None => shaping.kinds.remove(&spot),
            };
        }
    })
}
