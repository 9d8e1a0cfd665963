use mirrorset::prelude::*;
use mirrorset::reconcile::testing::By;
use mirrorset::schedule::Schedule;
use mirrorset_host_dom::{Attr, Class, Tag, Text, Value};

use crate::support::{Game, Health, heal};

struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.below(all.len().max(1))).copied()
    }
}

/// Spawns, despawns and reparents.
fn add_churn(schedule: &mut Schedule, mut dice: Dice) {
    let churn = move |world: &mut World| {
        let all = Vec::from_iter(world.entities());
        match (dice.below(8), dice.pick(&all), dice.pick(&all)) {
            (0, Some(entity), _) => world.despawn(entity).unwrap(),
            // A cycle is refused.
            (1, Some(child), Some(parent)) => _ = world.set_parent::<ChildOf>(child, parent),
            (2 | 3, ..) => _ = world.spawn((Health(1),)),
            _ => {}
        }
    };
    schedule.add(churn).unwrap().add(heal).unwrap();
}

/// Edits and frames have separate histories over one world, which must not trip each other.
#[test]
fn the_page_and_the_views_keep_up_with_any_mix_of_edits_and_time_travel() {
    for seed in 0..3 {
        let (mut game, mut dice) = (Game::with(|builder| builder.time_travel(12)), Dice(seed));
        add_churn(&mut game.schedule, Dice(!seed));
        game.type_in("Without", "nothing");
        for _ in 0..400 {
            let page = game.inspector.screen();
            let editor = page.find_all(By::property(Attr("aria-label"), "Value")).pop();
            let controls = match dice.below(8) {
                0 => page.find_all(By::property(Class("entity"), true)),
                1 => page.find_all(By::property(Class("node"), true)),
                _ => page.find_all(By::kind(Tag::Html("button"))),
            };
            let is_apt = |&control: &_| {
                let title = page.tree().get(control, Text).map_or("", String::as_str);
                !["Resources", "Systems", "Timeline"].contains(&title)
            };
            let Some(control) = dice.pick(&Vec::from_iter(controls.into_iter().filter(is_apt))) else { continue };
            if let (Some(editor), 0) = (editor, dice.below(2)) {
                let entity = dice.pick(&Vec::from_iter(game.world.entities())).unwrap_or(game.rock).to_string();
                game.inspector.screen_mut().edit(editor, Value, dice.pick(&[&*entity, "5", "\"x\""]).unwrap());
                game.click("Apply");
            } else if dice.below(10) == 0 {
                let frame = game.schedule.time().frame() + 4;
                game.type_in("Frame", &frame.saturating_sub(dice.below(16) as u64).to_string());
            } else {
                game.click_at(control.into());
            }
            game.frame();
            let rows = game.world.len();
            assert!(game.has(&format!("{rows} row{}", if rows == 1 { "" } else { "s" })), "seed {seed}");
            let bars = game.world.query::<&Health>().iter().count();
            assert_eq!(game.schedule.get(game.hud).unwrap().node_count(), 2 * bars, "seed {seed}");
            assert!(game.has("Back"), "seed {seed}: {:?}", game.texts("notice"));
        }
    }
}
