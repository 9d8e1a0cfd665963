//! What a player sees.

use mirrorset::prelude::*;
use mirrorset::schedule::State;

use crate::game::{Mode, Position, Rock, Score, Ship, Shot};

const AT: Prop<(i32, i32)> = Prop::new("at");
const TEXT: Prop<String> = Prop::new("text");

pub fn view(world: &mut World) -> Result<View<MockHost>, ViewError> {
    let mode = Template::new("mode").bind_query::<Res<State<Mode>>, _>(TEXT, |mode| format!("{:?}", mode.get()));
    let score = Template::new("score").bind_query::<Res<Score>, _>(TEXT, |score| format!("{score:?}"));
    let layers = ["rocks", "ships", "shots"].map(|name| Template::new(name).container(name));
    let body = |kind| Template::new(kind).bind(AT, |at: &Position| (at.0, at.1));

    let mut view = View::new(world, MockHost::new());
    view.add(world, Rule::once(Template::new("game").child(mode).child(score).children(layers)))?;
    view.add(world, Rule::new::<With<Rock>>(body("rock")).inside("rocks"))?;
    // The peers mispredict differently, and so mount in different orders. A sort makes their trees the same.
    let ships = Rule::new::<With<Ship>>(body("ship")).sort(|ship: &Ship| ship.0);
    let shots = Rule::new::<With<Shot>>(body("shot")).sort_query::<Entity, _>(|shot| shot);
    view.add(world, ships.inside("ships").keep_reissued_ids())?;
    view.add(world, shots.inside("shots").keep_reissued_ids())?;
    Ok(view)
}
