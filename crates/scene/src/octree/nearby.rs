//! Searches by distance alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use mirrorset_ecs::Entity;

use super::tree::{CellKey, Tree};

/// A cell sorts first, so that equally distant items are all found before one is given.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Candidate {
    Cell(CellKey),
    Item(Entity),
}

impl Tree {
    pub(super) fn in_sphere(&self, center: DVec3, radius: f64) -> Vec<Entity> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.root));
        while let Some(key) = pending.pop() {
            let cell = &self.cells[key];
            if cell.bounds.distance_squared(center).sqrt() <= radius {
                let inside = cell.items.iter().filter(|item| item.position.distance(center) <= radius);
                found.extend(inside.map(|item| item.entity));
                pending.extend(cell.children());
            }
        }
        found
    }

    pub(super) fn nearest(&self, point: DVec3) -> impl Iterator<Item = (Entity, f64)> {
        // Floats that are not negative order as their bits do.
        let entry = |distance_squared: f64, candidate| Reverse((distance_squared.to_bits(), candidate));
        let mut queue = BinaryHeap::from_iter(self.root.map(|root| entry(0.0, Candidate::Cell(root))));
        std::iter::from_fn(move || {
            loop {
                let cell = match queue.pop()?.0 {
                    (bits, Candidate::Item(entity)) => return Some((entity, f64::from_bits(bits).sqrt())),
                    (_, Candidate::Cell(key)) => &self.cells[key],
                };
                for item in &cell.items {
                    queue.push(entry(item.position.distance_squared(point), Candidate::Item(item.entity)));
                }
                for child in cell.children() {
                    queue.push(entry(self.cells[child].bounds.distance_squared(point), Candidate::Cell(child)));
                }
            }
        })
    }
}
