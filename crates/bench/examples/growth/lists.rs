//! The jobs of derived values and live lists. Each view shows a window of 50 rows.

use std::cmp::Reverse;

use mirrorset::live::{Along, Derive, Derived, Formula, Group, List, Sum};
use mirrorset::prelude::{ChildOf, Entity, Rule, Template, View, With};
use mirrorset_bench::harness::time;

use crate::host::{PLACE, Tally};
use crate::jobs::{FRAMES, Round, frames, push_all, views};
use crate::stage::{Case, Place, Stage};

const WINDOW: usize = 50;

#[derive(Default)]
struct Pane {
    top: usize,
    /// Matches the entities whose number leaves this when divided by 100.
    search: Option<u32>,
}

struct Total;

impl Derive for Total {
    type Key = Entity;
    type Value = u64;

    fn formula() -> Formula<Entity, u64> {
        Along::<ChildOf>::rollup(|place: &Place| Sum(place.0[1] as u64))
    }
}

/// Views of a flattened tree whose siblings go by their totals, and the entity that owns it.
fn sorted_trees(stage: &mut Stage, case: Case) -> (Vec<View<Tally>>, Entity) {
    let rules = || {
        let list = List::tree::<ChildOf, With<Place>>()
            .search(|pane: &Pane| pane.search, |rest: &u32, place: &Place| place.0[0] as u32 % 100 == *rest)
            .sort(|total: Derived<Total>| Reverse(*total))
            .flatten()
            .window(|pane: &Pane| pane.top..pane.top + WINDOW);
        let row = Template::new(()).bind_fn(PLACE, |total: Derived<Total>| Place([*total as f32; 3]));
        vec![Rule::new::<With<Pane>>(Template::new(()).each(list, row))]
    };
    let pane = stage.world.spawn((Pane::default(),));
    let mut views = views(&mut stage.world, case, rules);
    push_all(&mut views, &stage.world);
    (views, pane)
}

/// Those drawn grow, so their ancestors' totals and places change.
pub fn rollup(case: Case) -> Round {
    let mut stage = Stage::tree(case);
    let (mut views, _) = sorted_trees(&mut stage, case);
    frames(stage, move |stage, drawn| {
        drawn.iter().for_each(|&id| stage.world.get_mut::<Place>(id).unwrap().0[1] += 1.0);
        push_all(&mut views, &stage.world);
        drawn.len() * case.followers
    })
}

pub fn jump(case: Case) -> Round {
    editing_pane(case, 1, move |pane| pane.top = (pane.top + 7_919) % (case.entities - WINDOW))
}

pub fn search(case: Case) -> Round {
    editing_pane(case, case.entities, |pane| pane.search = Some(pane.search.map_or(0, |rest| (rest + 1) % 100)))
}

fn editing_pane(case: Case, units_of_view: usize, edit: impl Fn(&mut Pane) + 'static) -> Round {
    let mut stage = Stage::tree(case);
    let (mut views, pane) = sorted_trees(&mut stage, case);
    Box::new(move || {
        time(FRAMES * units_of_view * case.followers, || {
            for _ in 0..FRAMES {
                edit(&mut stage.world.get_mut::<Pane>(pane).unwrap());
                push_all(&mut views, &stage.world);
            }
        })
    })
}

/// There are 50 groups, of which the headers are shown, and those drawn move to the next.
pub fn group(case: Case) -> Round {
    let mut stage = Stage::new(case);
    let rules = || {
        let groups =
            List::of::<With<Place>>().group_by(|place: &Place| place.0[0] as usize % WINDOW).total(|| Sum(1_u64));
        let header = Template::new(()).bind_fn(PLACE, |group: Group<usize, u64>| Place([group.total as f32; 3]));
        vec![Rule::once(Template::new(()).each(groups, header))]
    };
    let mut views = views(&mut stage.world, case, rules);
    push_all(&mut views, &stage.world);
    frames(stage, move |stage, drawn| {
        drawn.iter().for_each(|&id| stage.world.get_mut::<Place>(id).unwrap().0[0] += 1.0);
        push_all(&mut views, &stage.world);
        drawn.len() * case.followers
    })
}
