use super::Entity;

/// Entities that are spawned together, and how their slots lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch<'a> {
    pub(crate) entities: &'a [Entity],
    /// One past the highest slot.
    pub(crate) extent: usize,
    /// Whether the slots are consecutive, as new ones are.
    is_run: bool,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(entities: &'a [Entity]) -> Self {
        let first = entities.first().map_or(0, |first| first.index());
        // Without an early exit, this vectorises.
        let strays = entities.iter().enumerate().fold(0, |strays, (position, entity)| {
            strays | u64::from(entity.index()) ^ (u64::from(first) + position as u64)
        });
        let highest = if strays == 0 { entities.last() } else { entities.iter().max() };
        Self { entities, extent: highest.map_or(0, |highest| highest.index() as usize + 1), is_run: strays == 0 }
    }

    /// Sets each entity's slot in a table that reaches `extent`, from the entity and its position.
    #[inline]
    pub(crate) fn scatter<T>(self, table: &mut [T], value: impl Fn(Entity, usize) -> T) {
        let values = self.entities.iter().enumerate().map(|(position, &entity)| value(entity, position));
        if self.is_run {
            let run = &mut table[self.extent - self.entities.len()..self.extent];
            run.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        } else {
            self.entities.iter().zip(values).for_each(|(entity, value)| table[entity.index() as usize] = value);
        }
    }
}
