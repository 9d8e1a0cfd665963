//! The choices that a two-way binding leaves to its author.

use std::fmt;

use crate::host::{Property, same};

/// What a two-way binding's setter makes of the host's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The world took it. The host keeps its own spelling, such as `1.` for 1.
    Accept,
    /// The world took it, and the host is to show the world's version, such as a clamped one.
    Rewrite,
    /// The world is unchanged, and the host returns to the world's value.
    Refuse,
    /// The world is unchanged, and the host is left alone: the user has not finished.
    Draft,
}

/// What a setter may return: `()` accepts, a `Result` refuses on `Err`, and a [`Verdict`] says more.
#[diagnostic::on_unimplemented(
    message = "a setter cannot return `{Self}`",
    note = "return `()` to accept the host's value, a `Result` to refuse it on `Err`, or a `Verdict`"
)]
pub trait IntoVerdict {
    /// The verdict that this stands for.
    fn into_verdict(self) -> Verdict;
}

impl IntoVerdict for Verdict {
    fn into_verdict(self) -> Verdict {
        self
    }
}

impl IntoVerdict for () {
    fn into_verdict(self) -> Verdict {
        Verdict::Accept
    }
}

impl<T: IntoVerdict, E> IntoVerdict for Result<T, E> {
    fn into_verdict(self) -> Verdict {
        self.map_or(Verdict::Refuse, T::into_verdict)
    }
}

/// What a two-way binding does when the world and the host have both changed since they agreed.
///
/// Pull before you push. An edit that a push has overwritten is gone, whatever the policy, and so is the loss of a node
/// that the push has replaced.
///
/// If two controls edit one value before a pull, the first edit counts as the world's change by the time that the
/// second is heard. A host that only rounds what it is sent does not change the world.
#[non_exhaustive]
pub enum Conflict<V> {
    /// The world's value goes to the host, so a teleport survives.
    WorldWins,
    /// The host's value goes to the world.
    HostWins,
    /// Both take the result of `merge(agreed, world, host)`.
    Merge(fn(&V, &V, &V) -> V),
}

/// Whose value stands once the host has reported a change.
pub(super) enum Resolution<V> {
    /// The world holds the host's already.
    Agreed,
    Hosts,
    Worlds,
    Merged(V),
}

impl<V> Conflict<V> {
    /// `agreed` is the world's value when the two sides last agreed, if it had one.
    #[inline(always)]
    pub(super) fn resolve<P: Property<Value = V>>(
        &self,
        key: &P,
        agreed: Option<&V>,
        worlds: &V,
        hosts: &V,
    ) -> Resolution<V> {
        let is_world_unchanged = agreed.is_some_and(|agreed| is_alike(key, agreed, worlds));
        match (self, agreed) {
            (Self::Merge(merge), Some(agreed)) if !is_world_unchanged => {
                Resolution::Merged(merge(agreed, worlds, hosts))
            }
            _ if key.same(worlds, hosts) => Resolution::Agreed,
            _ if is_world_unchanged => Resolution::Hosts,
            (Self::HostWins, _) => Resolution::Hosts,
            _ => Resolution::Worlds,
        }
    }
}

/// As [`Property::same`], but any two values that hold a NaN and print alike are the same too. A pull takes a difference
/// for a change by the other side, so a NaN in the world would otherwise overrule every edit.
#[inline(always)]
pub(super) fn is_alike<P: Property>(key: &P, a: &P::Value, b: &P::Value) -> bool {
    #[expect(clippy::eq_op, reason = "a value differs from itself exactly when it holds a NaN")]
    let holds_nan = || a != a;
    key.same(a, b) || holds_nan() && same(a, b)
}

impl<V> Clone for Conflict<V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Conflict<V> {}

impl<V> fmt::Debug for Conflict<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WorldWins => "WorldWins",
            Self::HostWins => "HostWins",
            Self::Merge(_) => "Merge",
        })
    }
}
