use super::object::Inbox;
use super::{Instance, MockTree};
use crate::host::{AnyData, Data, Event};

impl<K: Data> MockTree<K> {
    /// Fires an event at an instance, and says whether anything was listening: a view, or a system
    /// that calls [`MockTree::take_events`].
    pub fn fire<E: Event>(&mut self, instance: Instance, event: E, payload: E::Payload) -> bool {
        let listens = |candidate: &Instance| {
            self.objects.get(candidate.0).is_some_and(|object| {
                object
                    .listened
                    .iter()
                    .chain(object.inboxes.iter().map(|inbox| &inbox.key))
                    .any(|key| key.equals(&event))
            })
        };
        let above = self.ancestors(instance).take_while(|_| event.seeks_listener());
        let Some(listener) = std::iter::once(instance).chain(above).find(listens) else { return false };
        let object = &mut self.objects[listener.0];
        if let Some(inbox) = object.inboxes.iter_mut().find(|inbox| inbox.key.equals(&event)) {
            inbox.payloads.push(payload.boxed());
        }
        if let Some(node) = object.node.filter(|_| object.listened.iter().any(|key| key.equals(&event))) {
            self.sink().event(node, &event, &payload);
        }
        true
    }

    /// Takes the events fired at an instance since the last call, for a system that runs every frame.
    ///
    /// The first call starts listening. That stops by itself when the instance is destroyed, or when
    /// a [frame ends](MockTree::end_frame) without a call.
    pub fn take_events<E: Event>(&mut self, instance: Instance, event: E) -> Vec<E::Payload> {
        let Some(object) = self.objects.get_mut(instance.0) else { return Vec::new() };
        let Some(inbox) = object.inboxes.iter_mut().find(|inbox| inbox.key.equals(&event)) else {
            object.inboxes.push(Inbox { key: Box::new(event), payloads: Vec::new(), asked_this_frame: true });
            return Vec::new();
        };
        inbox.asked_this_frame = true;
        inbox.payloads.drain(..).filter_map(|payload| payload.downcast().cloned()).collect()
    }

    /// Drops the queues that [`MockTree::take_events`] was not asked for since the last call of this. Visits
    /// every instance.
    pub fn end_frame(&mut self) {
        for object in self.objects.values_mut() {
            object.inboxes.retain_mut(|inbox| std::mem::take(&mut inbox.asked_this_frame));
        }
    }

    /// How many listeners there are on all instances, of views and of [`MockTree::take_events`].
    pub fn listener_count(&self) -> usize {
        self.objects.values().map(|object| object.listened.len() + object.inboxes.len()).sum()
    }
}
