use std::any::{Any, TypeId};

use super::{Place, Target};

/// What inputs can read of a view.
pub trait ViewState: Any {
    /// The nearest state of a type at or around a node, and where it is kept.
    fn state(&self, _node: Place, _id: TypeId) -> Option<(Place, &dyn Any)> {
        None
    }
}

/// Stands for no view.
impl ViewState for () {}

/// What inputs read besides the world, and what they tell whoever reads them.
pub struct Scope<'w> {
    pub view: &'w dyn ViewState,
    /// The node whose input this is. `None` where there is only an entity, as for a filter or a sort key.
    pub place: Option<Place>,
    /// What has been reached through links since this was last cleared.
    pub reached: &'w mut Vec<Target>,
}

impl<'w> Scope<'w> {
    #[inline]
    pub fn new(view: &'w dyn ViewState, reached: &'w mut Vec<Target>) -> Self {
        reached.clear();
        Self { view, place: None, reached }
    }

    /// For an input that has [said](super::Dependencies::add_state) that it reads this.
    pub fn state<T: Any>(&mut self) -> Option<&'w T> {
        let (place, state) = self.view.state(self.place?, TypeId::of::<T>())?;
        self.reached.push(Target::State(place));
        state.downcast_ref()
    }
}
