use mirrorset::live::{Formula, List};
use mirrorset::prelude::*;

const FILL: Prop<u32> = Prop::new("fill");

struct Health(u32);
struct Zoom(u32);

fn bar() -> Template<MockHost> {
    Template::new("bar")
}

fn main() {
    let _ = bar().bind_fn(FILL, |_: Res<Zoom>| 0);
    let _ = bar().bind_fn(FILL, |health: Health| health.0);
    let _ = List::of::<&Health>().filter(|health: &Health| health.0);
    let _ = Formula::total(|health: &Health| health.0);
}
