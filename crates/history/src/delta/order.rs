use std::collections::{HashMap, HashSet};

use mirrorset_ecs::{Entity, World};

use crate::kind::{Links, Move, Place};

/// The links of a replica's source, under the source's ids.
///
/// A delta places a child before a sibling, which the replica's world may have despawned or moved away.
/// This knows which sibling came after that one.
#[derive(Debug, Default)]
pub(super) struct SourceOrder {
    /// An entity for each of the source's that has been linked, with that one's id as its component.
    world: World,
    stand_ins: HashMap<Entity, Entity>,
}

impl SourceOrder {
    pub(super) fn despawn(&mut self, remote: Entity) {
        if let Some(stand_in) = self.stand_ins.remove(&remote) {
            self.world.despawn_alone(stand_in);
        }
    }

    /// Notes the source's moves, and returns those that give `world` the same order among the siblings that it has.
    pub(super) fn translate(
        &mut self,
        links: Links,
        moves: &[Move],
        world: &World,
        local: impl Fn(Entity) -> Option<Entity>,
    ) -> Vec<Move> {
        self.note(links, moves);
        let (ours, theirs) = ((links.hierarchy)(world), (links.hierarchy)(&self.world));
        let local = |remote| local(remote).filter(|&local| world.contains(local));
        let moving: HashSet<_> = moves.iter().filter_map(|&(child, _)| local(child)).collect();
        // Each search ends at the next child that moves, so none passes over a sibling that another has.
        let place = |child, Place { parent, .. }| {
            let parent = local(parent)?;
            let next = |&sibling: &Entity| theirs.next_sibling(sibling);
            let before = std::iter::successors(next(&self.stand_ins[&child]), next)
                .filter_map(|sibling| local(*self.world.get(sibling)?))
                .find(|sibling| moving.contains(sibling) || ours.parent(*sibling) == Some(parent));
            Some(Place { parent, before })
        };
        moves.iter().filter_map(|&(child, to)| Some((local(child)?, to.and_then(|to| place(child, to))))).collect()
    }

    fn note(&mut self, links: Links, moves: &[Move]) {
        let mut stand_in = |remote| *self.stand_ins.entry(remote).or_insert_with(|| self.world.spawn((remote,)));
        let mut translate = |&(child, to): &Move| {
            let to = to.map(|to| Place { parent: stand_in(to.parent), before: to.before.map(&mut stand_in) });
            (stand_in(child), to)
        };
        let moves: Vec<_> = moves.iter().map(&mut translate).collect();
        links.apply(&mut self.world, &moves);
    }
}
