//! A tree with ten children to a folder, shown flattened and largest first through a window.

use super::ours::Mirrorset;
use crate::harness::{Contender, Rng, digest, heap, mean, seeded, time};

pub const WINDOW: usize = 50;
pub const FAN_OUT: usize = 10;

/// Entries are numbered by level, so the parent of `n` is `(n - 1) / FAN_OUT`.
pub struct Entry {
    pub name: String,
    pub size: u64,
}

/// Each call changes the state, and brings the shown rows up to date.
pub trait Library: 'static {
    /// Holds the entries, and shows nothing yet.
    fn new(entries: Vec<Entry>) -> Self;
    fn show(&mut self);
    fn resize(&mut self, entry: usize, size: u64);
    fn toggle(&mut self, entry: usize);
    fn jump(&mut self, top: usize);
    fn search(&mut self, text: &str);
    /// The depth, name and rolled-up size of each row that is shown.
    fn rows(&self) -> Vec<(usize, String, u64)>;
}

#[derive(Clone, Copy)]
pub enum Frames {
    Resize,
    Toggle,
    Jump,
    Search,
}

/// Any two of its letters are in about one name in a hundred.
fn name(rng: &mut Rng, letters: usize) -> String {
    std::iter::repeat_with(|| rng.lowercase()).take(letters).collect()
}

fn entries(count: usize) -> Vec<Entry> {
    let mut rng = seeded();
    (0..count).map(|_| Entry { name: name(&mut rng, 8), size: rng.u64(..1_000_000) }).collect()
}

fn shown(library: &mut impl Library) -> u64 {
    digest(library.rows().into_iter().enumerate())
}

pub fn frames<L: Library>(contender: &'static str, count: usize, kind: Frames) -> Contender {
    const FRAMES: usize = 20;
    let (mut library, mut rng) = (L::new(entries(count)), seeded());
    library.show();
    library.jump(1);
    let first = library.rows().swap_remove(0).1;
    let largest = entries(FAN_OUT + 1).iter().position(|entry| entry.name == first).unwrap();
    // The largest branch closes above the window, so every row in it changes.
    library.jump(if matches!(kind, Frames::Toggle) { count / 2 } else { 0 });
    let round = move |library: &mut L| {
        mean(FRAMES, || match kind {
            Frames::Resize => {
                let (leaf, size) = (rng.usize(count / FAN_OUT..count), rng.u64(..1_000_000));
                time(1, || library.resize(leaf, size))
            }
            Frames::Toggle => time(1, || (0..2).for_each(|_| library.toggle(largest))),
            Frames::Jump => {
                let top = rng.usize(..count - WINDOW);
                time(1, || library.jump(top))
            }
            Frames::Search => {
                let text = name(&mut rng, 2);
                time(1, || library.search(&text))
            }
        })
    };
    Contender::new(contender, library, round, shown)
}

pub fn build<L: Library>(contender: &'static str, count: usize) -> Contender {
    let round = move |last: &mut Option<L>| {
        *last = None;
        let library = last.insert(L::new(entries(count)));
        time(1, || library.show())
    };
    Contender::new(contender, None, round, |last| shown(last.as_mut().unwrap()))
}

pub fn heap(contender: &'static str, count: usize) -> Contender {
    let round = move |(): &mut ()| {
        let mut library = Mirrorset::new(entries(count));
        heap::bytes_held(|| library.show()).1 as f64 / count as f64
    };
    Contender::new(contender, (), round, |()| 0)
}
