//! The fewest moves that turn one forest into another.

use std::collections::HashMap;

use longest_increasing_subsequence::lis;
use mirrorset_ecs::World;

use super::{Family, Links, Move, Place};

impl Links {
    /// Makes `families` the only links, and moves no child that can stay.
    pub(crate) fn make_only(self, world: &mut World, families: &[Family]) {
        let moves = self.moves_to(world, families);
        self.apply(world, &moves);
    }

    fn moves_to(self, world: &World, families: &[Family]) -> Vec<Move> {
        let hierarchy = (self.hierarchy)(world);
        let mut moves = Vec::new();
        let mut is_child = vec![false; world.entities().last().map_or(0, |last| last.index() as usize + 1)];
        for &(parent, ref children) in families {
            children.iter().for_each(|child| is_child[child.index() as usize] = true);
            if hierarchy.children(parent).eq(children.iter().copied()) {
                continue;
            }
            let ranks: HashMap<_, _> = children.iter().copied().zip(0..).collect();
            let present: Vec<usize> =
                hierarchy.children(parent).filter_map(|child| ranks.get(&child).copied()).collect();
            let mut stays = vec![false; children.len()];
            lis(&present).into_iter().for_each(|position| stays[present[position]] = true);
            let moving = (0..children.len()).filter(|&rank| !stays[rank]);
            moves.extend(
                moving.map(|rank| (children[rank], Some(Place { parent, before: children.get(rank + 1).copied() }))),
            );
        }
        let roots = world.entities().filter(|entity| !is_child[entity.index() as usize]);
        moves.extend(roots.filter(|&root| hierarchy.parent(root).is_some()).map(|root| (root, None)));
        moves
    }
}
