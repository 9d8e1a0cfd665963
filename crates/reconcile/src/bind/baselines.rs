//! What a two-way binding knows of the two sides of one property.

use super::policy::is_alike;
use super::{Inbound, Reading, Writer};
use crate::collections::Row;
use crate::host::{Get, Property, Provenance, PushId};

/// What the host holds, as far as the view knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum HostValue {
    /// The view's last write, or its default.
    #[default]
    Written,
    /// An edit of its own, which may stand.
    Edited,
    /// An edit of its own, which the next push replaces with the world's value.
    Overruled,
    /// It may have changed unheard, so the next push writes whatever it is thought to hold.
    Unknown,
    /// The same, and it goes on from a value that a restore has replaced, so until that write its reports are void.
    Outdated,
}

/// Two baselines, since with one a host that rounds would look like a fresh edit.
pub(super) struct Baselines<V> {
    /// The getter's result when the two sides last agreed.
    pub(super) agreed: Option<V>,
    /// What the host last said that it held.
    pub(super) seen: Option<V>,
    /// A report from before this push is older than our write.
    written_in: PushId,
    pub(super) host: HostValue,
    is_watched: bool,
}

impl<V> Default for Baselines<V> {
    fn default() -> Self {
        Self { agreed: None, seen: None, written_in: PushId::default(), host: HostValue::Written, is_watched: false }
    }
}

impl<V: Clone + 'static> Baselines<V> {
    /// Whether neither side has anything new.
    #[inline(always)]
    fn is_agreed<P: Property<Value = V>>(&self, key: &P, value: Option<&V>) -> bool {
        matches!(self.host, HostValue::Written | HostValue::Edited) && agree(key, self.agreed.as_ref(), value)
    }

    /// Sends the world's value, if the host needs it.
    #[inline(always)]
    pub(super) fn push<H: Get<P>, P: Property<Value = V>>(
        &mut self,
        writer: &mut Writer<'_, '_, H>,
        key: &P,
        value: Option<V>,
    ) {
        if !self.is_watched {
            self.is_watched = writer.send("watch", key, |host, node| host.watch(node, key));
        }
        let is_edit = matches!(self.host, HostValue::Edited | HostValue::Overruled);
        if self.is_agreed(key, value.as_ref()) {
            // Neither side has anything new.
        } else if is_edit && agree(key, self.seen.as_ref(), value.as_ref()) {
            (self.agreed, self.host) = (value, HostValue::Edited);
        } else if writer.write(key, value.as_ref()) {
            self.seen = writer.host().get(writer.node, key);
            (self.agreed, self.written_in, self.host) = (value, writer.push(), HostValue::Written);
        }
        if !self.is_watched {
            self.host = HostValue::Unknown;
        }
    }

    /// Takes in a reported value, and says whether it is a fresh change by the host.
    #[inline(always)]
    pub(super) fn hear<P: Property<Value = V>>(
        &mut self,
        key: &P,
        value: &V,
        reading: &Reading<'_>,
        row: Row,
        inbound: &mut Inbound<'_>,
    ) -> bool {
        let Provenance { is_echo, as_of } = reading.batch.provenance();
        let is_stale = as_of.is_some_and(|push| push < self.written_in);
        if is_stale || self.seen.as_ref().is_some_and(|seen| is_alike(key, seen, value)) {
            return false;
        }
        self.seen = Some(value.clone());
        if is_echo {
            return false;
        }
        // Whatever comes of it, the world's net change by the next push need not show it.
        inbound.make_due(row);
        self.host = match self.host {
            _ if reading.is_outdated => HostValue::Outdated,
            HostValue::Written | HostValue::Edited => HostValue::Edited,
            HostValue::Overruled | HostValue::Unknown => HostValue::Overruled,
            HostValue::Outdated => HostValue::Outdated,
        };
        self.host != HostValue::Outdated
    }

    pub(super) fn overrule(&mut self) {
        if self.host != HostValue::Outdated {
            self.host = HostValue::Unknown;
        }
    }

    pub(super) fn is_draft<P: Property<Value = V>>(&self, key: &P) -> bool {
        let is_held = self.agreed.as_ref().zip(self.seen.as_ref()).is_some_and(|(a, b)| is_alike(key, a, b));
        self.host == HostValue::Edited && !is_held
    }
}

/// Whether two values of a property, either of which may be absent, are the same.
#[inline(always)]
fn agree<P: Property>(key: &P, a: Option<&P::Value>, b: Option<&P::Value>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => key.same(a, b),
        (a, b) => a.is_none() && b.is_none(),
    }
}
