//! The ships by distance flown, and a button that launches another.

use std::cmp::Reverse;

use bevy::prelude::*;
use mirrorset_host_bevy::prelude::*;

use crate::ships::Ship;
use crate::support::{ACCENT, DIM, ROW, strip, text};

const TEXT: ComponentKey<Text, String> = field!(Text, 0);
const NAMES: [&str; 6] = ["Comet", "Drifter", "Ember", "Falcon", "Gale", "Hornet"];

pub struct Flown {
    pub distance: f32,
    pub last_at: Vec3,
}

pub struct Selected(pub ms::Entity);

struct Launches(usize);

pub fn scoreboard() -> [Rule<BevyHost>; 2] {
    let count = node(text("", Color::WHITE))
        .bind_query::<ms::Count<ms::With<Ship>>, _>(TEXT, |ships| format!("{ships} in flight"));
    let button = node((strip(), BackgroundColor(ACCENT)))
        .on(observed::<PointerClick>(), |cx, _| launch(cx))
        .children([node(text("Launch", Color::WHITE)), count]);

    let row = node(strip())
        .bind_query::<(ms::Entity, Option<ms::Res<Selected>>), _>(field!(BackgroundColor, 0), |(ship, selected)| {
            if selected.is_some_and(|selected| selected.0 == ship) { ACCENT.darker(0.08) } else { ROW }
        })
        .on(observed::<PointerClick>(), |cx, _| cx.insert_resource(Selected(cx.entity())))
        .child(node(text("", Color::WHITE)).bind(TEXT, |ship: &Ship| ship.name.into()))
        .child(node(text("", DIM)).bind(TEXT, |flown: &Flown| format!("{:.0}", flown.distance)));
    let rows = Rule::new::<ms::With<Ship>>(row).sort(|flown: &Flown| Reverse(ms::TotalOrder(flown.distance)));

    [Rule::once(button), rows.window(0..10)]
}

fn launch(cx: &mut ms::Context<'_>) {
    let launches = cx.resource::<Launches>().map_or(0, |launches| launches.0);
    let lane = 40.0 + 5.0 * (launches % NAMES.len()) as f32;
    let ship = Ship { name: NAMES[launches % NAMES.len()], goal: vec3(40.0, 0.0, lane) };
    cx.commands().spawn((ship, ms::Transform::from_translation(vec3(0.0, 0.0, lane))));
    cx.insert_resource(Launches(launches + 1));
}
