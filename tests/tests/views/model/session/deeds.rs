//! What the host and its user do, and what the model is told of it.

use mirrorset::reconcile::{HostError, NodeId};

use super::Session;
use crate::model::connection::Connection;
use crate::model::host::{Name, Object, Part, Poked};
use crate::model::reports::Report;
use crate::model::state::Serial;
use crate::model::steps::{Deed, Pick};

impl<C: Connection> Session<'_, C> {
    fn choose(&mut self, Pick(actor, number): Pick, suits: impl Fn(&Object) -> bool) -> Option<(NodeId, Name)> {
        let is_the_actors = |Name(serial, _)| (serial != Serial::default()).then_some(serial.actor) == actor;
        let nodes = self.host().objects.walk().filter(|(.., object)| suits(object));
        let nodes =
            Vec::from_iter(nodes.filter_map(|(_, node, it)| Some((node, it.name.filter(|&it| is_the_actors(it))?))));
        nodes.get(usize::from(number).checked_rem(nodes.len())?).copied()
    }

    pub(super) fn act(&mut self, pick: Pick, deed: Deed) -> Option<()> {
        let (node, name) = self.choose(pick, |object| match deed {
            Deed::Poke(_) => object.is_listening,
            Deed::Type(_) => object.is_watched,
            _ => true,
        })?;
        self.tell(|| format!("{deed:?} at {name:?}"));
        if self.is_behind {
            self.lose_track("the host acts while it is behind");
        }
        let report = match deed {
            Deed::Poke(poke) => {
                if matches!(name.1, Part::Book(..)) && self.has_moves() {
                    self.lose_track("an event bubbles among moved nodes");
                }
                self.host().sink().event(node, &Poked, &poke);
                Report::Event(name, poke)
            }
            Deed::Type(text) => self.host().edit(node, text).then_some(Report::Edit(name, text))?,
            Deed::Lose { names_each } => {
                if self.has_moves() {
                    self.lose_track("a loss meets a move");
                }
                let host = self.host();
                host.lose(node, names_each);
                Report::Loss(host.subtree(node).into_iter().filter_map(|node| host.object(node).name).collect())
            }
            Deed::DragInto(pick) => {
                let (holder, holders_name) = self.choose(pick, |_| true)?;
                self.tell(|| format!("  (into {holders_name:?})"));
                return self.drag(node, name, holder);
            }
            Deed::DragToFront => {
                let parent = self.host().objects.parent(node)?;
                return self.drag(node, name, parent);
            }
            Deed::Focus => {
                self.host().sink().pinned(Some(node));
                return None;
            }
            Deed::FailLate => {
                self.lose_track("a call fails late");
                self.host().sink().failed(Some(node), HostError::new("too late"));
                return None;
            }
        };
        self.reports.push((report, self.has_restored));
        Some(())
    }

    fn drag(&mut self, node: NodeId, name: Name, holder: NodeId) -> Option<()> {
        let meets = |(report, _): &(Report, bool)| {
            matches!(report, Report::Loss(_) | Report::Event(Name(_, Part::Book(..)), _))
        };
        if self.reports.iter().any(meets) || !self.model.dropped.is_empty() || self.model.is_frame_lost {
            self.lose_track("a move meets a loss, or an event that bubbles");
        }
        self.host().drag(node, holder).then(|| self.dragged.push(name))
    }

    pub(super) fn has_moves(&self) -> bool {
        !(self.moves.is_empty() && self.dragged.is_empty())
    }
}
