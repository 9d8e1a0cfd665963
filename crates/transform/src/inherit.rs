use mirrorset_ecs::{Component, Entity, Relation, World};

/// A component that combines with those above it in a hierarchy, as a transform or an opacity does.
///
/// A [`Propagator`](crate::Propagator) keeps the result on each entity that has this component. An
/// entity that lacks it gets no result, and hands down what it inherits unchanged.
///
/// ```
/// use mirrorset_ecs::{ChildOf, World};
/// use mirrorset_transform::{Inherit, Propagator};
///
/// struct Opacity(f32);
///
/// #[derive(Clone, PartialEq)]
/// struct NetOpacity(f32);
///
/// impl Inherit for Opacity {
///     type Global = NetOpacity;
///
///     fn inherit(&self, above: Option<&NetOpacity>) -> NetOpacity {
///         NetOpacity(self.0 * above.map_or(1.0, |above| above.0))
///     }
/// }
///
/// let mut world = World::new();
/// let (panel, label) = (world.spawn((Opacity(0.5),)), world.spawn((Opacity(0.5),)));
/// world.set_parent::<ChildOf>(label, panel)?;
/// Propagator::<Opacity>::new(&mut world).run(&mut world)?;
/// assert_eq!(world.get::<NetOpacity>(label).unwrap().0, 0.25);
/// # Ok::<(), mirrorset_ecs::WorldError>(())
/// ```
pub trait Inherit: Component {
    /// The combined value. It must be a type of its own, which nothing else writes.
    type Global: Component + Clone + PartialEq;

    /// Combines this value with the nearest combined value above it, if there is one.
    fn inherit(&self, above: Option<&Self::Global>) -> Self::Global;

    /// The combined value at `entity`, worked out afresh along the relation `R`, so it needs no
    /// propagation. `None` if neither the entity nor any ancestor has this component.
    ///
    /// Costs the entity's depth.
    fn resolve<R: Relation>(world: &World, entity: Entity) -> Option<Self::Global>
    where
        Self: Sized,
    {
        let locals = world.query::<&Self>();
        let path = std::iter::once(entity).chain(world.hierarchy::<R>().ancestors(entity));
        let upwards: Vec<&Self> = path.filter_map(|step| locals.get(step)).collect();
        upwards.into_iter().rfold(None, |above, local| Some(local.inherit(above.as_ref())))
    }
}
