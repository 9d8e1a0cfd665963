use mirrorset::prelude::*;

fn write(world: &World) {
    let _ = world.query::<&mut u32>();
}

fn main() {}
