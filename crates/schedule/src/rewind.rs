//! Which of a system's own values go back in time with the schedule.

use std::any::Any;

/// Makes a [`Local`](crate::Local) or a [`Keyed`](crate::Keyed) part of a
/// [`ScheduleSnapshot`](crate::ScheduleSnapshot), as in `Local<u32, Rewound>`. Its contents must be `Clone`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rewound;

/// Leaves a [`Local`](crate::Local) or a [`Keyed`](crate::Keyed) as it is when the schedule is restored. This is
/// the default, and suits caches and scratch space.
#[derive(Debug)]
#[non_exhaustive]
pub struct NotRewound;

/// A value that a snapshot copies.
pub trait Rewind {
    fn save(&self) -> Box<dyn Any + Send>;

    /// Without a copy of its type, it starts afresh: it did not exist at the time.
    fn restore(&mut self, saved: Option<&(dyn Any + Send)>);
}

impl<T: Clone + Default + Send + 'static> Rewind for T {
    fn save(&self) -> Box<dyn Any + Send> {
        Box::new(self.clone())
    }

    fn restore(&mut self, saved: Option<&(dyn Any + Send)>) {
        *self = saved.and_then(|saved| saved.downcast_ref()).cloned().unwrap_or_default();
    }
}

pub(crate) type VisitRewound<'a> = &'a mut dyn FnMut(&mut dyn Rewind);

/// [`Rewound`] or [`NotRewound`], for a `T`.
pub trait Rewinding<T>: 'static {
    fn visit(value: &mut T, visit: VisitRewound<'_>);
}

impl<T: Rewind> Rewinding<T> for Rewound {
    fn visit(value: &mut T, visit: VisitRewound<'_>) {
        visit(value);
    }
}

impl<T> Rewinding<T> for NotRewound {
    fn visit(_: &mut T, _: VisitRewound<'_>) {}
}
