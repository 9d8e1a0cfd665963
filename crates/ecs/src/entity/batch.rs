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

    /// Sets each entity's slot in a table, from the entity and its position. The table grows to
    /// `extent` if need be.
    #[inline]
    pub(crate) fn scatter<T: Clone + Default>(self, table: &mut Vec<T>, value: impl Fn(Entity, usize) -> T) {
        let values = self.entities.iter().enumerate().map(|(position, &entity)| value(entity, position));
        if self.is_run && table.len() <= self.extent {
            table.resize(self.extent - self.entities.len(), T::default());
            table.extend(values);
        } else {
            table.resize(self.extent.max(table.len()), T::default());
            let table = table.as_mut_slice();
            self.entities.iter().zip(values).for_each(|(entity, value)| table[entity.index() as usize] = value);
        }
    }
}
