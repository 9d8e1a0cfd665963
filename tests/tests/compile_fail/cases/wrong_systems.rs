use mirrorset::prelude::*;
use mirrorset::schedule::{IntoSystem, Schedule, Time};

struct Gravity(f32);

fn bare_reference(_: &Gravity) {}
fn input_of_a_binding(_: Res<Gravity>) {}
fn world_and_more(_: &mut World, _: &mut Commands) {}
fn returns_a_number(_: Time) -> u32 {
    0
}
fn tick(_: Time) {}

fn main() {
    let mut schedule = Schedule::new();
    let _ = schedule.add(bare_reference);
    let _ = schedule.add(input_of_a_binding);
    let _ = schedule.add(world_and_more);
    let _ = schedule.add(returns_a_number);
    let _ = schedule.add(tick.run_if(returns_a_number));
    let _ = schedule.add(tick.after(3_u8));
}
