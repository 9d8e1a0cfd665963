use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use crate::context::Context;

/// What a rule does when the host loses any of an entity's nodes.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Lost {
    /// Mount the entity afresh at the next push.
    #[default]
    Remount,
    /// Despawn the entity.
    Despawn,
    /// Leave the entity without nodes until it stops matching, or [`View::remount`](crate::View::remount).
    StayUnmounted,
    /// Run a handler, then remount if the entity still matches. Make one with [`Lost::run`].
    #[non_exhaustive]
    Run(Rc<dyn Fn(&mut Context<'_>)>),
}

impl Lost {
    /// Runs `handler`, say to move the entity somewhere safe, then remounts it if it still matches.
    pub fn run(handler: impl Fn(&mut Context<'_>) + 'static) -> Self {
        Self::Run(Rc::new(handler))
    }
}

impl fmt::Debug for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Remount => "Remount",
            Self::Despawn => "Despawn",
            Self::StayUnmounted => "StayUnmounted",
            Self::Run(_) => "Run",
        })
    }
}

/// How long an entity's nodes stay once it no longer matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Exit {
    /// They go in the same push.
    #[default]
    AtOnce,
    /// They go this many pushes later, or when released.
    AfterPushes(u32),
    /// They go after [`Context::release`] or [`View::release`](crate::View::release), or once one of them is hidden.
    WhenReleased,
}

/// A float as a sort key. NaN comes after every number, and the two zeros tie.
#[derive(Clone, Copy, Debug, Default)]
pub struct TotalOrder<F = f32>(pub F);

impl<F: Copy + Into<f64>> Ord for TotalOrder<F> {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b): (f64, f64) = (self.0.into(), other.0.into());
        a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
    }
}

impl<F: Copy + Into<f64>> PartialOrd for TotalOrder<F> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<F: Copy + Into<f64>> PartialEq for TotalOrder<F> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<F: Copy + Into<f64>> Eq for TotalOrder<F> {}
