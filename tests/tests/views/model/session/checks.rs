//! What must hold after a healthy push.

use mirrorset::prelude::*;

use super::Session;
use crate::model::compare::{Comparison, Sightings, Verdict, ensure};
use crate::model::connection::Connection;
use crate::model::instances::Life;
use crate::model::moves::Moves;

impl<C: Connection> Session<'_, C> {
    pub(super) fn compare(&mut self) -> Verdict {
        let moved = Vec::from_iter(self.view.reparented());
        let (host, drawing) = (self.connection.host(&mut self.view), &self.model.drawing);
        let now = Sightings::of(host, drawing)?;
        if self.is_tracking {
            self.moves.check(&moved, host, drawing, &now)?;
        }
        Comparison { host, drawing, before: &self.sightings, now: &now, moved: &moved }.check()?;
        self.moves = Moves::adopt(&moved, host, drawing, &now);
        (host.tolerates_waste, host.tolerates_ignorance) = (!moved.is_empty(), !moved.is_empty());
        self.sightings = now;
        self.compare_status()
    }

    /// What the view says of itself.
    fn compare_status(&self) -> Verdict {
        fn sorted(entities: impl Iterator<Item = Entity>) -> Vec<Entity> {
            let mut entities = Vec::from_iter(entities);
            entities.sort_unstable();
            entities.dedup();
            entities
        }
        let (view, model) = (&self.view, &self.model);
        ensure!(view.node_count() == model.drawing.nodes.len(), "`node_count` gives {}", view.node_count());
        let is_certain = |entity: &Entity| !model.just_hidden.contains(entity);
        let exiting = model.instances.values().filter(|instance| instance.life != Life::Live);
        let (found, expected) =
            (sorted(view.exiting().filter(is_certain)), sorted(exiting.map(|it| it.entity).filter(is_certain)));
        ensure!(found == expected, "`exiting` gives {found:?}, not {expected:?}");
        let (found, expected) = (sorted(view.unmounted()), sorted(model.unmounted.values().copied()));
        ensure!(found == expected, "`unmounted` gives {found:?}, not {expected:?}");
        for entity in self.world.entities() {
            let root = model.drawing.root_of(model, entity);
            ensure!(view.node_of(entity) == self.sightings.node(root), "`node_of({entity})` should give {root:?}");
            ensure!(
                view.node_of(entity).is_none_or(|node| view.entity_of(node) == Some(entity)),
                "`entity_of` {root:?}"
            );
        }
        Ok(())
    }
}
