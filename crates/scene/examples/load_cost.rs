//! Measures a load of as many generated objects as asked for: `load_cost 1000000`.

use std::error::Error;
use std::fmt::Write;
use std::time::Instant;

use mirrorset_ecs::World;
use mirrorset_scene::{SceneFile, Schema};

fn main() -> Result<(), Box<dyn Error>> {
    let count: usize = std::env::args().nth(1).map_or(Ok(100_000), |count| count.parse())?;
    let mut text = String::from("{ \"objects\": [\n{ \"name\": \"Body 0\" }");
    for body in 1..count {
        write!(
            text,
            ",\n{{ \"name\": \"Body {body}\", \"parent\": \"Body {}\", \"archetype\": \"Planet\", ",
            body / 4
        )?;
        write!(text, "\"posKm\": [{body}.5, -2.25, 3e4], \"size\": 6371.1, \"refplane\": \"ecliptic\" }}")?;
    }
    text += "\n] }";
    println!("file:    {:.1} MB", text.len() as f64 / 1e6);

    let start = Instant::now();
    let files = [SceneFile::parse("generated", text)?];
    println!("parsed:  {:.2?}", start.elapsed());
    let mut world = World::new();
    let scene = Schema::gaia_sky().load(&mut world, &files)?;
    println!("loaded:  {:.2?}, {} objects", start.elapsed(), scene.objects().len());

    // Only Linux says.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory: {}", peak.trim());
    }
    Ok(())
}
